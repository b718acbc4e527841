package dev.gatun.ze;

import static dev.gatun.ze.Messages.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gatun.Device;
import dev.gatun.DeviceStream;
import dev.gatun.DoubleArray;
import dev.gatun.Float4;
import dev.gatun.FloatArray;
import dev.gatun.Grid;
import dev.gatun.IntArray;
import dev.gatun.LongArray;
import dev.gatun.Recording;
import dev.gatun.TestDevices;
import dev.gatun.bind.KernelName;
import dev.gatun.bind.SharedBytes;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ZeModuleTest {
    public record Mixed(byte tag, long count, short small) {}

    public interface Kernels {
        void saxpy(DeviceStream stream, Grid grid, int n, float a, FloatArray x, FloatArray y);

        @KernelName("saxpy")
        void fromHost(Grid grid, int n, float a, MemorySegment x, FloatArray y);

        void reverse(Grid grid, IntArray values, int tileBytes);

        void unpack(Grid grid, Mixed mixed, Float4 vector, LongArray out);

        void halve(Grid grid, DoubleArray x);
    }

    public interface WrongElement {
        void halve(Grid grid, FloatArray x);
    }

    public interface TooFew {
        void saxpy(Grid grid, int n, float a, FloatArray x);
    }

    public interface Absent {
        void gemm(Grid grid);
    }

    public interface LikeCuda {
        void halve(Grid grid, @SharedBytes int bytes, DoubleArray x);
    }

    private Device device;
    private ZeModule module;
    private Kernels kernels;

    static byte[] sample() throws IOException {
        try (InputStream in = ZeModuleTest.class.getResourceAsStream("kernels.spv")) {
            return in.readAllBytes();
        }
    }

    @BeforeEach
    void open() throws IOException {
        device = TestDevices.open("ze:0");
        assumeTrue(ZeDevice.of(device).hasDoubles(), "needs another device: ze:0 has no double precision");
        module = ZeDevice.of(device).load(sample());
        kernels = module.bind(Kernels.class);
    }

    @AfterEach
    void close() {
        if (device != null) device.close();
    }

    @Test
    void stubsAndLambdasRunInOrderOnAStreamAndInARecording() {
        FloatArray x = device.floats(300), y = device.floats(300);
        DeviceStream stream = device.newStream();
        try (Recording recording = device.record(target -> {
            target.forEach(300, i -> x.set(i, x.get(i) + i));
            kernels.saxpy(target, Grid.covering(300, 64), 300, 2, x, y);
        })) {
            stream.replay(recording);
            stream.replay(recording);
            kernels.saxpy(stream, Grid.covering(300, 64), 299, 1, x, y);
            stream.sync();
        }
        assertEquals(8 * 298, y.get(298));
        assertEquals(6 * 299, y.get(299));
    }

    @Test
    void argumentsOfEachKindArrive() {
        LongArray out = device.longs(4);
        kernels.unpack(Grid.of(1, 1), new Mixed((byte) -3, 1L << 40, (short) 500), new Float4(1, 2, 3, 4), out);
        assertArrayEquals(new long[] {-3, 1L << 40, 500, 41}, out.toArray());

        IntArray values = device.ints(IntStream.range(0, 128).toArray());
        kernels.reverse(Grid.of(2, 64), values, 64 * Integer.BYTES);
        assertArrayEquals(IntStream.range(0, 128).map(i -> i ^ 63).toArray(), values.toArray());

        DoubleArray x = device.doubles(new double[] {2, 4, 6, 8, 10, 12});
        kernels.halve(Grid.of(1, 2, 3, 1), x);
        assertArrayEquals(new double[] {1, 2, 3, 4, 5, 6}, x.toArray());

        try (Arena arena = Arena.ofConfined()) {
            MemorySegment pinned = device.allocatePinned(Float.BYTES, arena);
            pinned.set(ValueLayout.JAVA_FLOAT, 0, 21);
            FloatArray y = device.floats(1);
            kernels.fromHost(Grid.of(1, 1), 1, 2, pinned, y);
            assertEquals(42, y.get(0));
        }
    }

    @Test
    void aMethodThatDoesNotMatchIsRefusedNamingBoth() {
        assertRefused(IllegalArgumentException.class, () -> module.bind(WrongElement.class), "FloatArray", "double*");
        assertRefused(IllegalArgumentException.class, () -> module.bind(TooFew.class), "TooFew", "saxpy");
        assertRefused(
                IllegalArgumentException.class, () -> module.bind(Absent.class), "no kernel gemm", "halve, reverse");
        assertRefused(IllegalArgumentException.class, () -> module.bind(LikeCuda.class), "SharedBytes");
    }

    @Test
    void aLaunchPastTheKernelsLimitsIsRefusedBeforeItRuns() {
        IntArray values = device.ints(128);
        DoubleArray x = device.doubles(1);
        assertRefused(
                IllegalArgumentException.class,
                () -> kernels.reverse(Grid.of(1, 32), values, 256),
                "requires 64 x 1 x 1");
        assertRefused(
                IllegalArgumentException.class,
                () -> kernels.reverse(Grid.of(1, 64), values, 1 << 24),
                "local memory",
                "limit");
        assertRefused(IllegalArgumentException.class, () -> kernels.reverse(Grid.of(1, 64), values, -1), "-1 bytes");
        assertThrows(IllegalArgumentException.class, () -> kernels.halve(Grid.of(1, 4096), x));
    }

    @Test
    void aModuleThatIsClosedOutlivesItsQueuedLaunches() {
        FloatArray x = device.floats(new float[] {1}), y = device.floats(1);
        DeviceStream stream = device.newStream();
        kernels.saxpy(stream, Grid.of(1, 1), 1, 5, x, y);
        module.close();
        module.close();
        stream.sync();
        assertEquals(5, y.get(0));
        assertRefused(IllegalStateException.class, () -> kernels.saxpy(stream, Grid.of(1, 1), 1, 5, x, y), "is closed");
        assertThrows(IllegalStateException.class, () -> module.bind(Kernels.class));
    }

    @Test
    void aFileLoadsAndItsNameIsInEachError(@TempDir Path folder) throws IOException {
        ZeDevice ze = ZeDevice.of(device);
        Path file = Files.write(folder.resolve("my kernels.spv"), sample());
        assertEquals(
                List.of("halve", "reverse", "saxpy", "unpack"), ze.load(file).kernels());
        assertRefused(ZeException.class, () -> ze.load(file, "--no-such-flag"), "my kernels.spv", "no-such-flag");
        Files.writeString(file, "kernel void f() {}");
        assertRefused(IllegalArgumentException.class, () -> ze.load(file), "my kernels.spv is not binary SPIR-V");
        assertThrows(NoSuchFileException.class, () -> ze.load(folder.resolve("absent.spv")));
    }

    @Test
    void theDeviceHasItsPropertiesAndHandlesWhileItIsOpen() {
        ZeDevice ze = ZeDevice.of(device);
        assertTrue(ze.executionUnits() > 0 && ze.totalMemory() > 0);
        for (MemorySegment handle : List.of(ze.contextHandle(), ze.deviceHandle(), ze.driverHandle()))
            assertNotEquals(0, handle.address());
        device.close();
        assertThrows(IllegalStateException.class, ze::contextHandle);
        try (Device jvm = Device.open("jvm")) {
            assertRefused(IllegalArgumentException.class, () -> ZeDevice.of(jvm), "jvm", "Level Zero");
        }
    }
}
