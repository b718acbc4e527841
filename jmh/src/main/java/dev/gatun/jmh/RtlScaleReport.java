package dev.gatun.jmh;

import dev.gatun.rtl.Design;
import dev.gatun.rtl.Simulator;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;

/** The time and memory that compiling takes, for random netlists of growing size. Each is compiled in a fresh JVM. */
final class RtlScaleReport {
    private static final int WIDTH = 8;
    private static final List<String> TYPES = List.of("$add", "$xor", "$and", "$sub", "$mux", "$mux", "$mux");

    private RtlScaleReport() {}

    public static void main(String[] arguments) throws IOException {
        long start = System.nanoTime();
        try (Simulator simulator =
                Design.from(Path.of(arguments[0])).noCache().load().newSimulator()) {
            simulator.step();
        }
        String peak = Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmHWM"))
                .findFirst()
                .orElseThrow();
        System.out.printf(
                "%10.1f %10d",
                (double) (System.nanoTime() - start) / 1e9, Long.parseLong(peak.replaceAll("\\D", "")) >> 10);
    }

    static void print() throws IOException {
        System.out.printf(
                "From a JSON netlist to the first cycle%n%-10s %21s   %21s%n",
                "", "A register in 8 cells", "One chain of logic");
        System.out.printf("%-10s %10s %10s   %10s %10s%n", "Cells", "s", "Peak MiB", "s", "Peak MiB");
        Path file = Files.createTempFile("gatun-scale", ".json");
        try {
            for (int cells : new int[] {10_000, 100_000, 300_000, 1_000_000}) {
                System.out.printf("%-10d", cells);
                for (int period : new int[] {8, cells}) {
                    write(file, cells, period);
                    System.out.print(
                            " " + Subprocess.output(Subprocess.java(RtlScaleReport.class.getName(), file.toString()))
                                    + "  ");
                }
                System.out.println();
            }
        } finally {
            Files.delete(file);
        }
    }

    /** Each cell takes the one before it, and one that is a little older. The last of each period is a register. */
    private static void write(Path file, int cells, int period) throws IOException {
        Random random = new Random(1);
        try (Writer out = Files.newBufferedWriter(file)) {
            out.append("{\"modules\": {\"top\": {\"ports\": {\"clk\": {\"direction\": \"input\", \"bits\": [2]},\n");
            out.append(
                    "\"in\": {\"direction\": \"input\", \"bits\": %s}, \"out\": {\"direction\": \"output\", \"bits\": %s}},\n"
                            .formatted(word(0), word(cells)));
            out.append("\"cells\": {");
            for (int k = 1; k <= cells; k++) {
                String type = k % period == 0 ? "$dff" : TYPES.get(random.nextInt(TYPES.size()));
                int older = Math.max(0, k - 2 - random.nextInt(30));
                int select = 3 + WIDTH * Math.max(0, k - 1 - random.nextInt(30)) + random.nextInt(WIDTH);
                String connections = type.equals("$dff")
                        ? "\"CLK\": [2], \"D\": " + word(k - 1) + ", \"Q\": "
                        : "\"A\": " + word(k - 1) + ", \"B\": " + word(older)
                                + (type.equals("$mux") ? ", \"S\": [" + select + "]" : "") + ", \"Y\": ";
                out.append(k == 1 ? "" : ",\n")
                        .append("\"c" + k + "\": {\"type\": \"" + type
                                + "\", \"parameters\": {\"CLK_POLARITY\": \"1\"}, \"connections\": {");
                out.append(connections).append(word(k)).append("}}");
            }
            out.append("}}}}\n");
        }
    }

    private static String word(int number) {
        StringJoiner bits = new StringJoiner(",", "[", "]");
        for (int k = 0; k < WIDTH; k++) bits.add(Integer.toString(3 + WIDTH * number + k));
        return bits.toString();
    }
}
