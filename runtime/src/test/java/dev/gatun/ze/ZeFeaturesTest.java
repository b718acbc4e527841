package dev.gatun.ze;

import static dev.gatun.ze.Messages.assertHas;
import static dev.gatun.ze.Messages.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Atomics;
import dev.gatun.Device;
import dev.gatun.FloatMath;
import dev.gatun.Grid;
import dev.gatun.GroupKernel;
import dev.gatun.IndexKernel;
import dev.gatun.KernelCompileException;
import dev.gatun.KernelOption;
import dev.gatun.conformance.Launch;
import dev.gatun.conformance.Oracle;
import dev.gatun.conformance.Samples;
import org.junit.jupiter.api.Test;

/** Level Zero leaves much optional. What a GPU lacks is made up for, or refused by name. */
class ZeFeaturesTest {
    private static final int N = 2000;

    private static void same(Device device, IndexKernel kernel) {
        assertTrue(Oracle.check(device, Launch.of(N, kernel)).wrote());
    }

    @Test
    @OnZeDriver(lacks = "doubles")
    void withoutDoublesComputingWithOneIsRefusedAtItsLine() {
        float[] x = {1};
        try (Device device = Device.open("ze")) {
            assertFalse(ZeDevice.of(device).hasDoubles());
            assertHas(device.info().description(), "no double precision");
            String place = "ZeFeaturesTest.java:" + (new Throwable().getStackTrace()[0].getLineNumber() + 1);
            IndexKernel kernel = i -> x[i] = (float) Math.exp(x[i]);
            assertRefused(
                    KernelCompileException.class,
                    () -> device.forEach(1, kernel),
                    place,
                    "double on ze:0",
                    "FloatMath");
            assertEquals(1, x[0]);
        }
    }

    @Test
    @OnZeDriver(lacks = "doubles")
    void withoutDoublesTheyCanBeMovedAndFloatsHaveTheirFunctions() {
        Samples any = new Samples(1);
        double[] wide = any.doubles(N), moved = new double[N];
        float[] x = any.floats(N), y = any.floats(N), out = new float[N];
        int[] whole = new int[N];
        try (Device device = Device.open("ze")) {
            same(device, i -> moved[i] = i % 2 == 0 ? wide[i] : 1.5);
            same(device, i -> out[i] = (float) Math.sqrt(x[i]) + (float) Math.floor(y[i]) + x[i] % y[i]);
            same(device, i -> out[i] = FloatMath.sin(x[i] * 1e9f) + FloatMath.cos(x[i]) * FloatMath.tan(y[i]));
            same(
                    device,
                    i -> out[i] = FloatMath.exp(x[i])
                            + FloatMath.log(y[i])
                            + FloatMath.atan2(x[i], y[i])
                            + FloatMath.erf(x[i]));
            same(device, i -> whole[i] = Math.round(x[i]) / (i + 1) + (int) ((long) y[i] % (i + 7L)));
        }
    }

    @Test
    @OnZeDriver(lacks = "long-atomics")
    void withoutLongAtomicsTheyAreRefusedAndFaultsStillWork() {
        long[] total = new long[1];
        int[] count = new int[1];
        try (Device device = Device.open("ze")) {
            assertFalse(ZeDevice.of(device).hasLongAtomics());
            assertRefused(
                    KernelCompileException.class,
                    () -> device.forEach(9, i -> Atomics.add(total, 0, i)),
                    "no 64-bit atomics");
            device.forEach(9, i -> Atomics.add(count, 0, i));
            assertEquals(36, count[0]);
            assertRefused(ArrayIndexOutOfBoundsException.class, () -> device.forEach(2, i -> count[i] = 0), "Index 1");
        }
    }

    @Test
    @OnZeDriver(lacks = "subnormals")
    void aGpuThatFlushesSubnormalsNeedsFastMath() {
        float[] x = {3};
        IndexKernel kernel = i -> x[i] *= x[i];
        try (Device device = Device.open("ze")) {
            assertRefused(
                    KernelCompileException.class, () -> device.forEach(1, kernel), "flushes subnormal", "FAST_MATH");
            device.forEach(1, kernel, KernelOption.FAST_MATH);
            assertEquals(9, x[0]);
        }
    }

    @Test
    @OnZeDriver(lacks = "rounded-division")
    void withoutRoundedDivisionTheResultsAreStillJavas() {
        Samples any = new Samples(2);
        float[] x = any.floats(N), y = any.floats(N), out = new float[N];
        try (Device device = Device.open("ze")) {
            same(device, i -> out[i] = x[i] / y[i]);
            same(device, i -> out[i] = x[i] * 1e-36f / y[i]);
            same(device, i -> out[i] = (float) Math.sqrt(x[i]));
        }
    }

    @Test
    @OnZeDriver(lacks = "subgroups", group = 256)
    void withoutSubgroupsTheyMeetInSharedMemoryAndTheGroupLimitIsTheGpus() {
        int[] sums = new int[32];
        GroupKernel kernel = item -> sums[item.globalX()] = item.subgroup().sum(item.localX());
        try (Device device = Device.open("ze")) {
            device.launch(Grid.of(1, 32), kernel);
            assertArrayEquals(new int[] {120, 120, 376, 376}, new int[] {sums[0], sums[15], sums[16], sums[31]});
            assertEquals(256, device.maxGroupSize());
            assertRefused(IllegalArgumentException.class, () -> device.launch(Grid.of(1, 257), kernel), "256");
        }
    }
}
