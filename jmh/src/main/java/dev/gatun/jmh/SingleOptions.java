package dev.gatun.jmh;

import dev.gatun.Device;
import dev.gatun.FloatArray;
import dev.gatun.FloatMath;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * The workload {@code options} with the single-precision exponential and logarithm, which is the work that ISPC's does.
 * Its sizes, inputs and timing are those of {@code Workloads}. Usage: {@code SingleOptions DEVICE SCALE}.
 */
public final class SingleOptions {
    private static final int ITEMS = 2048 * 2048;
    private static final long MEASURED_NANOS = 1_000_000_000L;

    private SingleOptions() {}

    @SuppressWarnings("FloatingPointLiteralPrecision") // The digits of Workloads and the baselines.
    private static float normalCdf(float d) {
        float k = 1f / (1f + 0.2316419f * Math.abs(d));
        float poly = k * (0.31938153f + k * (-0.35656378f + k * (1.7814779f + k * (-1.8212559f + k * 1.3302744f))));
        float tail = 0.39894228f * FloatMath.exp(-0.5f * d * d) * poly;
        return d > 0 ? 1f - tail : tail;
    }

    private static float callPrice(float spot, float strike, float years) {
        float spread = 0.3f * FloatMath.sqrt(years);
        float d1 = (FloatMath.log(spot / strike) + 0.065f * years) / spread;
        return spot * normalCdf(d1) - strike * FloatMath.exp(-0.02f * years) * normalCdf(d1 - spread);
    }

    public static void main(String[] args) {
        int n = ITEMS * Integer.parseInt(args[1]);
        float[] spots = random(n, 1);
        float[] strikes = random(n, 2);
        float[] years = random(n, 3);
        try (Device device = Device.open(args[0])) {
            FloatArray a = device.floats(spots);
            FloatArray b = device.floats(strikes);
            FloatArray c = device.floats(years);
            FloatArray out = device.floats(n);
            long best = Long.MAX_VALUE;
            long stop = System.nanoTime() + MEASURED_NANOS;
            for (int run = 0; run < 3 || System.nanoTime() < stop; run++) {
                long start = System.nanoTime();
                device.forEach(n, i -> out.set(i, callPrice(a.get(i), b.get(i), c.get(i))));
                best = Math.min(best, System.nanoTime() - start);
            }
            float[] prices = out.toArray();
            if (!IntStream.range(0, n)
                    .parallel()
                    .allMatch(i -> prices[i] == callPrice(spots[i], strikes[i], years[i]))) {
                throw new AssertionError("the kernel's result differs from the JVM's");
            }
            System.out.printf("options gatun %.3f ms%n", best / 1e6);
        }
    }

    private static float[] random(int n, long seed) {
        Random random = new Random(seed);
        float[] values = new float[n];
        for (int i = 0; i < n; i++) values[i] = 1f + random.nextFloat();
        return values;
    }
}
