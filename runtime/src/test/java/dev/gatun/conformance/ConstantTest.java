package dev.gatun.conformance;

import dev.gatun.Constant;
import org.junit.jupiter.api.Test;

/** Captured values that are marked as compile-time constants. */
class ConstantTest extends DeviceSuite {
    private enum Edge {
        CLAMP,
        WRAP
    }

    @SuppressWarnings("ArrayRecordComponent") // The case is about such a component.
    private record Filter(int radius, float gain, Edge edge, float[] weights) {}

    @Test
    void eachValueGivesItsOwnResult() {
        int[] out = new int[N];
        for (int length : new int[] {3, 8, 0, 3}) {
            Constant<Integer> size = Constant.of(length);
            Constant<Boolean> negate = Constant.of(length == 8);
            same(i -> {
                int[] powers = new int[size.get()];
                for (int k = 0; k < powers.length; k++) powers[k] = k == 0 ? i : powers[k - 1] * i;
                for (int power : powers) out[i] += negate.get() ? -power : power;
                out[i]++;
            });
        }
    }

    @Test
    void zeroAndNegativeZeroAreDifferentConstants() {
        double[] out = new double[N];
        for (double zero : new double[] {0.0, -0.0}) {
            Constant<Double> divisor = Constant.of(zero);
            same(i -> out[i] = i / divisor.get());
        }
    }

    @Test
    void theFieldsOfAConstantAreConstantButNotTheElementsOfItsArrays() {
        float[] x = any.floats(N);
        float[] out = new float[N];
        for (int launch = 0; launch < 6; launch++) {
            int radius = 1 + launch / 4;
            Constant<Filter> constant =
                    Constant.of(new Filter(radius, 0.5f, Edge.values()[launch % 2], any.floats(2 * radius + 1)));
            same(i -> {
                Filter filter = constant.get();
                float[] terms = filter.weights().clone();
                for (int k = 0; k < terms.length; k++) {
                    int at = i + k - filter.radius();
                    terms[k] *= x[filter.edge() == Edge.WRAP ? Math.floorMod(at, N) : Math.clamp(at, 0, N - 1)];
                }
                out[i] = 0;
                for (float term : terms) out[i] += filter.gain() * term;
            });
        }
    }
}
