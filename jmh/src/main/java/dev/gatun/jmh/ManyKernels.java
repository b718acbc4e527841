package dev.gatun.jmh;

import dev.gatun.Device;
import dev.gatun.FloatArray;
import dev.gatun.Grid;
import dev.gatun.IndexKernel;
import dev.gatun.compile.CompileQueue;
import dev.gatun.compile.ModeOverride;
import dev.gatun.compile.ProcessMode;
import dev.gatun.compile.Statistics;
import dev.gatun.compile.StatisticsCollector;
import dev.gatun.compile.StreamMode;
import dev.gatun.tune.Tunable;
import dev.gatun.tune.TuningKey;
import java.util.Arrays;
import java.util.List;

/**
 * A process that runs or compiles the sets of kernels that {@link StoreReport} has written, and prints what that took. Its
 * arguments are the device and {@code run}, {@code serial} or {@code batch}.
 */
public final class ManyKernels {
    static final int KERNELS = 50;
    static final int SETS = 12;

    private static final int ITEMS = 256;

    private record Call(FloatArray x) {}

    private static final Tunable<Call> DOUBLE = Tunable.<Call>builder(
                    "double", call -> TuningKey.ofSizes(call.x().length()))
            .sweepGroupSize("groups", List.of(16, 32, 64), (_, _, _) -> true, (target, call, size) -> {
                FloatArray x = call.x();
                target.launch(
                        Grid.of(x.length() / size, size), item -> x.set(item.globalX(), 2 * x.get(item.globalX())));
            })
            .build();

    private ManyKernels() {}

    public static void main(String[] args) throws ReflectiveOperationException {
        if (args[1].equals("run")) {
            run(args[0]);
            return;
        }
        for (int set = 0; set < SETS; set++) {
            compile(args[0], set, args[1].equals("batch"));
        }
    }

    private static void run(String name) throws ReflectiveOperationException {
        StatisticsCollector collector = new StatisticsCollector();
        try (Device device = Device.open(name);
                ModeOverride _ = collector.open(ProcessMode.EXECUTE)) {
            FloatArray y = device.floats(ITEMS);
            IndexKernel[] kernels = kernels(0, device, y);
            double[] millis = new double[KERNELS];
            int hash = 0;
            for (int k = 0; k < KERNELS; k++) {
                long start = System.nanoTime();
                device.forEach(ITEMS, kernels[k]);
                millis[k] = (System.nanoTime() - start) / 1e6;
                hash = 31 * hash + Arrays.hashCode(y.toArray());
            }
            for (int items = 64; items <= 1024; items *= 4) {
                DOUBLE.run(device, new Call(device.floats(items)));
            }
            Arrays.sort(millis);
            Statistics counts = collector.reader().snapshot();
            System.out.printf(
                    "%d %d %d %.3f %.1f %d%n",
                    hash,
                    counts.kernels().compiled(),
                    counts.kernels().loaded(),
                    millis[KERNELS / 2],
                    Arrays.stream(millis).sum(),
                    counts.tuning().measured());
        }
    }

    /** Prints the milliseconds for lifting, which either way is done by the launches, and for all the rest. */
    private static void compile(String name, int set, boolean batch) throws ReflectiveOperationException {
        try (Device device = Device.open(name)) {
            IndexKernel[] kernels = kernels(set, device, device.floats(ITEMS));
            long compiling = 0;
            long start = System.nanoTime();
            try (ModeOverride _ = StreamMode.DISCARD.open(device)) {
                for (int k = 0; k < KERNELS; k++) {
                    device.forEach(ITEMS, kernels[k]);
                    if (!batch || k == KERNELS - 1) {
                        compiling -= System.nanoTime();
                        CompileQueue.of(device).compile();
                        compiling += System.nanoTime();
                    }
                }
            }
            System.out.printf("%.1f %.1f%n", (System.nanoTime() - start - compiling) / 1e6, compiling / 1e6);
        }
    }

    private static IndexKernel[] kernels(int set, Device device, FloatArray y) throws ReflectiveOperationException {
        float[] input = new float[ITEMS];
        for (int i = 0; i < ITEMS; i++) {
            input[i] = i / (float) ITEMS;
        }
        return (IndexKernel[]) Class.forName("Kernels" + set)
                .getMethod("of", FloatArray.class, FloatArray.class, int.class)
                .invoke(null, device.floats(input), y, ITEMS);
    }
}
