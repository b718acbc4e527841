package dev.gatun.jmh;

import dev.gatun.rtl.Design;
import dev.gatun.rtl.Signal;
import dev.gatun.rtl.Simulator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The RTL simulator beside Verilator on the original Verilog: cycles per second, and the time to the first cycle. */
final class RtlReport {
    private static final int ROUNDS = 5;

    /** Each runs in the folder of its first file. */
    private record Case(
            String name, String top, String output, long cycles, List<Path> files, Consumer<Simulator> preparation) {}

    private RtlReport() {}

    static Path sources() {
        return Baseline.sources().resolve("rtl").toAbsolutePath();
    }

    static boolean hasTools() {
        return System.getenv("GATUN_RTL_DESIGNS") != null && Baseline.isOnPath("verilator");
    }

    static void print() throws IOException {
        if (!hasTools()) {
            System.out.println("NO BASELINE: run this under scripts/with-rtl-tools --verilator");
            return;
        }
        Path designs = Path.of(System.getenv("GATUN_RTL_DESIGNS"));
        Path root = sources().resolve("../../..").normalize();
        List<String> program = Files.readAllLines(sources().resolve("pinsec.hex"));
        List<Case> cases = List.of(
                new Case(
                        "picorv32",
                        "attosoc",
                        "led",
                        10_000_000,
                        List.of(designs.resolve("attosoc/attosoc.v"), designs.resolve("attosoc/picorv32.v")),
                        _ -> {}),
                new Case(
                        "Pinsec",
                        "Pinsec",
                        "io_gpioA_write",
                        1_000_000,
                        List.of(designs.resolve("Pinsec.v")),
                        simulator -> startPinsec(simulator, program)),
                new Case(
                        "SHA-256",
                        "sha256_chain",
                        "head",
                        20_000_000,
                        List.of(root.resolve("examples/rtl/sha256.v")),
                        _ -> {}));
        System.out.printf(
                "Million cycles a second on one thread, the best of %d, and seconds to the first cycle%n", ROUNDS);
        System.out.printf(
                "%-10s %8s %10s %7s   %10s %16s %16s%n",
                "", "Gatun", "Verilator", "", "Its build", "From source", "From an image");
        double product = 1;
        Path work = Files.createTempDirectory("gatun-rtl");
        try {
            for (Case each : cases) product *= measure(each, Files.createDirectory(work.resolve(each.top)), root);
            System.out.printf("%-30s %6.2fx%n%n", "Geometric mean", Math.cbrt(product));
            printStepCost(root.resolve("examples/rtl/sha256.v"));
        } finally {
            delete(work);
        }
    }

    static void delete(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) Files.delete(file);
        }
    }

    private static void startPinsec(Simulator simulator, List<String> program) {
        for (int k = 0; k < 4 * (program.size() - 1); k++) {
            simulator
                    .memory("axi_ram.ram_symbol" + k % 4)
                    .set(k / 4, Long.parseLong(program.get(1 + k / 4), 0, 8, 16) >> (k % 4 * 8) & 0xff);
        }
        simulator.clock("io_axiClk", 10);
        simulator.clock("io_vgaClk", 20);
        simulator.signal("io_asyncReset").set(1);
        simulator.run(20);
        simulator.signal("io_asyncReset").set(0);
    }

    private static double measure(Case each, Path work, Path root) throws IOException {
        List<String> files = each.files.stream().map(Path::toString).toList();
        String flags = "-march=native -DSIGNAL=" + each.output + (each.top.equals("Pinsec") ? " -DPINSEC" : "");
        double building = seconds(Verilator.build(each.top, each.files, flags, work), 1, work);

        Design design = Design.from(each.files).top(each.top).load();
        Path image = work.resolve("design.image");
        design.save(image);
        double ours = Double.MAX_VALUE;
        double theirs = Double.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            Verilator.Run peer = Verilator.run(
                    work.resolve("Vtop"),
                    each.files.getFirst().resolveSibling(""),
                    each.cycles,
                    sources().resolve("pinsec.hex").toString());
            theirs = Math.min(theirs, peer.seconds());
            try (Simulator simulator = design.newSimulator()) {
                each.preparation.accept(simulator);
                long start = System.nanoTime();
                simulator.run(each.cycles);
                ours = Math.min(ours, (double) (System.nanoTime() - start) / 1e9);
                long output = simulator.signal(each.output).get();
                if (output != peer.output())
                    throw new IOException(
                            each.name + " ends with " + output + ", and under Verilator with " + peer.output());
            }
        }
        double fromSource = seconds(firstCycle(root, each, files), ROUNDS, work);
        double fromImage = seconds(firstCycle(root, each, List.of(image.toString())), ROUNDS, work);
        System.out.printf(
                "%-10s %8.2f %10.2f %6.2fx   %10.2f %9.2f %5.1fx %9.2f %5.1fx%n",
                each.name,
                (double) each.cycles / ours / 1e6,
                (double) each.cycles / theirs / 1e6,
                theirs / ours,
                building,
                fromSource,
                building / fromSource,
                fromImage,
                building / fromImage);
        return theirs / ours;
    }

    private static ProcessBuilder firstCycle(Path root, Case each, List<String> files) {
        ProcessBuilder command =
                new ProcessBuilder(root.resolve("gatun").toString(), "rtl", "run", "--top", each.top, "--cycles", "1");
        command.command().addAll(List.of("--clock", each.top.equals("Pinsec") ? "io_axiClk" : "clk"));
        command.command().addAll(files);
        return command;
    }

    /** The median, each run with an empty store. */
    private static double seconds(ProcessBuilder command, int runs, Path work) throws IOException {
        List<Double> times = new ArrayList<>();
        for (int run = 0; run < runs; run++) {
            command.environment()
                    .put(
                            "GATUN_CACHE_DIR",
                            Files.createTempDirectory(work, "store").toString());
            long start = System.nanoTime();
            Subprocess.quietly(command);
            times.add((double) (System.nanoTime() - start) / 1e9);
        }
        return times.stream().sorted().toList().get(runs / 2);
    }

    private static void printStepCost(Path file) throws IOException {
        int cycles = 5_000_000;
        double alone = Double.MAX_VALUE;
        double driven = Double.MAX_VALUE;
        try (Simulator simulator = Design.from(file).top("sha256").load().newSimulator()) {
            Signal start = simulator.signal("start");
            Signal done = simulator.signal("done");
            for (int round = 0; round < 2 * ROUNDS; round++) {
                start.set(1);
                long before = System.nanoTime();
                simulator.run(cycles);
                long between = System.nanoTime();
                long hashes = drive(simulator, start, done, cycles);
                driven = Math.min(driven, (double) (System.nanoTime() - between) / cycles);
                alone = Math.min(alone, (double) (between - before) / cycles);
                if (Math.abs(hashes - cycles / 66) > 1) throw new IOException("SHA-256 finished " + hashes + " blocks");
            }
        }
        System.out.printf(
                "A cycle of SHA-256: %.1f ns in run, %.1f ns with set, step and get, which add %.1f ns%n",
                alone, driven, driven - alone);
    }

    private static long drive(Simulator simulator, Signal start, Signal done, int cycles) {
        long hashes = 0;
        for (int k = 0; k < cycles; k++) {
            start.set(1);
            simulator.step();
            hashes += done.get();
        }
        return hashes;
    }
}
