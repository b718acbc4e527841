package dev.gatun.cli.workloads;

import dev.gatun.Device;
import dev.gatun.FloatArray;
import dev.gatun.KernelOption;
import dev.gatun.dispatch.Arguments;
import dev.gatun.dispatch.ElementType;
import dev.gatun.dispatch.Operation;
import java.io.Serializable;
import java.util.List;

/**
 * Black-Scholes prices of calls, which exponentials and logarithms limit. Its arguments are the spots, strikes, years and
 * prices.
 */
final class Options {
    private static final double RATE = 0.02;
    private static final double VOLATILITY = 0.3;
    private static final double DRIFT = RATE + VOLATILITY * VOLATILITY / 2;

    // The polynomial for the tail of the normal distribution.
    private static final double SCALE = 0.2316419;
    private static final double DENSITY = 0.39894228;
    private static final double B1 = 0.31938153;
    private static final double B2 = -0.356563782;
    private static final double B3 = 1.781477937;
    private static final double B4 = -1.821255978;
    private static final double B5 = 1.330274429;

    private Options() {}

    static Operation.Builder operation() {
        return Operation.named("options", ElementType.FLOAT)
                .reads(FloatArray.class)
                .reads(FloatArray.class)
                .reads(FloatArray.class)
                .writes(FloatArray.class)
                .inputs(extents -> {
                    int n = Samples.length(extents);
                    return List.of(Samples.floats(n, 1), Samples.floats(n, 2), Samples.floats(n, 3), new float[n]);
                })
                .reference(Options::reference)
                .implementation("float", (device, call) -> run(device, call, Options::inFloat))
                .implementation(
                        "fast-math", (device, call) -> run(device, call, Options::inFloat, KernelOption.FAST_MATH))
                .implementation("double", (device, call) -> run(device, call, (s, k, t) -> (float) inDouble(s, k, t)));
    }

    private interface Pricing extends Serializable {
        float price(float spot, float strike, float years);
    }

    private static double[] reference(Arguments call) {
        float[] spots = call.get(0, float[].class);
        float[] strikes = call.get(1, float[].class);
        float[] years = call.get(2, float[].class);
        return Samples.tabulate(spots.length, i -> inDouble(spots[i], strikes[i], years[i]));
    }

    private static void run(Device device, Arguments call, Pricing pricing, KernelOption... options) {
        FloatArray spots = call.get(0, FloatArray.class);
        FloatArray strikes = call.get(1, FloatArray.class);
        FloatArray years = call.get(2, FloatArray.class);
        FloatArray prices = call.get(3, FloatArray.class);
        device.forEach(
                call.extent(0), i -> prices.set(i, pricing.price(spots.get(i), strikes.get(i), years.get(i))), options);
    }

    private static float inFloat(float spot, float strike, float years) {
        float spread = (float) VOLATILITY * (float) Math.sqrt(years);
        float d = ((float) Math.log(spot / strike) + (float) DRIFT * years) / spread;
        return spot * belowInFloat(d) - strike * (float) Math.exp((float) -RATE * years) * belowInFloat(d - spread);
    }

    private static float belowInFloat(float d) {
        float k = 1f / (1f + (float) SCALE * Math.abs(d));
        float polynomial = k * ((float) B1 + k * ((float) B2 + k * ((float) B3 + k * ((float) B4 + k * (float) B5))));
        float tail = (float) DENSITY * (float) Math.exp(-0.5f * d * d) * polynomial;
        return d > 0 ? 1f - tail : tail;
    }

    private static double inDouble(double spot, double strike, double years) {
        double spread = VOLATILITY * Math.sqrt(years);
        double d = (Math.log(spot / strike) + DRIFT * years) / spread;
        return spot * belowInDouble(d) - strike * Math.exp(-RATE * years) * belowInDouble(d - spread);
    }

    private static double belowInDouble(double d) {
        double k = 1 / (1 + SCALE * Math.abs(d));
        double tail = DENSITY * Math.exp(-0.5 * d * d) * k * (B1 + k * (B2 + k * (B3 + k * (B4 + k * B5))));
        return d > 0 ? 1 - tail : tail;
    }
}
