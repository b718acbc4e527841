package dev.gatun.driver;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.ByteArray;
import dev.gatun.Device;
import dev.gatun.DeviceOptions;
import dev.gatun.DeviceOutOfMemoryException;
import dev.gatun.DeviceStream;
import dev.gatun.IntArray;
import dev.gatun.LongArray;
import dev.gatun.bindings.cuda.Cuda;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Memory on the test driver, whose two GPUs have 256 MiB each. */
@OnTestDriver
class DriverMemoryTest {
    private static final int MIB = 1 << 20;

    @Test
    void memoryIsFoundInCachesAndUnreachableArraysOfEveryDeviceOnTheGpu() {
        DeviceOptions generous = DeviceOptions.defaults().withMemoryCache(200 * MIB);
        try (Device device = Device.open("cuda:0");
                Device peer = Device.open("cuda:0", generous)) {
            peer.bytes(160 * MIB).close();
            device.bytes(160 * MIB).close();
            assertEquals(0, peer.memoryUsage().cached());
            for (int k = 0; k < 4; k++)
                assertEquals(100 * MIB, (k < 2 ? peer : device).bytes(100 * MIB).length());
            try (ByteArray kept = device.bytes(200 * MIB + 1)) {
                DeviceOutOfMemoryException error =
                        assertThrows(DeviceOutOfMemoryException.class, () -> peer.bytes(60 * MIB));
                assertEquals(
                        List.of(60L * MIB, kept.length(), 256L * MIB),
                        List.of(error.requested(), error.inUse(), error.capacity()));
                byte[] captured = new byte[60 * MIB];
                assertThrows(DeviceOutOfMemoryException.class, () -> peer.forEach(1, i -> captured[i] = 1));
                assertEquals(0, peer.bytes(50 * MIB).get(1));
            }
        }
    }

    @Test
    void anArrayThatFitsOnlyAtItsExactSizeIsNotRounded() {
        TestDriver.set("capacity", 10 * MIB - 4096);
        try (Device device = Device.open("cuda:0", DeviceOptions.defaults().withMemoryCache(256 * MIB));
                ByteArray array = device.bytes(9 * MIB + 1)) {
            assertEquals(array.length(), device.memoryUsage().reserved());
        }
    }

    @Test
    void aWarmAllocationDoesNotCallTheDriversAllocator() {
        try (Device device = Device.open("cuda:0")) {
            device.ints(1000).close();
            long calls = TestDriver.get("cuMemAlloc_v2");
            for (int k = 0; k < 20; k++) device.ints(1000 + k).close();
            assertEquals(calls, TestDriver.get("cuMemAlloc_v2"));
            assertEquals(0, TestDriver.get("cuMemFree_v2"));
        }
    }

    @Test
    void copiesGoBetweenGpusAndWithinOne() {
        int[] expected = IntStream.range(0, 3 * MIB).toArray();
        try (Device first = Device.open("cuda:0");
                Device second = Device.open("cuda:1")) {
            IntArray here = first.ints(expected);
            IntArray there = second.ints(expected.length);
            there.copyFrom(here);
            assertEquals(1, TestDriver.get("peerCopies"));
            int n = expected.length - 7;
            there.slice(7, n).copyFrom(there.slice(0, n));
            System.arraycopy(expected, 0, expected, 7, n);
            assertArrayEquals(expected, there.toArray());
            assertEquals(0, TestDriver.get("pageableCopies"));
        }
    }

    @Test
    void queuedCopiesKeepTheirMemoryAndGoBetweenGpus() {
        try (Device first = Device.open("cuda:0");
                Device second = Device.open("cuda:1");
                Device jvm = Device.open("jvm");
                Arena lasting = Arena.ofConfined();
                DeviceStream stream = second.newStream()) {
            ByteArray here = first.bytes(new byte[] {1, 2, 3, 4});
            MemorySegment out = first.allocatePinned(8, lasting);
            try (Arena brief = Arena.ofConfined();
                    ByteArray there = stream.allocate(ByteArray.class, 8)) {
                MemorySegment in = second.allocatePinned(2, brief).fill((byte) 9);
                TestDriver.set("held", 1);
                stream.copy(in, there.slice(6, 2));
                stream.copy(here, there.slice(1, 4));
                stream.copy(there, out);
                assertThrows(IllegalArgumentException.class, () -> stream.copy(jvm.bytes(8), there));
                assertThrows(IllegalArgumentException.class, () -> stream.copy(jvm.allocatePinned(8, brief), there));
            } finally {
                TestDriver.set("held", 0);
            }
            stream.sync();
            assertArrayEquals(new byte[] {0, 1, 2, 3, 4, 0, 9, 9}, out.toArray(ValueLayout.JAVA_BYTE));
            assertEquals(List.of(1L, 0L), List.of(TestDriver.get("peerCopies"), TestDriver.get("pageableCopies")));
            ByteArray onHost = jvm.bytes(4);
            jvm.defaultStream().copy(here, onHost);
            jvm.defaultStream().sync();
            assertEquals(4, onHost.get(3));
        }
    }

    @Test
    void aStreamsClosedArraysAreWaitedForBeforeMemoryRunsOut() {
        try (Device device = Device.open("cuda:0");
                DeviceStream stream = device.newStream()) {
            for (int size = 150; size < 160; size += 3)
                stream.allocate(ByteArray.class, (long) size * MIB).close();
            assertEquals(159L * MIB, device.memoryUsage().peak());
        }
    }

    @Test
    void longJavaArraysAreStagedOnSeveralThreads() {
        AtomicInteger threads = new AtomicInteger();
        DeviceOptions options = DeviceOptions.defaults().withLanes(4).withThreadFactory(lane -> {
            threads.incrementAndGet();
            return Thread.ofPlatform().daemon().unstarted(lane);
        });
        try (Device device = Device.open("cuda:0", options)) {
            for (int n : new int[] {100_003, 5_000_011, 10}) {
                long[] values = new SplittableRandom(n).longs(n).toArray();
                LongArray array = device.longs(n + 1);
                array.copyFrom(2, values, 1, n - 1);
                long[] back = new long[n];
                back[0] = values[0];
                array.copyTo(2, back, 1, n - 1);
                assertArrayEquals(values, back);
            }
        }
        assertTrue(threads.get() > 0);
    }

    @Test
    void pinnedMemoryIsCopiedInOneCallAndOutlivesItsDevice() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment pinned;
            try (Device device = Device.open("cuda:0")) {
                pinned = device.allocatePinned(8 * MIB, arena);
                TestDriver.fail("cuMemAllocHost_v2", Cuda.CUDA_ERROR_OUT_OF_MEMORY());
                assertThrows(DeviceOutOfMemoryException.class, () -> device.allocatePinned(MIB, arena));
            }
            assertEquals(0, pinned.get(ValueLayout.JAVA_LONG, 0));
            pinned.set(ValueLayout.JAVA_BYTE, 8L * MIB - 1, (byte) 9);
            try (Device other = Device.open("cuda:1")) {
                ByteArray array = other.bytes(7 * MIB);
                long calls = TestDriver.get("cuMemcpyAsync");
                array.copyFrom(pinned.asSlice(MIB));
                array.copyTo(pinned.asSlice(0, 7 * MIB));
                assertEquals(calls + 2, TestDriver.get("cuMemcpyAsync"));
            }
            assertEquals(9, pinned.get(ValueLayout.JAVA_BYTE, 7L * MIB - 1));
        }
    }
}
