package dev.gatun.rtl.batch;

/** What generated code calls where the JVM has no instruction. Numbers are unsigned, and a condition is 0 or 1. */
public final class Operators {
    private Operators() {}

    public static long join(int low, int high) {
        return widen(low) | ((long) high << 32);
    }

    public static long widen(int x) {
        return x & 0xFFFFFFFFL;
    }

    public static int choose(int condition, int ifOne, int ifZero) {
        return condition != 0 ? ifOne : ifZero;
    }

    public static long choose(int condition, long ifOne, long ifZero) {
        return condition != 0 ? ifOne : ifZero;
    }

    public static int equal(int x, int y) {
        return x == y ? 1 : 0;
    }

    public static int equal(long x, long y) {
        return x == y ? 1 : 0;
    }

    public static int less(int x, int y) {
        return x + Integer.MIN_VALUE < y + Integer.MIN_VALUE ? 1 : 0;
    }

    public static int less(long x, long y) {
        return x + Long.MIN_VALUE < y + Long.MIN_VALUE ? 1 : 0;
    }

    public static int parity(int x) {
        return Integer.bitCount(x) & 1;
    }

    public static int parity(long x) {
        return Long.bitCount(x) & 1;
    }

    public static long divide(long x, long y) {
        return y == 0 ? 0 : Long.divideUnsigned(x, y);
    }

    public static long multiplyHigh(long x, long y) {
        return Math.unsignedMultiplyHigh(x, y);
    }
}
