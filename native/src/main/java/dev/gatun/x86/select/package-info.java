/**
 * Instruction selection for AVX2, for scalar and vector operations alike.
 *
 * <p>A scalar integer or boolean is in a general register, where the upper half of an int means nothing. A scalar float
 * or double is in every lane of a vector register, so it needs no rules of its own and no broadcast. A vector has eight
 * lanes: one register, or a pair of <em>halves</em> if its lanes have 64 bits. A mask has all ones in the lanes where it
 * holds, in either layout.
 */
@NullMarked
package dev.gatun.x86.select;

import org.jspecify.annotations.NullMarked;
