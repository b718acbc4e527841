package dev.gatun.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.gatun.BFloat16Array;
import dev.gatun.Constant;
import dev.gatun.DeviceArray;
import dev.gatun.FloatArray;
import dev.gatun.HalfArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MatrixTest extends LibrarySuite {
    private record Case(int m, int n, int k, boolean transposeA, boolean transposeB, boolean accumulate) {
        Product product() {
            Product product = Product.of(m, n, k);
            if (transposeA) product = product.transposeA();
            if (transposeB) product = product.transposeB();
            return accumulate ? product.accumulate() : product;
        }

        int a(int at, int step) {
            return transposeA ? step * m + at / n : at / n * k + step;
        }

        int b(int at, int step) {
            return transposeB ? at % n * k + step : step * n + at % n;
        }

        float[] expected(float[] a, float[] b, float[] c) {
            float[] result = accumulate ? c.clone() : new float[c.length];
            IntStream.range(0, c.length).parallel().forEach(at -> {
                for (int step = 0; step < k; step++) result[at] = Math.fma(a[a(at, step)], b[b(at, step)], result[at]);
            });
            return result;
        }
    }

    private static final int[][] SHAPES = {
        {0, 3, 2},
        {3, 0, 2},
        {2, 3, 0},
        {1, 1, 1},
        {7, 5, 3},
        {63, 65, 17},
        {64, 64, 64},
        {65, 63, 15},
        {128, 132, 40},
        {145, 257, 9},
        {13, 31, 257},
        {1, 300, 520}
    };

    private List<Case> cases() {
        List<Case> cases = new ArrayList<>();
        for (int form : sampled(List.of(0, 1, 2, 3 + 4))) {
            for (int[] shape : SHAPES)
                cases.add(new Case(shape[0], shape[1], shape[2], (form & 1) != 0, (form & 2) != 0, form >= 4));
        }
        return cases;
    }

    @Test
    void aProductOfFloatsIsAChainOfFusedMultiplyAdds() {
        for (Case shape : cases()) {
            float[] a = shape.k == 3 ? hardFloats(shape.m * shape.k) : floats(shape.m * shape.k);
            float[] b = floats(shape.k * shape.n);
            float[] c = hardFloats(shape.m * shape.n);
            if (shape.k == 17) {
                Arrays.fill(a, -0f);
                Arrays.fill(b, 1);
            }
            float[] expected = shape.expected(a, b, c);
            Matrices.multiply(device, shape.product(), a, b, c);
            assertArrayEquals(expected, c, shape.toString());
        }
    }

    @Test
    void soIsOneOfDoubles() {
        for (Case shape : cases()) {
            double[] a = random.doubles((long) shape.m * shape.k).toArray();
            double[] b = random.doubles((long) shape.k * shape.n).toArray();
            double[] c = random.doubles((long) shape.m * shape.n).toArray();
            double[] expected = shape.accumulate ? c.clone() : new double[c.length];
            for (int at = 0; at < c.length; at++) {
                for (int step = 0; step < shape.k; step++)
                    expected[at] = Math.fma(a[shape.a(at, step)], b[shape.b(at, step)], expected[at]);
            }
            Matrices.multiply(device, shape.product(), a, b, c);
            assertArrayEquals(expected, c, shape.toString());
        }
    }

    private void near(Case shape, float[] a, float[] b, float[] before, float[] found) {
        float[] expected = shape.expected(a, b, before);
        if (!device.hasTensorCores()) assertArrayEquals(expected, found, shape.toString());
        for (int at = 0; at < found.length; at++) {
            double magnitude = Math.abs(before[at]);
            for (int step = 0; step < shape.k; step++)
                magnitude += Math.abs(a[shape.a(at, step)] * b[shape.b(at, step)]);
            assertEquals(
                    expected[at],
                    found[at],
                    Double.isFinite(magnitude) ? (shape.k + 1) * 0x1p-23 * magnitude : 0,
                    shape + " at " + at);
        }
    }

    @Test
    void sixteenBitFactorsAreSummedInFloats() {
        for (Case shape : cases()) {
            float[] c = floats(shape.m * shape.n);
            try (HalfArray a = device.halves(shape.k == 3 ? hardFloats(shape.m * shape.k) : floats(shape.m * shape.k));
                    HalfArray b = device.halves(floats(shape.k * shape.n));
                    BFloat16Array x = device.bfloat16s(floats(shape.m * shape.k));
                    BFloat16Array y = device.bfloat16s(floats(shape.k * shape.n))) {
                float[] found = c.clone();
                Matrices.multiplyHalves(device, shape.product(), a.toArray(), b.toArray(), found);
                near(shape, a.toFloats(), b.toFloats(), c, found);
                found = c.clone();
                Matrices.multiplyBFloat16s(device, shape.product(), x.toArray(), y.toArray(), found);
                near(shape, x.toFloats(), y.toFloats(), c, found);
            }
        }
    }

    /** Small integers make every sum exact. */
    private void multiplies(
            int rows, int columns, int depth, int form, boolean narrow, Consumer<Multiplication<Float>> candidate) {
        for (int[] more : new int[][] {{-1, -1, -1}, {0, 0, 0}, {1, 1, 1}, {rows + 8, 8, 5 * depth + 8}}) {
            Case shape = new Case(
                    rows + more[0], columns + more[1], depth + more[2], (form & 1) != 0, (form & 2) != 0, false);
            float[] a = floats(shape.m * shape.k);
            float[] b = floats(shape.k * shape.n);
            for (int k = 0; k < a.length; k++) a[k] = Math.round(4 * a[k]);
            for (int k = 0; k < b.length; k++) b[k] = Math.round(4 * b[k]);
            try (DeviceArray<?> x = narrow ? device.bfloat16s(a) : device.floats(a);
                    DeviceArray<?> y = narrow ? device.bfloat16s(b) : device.floats(b);
                    FloatArray c = device.floats((long) shape.m * shape.n)) {
                candidate.accept(shape.product().of(device, Kinds.FLOAT, x, y, c));
                assertArrayEquals(shape.expected(a, b, new float[shape.m * shape.n]), c.toArray(), 0, shape.toString());
            }
        }
    }

    @Test
    void everyCandidateMultipliesAroundItsEdges() {
        int form = 0;
        for (PanelProduct.Size size : PanelProduct.SIZES) {
            if (size.suits(device))
                multiplies(144, 256, 256, form++, false, call -> PanelProduct.run(device, call, Constant.of(size)));
        }
        for (BlockProduct.Size size : candidates(BlockProduct.SIZES.reversed(), _ -> device.isGpu())) {
            multiplies(
                    size.rows(),
                    size.columns(),
                    size.depth(),
                    form++,
                    false,
                    call -> BlockProduct.run(device, call, Constant.of(size)));
        }
        List<TensorProduct.Size> sizes =
                device.hasTensorCores() ? TensorProduct.SIZES : List.of(TensorProduct.SIZES.getLast());
        for (TensorProduct.Size size : candidates(sizes, _ -> device.isGpu())) {
            multiplies(
                    size.rows(),
                    size.columns(),
                    64,
                    form++,
                    true,
                    call -> TensorProduct.run(device, call, Constant.of(size)));
        }
    }

    @Test
    void aTransposeKeepsEveryBit() {
        for (int rows : new int[] {0, 1, 31, 32, 33, 64, 65, 131}) {
            for (int columns : new int[] {0, 1, 17, 63, 64, 129}) {
                long[] source = random.longs((long) rows * columns).toArray();
                long[] result = new long[source.length];
                short[] bits = new short[source.length];
                for (int k = 0; k < bits.length; k++) bits[k] = (short) source[k];
                Matrices.transpose(device, rows, columns, source, result);
                try (HalfArray halves = device.halves(bits.length);
                        HalfArray turned = device.halves(bits.length)) {
                    halves.copyFrom(bits);
                    Matrices.transpose(device, rows, columns, halves, turned);
                    bits = turned.toArray();
                }
                for (int k = 0; k < source.length; k++) {
                    assertEquals(source[k], result[k % columns * rows + k / columns]);
                    assertEquals((short) result[k], bits[k]);
                }
            }
        }
    }

    @Test
    void softmaxIsCloseToTheFormulaAndWorksInPlace() {
        List<Integer> widths = FULL || !deviceName.startsWith("ze")
                ? List.of(0, 1, 2, 7, 31, 32, 33, 100, 511, 512, 1028, 4095, 4096, 4097, 8192, 8196, 20_011)
                : List.of(0, 1, 100, 8197);
        for (int columns : widths) {
            float[] values = floats(5 * columns);
            for (int k = 0; k < columns; k++) {
                values[k] = 30 * values[k] + 1000;
                values[columns + k] = k % 2 == 0 ? values[columns + k] : -1 / 0f;
                values[2 * columns + k] = -1 / 0f;
                values[3 * columns + k] = k == columns - 1 ? Float.NaN : 0;
            }
            float[] result = new float[values.length];
            Matrices.softmaxRows(device, 5, columns, values, result);
            for (int start = 0; start < values.length; start += columns) {
                double[] row = Arrays.copyOfRange(widened(values), start, start + columns);
                double largest = Arrays.stream(row).max().orElseThrow();
                double sum = Arrays.stream(row).map(x -> Math.exp(x - largest)).sum();
                for (int k = 0; k < columns; k++) {
                    double expected = Math.exp(row[k] - largest) / sum;
                    assertEquals(
                            expected,
                            result[start + k],
                            Double.isNaN(expected) ? 0 : 2e-5 * expected + 1e-37,
                            columns + " columns");
                }
            }
            if (columns == 0) continue;
            try (FloatArray array = device.floats(values)) {
                new Softmax(5, columns, array, array).launch(device, false);
                assertArrayEquals(result, array.toArray());
            }
        }
    }
}
