package dev.gatun.pauli.algebra;

import java.util.Arrays;

/** A complex matrix on one or two qubits. The first qubit is the higher bit of an index, as in textbooks. */
public final class Unitary {
    /** Admits a matrix that was printed with eight digits. */
    private static final double TOLERANCE = 1e-7;

    private static final Unitary[] LETTERS = {
        real(1, 0, 0, 1), real(0, 1, 1, 0), real(1, 0, 0, -1), new Unitary(new double[4], new double[] {0, -1, 1, 0})
    };

    private static final Unitary[] PAIRS = new Unitary[16];

    static {
        for (int local = 0; local < PAIRS.length; local++)
            PAIRS[local] = LETTERS[local & 3].beside(LETTERS[local >> 2]);
    }

    private final double[] re;
    private final double[] im;
    private final int side;

    private Unitary(double[] re, double[] im) {
        this.re = re;
        this.im = im;
        this.side = re.length == 4 ? 2 : 4;
    }

    /** Checks a user's matrix. */
    public static Unitary of(int qubits, double[][] real, double[][] imaginary) {
        Unitary matrix = new Unitary(flatten(1 << qubits, real), flatten(1 << qubits, imaginary));
        Unitary square = matrix.adjoint().times(matrix);
        for (int at = 0; at < square.re.length; at++) {
            double error = Math.hypot(square.re[at] - (at % (matrix.side + 1) == 0 ? 1 : 0), square.im[at]);
            if (Double.isNaN(error) || error > TOLERANCE) {
                throw new IllegalArgumentException("The matrix is not unitary: the product of its columns "
                        + at / matrix.side + " and " + at % matrix.side + " is off by " + error);
            }
        }
        return matrix;
    }

    /** The elements of a real matrix, row by row. */
    public static Unitary real(double... elements) {
        return new Unitary(elements, new double[elements.length]);
    }

    public static Unitary pauli(int qubits, int local) {
        return qubits == 1 ? LETTERS[local] : PAIRS[local];
    }

    /** OpenQASM's U, with the phase that makes its first element real. */
    public static Unitary u(double theta, double phi, double lambda) {
        double cos = StrictMath.cos(theta / 2);
        double sin = StrictMath.sin(theta / 2);
        return phase(phi).times(real(cos, -sin, sin, cos)).times(phase(lambda));
    }

    /** The matrix exp(-i angle G / 2) for a local string G. */
    public static Unitary rotation(int qubits, int local, double angle) {
        Unitary axis = pauli(qubits, local);
        Unitary sum = real(new double[axis.re.length]);
        for (int at = 0; at < sum.re.length; at++) {
            sum.re[at] = StrictMath.cos(angle / 2) * pauli(qubits, 0).re[at] + StrictMath.sin(angle / 2) * axis.im[at];
            sum.im[at] = -StrictMath.sin(angle / 2) * axis.re[at];
        }
        return sum;
    }

    public static Unitary phase(double angle) {
        return new Unitary(
                new double[] {1, 0, 0, StrictMath.cos(angle)}, new double[] {0, 0, 0, StrictMath.sin(angle)});
    }

    /** This times exp(i angle). */
    public Unitary turned(double angle) {
        double cos = StrictMath.cos(angle);
        double sin = StrictMath.sin(angle);
        Unitary turned = real(new double[re.length]);
        for (int at = 0; at < re.length; at++) {
            turned.re[at] = cos * re[at] - sin * im[at];
            turned.im[at] = sin * re[at] + cos * im[at];
        }
        return turned;
    }

    /** This one-qubit matrix on the second qubit, where the first is 1. */
    public Unitary controlled() {
        Unitary whole = real(PAIRS[0].re.clone());
        for (int at = 0; at < 4; at++) {
            whole.re[10 + 4 * (at / 2) + at % 2] = re[at];
            whole.im[10 + 4 * (at / 2) + at % 2] = im[at];
        }
        return whole;
    }

    public Unitary times(Unitary right) {
        Unitary product = real(new double[re.length]);
        for (int at = 0; at < re.length; at++) {
            for (int k = 0; k < side; k++) product.add(at, this, at - at % side + k, right, k * side + at % side);
        }
        return product;
    }

    public Unitary adjoint() {
        Unitary adjoint = real(new double[re.length]);
        for (int at = 0; at < re.length; at++) {
            adjoint.re[at] = re[at % side * side + at / side];
            adjoint.im[at] = -im[at % side * side + at / side];
        }
        return adjoint;
    }

    int qubits() {
        return side / 2;
    }

    /** The coefficient of a local string in this matrix, which is Hermitian. */
    double share(int local) {
        Unitary string = pauli(qubits(), local);
        double trace = 0;
        for (int at = 0; at < re.length; at++) trace += string.re[at] * re[at] + string.im[at] * im[at];
        return trace / side;
    }

    private Unitary beside(Unitary second) {
        Unitary both = real(new double[16]);
        for (int at = 0; at < 16; at++) {
            both.add(at, this, 2 * (at / 8) + at % 4 / 2, second, 2 * (at / 4 % 2) + at % 2);
        }
        return both;
    }

    private void add(int at, Unitary a, int i, Unitary b, int j) {
        re[at] += a.re[i] * b.re[j] - a.im[i] * b.im[j];
        im[at] += a.re[i] * b.im[j] + a.im[i] * b.re[j];
    }

    private static double[] flatten(int side, double[][] rows) {
        if (rows.length != side || Arrays.stream(rows).anyMatch(row -> row.length != side)) {
            throw new IllegalArgumentException("The matrix must have " + side + " rows of " + side + " elements");
        }
        return Arrays.stream(rows).flatMapToDouble(Arrays::stream).toArray();
    }
}
