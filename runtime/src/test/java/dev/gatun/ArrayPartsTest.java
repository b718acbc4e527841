package dev.gatun;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.stream.IntStream;

/** Slices, fills, and copies of every kind. */
class ArrayPartsTest {
    private static int[] numbers(int count) {
        return IntStream.range(0, count).toArray();
    }

    @OnRealDevices
    void aSliceSharesItsParentsMemoryAndHasItsOwnBounds(String name) {
        try (Device device = TestDevices.open(name)) {
            IntArray whole = device.ints(numbers(100));
            IntArray part = whole.slice(3, 90).slice(2, 41);
            device.forEach(part.length(), i -> part.set(i, -part.get(i)));
            part.set(0, 1000);
            assertEquals(1000, part.atomicAdd(0, 1));
            assertArrayEquals(new int[] {4, 1001, -6}, whole.slice(4, 3).toArray());
            assertArrayEquals(new int[] {-45, 46}, whole.slice(45, 2).toArray());
            assertEquals(-7, part.get(2));
            assertThrows(IndexOutOfBoundsException.class, () -> part.get(41));
            assertThrows(IndexOutOfBoundsException.class, () -> part.set(-1, 0));
            assertThrows(IndexOutOfBoundsException.class, () -> device.forEach(42, i -> part.set(i, 0)));
            assertThrows(IndexOutOfBoundsException.class, () -> part.slice(40, 2));
            assertThrows(IndexOutOfBoundsException.class, () -> part.slice(1, Long.MAX_VALUE));
            assertEquals(46, whole.get(46));
            assertEquals(1, device.memoryUsage().arrays());
        }
    }

    @OnRealDevices
    void arraysOverlapIfTheyShareAnElement(String name) {
        try (Device device = TestDevices.open(name)) {
            IntArray whole = device.ints(10);
            assertTrue(whole.overlaps(whole));
            assertTrue(whole.slice(9, 1).overlaps(whole));
            assertTrue(whole.slice(2, 4).overlaps(whole.slice(1, 8).slice(4, 2)));
            assertFalse(whole.slice(2, 4).overlaps(whole.slice(6, 4)));
            assertFalse(whole.overlaps(whole.slice(5, 0)));
            FloatArray other = device.floats(10);
            assertFalse(whole.overlaps(other));
            other.close();
            assertThrows(IllegalStateException.class, () -> whole.overlaps(other));
        }
    }

    @OnRealDevices
    void wideAccessesWorkOnASliceOfAnyAlignment(String name) {
        try (Device device = TestDevices.open(name)) {
            IntArray whole = device.ints(numbers(67));
            for (int offset = 0; offset < 4; offset++) {
                IntArray part = whole.slice(offset, 64);
                int[] sums = new int[16];
                device.forEach(16, i -> {
                    sums[i] = part.get(4 * i + 3) + part.get(4 * i) + part.get(4 * i + 1) + part.get(4 * i + 2);
                });
                assertEquals(4 * (60 + offset) + 6, sums[15]);
            }
        }
    }

    @OnRealDevices
    void aSliceDiesWithItsParentButNotTheOtherWay(String name) {
        try (Device device = TestDevices.open(name)) {
            IntArray whole = device.ints(numbers(10));
            IntArray part = whole.slice(2, 6);
            IntArray inner = part.slice(1, 2);
            IntArray other = whole.slice(0, 5);
            assertEquals(3, inner.get(0));
            part.close();
            assertEquals(4, other.get(4));
            whole.close();
            for (IntArray closed : List.of(part, inner, other)) {
                assertThrows(IllegalStateException.class, () -> closed.get(0));
                assertThrows(IllegalStateException.class, () -> closed.slice(0, 0));
                assertThrows(IllegalStateException.class, () -> closed.fill(0));
                assertThrows(IllegalStateException.class, () -> device.forEach(1, i -> closed.set(i, 0)));
            }
            assertEquals(0, device.memoryUsage().arrays());
        }
    }

    @OnRealDevices
    void aSliceKeepsItsParentReachable(String name) {
        try (Device device = TestDevices.open(name)) {
            IntArray part = device.ints(numbers(10)).slice(4, 2);
            device.ints(1);
            Eventually.holdsAfterCollection(
                    "the other array is freed", () -> device.memoryUsage().arrays() == 1);
            assertArrayEquals(new int[] {4, 5}, part.toArray());
        }
    }

    @OnRealDevices
    void everyTypeIsFilled(String name) {
        try (Device device = TestDevices.open(name)) {
            ByteArray bytes = device.bytes(4);
            bytes.slice(1, 2).fill((byte) -3);
            assertArrayEquals(new byte[] {0, -3, -3, 0}, bytes.toArray());
            ShortArray shorts = device.shorts(3);
            shorts.slice(1, 2).fill((short) 300);
            assertArrayEquals(new short[] {0, 300, 300}, shorts.toArray());
            IntArray ints = device.ints(2);
            ints.fill(7);
            assertArrayEquals(new int[] {7, 7}, ints.toArray());
            LongArray longs = device.longs(2);
            longs.slice(0, 1).fill(1L << 40);
            assertArrayEquals(new long[] {1L << 40, 0}, longs.toArray());
            FloatArray floats = device.floats(1);
            floats.fill(-0f);
            assertArrayEquals(new float[] {-0f}, floats.toArray());
            DoubleArray doubles = device.doubles(2);
            doubles.slice(1, 1).fill(0.1);
            assertArrayEquals(new double[] {0, 0.1}, doubles.toArray());
            HalfArray halves = device.halves(2);
            halves.slice(1, 1).fill(1.5f);
            assertArrayEquals(new float[] {0, 1.5f}, halves.toFloats());
            BFloat16Array brains = device.bfloat16s(2);
            brains.slice(0, 1).fill(-2);
            assertArrayEquals(new float[] {-2, 0}, brains.toFloats());
        }
    }

    @OnRealDevices
    void partsAreCopiedToAndFromJavaArrays(String name) {
        try (Device device = TestDevices.open(name)) {
            IntArray array = device.ints(8).slice(1, 6);
            array.copyFrom(2, numbers(10), 7, 3);
            int[] out = {-1, -1, -1, -1, -1};
            array.copyTo(1, out, 1, 3);
            assertArrayEquals(new int[] {-1, 0, 7, 8, -1}, out);
            array.copyFrom(6, out, 5, 0);
            assertThrows(IndexOutOfBoundsException.class, () -> array.copyFrom(4, out, 0, 3));
            assertThrows(IndexOutOfBoundsException.class, () -> array.copyTo(0, out, 3, 3));
            assertThrows(IndexOutOfBoundsException.class, () -> array.copyTo(0, out, 0, -1));
            assertArrayEquals(new int[] {0, 0, 7, 8, 9, 0}, array.toArray());
        }
    }

    @OnRealDevices
    void segmentsOfEveryKindAreCopied(String name) {
        int n = 700_001;
        try (Device device = TestDevices.open(name);
                Arena arena = Arena.ofConfined()) {
            IntArray array = device.ints(numbers(n));
            for (MemorySegment segment : List.of(
                    MemorySegment.ofArray(new byte[4 * n]),
                    arena.allocate(4L * n + 1).asSlice(1),
                    device.allocatePinned(4L * n + 9, arena).asSlice(6, 4L * n))) {
                array.copyTo(segment);
                array.fill(0);
                array.copyFrom(segment.asReadOnly());
                assertArrayEquals(numbers(n), segment.toArray(ValueLayout.JAVA_INT_UNALIGNED));
                assertArrayEquals(numbers(n), array.toArray());
                assertThrows(IllegalArgumentException.class, () -> array.copyTo(segment.asReadOnly()));
                assertThrows(IllegalArgumentException.class, () -> array.copyFrom(segment.asSlice(4)));
            }
        }
    }

    @OnRealDevices
    void arraysAreCopiedBetweenDevices(String name) {
        try (Device device = TestDevices.open(name);
                Device same = TestDevices.open(name);
                Device jvm = Device.open("jvm");
                Device remote = TestDevices.open("interpreter")) {
            IntArray array = device.ints(numbers(1000));
            for (Device other : List.of(device, same, jvm, remote)) {
                IntArray there = other.ints(600);
                there.slice(100, 500).copyFrom(array.slice(1, 500));
                IntArray back = device.ints(600);
                back.copyFrom(there);
                assertArrayEquals(new int[] {0, 1, 2}, back.slice(99, 3).toArray());
                assertEquals(500, back.get(599));
                assertThrows(IllegalArgumentException.class, () -> there.copyFrom(array));
                there.close();
                assertThrows(IllegalStateException.class, () -> back.copyFrom(there));
            }
            assertThrows(IllegalArgumentException.class, () -> device.halves(1).copyFrom(device.shorts(1)));
        }
    }

    @OnRealDevices
    void slicesThatOverlapAreCopiedAsIfThroughAThird(String name) {
        int n = 2_500_000;
        try (Device device = TestDevices.open(name)) {
            int[] expected = numbers(n + 5);
            IntArray array = device.ints(expected);
            for (int[] ends : new int[][] {{0, 3}, {5, 1}, {2, 2}}) {
                array.slice(ends[1], n).copyFrom(array.slice(ends[0], n));
                System.arraycopy(expected, ends[0], expected, ends[1], n);
                assertArrayEquals(expected, array.toArray());
            }
        }
    }
}
