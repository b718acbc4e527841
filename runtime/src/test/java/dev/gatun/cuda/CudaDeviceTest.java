package dev.gatun.cuda;

import static dev.gatun.cuda.Fixtures.refused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.ByteArray;
import dev.gatun.Device;
import dev.gatun.DeviceStream;
import dev.gatun.Grid;
import dev.gatun.Recording;
import dev.gatun.bindings.cuda.Cuda;
import dev.gatun.driver.OnTestDriver;
import dev.gatun.driver.TestDriver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

/** Queries, loading, compiling and other libraries' work, on the test driver. */
@OnTestDriver
class CudaDeviceTest {
    @Test
    void attributesAndOccupancyComeFromTheDriver() {
        Device device = Device.open("cuda");
        CudaDevice cuda = CudaDevice.of(device);
        assertEquals(
                List.of(90, 4, 32, 12040),
                List.of(
                        cuda.computeCapability(),
                        cuda.multiprocessors(),
                        cuda.attribute(CudaAttribute.WARP_SIZE),
                        cuda.driverVersion()));
        device.bytes(1 << 20);
        assertEquals(256 << 20, cuda.totalMemory());
        assertTrue(cuda.freeMemory() <= 255 << 20);
        refused(CudaException.class, () -> cuda.attribute(-1), "cuDeviceGetAttribute");
        CudaFunction saxpy = cuda.loadPtx(Fixtures.ptx()).function("saxpy");
        assertEquals(1024, saxpy.attribute(CudaFunction.Attribute.MAX_THREADS_PER_BLOCK));
        assertEquals(List.of(1.0, 0.25), List.of(saxpy.occupancy(256, 0), saxpy.occupancy(250, 100_000)));
        assertEquals(Grid.of(8, 1024), saxpy.fullestGrid(0));
        device.close();
        refused(IllegalStateException.class, cuda::freeMemory, "closed");
        refused(IllegalStateException.class, saxpy::handle, "closed");
        try (Device jvm = Device.open("jvm")) {
            refused(IllegalArgumentException.class, () -> CudaDevice.of(jvm), "cuda:N, not jvm");
        }
    }

    @Test
    void aModuleThatTheDriverRejectsComesWithItsNameAndTheLog() throws IOException {
        try (Device device = Device.open("cuda")) {
            CudaDevice cuda = CudaDevice.of(device);
            Path file = Fixtures.folder().resolve("kernels.ptx");
            TestDriver.fail("cuModuleLoadDataEx", Cuda.CUDA_ERROR_INVALID_PTX());
            refused(CudaException.class, () -> cuda.load(file), file.toString(), "ptxas, line 1");
            assertThrows(IOException.class, () -> cuda.load(file.getParent()));
            assertTrue(cuda.load(Files.readAllBytes(file)).kernels().contains("saxpy"));
        }
    }

    @Test
    void nvrtcCompilesAFileWithItsHeadersAndTheStubsFitIt() throws IOException {
        Fixtures.assumeCompiler();
        try (Device device = Device.open("cuda")) {
            CudaModule module = CudaDevice.of(device)
                    .compile(Fixtures.folder().resolve("kernels.cu"), "-DSCALE=1", "-arch=compute_90");
            module.bind(Fixtures.Physics.class).fill(Grid.of(1, 1), device.ints(1), 1);
            assertEquals(
                    module.function("fill<int,3>").symbol(),
                    TestDriver.lastLaunch().name());
            assertEquals("", module.log());
        }
    }

    @Test
    @OnTestDriver(without = "cuFuncGetParamInfo")
    void nvrtcMakesACubinForTheGpuAndItsLogIsKept() throws IOException {
        Fixtures.assumeCompiler();
        try (Device device = Device.open("cuda")) {
            CudaDevice cuda = CudaDevice.of(device);
            cuda.compile(Fixtures.folder().resolve("kernels.cu"), "-DSCALE=1").bind(Fixtures.Physics.class);
            assertTrue(cuda.compile("__global__ void f() { int spare; }").log().contains("spare"));
            String broken = "\ufeff__global__ void f() {\r\n  missing = 1;\r\n}";
            assertTrue(refused(CudaCompileException.class, () -> cuda.compile(broken), "source.cu(2)", "missing")
                    .log()
                    .contains("undefined"));
            refused(CudaCompileException.class, () -> cuda.compile("", "--no-such-option"), "--no-such-option");
            refused(IllegalArgumentException.class, () -> cuda.compile(Fixtures.ptx()), "PTX already");
        }
    }

    @Test
    @OnTestDriver(flags = "-Djdk.virtualThreadScheduler.parallelism=4")
    void foreignCodeKeepsItsContextWhileAVirtualThreadSleeps() throws Exception {
        try (Device first = Device.open("cuda:0");
                Device second = Device.open("cuda:1");
                var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Callable<Long>> tasks = new ArrayList<>();
            for (int k = 0; k < 16; k++) {
                CudaDevice cuda = CudaDevice.of(k % 2 == 0 ? first : second);
                tasks.add(() -> {
                    long[] seen = new long[1];
                    cuda.inContext(() -> {
                        LockSupport.parkNanos(2_000_000);
                        MemorySegment out = Arena.ofAuto().allocate(ValueLayout.JAVA_LONG);
                        Cuda.cuCtxGetCurrent(out);
                        seen[0] = out.get(ValueLayout.JAVA_LONG, 0);
                    });
                    assertThrows(ArithmeticException.class, () -> cuda.inContext(() -> seen[0] /= seen.length - 1));
                    return seen[0] - cuda.contextHandle().address();
                });
            }
            for (var difference : threads.invokeAll(tasks)) assertEquals(0, difference.get());
        }
    }

    @Test
    void foreignWorkTakesItsPlaceOnAStreamAndKeepsItsArrays() {
        try (Device device = Device.open("cuda");
                DeviceStream stream = device.newStream()) {
            CudaDevice cuda = CudaDevice.of(device);
            ByteArray bytes = device.bytes(2);
            long address = bytes.unsafeAddress();
            Consumer<MemorySegment> fill =
                    handle -> assertEquals(0, Cuda.cuMemsetD8Async(address, (byte) 7, 2, handle));
            cuda.enqueue(device, fill, bytes);
            assertArrayEquals(new byte[] {7, 7}, bytes.toArray());
            bytes.set(0, (byte) 0);
            try (Recording recording = device.record(into -> cuda.enqueue(into, fill, bytes))) {
                assertEquals(0, bytes.get(0));
                stream.replay(recording);
                stream.sync();
                assertEquals(7, bytes.get(0));
            }
            TestDriver.set("held", 1);
            cuda.enqueue(stream, fill.andThen(handle -> assertEquals(cuda.streamHandle(stream), handle)), bytes);
            bytes.close();
            TestDriver.set("held", 0);
            refused(IllegalStateException.class, () -> cuda.enqueue(stream, fill, bytes), "closed");
            assertThrows(ArithmeticException.class, () -> cuda.enqueue(stream, _ -> Math.toIntExact(address)));
            stream.sync();
        }
    }

    @Test
    void anInterfaceOfANamedModuleIsBoundIfItIsExportedOrOpen() throws Exception {
        Path root = Files.createTempDirectory("gatun-module");
        try (Device device = Device.open("cuda");
                Stream<Path> _ = Stream.<Path>of().onClose(() -> delete(root))) {
            CudaModule module = CudaDevice.of(device).loadPtx(Fixtures.ptx());
            for (String directive : List.of("exports app;", "opens app;")) {
                Class<?> type = inModule(root, directive);
                Object stub = module.bind(type);
                var nothing = type.getMethod("nothing", Grid.class);
                nothing.setAccessible(true);
                nothing.invoke(stub, Grid.of(1, 1));
            }
            assertEquals(2, TestDriver.get("kernels"));
            refused(
                    IllegalArgumentException.class,
                    () -> module.bind(inModule(root, "")),
                    "app.Kernels",
                    "opens app to");
        }
    }

    /** Loads an interface in a module and a loader of its own. */
    private static Class<?> inModule(Path root, String directive) throws Exception {
        Path descriptor = Files.writeString(root.resolve("module-info.java"), "module app { " + directive + " }");
        Path source = Files.writeString(
                root.resolve("Kernels.java"),
                "package app; public interface Kernels { void nothing(dev.gatun.Grid grid); }");
        Path classes = root.resolve("classes");
        String gatun = System.getProperty("java.class.path");
        assertEquals(
                0,
                ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-cp",
                                gatun,
                                "--add-reads",
                                "app=ALL-UNNAMED",
                                "-d",
                                classes.toString(),
                                descriptor.toString(),
                                source.toString()));
        Configuration resolved =
                ModuleLayer.boot().configuration().resolve(ModuleFinder.of(classes), ModuleFinder.of(), Set.of("app"));
        ModuleLayer.Controller layer = ModuleLayer.defineModulesWithOneLoader(
                resolved, List.of(ModuleLayer.boot()), Device.class.getClassLoader());
        layer.addReads(layer.layer().findModule("app").orElseThrow(), Device.class.getModule());
        return layer.layer().findLoader("app").loadClass("app.Kernels");
    }

    private static void delete(Path root) {
        try (Stream<Path> files = Files.walk(root)) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
