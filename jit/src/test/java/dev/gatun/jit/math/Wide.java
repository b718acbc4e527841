package dev.gatun.jit.math;

/** The number (high + low) 2^exponent: about 104 bits, with no overflow or underflow. High is 0, or 1 to 2 in size. */
record Wide(double high, double low, int exponent) {
    static final Wide ZERO = new Wide(0, 0, -1_000_000);
    static final Wide ONE = of(1);
    static final Wide TWO = of(2);

    static Wide of(double x) {
        return Math.abs(x) < 1 ? ofSum(x * 0x1p60, 0, -60) : ofSum(x, 0, 0);
    }

    private static Wide ofSum(double a, double b, int exponent) {
        double sum = a + b;
        if (sum == 0) {
            return ZERO;
        }
        int shift = Math.getExponent(sum);
        return new Wide(Math.scalb(sum, -shift), Math.scalb(errorOfSum(a, b), -shift), exponent + shift);
    }

    private static double errorOfSum(double a, double b) {
        double sum = a + b;
        double fromB = sum - a;
        return (a - (sum - fromB)) + (b - fromB);
    }

    Wide plus(Wide other) {
        if (other.exponent > exponent) {
            return other.plus(this);
        }
        if (exponent - other.exponent > 200) {
            return this;
        }
        double scale = Math.scalb(1.0, other.exponent - exponent);
        double aligned = other.high * scale;
        return ofSum(high + aligned, errorOfSum(high, aligned) + (low + other.low * scale), exponent);
    }

    Wide minus(Wide other) {
        return plus(other.negated());
    }

    Wide times(Wide other) {
        double product = high * other.high;
        double rest = Math.fma(high, other.high, -product) + (high * other.low + low * other.high);
        return ofSum(product, rest, exponent + other.exponent);
    }

    Wide over(Wide other) {
        double quotient = high / other.high;
        double rest = Math.fma(-quotient, other.high, high) + (low - quotient * other.low);
        return ofSum(quotient, rest / other.high, exponent - other.exponent);
    }

    Wide sqrt() {
        if (high == 0) {
            return ZERO;
        }
        Wide guess = of(Math.sqrt(high * (1 + (exponent & 1)))).scaled(exponent >> 1);
        return guess.plus(over(guess)).scaled(-1);
    }

    Wide negated() {
        return new Wide(-high, -low, exponent);
    }

    Wide scaled(int powerOfTwo) {
        return new Wide(high, low, exponent + powerOfTwo);
    }

    double toDouble() {
        return Math.scalb(high, exponent);
    }

    /** How far x lies from this number, in ulps of this number as {@link Math} defines them. */
    double ulpsTo(double x) {
        if (!Double.isFinite(x)) {
            return x == toDouble() ? 0 : Double.POSITIVE_INFINITY;
        }
        boolean belowPowerOfTwo = Math.abs(high) == 1 && high * low < 0;
        int ulp = Math.max(exponent - (belowPowerOfTwo ? 53 : 52), -1074);
        return Math.abs(minus(of(x)).scaled(-ulp).toDouble());
    }
}
