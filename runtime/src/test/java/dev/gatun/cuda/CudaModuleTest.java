package dev.gatun.cuda;

import static dev.gatun.cuda.Fixtures.refused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gatun.Device;
import dev.gatun.DeviceStream;
import dev.gatun.DoubleArray;
import dev.gatun.Float4;
import dev.gatun.FloatArray;
import dev.gatun.Grid;
import dev.gatun.IntArray;
import dev.gatun.Recording;
import dev.gatun.TestDevices;
import dev.gatun.bindings.cuda.Cuda;
import dev.gatun.cuda.Fixtures.Float2;
import dev.gatun.cuda.Fixtures.Particle;
import dev.gatun.cuda.Fixtures.Physics;
import dev.gatun.cuda.Fixtures.Saxpy;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Foreign kernels on a real GPU. */
class CudaModuleTest {
    private static final int N = 1000;

    private Device device;
    private CudaDevice cuda;

    interface Wide {
        void saxpy(Grid grid, long n, float a, FloatArray x, FloatArray y);
    }

    @BeforeEach
    void open() {
        device = TestDevices.open("cuda:0");
        cuda = CudaDevice.of(device);
    }

    @AfterEach
    void close() {
        if (device != null) device.close();
    }

    private void checkSaxpy(CudaModule module) {
        assertEquals(7, module.kernels().size());
        refused(IllegalArgumentException.class, () -> module.bind(Wide.class), "4 bytes", "long of 8 bytes");
        refused(IllegalArgumentException.class, () -> module.function("saxpi"), "no kernel saxpi");
        FloatArray x = device.floats(N), y = device.floats(N);
        device.forEach(N, i -> x.set(i, i));
        module.global("offsets", FloatArray.class).copyFrom(new float[] {-1, 5});
        module.bind(Saxpy.class).saxpy(Grid.covering(N, 128), N - 1, 2, x, y);
        float[] result = y.toArray();
        for (int i = 0; i < N; i++) assertEquals(i < N - 1 ? 2 * i + 5 : 0, result[i]);
    }

    @Test
    void ptxRuns() {
        checkSaxpy(cuda.loadPtx(Fixtures.ptx()));
    }

    @Test
    void aCubinRuns() throws IOException {
        checkSaxpy(cuda.load(Fixtures.cubin(cuda.computeCapability())));
    }

    @Test
    void fatbinsRun() throws IOException {
        checkSaxpy(cuda.load(Fixtures.fatbin(cuda.computeCapability(), false)));
        assumeTrue(cuda.driverVersion() >= 12040, "needs a driver for CUDA 12.4");
        checkSaxpy(cuda.load(Fixtures.fatbin(cuda.computeCapability(), true)));
    }

    @Test
    void whatTheDriverRejectsLeavesItUsable() throws IOException {
        refused(
                CudaException.class,
                () -> cuda.loadPtx(Fixtures.ptx().replace("fma.rn", "fmx.rn")),
                "CUDA_ERROR_INVALID_PTX",
                "line 35");
        Path foreign = Fixtures.cubin(cuda.computeCapability() < 80 ? 90 : 75);
        refused(CudaException.class, () -> cuda.load(foreign).function("saxpy"), "CUDA_ERROR_NO_BINARY_FOR_GPU");
        checkSaxpy(cuda.loadPtx(Fixtures.ptx()));
    }

    @Test
    void stubsLambdasAndForeignWorkKeepTheirOrderOnAStreamAndInARecording() {
        Saxpy kernels = cuda.loadPtx(Fixtures.ptx()).bind(Saxpy.class);
        FloatArray x = device.floats(N), y = device.floats(N);
        Consumer<DeviceStream> round = stream -> {
            cuda.enqueue(
                    stream,
                    handle -> assertEquals(
                            0, Cuda.cuMemsetD32Async(x.unsafeAddress(), Float.floatToIntBits(1), N, handle)),
                    x);
            stream.forEach(N, i -> x.set(i, x.get(i) + i));
            kernels.saxpy(stream, Grid.covering(N, 64), N, 2, x, y);
        };
        try (DeviceStream stream = device.newStream();
                Recording recording = device.record(round)) {
            round.accept(stream);
            stream.replay(recording);
            stream.replay(recording);
            stream.sync();
        }
        float[] result = y.toArray();
        for (int i = 0; i < N; i++) assertEquals(6 * (i + 1), result[i]);
    }

    @Test
    void compiledKernelsTakeStructsTemplatesGridsAndSharedMemory() throws IOException {
        Fixtures.assumeCompiler();
        CudaModule module = cuda.compile(Fixtures.folder().resolve("kernels.cu"), "-DSCALE=2");
        Physics physics = module.bind(Physics.class);
        DoubleArray out = device.doubles(2);
        Particle particle = new Particle(
                (byte) 2, 4, new Float4(8, -1, -1, 16), (short) -1, new Float2(-1, 32), device.floats(new float[] {
                    -1, 64
                }));
        module.global("gravity", FloatArray.class).set(1, 0.5f);
        physics.push(Grid.of(1, 1), (byte) 1, particle, null, out);
        assertArrayEquals(new double[] {127, 0.5}, out.toArray());
        assertEquals(1, module.global("launches", IntArray.class).get(0));

        IntArray ints = device.ints(6);
        physics.fill(Grid.of(1, 6), ints, 5);
        assertEquals(15, ints.get(5));
        module.function("fill<int, 2>").launch(device, Grid.of(1, 6), 0, ints, 5);
        assertEquals(10, ints.get(5));
        physics.where(Grid.of(2, 3, 4, 5, 6, 7), ints);
        assertArrayEquals(new int[] {2, 3, 4, 5, 6, 7}, ints.toArray());

        int n = device.maxSharedBytes() / Integer.BYTES;
        IntArray data = device.ints(IntStream.range(0, n).toArray());
        physics.reverse(Grid.of(1, 256), n * Integer.BYTES, data, n);
        assertArrayEquals(IntStream.range(0, n).map(i -> 2 * (n - 1 - i)).toArray(), data.toArray());
    }

    @Test
    void aKernelWritesPinnedMemory() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment y = device.allocatePinned(2 * Float.BYTES, arena);
            cuda.loadPtx(Fixtures.ptx())
                    .function("saxpy")
                    .launch(device, Grid.of(1, 2), 0, 2, 3f, device.floats(new float[] {1, 2}), y);
            assertArrayEquals(new float[] {3, 6}, y.toArray(ValueLayout.JAVA_FLOAT));
        }
    }

    @Test
    void attributesAndOccupancyAreConsistent() {
        assertEquals(32, cuda.attribute(CudaAttribute.WARP_SIZE));
        for (CudaAttribute attribute : CudaAttribute.values())
            assertTrue(cuda.attribute(attribute) >= 0, attribute.name());
        assertTrue(cuda.freeMemory() > 0 && cuda.freeMemory() < cuda.totalMemory());
        CudaFunction saxpy = cuda.loadPtx(Fixtures.ptx()).function("saxpy");
        assertEquals(cuda.computeCapability(), saxpy.attribute(CudaFunction.Attribute.BINARY_VERSION));
        assertEquals(1.0, saxpy.occupancy(256, 0));
        assertEquals(1, saxpy.activeGroupsPerMultiprocessor(256, device.maxSharedBytes()));
        assertEquals(0, saxpy.fullestGrid(0).groupCount() % cuda.multiprocessors());
    }
}
