package dev.gatun.pauli.algebra;

/**
 * What a gate does to any string P, in a form that a Clifford map carries along.
 *
 * <p>Bit j of P's <em>pattern</em> says whether P anticommutes with probe j. P becomes {@code diagonal[pattern]} times P plus, for each
 * entry e, {@code amplitudes[e][pattern]} times the {@linkplain Keys#isNegative Hermitian product} of mask e and P. Probes and masks are
 * lists of factors.
 *
 * @param changed a bit for each pattern whose strings do not stay as they are
 * @param active those, and the patterns of the strings that they add to
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Action(
        int[][] probes, double[] diagonal, int[][] masks, double[][] amplitudes, int changed, int active) {}
