package dev.gatun.pauli.store;

import dev.gatun.pauli.algebra.ExactSum;

/**
 * What one launch counted.
 *
 * @param lacked 0, or about the capacity that the fullest bucket would have needed
 * @param terms by how many it changed the number of terms
 * @param most the most hits in a bucket, or the bits of the largest magnitude that was summed
 * @param present the bits that any syndrome has
 * @param limbs an {@link ExactSum}: for a gate, of the scaled squares that it dropped
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Outcome(int lacked, long terms, long hits, long most, int present, long[] limbs) {}
