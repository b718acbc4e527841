package dev.gatun.conformance;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Java's primitive types, each with the values at which its operations tend to go wrong. */
public enum Primitive {
    BOOLEAN(boolean.class, List.of(false, true)),
    BYTE(byte.class, narrow().mapToObj(v -> (byte) v).distinct().toList()),
    SHORT(short.class, narrow().mapToObj(v -> (short) v).distinct().toList()),
    CHAR(char.class, narrow().mapToObj(v -> (char) v).distinct().toList()),
    INT(int.class, ints().boxed().toList()),
    LONG(long.class, longs().boxed().toList()),
    FLOAT(float.class, signed(floats()).mapToObj(v -> (float) v).distinct().toList()),
    DOUBLE(double.class, signed(doubles()).boxed().distinct().toList());

    private final Class<?> type;

    @SuppressWarnings("ImmutableEnumChecker") // An unmodifiable list of boxes.
    private final List<?> edges;

    Primitive(Class<?> type, List<?> edges) {
        this.type = type;
        this.edges = edges;
    }

    static Primitive of(Class<?> type) {
        return valueOf(type.getName().toUpperCase(Locale.ROOT));
    }

    Class<?> type() {
        return type;
    }

    public List<?> edges() {
        return edges;
    }

    public boolean floating() {
        return this == FLOAT || this == DOUBLE;
    }

    /** The type's keyword. */
    @Override
    public String toString() {
        return type.getName();
    }

    /** A boxed primitive as a Java expression of its own type that is safe as any operand. */
    public static String literal(Object value) {
        String text = switch (value) {
            case Byte v -> "(byte) " + v;
            case Short v -> "(short) " + v;
            case Character v -> "(char) " + (int) v;
            case Long v -> v + "L";
            case Float v -> Float.isFinite(v) ? v + "f" : Math.signum(v.isNaN() ? 0 : v) + "f / 0";
            case Double v -> Double.isFinite(v) ? v.toString() : Math.signum(v.isNaN() ? 0 : v) + " / 0";
            default -> value.toString();
        };
        return text.startsWith("-") || text.contains(" ") ? "(" + text + ")" : text;
    }

    private static IntStream narrow() {
        return Arrays.stream(new int[] {
            0, 1, -1, 2, 7, 8, 10, 31, 33, 127, 128, -127, 255, 256, 0x3c00, 0x3ff, 0x7bff, 0x7c00, 0x7fff, 0x8000,
            0xd800, 0xdbff, 0xdc00, 0xdfff, 0xfc00
        });
    }

    private static IntStream ints() {
        return Arrays.stream(new int[] {
            0,
            1,
            -1,
            2,
            -2,
            3,
            7,
            -7,
            10,
            31,
            32,
            33,
            63,
            64,
            127,
            128,
            -129,
            255,
            256,
            32767,
            -32768,
            65535,
            65536,
            46341,
            0x110000,
            0x1000001,
            0x40000000,
            0x12345678,
            0xdeadbeef,
            0x7ffffffe,
            0x7fffffff,
            0x80000000,
            0x80000001
        });
    }

    /** 0x1000001000000001 rounds to another float if it goes by way of a double. */
    private static LongStream longs() {
        return Arrays.stream(new long[] {
            0,
            1,
            -1,
            2,
            -2,
            3,
            -7,
            10,
            32,
            63,
            64,
            65,
            255,
            -32769,
            0x7fffffffL,
            0x80000000L,
            -0x80000000L,
            -0x80000001L,
            0xffffffffL,
            0x100000000L,
            0x100000001L,
            3037000500L,
            0x20000000000001L,
            0x1000001000000001L,
            0x4000000000000000L,
            0x0123456789abcdefL,
            0xdeadbeefcafef00dL,
            0x7ffffffffffffffeL,
            0x7fffffffffffffffL,
            0x8000000000000000L,
            0x8000000000000001L
        });
    }

    private static DoubleStream floats() {
        return Arrays.stream(new double[] {
            0,
            1,
            0.5,
            1.5,
            2.5,
            3,
            0.1,
            0x1.fffffep-2,
            0x1p-25,
            0x1.8p-15,
            200.75,
            65520,
            0x1.000002p23,
            0x1.fffffep30,
            0x1p31,
            0x1p63,
            0x1p-149,
            0x1.fffffcp-127,
            0x1p-126,
            0x1.fffffep127,
            1 / 0.0,
            Double.NaN
        });
    }

    private static DoubleStream doubles() {
        return Arrays.stream(new double[] {
            0,
            1,
            0.5,
            1.5,
            2.5,
            3,
            0.1,
            0x1.fffffffffffffp-2,
            70000.75,
            2147483647.5,
            2147483649.0,
            0x1.000001p0,
            0x1.0000000000001p52,
            0x1.fffffffffffffp62,
            0x1p63,
            0x1p-150,
            0x1.ffffffp127,
            0x1p-1074,
            0x0.fffffffffffffp-1022,
            0x1p-1022,
            Double.MAX_VALUE,
            1 / 0.0,
            Double.NaN
        });
    }

    private static DoubleStream signed(DoubleStream magnitudes) {
        return magnitudes.flatMap(v -> Double.isNaN(v) ? DoubleStream.of(v) : DoubleStream.of(v, -v));
    }
}
