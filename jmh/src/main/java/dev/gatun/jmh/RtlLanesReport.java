package dev.gatun.jmh;

import dev.gatun.rtl.Design;
import dev.gatun.rtl.Simulator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A ring of 64 picorv32 cores on several numbers of lanes, on an idle machine and on a busy one. */
final class RtlLanesReport {
    private static final int CYCLES = 100_000;
    private static final int ROUNDS = 2;

    private RtlLanesReport() {}

    /** Leaves an image of the ring beside its source, for a machine without Yosys. */
    public static void main(String[] arguments) throws IOException {
        if (System.getenv("GATUN_RTL_DESIGNS") == null)
            System.out.println("ring.image is not built: this is not under scripts/with-rtl-tools");
        else fromSource().save(prebuilt());
    }

    static void print() throws IOException {
        if (!Files.exists(prebuilt()) && System.getenv("GATUN_RTL_DESIGNS") == null) {
            System.out.println("NO DESIGN: run this under scripts/with-rtl-tools");
            return;
        }
        Path image = Files.createTempFile("gatun-ring", ".image");
        try {
            (Files.exists(prebuilt()) ? Design.from(prebuilt()).load() : fromSource()).save(image);
            print(image);
        } finally {
            Files.delete(image);
        }
    }

    private static void print(Path image) throws IOException {
        int cores = Runtime.getRuntime().availableProcessors();
        List<Integer> counts =
                List.of(1, 2, 4, 8, 16, 4 * cores).stream().distinct().toList();
        List<Design> designs = new ArrayList<>();
        for (int lanes : counts) designs.add(Design.from(image).lanes(lanes).load());
        System.out.printf(
                "64 cores of picorv32: microseconds a cycle, the best of %d runs of %d cycles%n", ROUNDS, CYCLES);
        System.out.printf("%-8s %18s %26s%n", "Lanes", "Idle machine", "A busy loop on each core");
        double[] idle = measure(designs);
        List<Process> busy = new ArrayList<>();
        try {
            for (int k = 0; k < cores; k++) busy.add(new ProcessBuilder("sh", "-c", "while :; do :; done").start());
            double[] loaded = measure(designs);
            for (int k = 0; k < designs.size(); k++) {
                System.out.printf(
                        "%-8d %10.2f %6.2fx %18.2f %6.2fx%n",
                        counts.get(k), idle[k], idle[0] / idle[k], loaded[k], loaded[0] / loaded[k]);
            }
        } finally {
            busy.forEach(Process::destroyForcibly);
        }
    }

    private static double[] measure(List<Design> designs) throws IOException {
        double[] best = new double[designs.size()];
        long expected = 0;
        for (int round = 0; round < ROUNDS; round++) {
            for (int k = 0; k < best.length; k++) {
                try (Simulator simulator = designs.get(k).newSimulator()) {
                    long start = System.nanoTime();
                    simulator.run(CYCLES);
                    double micros = (double) (System.nanoTime() - start) / 1e3 / CYCLES;
                    best[k] = round == 0 ? micros : Math.min(best[k], micros);
                    long output = simulator.signal("first").get();
                    if (output == 0 || (k > 0 && output != expected))
                        throw new IOException("The ring ends with " + output + ", and on one lane with " + expected);
                    expected = output;
                }
            }
        }
        return best;
    }

    private static Path prebuilt() {
        return RtlReport.sources().resolve("ring.image");
    }

    private static Design fromSource() throws IOException {
        return Design.from(
                        RtlReport.sources().resolve("ring.v"),
                        Path.of(System.getenv("GATUN_RTL_DESIGNS"), "attosoc/picorv32.v"))
                .top("ring")
                .load();
    }
}
