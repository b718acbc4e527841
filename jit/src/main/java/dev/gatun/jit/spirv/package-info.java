/**
 * The SPIR-V emitter, for the kernel execution model with physical addresses. It first rewrites a copy of the IR until each
 * block and operation has a plain counterpart in SPIR-V, and then writes that out. It starts at {@link
 * dev.gatun.jit.spirv.SpirvEmitter}.
 */
@NullMarked
package dev.gatun.jit.spirv;

import org.jspecify.annotations.NullMarked;
