package dev.gatun;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ptx.PtxEmitter;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** NVIDIA's assembler, which checks PTX without a GPU. */
record Ptxas(Path program) {
    /** The oldest target that current toolkits assemble for. */
    private static final String TARGET = "sm_75";

    /** Skips the test if there is none. */
    static Ptxas onPath() {
        Optional<Path> found = Arrays.stream(
                        System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .flatMap(folder -> Arrays.stream(new Path[] {Path.of(folder, "ptxas"), Path.of(folder, "ptxas.exe")}))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(found.isPresent(), "needs ptxas, from the CUDA toolkit, on the PATH");
        return new Ptxas(found.get().toAbsolutePath());
    }

    /** Throws with the assembler's output if it rejects the function's PTX, and then keeps the file that it names. */
    void assemble(Function function) {
        try {
            Path source = Files.writeString(Files.createTempFile("gatun", ".ptx"), PtxEmitter.emit(function));
            Path binary = Files.createTempFile("gatun", ".cubin");
            try {
                Process process = new ProcessBuilder(
                                program.toString(), "--gpu-name", TARGET, "-o", binary.toString(), source.toString())
                        .redirectErrorStream(true)
                        .start();
                String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
                if (process.onExit().join().exitValue() != 0) {
                    throw new DeviceException("ptxas rejects " + function.name() + ":\n" + output);
                }
                Files.delete(source);
            } finally {
                Files.deleteIfExists(binary);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
