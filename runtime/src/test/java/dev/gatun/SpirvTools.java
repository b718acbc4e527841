package dev.gatun;

import dev.gatun.jit.ir.Function;
import dev.gatun.jit.spirv.Features;
import dev.gatun.jit.spirv.SpirvEmitter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Khronos's validator and assembler, which check SPIR-V without a device. */
public final class SpirvTools {
    /** A device for which the emitter makes up division, square roots and subgroups. */
    private static final Features POOR = new Features(true, true, true, false, false, Features.ALL.parameterBytes());

    private final OutsideTool validator = OutsideTool.onPath("spirv-val", "SPIR-V Tools");
    private final OutsideTool assembler = OutsideTool.onPath("spirv-as", "SPIR-V Tools");

    /** Validates the function's module, and also that for a poor device if it differs. */
    void validate(Function function) {
        byte[] usual = new SpirvEmitter(function, Features.ALL, "spirv").binary();
        byte[] poor = new SpirvEmitter(function, POOR, "spirv").binary();
        validate(usual);
        if (!Arrays.equals(usual, poor)) validate(poor);
    }

    public void validate(byte[] module) {
        validator.run(module, ".spv", "--target-env", "spv1.2");
    }

    public byte[] assemble(String text) {
        return assembler.run(text.getBytes(StandardCharsets.UTF_8), ".spvasm", "--target-env", "spv1.2", "-o", "-");
    }
}
