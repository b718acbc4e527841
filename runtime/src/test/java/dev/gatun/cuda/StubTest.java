package dev.gatun.cuda;

import static dev.gatun.cuda.Fixtures.refused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.sun.management.ThreadMXBean;
import dev.gatun.ByteArray;
import dev.gatun.Device;
import dev.gatun.DeviceException;
import dev.gatun.DeviceLostException;
import dev.gatun.DeviceStream;
import dev.gatun.DoubleArray;
import dev.gatun.Float4;
import dev.gatun.FloatArray;
import dev.gatun.Grid;
import dev.gatun.IntArray;
import dev.gatun.LaunchTarget;
import dev.gatun.Recording;
import dev.gatun.bind.KernelName;
import dev.gatun.bind.SharedBytes;
import dev.gatun.cuda.Fixtures.Float2;
import dev.gatun.cuda.Fixtures.Particle;
import dev.gatun.cuda.Fixtures.Saxpy;
import dev.gatun.driver.OnTestDriver;
import dev.gatun.driver.TestDriver;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

/** What stubs hand to the driver, what they refuse, and how long what they use lives. */
@OnTestDriver
class StubTest {
    private static final Class<IllegalArgumentException> BAD = IllegalArgumentException.class;
    private static final Class<IllegalStateException> CLOSED = IllegalStateException.class;
    private static final Grid GRID = Grid.of(2, 32);

    interface Kernels extends Saxpy {
        void numbers(Grid grid, @SharedBytes int bytes, boolean z, short s, byte b, double d, char c, long l);

        void structs(LaunchTarget target, Grid grid, byte tag, Particle particle);

        void nothing(Grid grid);

        void scale(Grid grid, FloatArray x, float by);

        void scale(Grid grid, IntArray x, int by);

        @KernelName("fail")
        void trap(Grid grid);

        @Override
        String toString();

        default void twice() {
            nothing(GRID);
            nothing(GRID);
        }
    }

    private static CudaModule load(Device device) {
        return CudaDevice.of(device).loadPtx(Fixtures.ptx());
    }

    @Test
    void argumentsArriveAsCLaysThemOut() {
        try (Device device = Device.open("cuda")) {
            Kernels kernels = load(device).bind(Kernels.class);
            kernels.numbers(Grid.of(5, 6, 7, 2, 3, 4), 100_000, true, (short) -2, (byte) -3, 4.5, 'x', -6L << 40);
            TestDriver.Launch launch = TestDriver.lastLaunch();
            assertEquals(List.of(5, 6, 7, 2, 3, 4, 100_000), launch.shape());
            ByteBuffer p = launch.parameters();
            assertEquals(
                    List.of((byte) 1, (short) -2, (byte) -3, 4.5, 'x', -6L << 40),
                    List.of(p.get(0), p.getShort(2), p.get(4), p.getDouble(8), p.getChar(16), p.getLong(24)));

            FloatArray x = device.floats(4);
            kernels.saxpy(Grid.of(1L << 30, 256), 4, 0.5f, null, x);
            p = TestDriver.lastLaunch().parameters();
            assertEquals(List.of(4, 0.5f, 0L), List.of(p.getInt(0), p.getFloat(4), p.getLong(8)));
            long address = p.getLong(16);
            assertNotEquals(0, address);

            kernels.structs(
                    device,
                    GRID,
                    (byte) 9,
                    new Particle((byte) 1, 2, new Float4(3, 0, 0, 4), (short) 5, new Float2(6, 7), x));
            p = TestDriver.lastLaunch().parameters();
            assertEquals(
                    List.of((byte) 9, (byte) 1, 2.0, 3f, 4f, (short) 5, 6f, 7f, address),
                    List.of(
                            p.get(0),
                            p.get(16),
                            p.getDouble(24),
                            p.getFloat(32),
                            p.getFloat(44),
                            p.getShort(48),
                            p.getFloat(56),
                            p.getFloat(60),
                            p.getLong(64)));

            kernels.scale(GRID, device.ints(1), 2);
            assertEquals("_ZN4blas5scaleIiEEvPT_S1_", TestDriver.lastLaunch().name());
            kernels.scale(GRID, x, 2);
            assertEquals("_ZN4blas5scaleIfEEvPT_S1_", TestDriver.lastLaunch().name());
            kernels.twice();
            kernels.nothing(Grid.of(0, 32));
            assertEquals(7, TestDriver.get("kernels"));
        }
    }

    static final class Misfits {
        interface TooFew {
            void saxpy(Grid grid, int n, float a, FloatArray x);
        }

        interface Wide {
            void saxpy(Grid grid, long n, float a, FloatArray x, FloatArray y);
        }

        interface Swapped {
            void saxpy(Grid grid, float a, int n, FloatArray x, FloatArray y);
        }

        interface Small {
            void structs(Grid grid, byte tag, Float4 particle);
        }

        interface Elements {
            void scale(Grid grid, DoubleArray x, float by);
        }

        interface Ambiguous {
            void scale(Grid grid, ByteArray x, Either by);
        }

        record Either(int bits) {}

        interface Unknown {
            void saxpi(Grid grid);
        }

        interface OnHeap {
            void saxpy(Grid grid, int n, float a, float[] x, FloatArray y);
        }

        interface NoGrid {
            void nothing();
        }

        interface Result {
            int nothing(Grid grid);
        }

        interface LateShared {
            void scale(Grid grid, FloatArray x, @SharedBytes int bytes);
        }

        record Link(int value, Link next) {}

        interface Endless {
            void structs(Grid grid, byte tag, Link link);
        }
    }

    @Test
    void aMethodThatDoesNotMatchIsRefusedWithBothSides() {
        try (Device device = Device.open("cuda")) {
            CudaModule module = load(device);
            refused(
                    BAD,
                    () -> module.bind(Misfits.TooFew.class),
                    "TooFew.saxpy(Grid, int, float, FloatArray)",
                    "kernel saxpy in the PTX text",
                    "4 parameters",
                    "get 3");
            refused(BAD, () -> module.bind(Misfits.Wide.class), "parameter 1 is .u32 of 4 bytes", "long of 8 bytes");
            refused(BAD, () -> module.bind(Misfits.Swapped.class), "parameter 1", "get float");
            refused(BAD, () -> module.bind(Misfits.Small.class), "a struct of 64 bytes", "Float4 of 16 bytes");
            refused(
                    BAD,
                    () -> module.bind(Misfits.Elements.class),
                    "blas::scale<float>",
                    "float*",
                    "int*",
                    "DoubleArray");
            refused(
                    BAD,
                    () -> module.bind(Misfits.Unknown.class),
                    "Unknown.saxpi(Grid)",
                    "no kernel saxpi",
                    "saxpy, structs");
            refused(BAD, () -> module.bind(Misfits.OnHeap.class), "argument 3", "float[]", "FloatArray");
            refused(BAD, () -> module.bind(Misfits.NoGrid.class), "NoGrid.nothing()", "must be a Grid");
            refused(BAD, () -> module.bind(Misfits.Result.class), "Result.nothing returns int");
            refused(BAD, () -> module.bind(Misfits.LateShared.class), "@SharedBytes");
            refused(BAD, () -> module.bind(Misfits.Endless.class), "argument 2.next", "contain itself");
            refused(BAD, () -> module.bind(String.class), "not an interface");
            refused(BAD, () -> module.function("scale"), "scale<float>", "scale<int>");
            String twins = Fixtures.ptx().replace("scaleIfEE", "scaleIjEE");
            refused(
                    BAD,
                    () -> CudaDevice.of(device).loadPtx(twins).bind(Misfits.Ambiguous.class),
                    "several kernels",
                    "@KernelName");
        }
    }

    @Test
    @OnTestDriver(without = "cuFuncGetParamInfo")
    void anOlderDriversKernelsAreCheckedFromTheImage() throws IOException {
        try (Device device = Device.open("cuda")) {
            CudaDevice cuda = CudaDevice.of(device);
            for (CudaModule module :
                    List.of(load(device), cuda.load(Fixtures.cubin(90)), cuda.load(Fixtures.fatbin(90, false)))) {
                module.bind(Kernels.class);
                refused(BAD, () -> module.bind(Misfits.Wide.class), "4 bytes", "long of 8 bytes");
            }
            CudaModule compressed = cuda.load(Fixtures.fatbin(90, true));
            refused(DeviceException.class, () -> compressed.bind(Saxpy.class), "cannot be checked", "--no-compress");
        }
    }

    @Test
    void misuseThrowsBeforeAnythingIsQueuedAndHoldsNothing() {
        try (Device device = Device.open("cuda");
                Device other = Device.open("cuda")) {
            CudaModule module = load(device);
            Kernels kernels = module.bind(Kernels.class);
            DeviceStream stream = device.newStream();
            FloatArray x = device.floats(1), closed = device.floats(1);
            closed.close();
            refused(CLOSED, () -> kernels.saxpy(stream, GRID, 1, 1, x, closed), "Kernels.saxpy's argument 4", "closed");
            refused(BAD, () -> kernels.saxpy(GRID, 1, 1, x, other.floats(1)), "another device");
            refused(BAD, () -> kernels.saxpy(other.newStream(), GRID, 1, 1, x, x), "another device");
            refused(NullPointerException.class, () -> kernels.saxpy(null, GRID, 1, 1, x, x), "stream");
            refused(NullPointerException.class, () -> kernels.nothing(null), "grid");
            refused(
                    NullPointerException.class,
                    () -> kernels.structs(stream, GRID, (byte) 0, new Particle((byte) 0, 0, null, (short) 0, null, x)),
                    "argument 2.speed");
            refused(BAD, () -> kernels.nothing(Grid.of(1, 1025)), "1024");
            refused(BAD, () -> kernels.nothing(Grid.of(1, 1, 1, 1, 1, 65)), "64 along z");
            refused(BAD, () -> kernels.nothing(Grid.of(1, 65_536, 1, 1)), "65535");
            for (int bytes : new int[] {-1, device.maxSharedBytes() + 1}) {
                refused(
                        BAD,
                        () -> kernels.numbers(GRID, bytes, true, (short) 0, (byte) 0, 0, 'x', 0),
                        "" + device.maxSharedBytes());
            }
            TestDriver.fail("cuLaunchKernel", 701);
            refused(CudaException.class, () -> kernels.saxpy(GRID, 1, 1, x, x), "cuLaunchKernel", "OUT_OF_RESOURCES");
            stream.close();
            refused(CLOSED, () -> kernels.saxpy(stream, GRID, 1, 1, x, x), "closed");
            module.close();
            assertEquals(0, TestDriver.get("modules"));
            refused(CLOSED, () -> kernels.nothing(GRID), "module", "closed");
            refused(CLOSED, () -> module.bind(Saxpy.class), "closed");
            assertEquals(0, TestDriver.get("kernels"));
        }
    }

    @Test
    void queuedAndRecordedWorkOutlivesItsModuleAndArrays() {
        try (Device device = Device.open("cuda");
                DeviceStream stream = device.newStream()) {
            CudaModule module = load(device);
            Saxpy kernels = module.bind(Saxpy.class);
            FloatArray x = device.floats(8);
            Recording recording = device.record(into -> kernels.saxpy(into, GRID, 7, 1, x, x));
            TestDriver.set("held", 1);
            kernels.saxpy(stream, GRID, 8, 1, x, x);
            x.close();
            module.close();
            stream.replay(recording);
            stream.replay(recording);
            recording.close();
            assertEquals(List.of(1L, 0L), List.of(TestDriver.get("modules"), TestDriver.get("kernels")));
            TestDriver.set("held", 0);
            stream.sync();
            assertEquals(3, TestDriver.get("kernels"));
            assertEquals(7, TestDriver.lastLaunch().parameters().getInt(0));
        }
    }

    @Test
    void aStubKeepsItsModuleAndAnUnreachableOneIsUnloaded() throws InterruptedException {
        try (Device device = Device.open("cuda")) {
            Kernels kept = load(device).bind(Kernels.class);
            assertSame(kept.getClass(), load(device).bind(Kernels.class).getClass());
            for (int round = 0; round < 1000 && TestDriver.get("modules") > 1; round++) {
                System.gc();
                Thread.sleep(10);
            }
            assertEquals(1, TestDriver.get("modules"));
            kept.nothing(GRID);
        }
    }

    @Test
    @OnTestDriver(flags = "-XX:TieredStopAtLevel=4")
    void aWarmStubAllocatesNothing() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (Device device = Device.open("cuda");
                DeviceStream stream = device.newStream()) {
            Kernels kernels = load(device).bind(Kernels.class);
            FloatArray x = device.floats(8);
            Particle particle = new Particle((byte) 1, 2, new Float4(3, 0, 0, 4), (short) 5, new Float2(6, 7), x);
            long allocated = -1;
            for (int batch = 0; batch < 300 && allocated != 0; batch++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int k = 0; k < 1000; k++) {
                    kernels.saxpy(stream, GRID, k, k, x, x);
                    kernels.structs(stream, GRID, (byte) k, particle);
                    kernels.saxpy(GRID, k, k, x, x);
                }
                allocated = threads.getCurrentThreadAllocatedBytes() - before;
            }
            assertEquals(0, allocated);
        }
    }

    @Test
    @OnTestDriver(flags = "-Djdk.virtualThreadScheduler.parallelism=4")
    void manyThreadsShareAStub() throws Exception {
        TestDriver.set("forgetful", 1);
        try (Device device = Device.open("cuda");
                DeviceStream stream = device.newStream();
                var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            CudaModule module = load(device);
            Callable<Saxpy> work = () -> {
                Saxpy kernels = module.bind(Saxpy.class);
                for (int k = 0; k < 50; k++) {
                    try (FloatArray x = device.floats(8)) {
                        kernels.saxpy(GRID, k, 1, x, x);
                        kernels.saxpy(stream, GRID, k, 1, x, x);
                    }
                }
                return kernels;
            };
            for (var result : threads.invokeAll(Collections.nCopies(8, work))) result.get();
            stream.sync();
            assertEquals(800, TestDriver.get("kernels"));
        }
    }

    @Test
    void aKernelThatTrapsLosesTheDeviceWhichStillCloses() {
        try (Device device = Device.open("cuda");
                CudaModule module = load(device)) {
            Kernels kernels = module.bind(Kernels.class);
            CudaFunction function = module.function("nothing");
            assertThrows(DeviceLostException.class, () -> kernels.trap(GRID));
            assertThrows(DeviceLostException.class, () -> kernels.nothing(GRID));
            assertThrows(DeviceLostException.class, () -> load(device));
            assertThrows(DeviceLostException.class, () -> function.occupancy(32, 0));
            assertThrows(DeviceLostException.class, CudaDevice.of(device)::multiprocessors);
        }
    }

    interface OverSegments {
        void saxpy(DeviceStream stream, Grid grid, int n, float a, MemorySegment x, FloatArray y);
    }

    @Test
    void aSliceAndPinnedMemoryArriveAsTheirAddressesAndAreHeld() {
        try (Device device = Device.open("cuda");
                DeviceStream stream = device.newStream()) {
            OverSegments kernels = load(device).bind(OverSegments.class);
            FloatArray whole = device.floats(8);
            long pinnedBlocks, address;
            TestDriver.set("held", 1);
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment part = device.allocatePinned(64, arena).asSlice(16);
                address = part.address();
                pinnedBlocks = TestDriver.get("pinned");
                kernels.saxpy(stream, GRID, 1, 1, part, whole.slice(3, 2));
                refused(
                        BAD,
                        () -> kernels.saxpy(stream, GRID, 1, 1, arena.allocate(8), whole),
                        "argument 3",
                        "allocatePinned");
                refused(BAD, () -> kernels.saxpy(stream, GRID, 1, 1, part.asReadOnly(), whole), "writable");
            }
            assertEquals(pinnedBlocks, TestDriver.get("pinned"));
            TestDriver.set("held", 0);
            stream.sync();
            ByteBuffer p = TestDriver.lastLaunch().parameters();
            assertEquals(List.of(address, whole.unsafeAddress() + 12), List.of(p.getLong(8), p.getLong(16)));
        }
    }

    @Test
    void aGlobalIsAnArrayThatKeepsItsModuleLoaded() {
        try (Device device = Device.open("cuda")) {
            CudaModule module = load(device);
            refused(BAD, () -> module.global("offset", FloatArray.class), "no variable offset", "It has offsets");
            FloatArray offsets = module.global("offsets", FloatArray.class);
            offsets.copyFrom(new float[] {1, 2});
            try (IntArray bits = module.global("offsets", IntArray.class)) {
                assertEquals(Float.floatToIntBits(2), bits.get(1));
            }
            module.close();
            assertEquals(1, offsets.get(0));
            offsets.close();
            assertEquals(0, TestDriver.get("modules"));
        }
    }

    @Test
    void argumentsMayAlsoBeBoxed() {
        try (Device device = Device.open("cuda")) {
            CudaFunction saxpy = load(device).function("saxpy");
            FloatArray x = device.floats(1);
            saxpy.launch(device, GRID, 16, 3, 2f, null, x);
            TestDriver.Launch launch = TestDriver.lastLaunch();
            assertEquals(
                    List.of(16, 3, 2f, 0L),
                    List.of(
                            launch.shape().getLast(),
                            launch.parameters().getInt(0),
                            launch.parameters().getFloat(4),
                            launch.parameters().getLong(8)));
            refused(BAD, () -> saxpy.launch(device, GRID, 0, 3, 2.0, x, x), "parameter 2 is .f32", "double");
        }
    }
}
