package dev.gatun.pauli;

import java.util.List;
import java.util.stream.Stream;

/** A complex square matrix for the oracles, whose first qubit is the highest bit of an index. */
final class Matrix {
    final double[][] re;
    final double[][] im;
    final int side;

    Matrix(int side) {
        this.side = side;
        re = new double[side][side];
        im = new double[side][side];
    }

    static Matrix real(double... elements) {
        Matrix matrix = new Matrix((int) Math.sqrt(elements.length));
        for (int at = 0; at < elements.length; at++) matrix.re[at / matrix.side][at % matrix.side] = elements[at];
        return matrix;
    }

    static Matrix pauli(String letters) {
        Matrix product = real(1);
        for (int k = 0; k < letters.length(); k++) {
            product = product.beside(
                    switch (letters.charAt(k)) {
                        case 'I' -> real(1, 0, 0, 1);
                        case 'X' -> real(0, 1, 1, 0);
                        case 'Y' -> real(0, -1, 1, 0).times(0, 1);
                        default -> real(1, 0, 0, -1);
                    });
        }
        return product;
    }

    static Matrix rotation(String letters, double angle) {
        return pauli("I".repeat(letters.length()))
                .times(Math.cos(angle / 2), 0)
                .plus(pauli(letters).times(0, -Math.sin(angle / 2)));
    }

    /** All strings of so many letters, with the first changing slowest. */
    static List<String> strings(int qubits) {
        return qubits == 0
                ? List.of("")
                : strings(qubits - 1).stream()
                        .flatMap(start -> Stream.of("I", "X", "Y", "Z").map(last -> start + last))
                        .toList();
    }

    Matrix controlled() {
        return real(1, 0, 0, 0)
                .beside(pauli("I".repeat(Integer.numberOfTrailingZeros(side))))
                .plus(real(0, 0, 0, 1).beside(this));
    }

    Matrix beside(Matrix lower) {
        Matrix both = new Matrix(side * lower.side);
        both.each((r, c) -> both.add(
                r,
                c,
                re[r / lower.side][c / lower.side],
                im[r / lower.side][c / lower.side],
                lower.re[r % lower.side][c % lower.side],
                lower.im[r % lower.side][c % lower.side]));
        return both;
    }

    Matrix times(double a, double b) {
        Matrix scaled = new Matrix(side);
        each((r, c) -> scaled.add(r, c, a, b, re[r][c], im[r][c]));
        return scaled;
    }

    Matrix plus(Matrix other) {
        Matrix sum = times(1, 0);
        each((r, c) -> sum.add(r, c, 1, 0, other.re[r][c], other.im[r][c]));
        return sum;
    }

    Matrix times(Matrix right) {
        Matrix product = new Matrix(side);
        each((r, k) -> {
            for (int c = 0; c < side && (re[r][k] != 0 || im[r][k] != 0); c++) {
                product.add(r, c, re[r][k], im[r][k], right.re[k][c], right.im[k][c]);
            }
        });
        return product;
    }

    Matrix adjoint() {
        Matrix adjoint = new Matrix(side);
        each((r, c) -> adjoint.add(c, r, 1, 0, re[r][c], -im[r][c]));
        return adjoint;
    }

    /** The real part of the trace of the product. */
    double traceWith(Matrix other) {
        double[] trace = {0};
        each((r, c) -> trace[0] += re[r][c] * other.re[c][r] - im[r][c] * other.im[c][r]);
        return trace[0];
    }

    /** This matrix on some of so many qubits. */
    Matrix on(int qubits, int... targets) {
        Matrix whole = new Matrix(1 << qubits);
        whole.each((r, c) -> {
            int row = 0;
            int column = 0;
            int others = r ^ c;
            for (int target : targets) {
                int bit = qubits - 1 - target;
                row = 2 * row + ((r >> bit) & 1);
                column = 2 * column + ((c >> bit) & 1);
                others &= ~(1 << bit);
            }
            if (others == 0) whole.add(r, c, 1, 0, re[row][column], im[row][column]);
        });
        return whole;
    }

    private interface Visitor {
        void at(int row, int column);
    }

    private void each(Visitor visitor) {
        for (int r = 0; r < side; r++) {
            for (int c = 0; c < side; c++) visitor.at(r, c);
        }
    }

    private void add(int r, int c, double a, double b, double x, double y) {
        re[r][c] += a * x - b * y;
        im[r][c] += a * y + b * x;
    }
}
