package dev.gatun.jit.ir;

/** What an array holds. Elements narrower than 32 bits are extended when loaded and truncated when stored. */
public enum Element {
    BOOLEAN(boolean.class, 1, Type.I32),
    BYTE(byte.class, 1, Type.I32),
    SHORT(short.class, 2, Type.I32),
    CHAR(char.class, 2, Type.I32),
    INT(int.class, 4, Type.I32),
    LONG(long.class, 8, Type.I64),
    FLOAT(float.class, 4, Type.F32),
    DOUBLE(double.class, 8, Type.F64);

    private final Class<?> primitive;
    private final int bytes;
    private final Type type;

    Element(Class<?> primitive, int bytes, Type type) {
        this.primitive = primitive;
        this.bytes = bytes;
        this.type = type;
    }

    public static Element of(Class<?> primitive) {
        for (Element element : values()) {
            if (element.primitive == primitive) return element;
        }
        throw new IllegalArgumentException(primitive + " is not a primitive type");
    }

    /** The element that holds all of a number of the given type. */
    public static Element holding(Type type) {
        return switch (type.scalar()) {
            case I64 -> LONG;
            case F32 -> FLOAT;
            case F64 -> DOUBLE;
            default -> INT;
        };
    }

    public int bytes() {
        return bytes;
    }

    /** The type of a loaded element. */
    public Type type() {
        return type;
    }

    /** The normalised value of an element whose bits are the low bits of {@code raw}. */
    public long extend(long raw) {
        return switch (this) {
            case BOOLEAN -> raw & 0xff;
            case BYTE -> (byte) raw;
            case SHORT -> (short) raw;
            case CHAR -> (char) raw;
            case INT, FLOAT -> (int) raw;
            case LONG, DOUBLE -> raw;
        };
    }

    /** The normalised value of a boxed element. */
    public long unbox(Object boxed) {
        return switch (this) {
            case BOOLEAN -> (Boolean) boxed ? 1 : 0;
            case CHAR -> (Character) boxed;
            case BYTE, SHORT, INT, LONG -> ((Number) boxed).longValue();
            case FLOAT -> Float.floatToRawIntBits((Float) boxed);
            case DOUBLE -> Double.doubleToRawLongBits((Double) boxed);
        };
    }

    public Object box(long bits) {
        return switch (this) {
            case BOOLEAN -> bits != 0;
            case BYTE -> (byte) bits;
            case SHORT -> (short) bits;
            case CHAR -> (char) bits;
            case INT -> (int) bits;
            case LONG -> bits;
            case FLOAT -> Float.intBitsToFloat((int) bits);
            case DOUBLE -> Double.longBitsToDouble(bits);
        };
    }

    @Override
    public String toString() {
        return primitive.getName();
    }
}
