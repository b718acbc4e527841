package dev.gatun.jmh;

import dev.gatun.Device;
import dev.gatun.rtl.Batch;
import dev.gatun.rtl.BatchResult;
import dev.gatun.rtl.Design;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * A batch beside one Verilator process on each core. Every processor runs a program of its own, and every hash gets its own random
 * blocks at random times, so the instances do not move in step. A batch's time has its loading and its results, but not its compiling.
 */
final class RtlBatchReport {
    private static final int ROUNDS = 3;
    private static final int ROM_BYTES = 256;

    private enum Case {
        PICORV32("picorv32", "attosoc", "led", "-DSIGNAL=led", 10_000_000),
        SHA256("SHA-256", "sha256", "digest", "-DSIGNAL=digest[0] -DRANDOM_BLOCKS", 15_000_000);

        final String title;
        final String top;
        final String output;
        final String flags;
        final long peerCycles;

        Case(String title, String top, String output, String flags, long peerCycles) {
            this.title = title;
            this.top = top;
            this.output = output;
            this.flags = flags;
            this.peerCycles = peerCycles;
        }

        List<Path> files() {
            Path soc = Path.of(System.getenv("GATUN_RTL_DESIGNS"), "attosoc");
            return this == PICORV32
                    ? List.of(soc.resolve("attosoc.v"), soc.resolve("picorv32.v"))
                    : List.of(RtlReport.sources()
                            .resolve("../../../examples/rtl/sha256.v")
                            .normalize());
        }

        /** Leaves an image and Verilator's program in a folder. */
        void build(Path folder, String processor) throws IOException {
            Design.from(files()).top(top).load().save(folder.resolve(top + ".image"));
            Path work = Files.createTempDirectory("gatun-rtl");
            try {
                ProcessBuilder build = Verilator.build(top, files(), "-march=" + processor + " " + flags, work);
                build.command().addAll(List.of("-LDFLAGS", "-static-libstdc++"));
                Subprocess.quietly(build);
                Files.move(
                        work.resolve("Vtop"), folder.resolve(top + ".prebuilt"), StandardCopyOption.REPLACE_EXISTING);
            } finally {
                RtlReport.delete(work);
            }
        }
    }

    private RtlBatchReport() {}

    /** Builds the images and Verilator's programs for a machine that has neither tool, and leaves them beside their sources. */
    public static void main(String[] arguments) throws IOException {
        if (!RtlReport.hasTools())
            System.out.println(
                    "The batches' baselines are not built: this is not under scripts/with-rtl-tools --verilator");
        else for (Case each : Case.values()) each.build(RtlReport.sources(), "x86-64-v3");
    }

    static void print(String deviceName) throws IOException {
        if (!RtlReport.hasTools() && !Files.exists(RtlReport.sources().resolve("sha256.prebuilt"))) {
            System.out.println("NO BASELINE: run this under scripts/with-rtl-tools --verilator");
            return;
        }
        int cores = Runtime.getRuntime().availableProcessors();
        int instances = deviceName.contains(":") ? 65_536 : 512 * cores;
        System.out.printf(
                "Million instance-cycles a second, the best of %d: %d instances, and %d Verilator processes%n",
                ROUNDS, instances, cores);
        System.out.printf("%-10s %8s %10s %10s %8s %12s%n", "", "Cycles", "Gatun", "Verilator", "", "Compiling, s");
        Path work = Files.createTempDirectory("gatun-rtl");
        try (Device device = Device.open(deviceName)) {
            for (Case each : Case.values()) {
                if (RtlReport.hasTools()) each.build(work, "native");
                measure(each, RtlReport.hasTools() ? work : RtlReport.sources(), work, device, instances, cores);
            }
        } finally {
            RtlReport.delete(work);
        }
    }

    private static void measure(Case each, Path built, Path work, Device device, int instances, int cores)
            throws IOException {
        int cycles = 100_000;
        Batch batch = Design.from(built.resolve(each.top + ".image"))
                .load()
                .newBatch()
                .clock("clk")
                .outputs(each.output)
                .seeds(0, instances);
        if (each == Case.PICORV32) batch.memory("rom", RtlBatchReport::program);
        else batch.random("block").random("start", 0.125);
        long start = System.nanoTime();
        batch.cycles(1).run(device);
        double compiling = (double) (System.nanoTime() - start) / 1e9;

        Path peer = built.resolve(each.top + ".prebuilt");
        double ours = 0;
        double theirs = 0;
        for (int round = 0; round < ROUNDS; round++) {
            theirs = Math.max(
                    theirs,
                    runPeers(peer, work, cores, each.peerCycles).stream()
                            .mapToDouble(run -> (double) each.peerCycles / run.seconds())
                            .sum());
            start = System.nanoTime();
            BatchResult result = batch.cycles(cycles).run(device);
            ours = Math.max(ours, 1e9 * cycles * instances / (double) (System.nanoTime() - start));
            List<Verilator.Run> expected = runPeers(peer, work, cores, cycles);
            for (int k = 0; k < cores; k++) {
                if (result.getBig(k, each.output).intValue()
                        != (int) expected.get(k).output())
                    throw new IOException("Instance " + k + " of " + each.title + " differs from Verilator's");
            }
        }
        System.out.printf(
                "%-10s %8d %10.1f %10.1f %7.1fx %12.1f%n",
                each.title, cycles, ours / 1e6, theirs / 1e6, ours / theirs, compiling);
    }

    /** Process k is instance k. */
    private static List<Verilator.Run> runPeers(Path peer, Path work, int count, long cycles) throws IOException {
        List<Future<Verilator.Run>> runs = new ArrayList<>();
        try (ExecutorService threads = Executors.newFixedThreadPool(count)) {
            for (int k = 0; k < count; k++) {
                String seed = Integer.toString(k);
                Path folder = Files.createDirectories(work.resolve(seed));
                Files.write(
                        folder.resolve("firmware.hex"),
                        Arrays.stream(program(k)).mapToObj(Long::toHexString).toList());
                runs.add(threads.submit(() -> Verilator.run(peer, folder, cycles, seed)));
            }
        }
        List<Verilator.Run> results = new ArrayList<>();
        for (Future<Verilator.Run> run : runs) {
            if (run.state() != Future.State.SUCCESS) throw new IOException(run.exceptionNow());
            results.add(run.resultNow());
        }
        return results;
    }

    /** An endless loop of random arithmetic, shifts, loads and branches on x1 to x7, which shows a running sum on the lamps. */
    private static long[] program(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int[] code = new int[ROM_BYTES / Integer.BYTES];
        for (int k = 0; k < code.length; k++) {
            int target = random.nextInt(1, 8) << 7;
            int sources = (random.nextInt(8) << 20) | (random.nextInt(8) << 15);
            code[k] = switch (random.nextInt(8)) {
                case 0 -> (random.nextInt(code.length) << 22) | 0x2003 | target; // lw
                case 1 -> sources | (random.nextInt(4, 8) << 12) | 0x463; // blt to bgeu, over the next
                case 2, 3, 4 -> sources | (random.nextInt(8) << 12) | 0x33 | target; // add to and
                default ->
                    (random.nextInt() << 20) | sources | (random.nextInt(4) << 13) | 0x13 | target; // addi to ori
            };
        }
        int[] end = {0x00140433, 0x00244433, 0x00340433, 0x020004b7, 0x00848023, 0x00000067};
        System.arraycopy(end, 0, code, code.length - end.length, end.length);
        long[] bytes = new long[ROM_BYTES];
        Arrays.setAll(bytes, k -> (code[k / Integer.BYTES] >>> (Byte.SIZE * k)) & 0xff);
        return bytes;
    }
}
