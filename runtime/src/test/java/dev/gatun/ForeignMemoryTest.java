package dev.gatun;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Pinned memory, and arrays over memory that is not the device's own. */
@SuppressWarnings("MustBeClosedChecker") // The cases close arenas early, and an arena cannot be closed twice.
class ForeignMemoryTest {
    @OnRealDevices
    void pinnedMemoryIsZeroAndLivesAsLongAsItsArena(String name) {
        MemorySegment pinned;
        try (Arena arena = Arena.ofShared()) {
            try (Device device = TestDevices.open(name)) {
                pinned = device.allocatePinned(4096, arena);
                assertEquals(0, device.allocatePinned(0, arena).byteSize());
                assertThrows(IllegalArgumentException.class, () -> device.allocatePinned(-1, arena));
                assertThrows(DeviceOutOfMemoryException.class, () -> device.allocatePinned(1L << 60, arena));
            }
            assertEquals(-1, pinned.mismatch(MemorySegment.ofArray(new byte[4096])));
            pinned.fill((byte) 1);
        }
        try (Device device = TestDevices.open(name)) {
            assertThrows(IllegalStateException.class, () -> device.bytes(4096).copyFrom(pinned));
            Arena closed = Arena.ofConfined();
            closed.close();
            assertThrows(IllegalStateException.class, () -> device.allocatePinned(8, closed));
        }
    }

    @OnRealDevices
    void aWrappedSegmentIsTheArraysMemory(String name) {
        int n = 50_000;
        try (Device device = TestDevices.open(name);
                Arena confined = Arena.ofConfined();
                Arena shared = Arena.ofShared()) {
            for (MemorySegment segment : List.of(
                    confined.allocate(4L * n, 4), shared.allocate(4L * n, 4), MemorySegment.ofArray(new int[n]))) {
                IntArray array = device.wrap(IntArray.class, segment);
                IntArray tail = array.slice(1, n - 1);
                array.fill(27);
                segment.setAtIndex(ValueLayout.JAVA_INT, 1, 6);
                device.forEach(n - 1, i -> {
                    int steps = 0;
                    for (int x = tail.get(i); x > 1; x = x % 2 == 0 ? x / 2 : 3 * x + 1) steps++;
                    tail.set(i, steps);
                    array.atomicAdd(i + 1, segment.getAtIndex(ValueLayout.JAVA_INT, i + 1));
                });
                assertArrayEquals(new int[] {27, 16, 222}, array.slice(0, 3).toArray());
                assertEquals(222, tail.atomicAdd(n - 2, 1));
                array.close();
                assertEquals(223, segment.getAtIndex(ValueLayout.JAVA_INT, n - 1));
            }
            assertEquals(0, device.memoryUsage().peak());
        }
    }

    @OnRealDevices
    void aWrappedArrayFollowsItsSegmentsRules(String name) {
        try (Device device = TestDevices.open(name)) {
            Arena arena = Arena.ofShared();
            MemorySegment segment = arena.allocate(64, 8);
            LongArray array = device.wrap(LongArray.class, segment);
            LongArray fixed = device.wrap(LongArray.class, segment.asReadOnly());
            LongArray[] held = {array};
            device.forEach(8, i -> array.set(i, fixed.get(i) + i));
            assertEquals(7, fixed.get(7));
            for (Executable misuse : List.<Executable>of(
                    () -> fixed.fill(1),
                    () -> fixed.set(0, 1),
                    () -> device.forEach(1, i -> held[i].set(0, 1)),
                    () -> device.defaultStream().forEach(1, i -> array.set(i, 1)),
                    () -> device.wrap(LongArray.class, segment.asSlice(4, 8)),
                    () -> device.wrap(LongArray.class, segment.asSlice(0, 12)),
                    () -> device.wrap(IntArray.class, MemorySegment.ofArray(new byte[8])),
                    () -> device.wrap(DeviceArray.class, segment))) {
                assertThrows(IllegalArgumentException.class, misuse);
            }
            assertThrows(UnsupportedOperationException.class, array::unsafeAddress);
            arena.close();
            assertThrows(IllegalStateException.class, () -> array.get(0));
            assertThrows(IllegalStateException.class, array::toArray);
            assertThrows(IllegalStateException.class, () -> array.fill(1));
            assertThrows(IllegalStateException.class, () -> device.wrap(LongArray.class, segment));
        }
    }

    @Test
    void cpuWorksOnASegmentInPlaceHoweverLongAnItemRunsAndKeepsItsArenaOpen() {
        try (Device device = TestDevices.open("cpu")) {
            Arena arena = Arena.ofShared();
            IntArray flags = device.wrap(IntArray.class, arena.allocate(8, 4));
            Thread launcher = Thread.ofPlatform()
                    .daemon()
                    .start(() -> device.forEach(1, _ -> {
                        flags.setRelease(0, 1);
                        while (flags.getAcquire(1) == 0) {
                            Thread.onSpinWait();
                        }
                    }));
            try {
                Eventually.holds("the kernel's write is seen", () -> flags.getAcquire(0) == 1);
                System.gc();
                assertThrows(IllegalStateException.class, arena::close);
            } finally {
                flags.setRelease(1, 1);
            }
            Eventually.holds("the launch ends", () -> !launcher.isAlive());
            arena.close();
        }
    }

    @OnRealDevices
    void anAddressIsHandedOutAndWrappedWithoutOwnership(String name) {
        try (Device owner = TestDevices.open(name);
                Device borrower = TestDevices.open(name)) {
            FloatArray array = owner.floats(new float[] {1, 2, 3, 4});
            long address = array.slice(1, 2).unsafeAddress();
            assertEquals(array.unsafeAddress() + 4, address);
            try (FloatArray foreign = borrower.unsafeWrap(FloatArray.class, address, 2);
                    DeviceStream stream = borrower.newStream()) {
                stream.forEach(2, i -> foreign.set(i, -foreign.get(i)));
                stream.sync();
                assertEquals(-3, foreign.get(1));
            }
            assertArrayEquals(new float[] {1, -2, -3, 4}, array.toArray());
            assertThrows(IllegalArgumentException.class, () -> borrower.unsafeWrap(FloatArray.class, address + 1, 1));
            assertThrows(IllegalArgumentException.class, () -> borrower.unsafeWrap(FloatArray.class, 0, 1));
            array.close();
            assertThrows(IllegalStateException.class, array::unsafeAddress);
        }
    }
}
