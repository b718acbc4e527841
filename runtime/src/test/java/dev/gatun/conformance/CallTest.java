package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.gatun.IndexKernel;
import java.io.Serializable;
import org.junit.jupiter.api.Test;

@SuppressWarnings("ArrayRecordComponent")
class CallTest extends DeviceSuite {
    private static final int[] PRIMES = {2, 3, 5, 7, 11};
    private static final int[] SQUARES = new int[4];

    private interface Op extends Serializable {
        int apply(int v);

        default int twice(int v) {
            return apply(apply(v));
        }

        default Op then(Op next) {
            return v -> next.apply(apply(v));
        }

        static int negate(int v) {
            return -v;
        }
    }

    private abstract static class Shape {
        final float size;

        Shape(float size) {
            this.size = size;
        }

        abstract float area();

        float weight(int density) {
            return area() * density;
        }
    }

    private static class Square extends Shape {
        Square(float size) {
            super(size);
        }

        @Override
        float area() {
            return size * size;
        }
    }

    private static final class Frame extends Square {
        private final float hole;

        Frame(float size, float hole) {
            super(size);
            this.hole = hole;
        }

        @Override
        float area() {
            return super.area() - hole;
        }
    }

    private record Image(int width, int[] pixels) {
        int at(int x, int y) {
            return pixels[y * width + x];
        }

        void invert(int i) {
            pixels[i] = ~pixels[i];
        }
    }

    private record Saxpy(float a, float[] x, float[] y) implements IndexKernel {
        @Override
        public void run(int i) {
            y[i] += a * x[i];
        }
    }

    private record Box<T>(T value) {}

    private static final class Filter {
        private final int[] data;
        private int gain = 3;

        Filter(int[] data) {
            this.data = data;
        }

        IndexKernel kernel() {
            return i -> data[i] = amplify(data[i]);
        }

        private int amplify(int v) {
            return v * gain;
        }

        final class Stage {
            int at(int i) {
                return data[i] + gain;
            }
        }
    }

    private static final class NotYetInitialised {
        static int seed = Integer.parseInt("42");

        static int next(int v) {
            return v + seed;
        }
    }

    private static double mix(byte b, long l, short s, double d, char c, float f, boolean z, int n) {
        return z ? b * l + s - d : c / f + n;
    }

    private static int find(int[] values, int limit) {
        for (int j = 0; j < values.length; j++) if (values[j] > limit) return j;
        return -1;
    }

    private static int log(int[] cells, int i, int digit) {
        cells[i] = cells[i] * 10 + digit;
        return digit;
    }

    private static int[] longer(int[] a, int[] b, int bias) {
        if (a.length + bias > b.length) return a;
        return b;
    }

    private static void square(int i) {
        SQUARES[i] = i * i;
    }

    @Test
    void argumentsOfEveryTypeKeepTheirPlaces() {
        long[] l = any.longs(N);
        double[] out = any.doubles(N);
        same(i -> out[i] = mix((byte) l[i], l[i], (short) -i, out[i], (char) -i, i / 3f, i % 3 == 0, i));
    }

    @Test
    void aMethodWithALoopIsCalledInLoopsAndBranches() {
        int[] out = any.ints(N);
        same(i -> {
            for (int j = 0; j < find(PRIMES, i % 13); j++) out[i] += j % 2 == 0 ? find(PRIMES, j + i % 5) : 100;
        });
    }

    @Test
    void argumentsAreEvaluatedLeftToRight() {
        int[] order = new int[N], out = any.ints(N);
        same(i -> out[i] = Math.max(log(order, i, 1), log(order, i, 2)) - order[i] + log(order, i, 3));
    }

    @Test
    void aMethodReturnsOneOfItsArrays() {
        int[] a = any.ints(N), b = any.ints(N + 2);
        same(i -> longer(a, b, i % 5)[i]++);
    }

    @Test
    void virtualCallsReachOverridesAndSuper() {
        float[] out = any.floats(N);
        for (Shape shape : new Shape[] {new Square(3), new Frame(3, 0.5f)}) same(i -> out[i] = shape.weight(i));
    }

    @Test
    void anItemChoosesAmongObjects() {
        Shape small = new Square(2), large = new Square(5), frame = new Frame(3, 0.5f);
        float[] out = any.floats(N);
        same(i -> out[i] = (i % 3 == 0 ? small : large).weight(i));
        same(i -> out[i] = (i % 3 == 0 ? small : i % 3 == 1 ? frame : large).weight(i));
        same(i -> {
            Shape shape = null;
            for (int j = 0; j < i % 4; j++) shape = shape == small ? frame : small;
            out[i] = shape instanceof Frame f ? f.hole : shape == null ? -1 : shape.size;
        });
    }

    @Test
    void recordsGenericsAndInnerClassesAreTakenApart() {
        Image image = new Image(7, any.ints(N));
        Box<Image> box = new Box<>(image);
        Filter.Stage stage = new Filter(any.ints(N)).new Stage();
        int[] out = any.ints(N);
        same(i -> out[i] = image.at(i % image.width(), i / 9) + box.value().pixels()[i] + stage.at(i));
    }

    @Test
    void aLambdaReadsThroughThis() {
        Filter filter = new Filter(any.ints(N));
        same(filter.kernel());
        filter.gain = -7;
        same(filter.kernel());
    }

    @Test
    void capturedLambdasAndMethodReferencesAreInlined() {
        int k = any.between(2, 9);
        int[] table = any.ints(8), out = any.ints(N);
        Op scale = v -> v * k, look = v -> table[v & 7];
        Op[] ops = {
            scale,
            look,
            Op::negate,
            Integer::bitCount,
            Math::abs,
            scale::twice,
            scale.then(look).then(scale)
        };
        for (Op op : ops) same(i -> out[i] = op.twice(i - 100));
        same(i -> out[i] = (i % 2 == 0 ? scale : look).apply(i));
    }

    @Test
    void aMethodReferenceWidensItsArgument() {
        int[] out = any.ints(N);
        Op op = Long::bitCount;
        same(i -> out[i] = op.apply(-i));
    }

    @Test
    void aMethodReferenceIsAKernel() {
        same(new Image(7, any.ints(N))::invert);
        SQUARES[3] = 0;
        device.forEach(4, CallTest::square);
        assertArrayEquals(new int[] {0, 1, 4, 9}, SQUARES);
    }

    @Test
    void anOrdinaryClassIsAKernel() {
        same(new Saxpy(1.5f, any.floats(N), any.floats(N)));
        same(counter(any.ints(N)));
    }

    @SuppressWarnings("serial")
    private static IndexKernel counter(int[] out) {
        return new IndexKernel() {
            @Override
            public void run(int i) {
                out[i] += i;
            }
        };
    }

    @Test
    void aClassIsInitialisedBeforeItsStaticsAreRead() {
        int[] out = new int[2];
        device.forEach(2, i -> out[i] = NotYetInitialised.next(i));
        assertArrayEquals(new int[] {42, 43}, out);
    }
}
