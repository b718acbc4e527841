package dev.gatun;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

class DeviceArrayTest {
    @OnRealDevices
    void theHostsUpdatesAreAtomicAgainstAKernels(String name) {
        int n = 200_000;
        try (Device device = TestDevices.open(name);
                LongArray count = device.longs(1)) {
            CompletableFuture<Void> launch = CompletableFuture.runAsync(
                    () -> device.forEach(n, _ -> count.atomicAdd(0, 1)), task -> new Thread(task).start());
            long own = 0;
            for (; own < 100 || !launch.isDone(); own++) count.atomicAdd(0, 1);
            launch.join();
            assertEquals(n + own, count.get(0));
        }
    }

    @OnRealDevices
    void eachTypeKeepsItsExtremeValuesThroughCopiesAndElementAccess(String name) {
        try (Device device = TestDevices.open(name)) {
            ByteArray bytes = device.bytes(new byte[] {Byte.MIN_VALUE, 0, 3});
            bytes.set(1, bytes.get(0L));
            assertArrayEquals(new byte[] {Byte.MIN_VALUE, Byte.MIN_VALUE, 3}, bytes.toArray());

            ShortArray shorts = device.shorts(new short[] {Short.MIN_VALUE + 1, 0, 3});
            shorts.set(1L, shorts.get(0));
            assertArrayEquals(new short[] {Short.MIN_VALUE + 1, Short.MIN_VALUE + 1, 3}, shorts.toArray());

            IntArray ints = device.ints(new int[] {0x80c0_e0f1, 0, 3});
            ints.set(1, ints.get(0));
            assertArrayEquals(new int[] {0x80c0_e0f1, 0x80c0_e0f1, 3}, ints.toArray());

            LongArray longs = device.longs(new long[] {Long.MIN_VALUE + 0xff, 0, 3});
            longs.set(1, longs.get(0));
            assertArrayEquals(new long[] {Long.MIN_VALUE + 0xff, Long.MIN_VALUE + 0xff, 3}, longs.toArray());

            FloatArray floats = device.floats(new float[] {-Float.MIN_VALUE, 0, Float.NaN});
            floats.set(1, floats.get(0));
            assertArrayEquals(new float[] {-Float.MIN_VALUE, -Float.MIN_VALUE, Float.NaN}, floats.toArray());

            DoubleArray doubles = device.doubles(new double[] {-0.0, 1, Double.MAX_VALUE});
            doubles.set(1, doubles.get(0));
            assertArrayEquals(new double[] {-0.0, -0.0, Double.MAX_VALUE}, doubles.toArray());
        }
    }

    @OnRealDevices
    void aNewArrayIsZeroEvenWhereAnOldOneWasNot(String name) {
        int[] ones = new int[5000];
        Arrays.fill(ones, -1);
        try (Device device = TestDevices.open(name)) {
            for (int round = 0; round < 20; round++) {
                try (IntArray array = device.ints(ones.length)) {
                    assertArrayEquals(new int[ones.length], array.toArray());
                    array.copyFrom(ones);
                }
            }
        }
    }

    @OnRealDevices
    void copiesOfManySizesArriveWhole(String name) {
        Random random = new Random(1);
        try (Device device = TestDevices.open(name)) {
            for (int length : new int[] {0, 1, 255, 65_536, 65_537, 131_073, 2 << 20, (9 << 20) + 7, 100}) {
                byte[] values = new byte[length];
                random.nextBytes(values);
                try (ByteArray array = device.bytes(values)) {
                    byte[] back = new byte[length];
                    array.copyTo(back);
                    assertArrayEquals(values, back);
                }
            }
        }
    }

    @OnRealDevices
    void aBadIndexOnTheHostReadsLikeTheJdks(String name) {
        try (Device device = TestDevices.open(name)) {
            IntArray array = device.ints(4);
            for (int round = 0; round < 2; round++) {
                for (long index : new long[] {-1, 4, 1L << 32, Long.MIN_VALUE, 1L << 62}) {
                    String expected = assertThrows(IndexOutOfBoundsException.class, () -> Objects.checkIndex(index, 4L))
                            .getMessage();
                    assertEquals(
                            expected,
                            assertThrows(IndexOutOfBoundsException.class, () -> array.get(index))
                                    .getMessage());
                    assertEquals(
                            expected,
                            assertThrows(IndexOutOfBoundsException.class, () -> array.set(index, 1))
                                    .getMessage());
                }
                // The first good access takes the host onto its quick path.
                assertEquals(0, array.get(3));
            }
        }
    }

    @OnRealDevices
    void aCopyNeedsEqualLengths(String name) {
        try (Device device = TestDevices.open(name)) {
            FloatArray array = device.floats(4);
            assertThrows(IllegalArgumentException.class, () -> array.copyFrom(new float[5]));
            String message = assertThrows(IllegalArgumentException.class, () -> array.copyTo(new float[3]))
                    .getMessage();
            assertTrue(message.contains("FloatArray[4] on " + name) && message.contains("length 3"), message);
        }
    }

    @OnRealDevices
    void kernelsAndTheHostSeeEachOthersWrites(String name) {
        try (Device device = TestDevices.open(name)) {
            LongArray array = device.longs(100);
            assertSame(device, array.device());
            array.set(7, 5);
            device.forEach(array.length(), i -> array.set(i, array.get(i) + array.length()));
            assertEquals(105, array.get(7));
            assertEquals(100, array.get(99));
        }
    }
}
