package dev.gatun;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Copies, fills and allocations on streams and in recordings. */
class StreamMemoryTest {
    private static final int N = 1000;

    /** Queues a kernel that keeps a check, and faults if the first index is out of bounds. */
    private static void risk(LaunchTarget target, IntArray indexes) {
        StreamTest.read(target, indexes.slice(1, 1), indexes);
    }

    private static void reverse(LaunchTarget target, IntArray x) {
        try (IntArray copy = target.scratch(IntArray.class, N)) {
            target.forEach(N, i -> copy.set(i, x.get(i) + 1));
            target.forEach(N, i -> x.set(i, copy.get(N - 1 - i)));
        }
    }

    @OnRealDevices
    void scratchOutlivesItsClosingOnEveryTarget(String name) {
        try (Device device = StreamTest.open(name);
                DeviceStream stream = device.newStream();
                IntArray x = device.ints(N)) {
            x.set(0, 10);
            reverse(device, x);
            reverse(stream, x);
            try (Recording recording = device.record(into -> reverse(into, x))) {
                for (int round = 0; round < 3; round++) stream.replay(recording);
                stream.sync();
            }
            assertArrayEquals(new int[] {5, 15}, new int[] {x.get(0), x.get(N - 1)});
            assertEquals(1, device.memoryUsage().arrays());
            assertThrows(IllegalArgumentException.class, () -> stream.scratch(IntArray.class, -1));
        }
    }

    @OnRealDevices
    void copiesAndFillsRunInTheirTurn(String name) {
        try (Device device = StreamTest.open(name);
                Arena arena = Arena.ofConfined();
                DeviceStream stream = device.newStream()) {
            MemorySegment host = device.allocatePinned(4 * N, arena).fill((byte) 1);
            IntArray x = stream.allocate(IntArray.class, N);
            IntArray y = stream.allocate(IntArray.class, N + 2);
            stream.copy(host, x);
            StreamTest.add(stream, x, 1);
            stream.fill(x.slice(1, 1), -5);
            stream.copy(x, y.slice(1, N));
            stream.copy(y.slice(0, N), host);
            stream.copy(x.slice(0, 0), host.asSlice(0, 0));
            stream.sync();
            assertArrayEquals(
                    new int[] {0, 0x01010102, -5, 0x01010102},
                    host.asSlice(0, 16).toArray(ValueLayout.JAVA_INT));
            assertEquals(0, stream.allocate(LongArray.class, 0).length());
        }
    }

    @OnRealDevices
    void copiesOfEveryAlignmentAreRightWhileACheckRemainsAndSkippedAfterAFault(String name) {
        byte[] values = new byte[N];
        new Random(1).nextBytes(values);
        try (Device device = StreamTest.open(name);
                Arena arena = Arena.ofConfined();
                DeviceStream stream = device.newStream()) {
            MemorySegment in = device.allocatePinned(N, arena).copyFrom(MemorySegment.ofArray(values));
            MemorySegment out = device.allocatePinned(N, arena);
            IntArray indexes = device.ints(2);
            ByteArray x = device.bytes(N);
            ByteArray y = device.bytes(N);
            for (int[] part : new int[][] {{16, 960}, {4, 960}, {16, 36}, {1, 960}, {32, 7}}) {
                int from = part[0];
                int size = part[1];
                Consumer<DeviceStream> work = s -> {
                    risk(s, indexes);
                    s.fill(x, (byte) 0);
                    s.copy(in.asSlice(from, size), x.slice(16, size));
                    s.copy(x.slice(16, size), y.slice(from, size));
                    s.copy(y.slice(from, size), out.asSlice(from, size));
                };
                byte[] expected = new byte[N];
                System.arraycopy(values, from, expected, from, size);
                try (Recording recording = device.record(work)) {
                    for (Runnable way : List.<Runnable>of(() -> work.accept(stream), () -> stream.replay(recording))) {
                        out.fill((byte) 0);
                        x.fill((byte) 9);
                        indexes.set(0, 5);
                        way.run();
                        assertThrows(IndexOutOfBoundsException.class, stream::sync);
                        assertArrayEquals(new byte[N], out.toArray(ValueLayout.JAVA_BYTE));
                        assertArrayEquals(new byte[] {9, 9}, x.slice(15, 2).toArray());
                        indexes.set(0, 0);
                        y.fill((byte) 0);
                        way.run();
                        stream.sync();
                        assertArrayEquals(expected, out.toArray(ValueLayout.JAVA_BYTE));
                    }
                }
            }
        }
    }

    @OnRealDevices
    void anArrayThatIsAllocatedAfterAFaultIsZeroAllTheSame(String name) {
        try (Device device = StreamTest.open(name);
                DeviceStream stream = device.newStream()) {
            IntArray indexes = device.ints(new int[] {5, 0});
            device.ints(IntStream.range(1, N + 1).toArray()).close();
            risk(stream, indexes);
            IntArray fresh = stream.allocate(IntArray.class, N);
            assertThrows(IndexOutOfBoundsException.class, stream::sync);
            StreamTest.assertAllAre(0, fresh);
        }
    }

    @OnRealDevices
    void aLoopOfAllocateLaunchAndCloseRunsInOneBlockThatNoOtherStreamGets(String name) {
        try (Device device = StreamTest.open(name);
                DeviceStream stream = device.newStream();
                DeviceStream other = device.newStream()) {
            IntArray sums = device.ints(N);
            Consumer<IntArray> addToSums = part -> stream.forEach(N, i -> sums.set(i, sums.get(i) + part.get(i)));
            addToSums.accept(sums);
            stream.sync();
            Set<Long> addresses = new HashSet<>();
            try (StreamTest.Gate _ = new StreamTest.Gate(stream)) {
                for (int k = 1; k <= 50; k++) {
                    try (IntArray part = stream.allocate(IntArray.class, N)) {
                        addresses.add(part.unsafeAddress());
                        StreamTest.add(stream, part, k);
                        addToSums.accept(part);
                    }
                }
                assertEquals(1, addresses.size());
                assertFalse(addresses.contains(other.allocate(IntArray.class, N).unsafeAddress()));
            }
            stream.sync();
            StreamTest.assertAllAre(50 * 51 / 2, sums);
        }
    }

    @OnRealDevices
    void anArenaOrAnotherDeviceMayBeClosedUnderAQueuedCopy(String name) {
        try (Device device = StreamTest.open(name);
                DeviceStream stream = device.newStream()) {
            IntArray x = device.ints(2 * N);
            try (Device other = TestDevices.open(name);
                    Arena arena = Arena.ofConfined()) {
                IntArray there = other.ints(N);
                there.fill(0x07070707);
                MemorySegment host = other.allocatePinned(4 * N, arena).fill((byte) 7);
                stream.copy(there, x.slice(0, N));
                stream.copy(host, x.slice(N, N));
            }
            stream.sync();
            StreamTest.assertAllAre(0x07070707, x);
        }
    }

    @OnRealDevices
    void misuseIsRefusedAtOnceAndHoldsNothing(String name) {
        try (Device device = TestDevices.open(name);
                Device other = TestDevices.open(name);
                Arena arena = Arena.ofConfined();
                DeviceStream stream = device.newStream()) {
            IntArray x = device.ints(8);
            IntArray foreign = other.ints(8);
            MemorySegment pinned = device.allocatePinned(32, arena);
            IntArray wrapped = device.wrap(IntArray.class, arena.allocate(32, 4));
            for (Runnable misuse : List.<Runnable>of(
                    () -> stream.copy(x.slice(0, 4), x.slice(3, 4)),
                    () -> stream.copy(x.slice(0, 4), x.slice(4, 3)),
                    () -> stream.copy(foreign.slice(0, 4), foreign.slice(4, 4)),
                    () -> stream.copy(wrapped, x),
                    () -> stream.copy(arena.allocate(32), x),
                    () -> stream.copy(x, MemorySegment.ofArray(new int[8])),
                    () -> stream.copy(x, pinned.asReadOnly()),
                    () -> stream.copy(x, pinned.asSlice(4)),
                    () -> stream.copy(pinned, foreign),
                    () -> stream.fill(foreign, 1),
                    () -> stream.allocate(IntArray.class, -1),
                    () -> device.record(s -> s.copy(x, foreign)))) {
                assertThrows(IllegalArgumentException.class, misuse::run);
            }
            assertThrows(IllegalStateException.class, () -> device.record(s -> s.allocate(IntArray.class, 1)));
            x.close();
            assertThrows(IllegalStateException.class, () -> stream.copy(pinned, x));
            assertEquals(0, device.memoryUsage().arrays());
        }
    }
}
