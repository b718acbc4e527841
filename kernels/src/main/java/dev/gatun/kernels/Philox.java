package dev.gatun.kernels;

import dev.gatun.FloatMath;
import dev.gatun.Unroll;

/**
 * A block of 128 random bits from Philox4x32-10, the counter-based generator of Salmon, Moraes, Dror and Shaw, and the numbers that it
 * gives. All of them are made of operations that are exact on every device.
 */
record Philox(int a, int b, int c, int d) {
    private static final int ROUNDS = 10;
    private static final long FIRST_MULTIPLIER = 0xD2511F53L;
    private static final long SECOND_MULTIPLIER = 0xCD9E8D57L;
    private static final int FIRST_BUMP = 0x9E3779B9;
    private static final int SECOND_BUMP = 0xBB67AE85;

    static Philox of(long seed, long counter) {
        return new Philox((int) counter, (int) (counter >>> 32), 0, 0).encrypted(seed);
    }

    Philox encrypted(long key) {
        int[] x = {a, b, c, d};
        Unroll.times(ROUNDS, round -> {
            long first = FIRST_MULTIPLIER * (x[0] & 0xffffffffL);
            long second = SECOND_MULTIPLIER * (x[2] & 0xffffffffL);
            x[0] = (int) (second >>> 32) ^ x[1] ^ ((int) key + round * FIRST_BUMP);
            x[1] = (int) second;
            x[2] = (int) (first >>> 32) ^ x[3] ^ ((int) (key >>> 32) + round * SECOND_BUMP);
            x[3] = (int) first;
        });
        return new Philox(x[0], x[1], x[2], x[3]);
    }

    /** One of four. */
    int intAt(int place) {
        return place < 2 ? (place == 0 ? a : b) : (place == 2 ? c : d);
    }

    /** One of two. */
    long longAt(int place) {
        return (long) intAt(2 * place + 1) << 32 | (intAt(2 * place) & 0xffffffffL);
    }

    float floatAt(int place) {
        return (intAt(place) >>> 8) * 0x1p-24f;
    }

    double doubleAt(int place) {
        return (double) (longAt(place) >>> 11) * 0x1p-53;
    }

    /** The transform of Box and Muller makes two numbers of two. The radius takes 31 bits, so the tails reach 6.6. */
    float normalFloatAt(int place) {
        float radius = FloatMath.sqrt(-2 * FloatMath.log(((intAt(place & 2) >>> 1) + 0.5f) * 0x1p-31f));
        float angle = (floatAt(place | 1) - 0.5f) * (float) (2 * Math.PI);
        return radius * ((place & 1) == 0 ? FloatMath.cos(angle) : FloatMath.sin(angle));
    }

    double normalDoubleAt(int place) {
        return Math.sqrt(-2 * log(1 - doubleAt(0))) * sineOfQuarters(4 * doubleAt(1) + (1 - place));
    }

    /** {@code Math.log} may differ between a JVM and a device. This is 2 atanh((m - 1) / (m + 1)) for a mantissa m near 1. */
    private static double log(double x) {
        int exponent = (int) ((Double.doubleToRawLongBits(x * Math.sqrt(2)) >>> 52) - 1023);
        double mantissa = x * Double.longBitsToDouble((1023L - exponent) << 52);
        double s = (mantissa - 1) / (mantissa + 1);
        double series = 0;
        for (int power = 23; power > 0; power -= 2) series = series * (s * s) + 1.0 / power;
        return exponent * 0.6931471805599453 + 2 * s * series;
    }

    /** The sine of so many quarter turns, from 0 to 5, by its series over the nearest half turn. */
    private static double sineOfQuarters(double quarters) {
        double halves = Math.rint(quarters / 2);
        double x = (quarters - 2 * halves) * (Math.PI / 2);
        double series = 1;
        for (int power = 23; power > 1; power -= 2) series = 1 - series * (x * x) * (1.0 / (power * (power - 1)));
        return (halves == 1 ? -x : x) * series;
    }
}
