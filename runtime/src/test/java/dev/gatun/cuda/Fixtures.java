package dev.gatun.cuda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrowsExactly;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gatun.DeviceStream;
import dev.gatun.DoubleArray;
import dev.gatun.Float4;
import dev.gatun.FloatArray;
import dev.gatun.Grid;
import dev.gatun.IntArray;
import dev.gatun.bind.Aligned;
import dev.gatun.bind.KernelName;
import dev.gatun.bind.SharedBytes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.function.Executable;

/** The modules that this package's tests load, and the Java side of their kernels. */
final class Fixtures {
    /** Of kernels.ptx. */
    interface Saxpy {
        void saxpy(Grid grid, int n, float a, FloatArray x, FloatArray y);

        void saxpy(DeviceStream stream, Grid grid, int n, float a, FloatArray x, FloatArray y);
    }

    @Aligned(8)
    record Float2(float x, float y) {}

    /** Of particle.cuh: 64 bytes, with members at 0, 8, 16, 32, 40 and 48. */
    record Particle(byte charge, double mass, Float4 speed, short kind, Float2 cell, FloatArray trail) {}

    /** Of kernels.cu. */
    interface Physics {
        void push(Grid grid, byte tag, Particle particle, FloatArray weights, DoubleArray out);

        void fill(Grid grid, FloatArray out, float value);

        @KernelName("fill<int, 3>")
        void fill(Grid grid, IntArray out, int value);

        void reverse(Grid grid, @SharedBytes int bytes, IntArray data, int n);

        void where(Grid grid, IntArray out);
    }

    private Fixtures() {}

    static String text(String resource) {
        try (InputStream in = Fixtures.class.getResourceAsStream(resource)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String ptx() {
        return text("kernels.ptx");
    }

    /** A folder with all the files, which goes when the JVM ends. */
    static Path folder() throws IOException {
        Path folder = Files.createTempDirectory("gatun-cuda");
        folder.toFile().deleteOnExit();
        for (String name : List.of("kernels.ptx", "kernels.cu", "particle.cuh")) {
            Files.writeString(folder.resolve(name), text(name)).toFile().deleteOnExit();
        }
        return folder;
    }

    /** Assembles kernels.ptx, or skips the test. */
    static Path cubin(int capability) throws IOException {
        return make(folder(), "kernels.cubin", "ptxas", "-arch=sm_" + capability, "-o", "kernels.cubin", "kernels.ptx");
    }

    /** Packs kernels.ptx and its cubin, or skips the test. */
    static Path fatbin(int capability, boolean compressed) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "fatbinary", "--create=kernels.fatbin", "-64", compressed ? "--compress-all" : "--compress=false"));
        command.add("--image3=kind=elf,sm=" + capability + ",file=kernels.cubin");
        command.add("--image3=kind=ptx,sm=75,file=kernels.ptx");
        return make(cubin(capability).getParent(), "kernels.fatbin", command.toArray(String[]::new));
    }

    static void assumeCompiler() {
        assumeTrue(
                CudaDevice.compilerUnavailable().isEmpty(),
                () -> "needs NVRTC: " + CudaDevice.compilerUnavailable().orElseThrow());
    }

    /** Requires an exception of exactly this type, whose message has every part. */
    static <T extends Throwable> T refused(Class<T> type, Executable action, String... parts) {
        T thrown = assertThrowsExactly(type, action);
        for (String part : parts)
            assertTrue(thrown.getMessage().contains(part), "no \"" + part + "\" in: " + thrown.getMessage());
        return thrown;
    }

    private static Path make(Path folder, String product, String... command) throws IOException {
        Process tool;
        try {
            tool = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException e) {
            return abort("needs " + command[0] + ", from the CUDA toolkit, on the PATH");
        }
        String output = new String(tool.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertEquals(0, tool.onExit().join().exitValue(), output);
        folder.resolve(product).toFile().deleteOnExit();
        return folder.resolve(product);
    }
}
