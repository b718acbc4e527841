/**
 * Instruction selection for AVX2 and AVX-512, for scalar and vector operations alike.
 *
 * <p>A scalar integer or boolean is in a general register, where the upper half of an int means nothing. A scalar float
 * or double is in every lane of a vector register, so it needs no rules of its own and no broadcast. A vector has 8 or 16
 * lanes: one register, or a pair of <em>halves</em> if its lanes have 64 bits. A mask is in one register or in halves, as
 * the comparison that made it left it, and is converted where the other layout is needed.
 */
@NullMarked
package dev.gatun.x86.select;

import org.jspecify.annotations.NullMarked;
