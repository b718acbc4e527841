package dev.gatun.jmh;

import dev.gatun.Device;
import dev.gatun.IntArray;
import dev.gatun.MemoryUsage;
import dev.gatun.bindings.cuda.Cuda;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * A million rounds of allocate, launch and close from many threads, with the memory in use along the way. Each kernel
 * requires its array to be zero and then spoils it, so a block that is shared or not cleared ends the run.
 */
public final class Soak {
    private static final int ROUNDS = 1_000_000;
    private static final int PHASES = 5;

    /** The rounds of this long come first and are not counted. They let the JIT compiler and the pool reach their size. */
    private static final long WARM_NANOS = 1_000_000_000L;

    private static final int WARM_ROUNDS = 16_000;

    /** Half are platform threads, and half virtual. */
    private static final int THREADS = 16;

    /** Lengths are spread evenly over the powers of two up to this one. */
    private static final int LONGEST_BITS = 14;

    private static final double MIB = 1 << 20;

    private Soak() {}

    /**
     * The heap is fixed and touched beforehand, so that a change in the resident size is one of native memory. The JVM's
     * optimising compiler is off, since it takes some tens of megabytes at times of its own choosing.
     */
    static void print(String device) throws IOException {
        ProcessBuilder program = Subprocess.java(Soak.class.getName(), device);
        program.command().addAll(1, List.of("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch", "-XX:TieredStopAtLevel=1"));
        System.out.print(Subprocess.output(program));
    }

    public static void main(String[] args) throws IOException, InterruptedException, ExecutionException {
        System.out.printf("Allocate, launch and close on %d threads: memory in MiB%n", THREADS);
        System.out.printf(
                "%9s %9s %9s %9s %9s %9s %9s%n", "rounds", "seconds", "resident", "heap", "arrays", "pool", "gpu");
        try (Device device = Device.open(args[0])) {
            long warm = System.nanoTime() + WARM_NANOS;
            for (int seed = -1; System.nanoTime() - warm < 0; seed--) {
                run(device, WARM_ROUNDS, seed);
            }
            long start = System.nanoTime();
            row(device, 0, start);
            for (int phase = 1; phase <= PHASES; phase++) {
                run(device, ROUNDS / PHASES, phase);
                row(device, ROUNDS / PHASES * phase, start);
            }
        }
    }

    private static void run(Device device, int rounds, int seed) throws InterruptedException, ExecutionException {
        SplittableRandom random = new SplittableRandom(seed);
        List<FutureTask<@Nullable Void>> tasks = new ArrayList<>();
        for (int k = 0; k < THREADS; k++) {
            SplittableRandom own = random.split();
            tasks.add(new FutureTask<>(() -> work(device, rounds / THREADS, own), null));
            (k % 2 == 0 ? Thread.ofPlatform().daemon() : Thread.ofVirtual()).start(tasks.getLast());
        }
        for (FutureTask<@Nullable Void> task : tasks) {
            task.get();
        }
    }

    private static void work(Device device, int rounds, SplittableRandom random) {
        for (int round = 0; round < rounds; round++) {
            int length = 1 + random.nextInt(2 << random.nextInt(LONGEST_BITS));
            try (IntArray array = device.ints(length)) {
                device.forEach(length, i -> {
                    if (array.get(i) != 0) {
                        throw new IllegalStateException("element " + i + " of a new array is not zero");
                    }
                    array.set(i, i + 1);
                });
            }
        }
    }

    private static void row(Device device, int rounds, long start) throws IOException {
        double seconds = (System.nanoTime() - start) / 1e9;
        System.gc();
        Runtime runtime = Runtime.getRuntime();
        double heap = (runtime.totalMemory() - runtime.freeMemory()) / MIB;
        MemoryUsage usage = device.memoryUsage();
        System.out.printf(
                "%9d %9.1f %9s %9.1f %9.1f %9.1f %9s%n",
                rounds, seconds, resident(), heap, usage.used() / MIB, usage.reserved() / MIB, onGpu(device));
    }

    private static String resident() throws IOException {
        Path status = Path.of("/proc/self/status");
        for (String line : Files.exists(status) ? Files.readAllLines(status) : List.<String>of()) {
            if (line.startsWith("VmRSS:")) {
                return "%.1f".formatted(Long.parseLong(line.replaceAll("\\D", "")) / 1024.0);
            }
        }
        return "-";
    }

    /** What the driver counts, for all processes. */
    private static String onGpu(Device device) {
        if (!device.name().startsWith("cuda")) {
            return "-";
        }
        // This leaves the GPU's context current on the main thread.
        device.ints(1).close();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment free = arena.allocate(ValueLayout.JAVA_LONG);
            MemorySegment total = arena.allocate(ValueLayout.JAVA_LONG);
            int result = Cuda.cuMemGetInfo_v2(free, total);
            if (result != Cuda.CUDA_SUCCESS()) {
                throw new IllegalStateException("cuMemGetInfo failed with the code " + result);
            }
            return "%.1f".formatted((total.get(ValueLayout.JAVA_LONG, 0) - free.get(ValueLayout.JAVA_LONG, 0)) / MIB);
        }
    }
}
