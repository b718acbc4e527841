package dev.gatun;

import dev.gatun.x86.Isa;

/**
 * The vector instructions that the device {@code cpu} can compile kernels to. Results are the same on both, but for what
 * depends on the size of a subgroup.
 *
 * @see DeviceOptions#withInstructionSet
 */
public enum InstructionSet {
    /** Eight items at once. It needs AVX2, FMA, F16C, BMI2, POPCNT and LZCNT. */
    AVX2,

    /** Sixteen items at once. It needs all that {@link #AVX2} does, and AVX-512 F, VL, BW, DQ and CD. */
    AVX512;

    Isa isa() {
        return switch (this) {
            case AVX2 -> Isa.AVX2;
            case AVX512 -> Isa.AVX512;
        };
    }
}
