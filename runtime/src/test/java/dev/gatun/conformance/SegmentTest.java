package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.gatun.IndexKernel;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Element access on heap and native segments. */
@SuppressWarnings({"NarrowCalculation", "MustBeClosedChecker"
}) // Kernels compute offsets as users do, and arenas are misused on purpose.
class SegmentTest extends DeviceSuite {
    private static final ValueLayout.OfInt BIG_INT = ValueLayout.JAVA_INT.withOrder(ByteOrder.BIG_ENDIAN);

    private MemorySegment filled(Arena arena, int bytes) {
        return arena.allocate(bytes, 16).copyFrom(MemorySegment.ofArray(any.bytes(bytes)));
    }

    private List<MemorySegment> everyKind(Arena confined, int longs) {
        return List.of(
                MemorySegment.ofArray(any.longs(longs)),
                filled(Arena.ofAuto(), 8 * longs + 8).asSlice(8),
                filled(confined, 8 * longs));
    }

    @Test
    void everyTypeIsReadAndWrittenByIndexAndByOffset() {
        try (Arena arena = Arena.ofConfined()) {
            for (MemorySegment s : everyKind(arena, 4 * N)) {
                same(i -> {
                    long at = 32L * i;
                    s.set(ValueLayout.JAVA_BOOLEAN, at, s.get(ValueLayout.JAVA_BYTE, at + 1) < 0);
                    s.set(ValueLayout.JAVA_BYTE, at + 1, (byte) (s.get(ValueLayout.JAVA_BOOLEAN, at) ? i : 9));
                    s.set(ValueLayout.JAVA_SHORT, at + 2, (short) (s.get(ValueLayout.JAVA_CHAR, at + 4) >> 3));
                    s.set(ValueLayout.JAVA_CHAR, at + 4, (char) (s.get(ValueLayout.JAVA_SHORT, at + 6) >> 3));
                    s.set(ValueLayout.JAVA_FLOAT, 32 * i + 8, s.getAtIndex(ValueLayout.JAVA_INT, 8L * i + 3));
                    s.setAtIndex(ValueLayout.JAVA_DOUBLE, 4L * i + 2, s.get(ValueLayout.JAVA_FLOAT, at + 12 - 4));
                    s.setAtIndex(ValueLayout.JAVA_LONG, 4 * i + 3, s.get(ValueLayout.JAVA_LONG, at) + s.byteSize());
                });
                same(i -> s.setAtIndex(ValueLayout.JAVA_INT, i, s.get(ValueLayout.JAVA_INT, 4 * i) + 1));
                same(i -> s.set(ValueLayout.JAVA_INT, 8L * N + (-4 * i), i));
            }
        }
    }

    @Test
    void unalignedAndBigEndianValuesAreReadAndWritten() {
        long[] out = new long[N];
        for (MemorySegment s : List.of(
                MemorySegment.ofArray(any.bytes(15 * N)),
                filled(Arena.ofAuto(), 15 * N + 3).asSlice(3))) {
            for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
                ValueLayout.OfLong longs = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(order);
                same(i -> {
                    short small = s.get(ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(order), 15L * i);
                    out[i] = s.get(longs, 15L * i + 2) + small;
                    s.set(longs, 15L * i, ~out[i]);
                    s.set(ValueLayout.JAVA_FLOAT_UNALIGNED.withOrder(order), 15L * i + 11, small);
                });
            }
            same(i -> out[i] = s.getAtIndex(ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.nativeOrder()), i));
        }
        MemorySegment ints = MemorySegment.ofArray(any.ints(N));
        same(i -> ints.setAtIndex(i % 2 == 0 ? BIG_INT : ValueLayout.JAVA_INT, i, ints.getAtIndex(BIG_INT, i) + 1));
    }

    @Test
    void slicesAreMadeChosenAndCarried() {
        MemorySegment first = filled(Arena.ofAuto(), 16 * N + 2).asSlice(2);
        MemorySegment second = MemorySegment.ofArray(any.ints(4 * N + 1)).asSlice(2);
        same(i -> {
            MemorySegment rest = (i % 3 == 0 ? first : second).asSlice(16L * i + 2, 12);
            while (rest.byteSize() > 0) {
                rest.set(
                        ValueLayout.JAVA_INT,
                        0,
                        rest.asReadOnly().get(ValueLayout.JAVA_INT, 0) + (int) rest.byteSize());
                rest = rest.asSlice(ValueLayout.JAVA_INT.byteSize());
            }
        });
    }

    @Test
    void overlappingSegmentsArraysAndRowsSeeEachOthersWrites() {
        int[] out = new int[N];
        try (Arena arena = Arena.ofConfined()) {
            for (MemorySegment whole : everyKind(arena, N)) {
                MemorySegment low = whole.asSlice(0, 4 * N + 8);
                MemorySegment high = whole.asSlice(8).asReadOnly();
                same(i -> {
                    low.setAtIndex(ValueLayout.JAVA_INT, i + 2, -i);
                    out[i] = high.getAtIndex(ValueLayout.JAVA_INT, i)
                            + high.getAtIndex(ValueLayout.JAVA_INT, i + N - 2 + (i < 2 ? 2 : 0));
                });
            }
        }
        int[] cells = new int[N + 1];
        int[][] rows = {new int[3], cells};
        MemorySegment view = MemorySegment.ofArray(cells).asSlice(4);
        MemorySegment fixed = view.asReadOnly();
        same(i -> {
            cells[i + 1] = i;
            out[i] = fixed.getAtIndex(ValueLayout.JAVA_INT, i);
        });
        same(i -> {
            view.setAtIndex(ValueLayout.JAVA_INT, i, 5 * i);
            rows[1][i + 1]++;
            out[i] = fixed.getAtIndex(ValueLayout.JAVA_INT, i);
        });
    }

    @Test
    void faultsAreThoseOfTheJdk() {
        int[] out = new int[N];
        MemorySegment s = filled(Arena.ofAuto(), 4 * N - 1);
        MemorySegment bytes = MemorySegment.ofArray(new byte[8]);
        MemorySegment fixed = s.asReadOnly();
        ValueLayout.OfInt wide = ValueLayout.JAVA_INT.withByteAlignment(8);
        List<IndexKernel> kernels = List.of(
                i -> out[i] = s.getAtIndex(ValueLayout.JAVA_INT, i),
                i -> out[i] = s.get(ValueLayout.JAVA_INT, 4L * i),
                i -> out[i] = s.get(ValueLayout.JAVA_BYTE, i - 1),
                i -> out[i] = s.get(ValueLayout.JAVA_INT, i == 8 ? 2 : 4),
                i -> out[i] = s.asSlice(i == 8 ? 1 : 0, 8).getAtIndex(ValueLayout.JAVA_INT, 1),
                i -> out[i] = s.asSlice(4, 8).getAtIndex(ValueLayout.JAVA_INT, i / 150),
                i -> out[i] = (int) s.asSlice(5L * i).byteSize(),
                i -> out[i] = (int) s.asSlice(8, 299 - i).byteSize(),
                i -> out[i] = (int) s.asSlice(i, ValueLayout.JAVA_SHORT).byteSize(),
                i -> out[i] = bytes.get(ValueLayout.JAVA_INT, 0),
                i -> out[i] = s.getAtIndex(wide, 0),
                i -> fixed.set(ValueLayout.JAVA_BYTE, i, (byte) 1),
                i -> s.asReadOnly().set(ValueLayout.JAVA_BYTE, i, (byte) 1));
        for (IndexKernel kernel : kernels) faults(N, kernel);
    }

    @Test
    void aClosedOrForeignArenaIsFoundBeforeAnythingRuns() throws InterruptedException {
        int[] out = new int[N];
        Arena closed = Arena.ofShared();
        MemorySegment[] segments = {closed.allocate(N), null};
        closed.close();
        Thread owner =
                Thread.ofPlatform().start(() -> segments[1] = Arena.ofConfined().allocate(N));
        owner.join();
        List<Class<? extends Throwable>> expected = List.of(IllegalStateException.class, WrongThreadException.class);
        for (int k = 0; k < 2; k++) {
            MemorySegment segment = segments[k];
            assertThrows(
                    expected.get(k),
                    () -> device.forEach(N, i -> {
                        out[i] = 1;
                        out[i] += segment.get(ValueLayout.JAVA_BYTE, i);
                    }));
        }
        assertArrayEquals(new int[N], out);
    }

    @Test
    void aLongLaunchMayUseAConfinedOrASharedSegment() {
        int n = deviceName.startsWith("interpreter") || deviceName.equals("ptxas") ? N : 1 << 21;
        for (Supplier<Arena> kind : List.<Supplier<Arena>>of(Arena::ofConfined, Arena::ofShared)) {
            try (Arena arena = kind.get()) {
                MemorySegment s = arena.allocate(ValueLayout.JAVA_INT, n);
                device.forEach(n, i -> s.setAtIndex(ValueLayout.JAVA_INT, i, i));
                assertArrayEquals(IntStream.range(0, n).toArray(), s.toArray(ValueLayout.JAVA_INT));
            }
        }
    }
}
