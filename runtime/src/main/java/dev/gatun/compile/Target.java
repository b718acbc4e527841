package dev.gatun.compile;

/** A kind of processor to compile for. The machine that compiles need not have it. */
public enum Target {
    /** The device {@code cpu} with AVX2: eight items to a vector. */
    AVX2,
    /** The device {@code cpu} with AVX-512: sixteen items to a vector. */
    AVX512,
    /** The devices {@code cuda:N}: PTX, with 32 items to a warp, and for tiles the tensor cores of compute capability 9.0. */
    CUDA,
    /** The devices {@code ze:N}: SPIR-V for a GPU that has doubles and 64-bit atomics, with 16 items to a subgroup. */
    ZE
}
