package dev.gatun;

import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ptx.PtxEmitter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** NVIDIA's assembler, which checks PTX without a GPU. */
record Ptxas(OutsideTool tool) {
    /** The oldest target that current toolkits assemble for. */
    private static final String TARGET = "sm_75";

    /** Skips the test if there is none. */
    static Ptxas onPath() {
        return new Ptxas(OutsideTool.onPath("ptxas", "the CUDA toolkit"));
    }

    /** Throws with the assembler's output if it rejects the function's PTX. */
    void assemble(Function function) {
        try {
            Path binary = Files.createTempFile("gatun", ".cubin");
            try {
                byte[] ptx = PtxEmitter.emit(function).getBytes(StandardCharsets.UTF_8);
                tool.run(ptx, ".ptx", "--gpu-name", TARGET, "-o", binary.toString());
            } finally {
                Files.deleteIfExists(binary);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
