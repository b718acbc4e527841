package dev.gatun.cli.workloads;

import dev.gatun.Device;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;

/** What the workloads make their inputs and references from. */
final class Samples {
    private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

    private Samples() {}

    /** The length of a Java array with these extents. */
    static int length(long... extents) {
        double product = 1;
        for (long extent : extents) {
            product *= (double) extent;
        }
        if (product > LONGEST_ARRAY) {
            throw new IllegalArgumentException("a Java array cannot hold so many elements");
        }
        return (int) product;
    }

    /** From 1 to 2, and the same in every run. */
    static float[] floats(int length, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = 1f + random.nextFloat();
        }
        return values;
    }

    static double[] tabulate(int length, IntToDoubleFunction element) {
        double[] values = new double[length];
        Arrays.setAll(values, element);
        return values;
    }

    /** On {@code jvm} a barrier is a meeting of threads, which makes a tiled kernel far too slow to be worth measuring. */
    static boolean hasCheapBarriers(Device device) {
        return !device.name().equals("jvm");
    }
}
