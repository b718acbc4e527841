/**
 * The compiler as the runtime sees it: a lambda becomes a {@link dev.gatun.jit.Kernel}, each launch fills its {@link
 * dev.gatun.jit.Arguments}, and the checks that those cannot fail select a {@link dev.gatun.jit.Variant} for an emitter.
 *
 * <p>The module makes no downcall, starts no thread and opens no file. It reads captured objects by reflection, and
 * bytecode through class loaders.
 */
@NullMarked
package dev.gatun.jit;

import org.jspecify.annotations.NullMarked;
