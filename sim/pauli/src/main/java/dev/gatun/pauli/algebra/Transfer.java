package dev.gatun.pauli.algebra;

import java.util.Arrays;

/**
 * The Pauli transfer matrix of a channel on one or two qubits, going backwards; forwards it is transposed. A <em>local</em> string
 * is the first qubit's letter plus 4 times the second's. Only elements other than zero are kept, since a circuit may have millions of matrices.
 */
public final class Transfer {
    /** What rounding leaves of an exact 0 or 1. */
    private static final double ROUNDING = 1e-14;

    private final int qubits;
    private final boolean noise;
    private final byte[] places;
    private final double[] elements;

    /** @param matrix at {@code 16 * from + to}, how much of one local string goes to another */
    private Transfer(int qubits, boolean noise, double[] matrix) {
        this.qubits = qubits;
        this.noise = noise;
        int count = 0;
        byte[] used = new byte[matrix.length];
        for (int at = 0; at < matrix.length; at++) {
            if (matrix[at] == 0) continue;
            used[count] = (byte) at;
            matrix[count++] = matrix[at];
        }
        places = Arrays.copyOf(used, count);
        elements = Arrays.copyOf(matrix, count);
    }

    public static Transfer of(Unitary unitary) {
        int strings = 1 << (2 * unitary.qubits());
        double[] matrix = new double[16 * strings];
        matrix[0] = 1;
        for (int from = 1; from < strings; from++) {
            Unitary image = unitary.adjoint()
                    .times(Unitary.pauli(unitary.qubits(), from))
                    .times(unitary);
            for (int to = 1; to < strings; to++) {
                double share = image.share(to);
                matrix[16 * from + to] = Math.abs(share) < ROUNDING ? 0 : share;
            }
            snapIfAlone(matrix, 16 * from);
        }
        return new Transfer(unitary.qubits(), false, matrix);
    }

    /** Noise that scales each local string but the identity. */
    public static Transfer scaling(double... scales) {
        return new Transfer(scales.length == 3 ? 1 : 2, true, diagonal(scales));
    }

    public static Transfer damping(double gamma) {
        double[] matrix = diagonal(Math.sqrt(1 - gamma), 1 - gamma, Math.sqrt(1 - gamma));
        matrix[16 * Keys.Z] = gamma;
        return new Transfer(1, true, matrix);
    }

    public int qubits() {
        return qubits;
    }

    boolean isNoise() {
        return noise;
    }

    boolean isClifford() {
        return !noise && elements.length == 1 << (2 * qubits);
    }

    int size() {
        return elements.length;
    }

    int from(int k, boolean backwards) {
        return backwards ? (places[k] >> 4) & 15 : places[k] & 15;
    }

    int to(int k, boolean backwards) {
        return from(k, !backwards);
    }

    double element(int k) {
        return elements[k];
    }

    Transfer transposed() {
        double[] matrix = new double[256];
        for (int k = 0; k < elements.length; k++) matrix[16 * to(k, true) + from(k, true)] = elements[k];
        return new Transfer(qubits, noise, matrix);
    }

    private static double[] diagonal(double... scales) {
        double[] matrix = new double[256];
        matrix[0] = 1;
        for (int k = 0; k < scales.length; k++) matrix[17 * (k + 1)] = scales[k];
        return matrix;
    }

    /** A unitary keeps the norm, so a string that goes to one other does so whole. */
    private static void snapIfAlone(double[] matrix, int row) {
        int count = 0;
        for (int to = 0; to < 16; to++) count += matrix[row + to] == 0 ? 0 : 1;
        for (int to = 0; to < 16 && count == 1; to++) matrix[row + to] = Math.signum(matrix[row + to]);
    }
}
