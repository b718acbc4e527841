package dev.gatun.jit.math;

import java.util.SplittableRandom;
import java.util.stream.DoubleStream;

/** A distribution of arguments. */
interface Inputs {
    /** Zeros, infinities, NaN, the ends of each range of doubles, and values at which some function changes its way. */
    static double[] edges() {
        DoubleStream exact = DoubleStream.of(0, Double.NaN, Double.POSITIVE_INFINITY, Double.MAX_VALUE);
        DoubleStream withNeighbours = DoubleStream.of(
                        2 * Double.MIN_VALUE,
                        Double.MIN_NORMAL,
                        Float.MIN_VALUE,
                        Float.MIN_NORMAL,
                        Float.MAX_VALUE,
                        Double.MAX_VALUE / 2,
                        Math.PI / 4,
                        Math.PI / 2,
                        Math.PI,
                        Math.log(Double.MAX_VALUE),
                        Math.log(Double.MAX_VALUE) + Math.log(2),
                        1075 * Math.log(2))
                .flatMap(Inputs::withNeighbours);
        DoubleStream round = DoubleStream.of(0.1, 1.5, 3, 5, 10, 20, 40, 708, 745, 750, 1023, 1074, 1075, 1e22, 1e300);
        DoubleStream powers = DoubleStream.of(-700, -400, -54, -27, -2, -1, 0, 1, 10, 24, 31, 36, 52, 53, 60, 63, 400)
                .flatMap(k -> withNeighbours(Math.scalb(1.0, (int) k)));
        return DoubleStream.concat(DoubleStream.concat(exact, withNeighbours), DoubleStream.concat(round, powers))
                .flatMap(x -> DoubleStream.of(x, -x))
                .toArray();
    }

    private static DoubleStream withNeighbours(double x) {
        return DoubleStream.of(Math.nextDown(x), x, Math.nextUp(x));
    }

    /** How many samples to take where the short suite takes {@code sampled}. */
    static int count(int sampled) {
        return Boolean.getBoolean("gatun.test.full") ? 25 * sampled : sampled;
    }

    /** Uniform, with every bit of the significand random even where the range straddles zero. */
    static Inputs between(double low, double high) {
        return random -> {
            long bits = Double.doubleToRawLongBits(random.nextDouble(low, high));
            return Math.clamp(Double.longBitsToDouble(bits ^ random.nextInt(1 << 20)), low, high);
        };
    }

    /** Positive, and uniform over the binades from 2^low up to 2^high. */
    static Inputs binades(int low, int high) {
        return random -> Math.scalb(random.nextDouble(1, 2), random.nextInt(low, high));
    }

    static Inputs positive() {
        return binades(-1074, 1024);
    }

    static Inputs mixed(Inputs... choices) {
        return random -> choices[random.nextInt(choices.length)].next(random);
    }

    double next(SplittableRandom random);

    default Inputs signed() {
        return random -> random.nextBoolean() ? next(random) : -next(random);
    }

    default Inputs plus(double offset) {
        return random -> offset + next(random);
    }
}
