package dev.gatun.kernels;

import dev.gatun.BFloat16Array;
import dev.gatun.ByteArray;
import dev.gatun.DeviceArray;
import dev.gatun.DoubleArray;
import dev.gatun.FloatArray;
import dev.gatun.HalfArray;
import dev.gatun.IntArray;
import dev.gatun.LaunchTarget;
import dev.gatun.LongArray;
import dev.gatun.ShortArray;

/** A device array whose elements are seen as a kind. Bytes and shorts are ints, and 16-bit floats are floats or else their bits. */
record Column<T>(Kind<T> kind, DeviceArray<?> array) implements AutoCloseable {
    /** Every element keeps its bits. */
    static Column<?> of(DeviceArray<?> array) {
        return switch (array) {
            case LongArray _ -> new Column<>(Kinds.LONG, array);
            case FloatArray _ -> new Column<>(Kinds.FLOAT, array);
            case DoubleArray _ -> new Column<>(Kinds.DOUBLE, array);
            default -> new Column<>(Kinds.INT, array);
        };
    }

    /** Refuses the arrays whose elements are not a kind's own. */
    static Column<?> ofNumbers(DeviceArray<?> array) {
        Column<?> column = of(array);
        Require.that(
                column.kind.arrayType() == array.getClass(),
                () -> array + " does not hold ints, longs, floats or doubles");
        return column;
    }

    static <T> Column<T> scratch(LaunchTarget target, Kind<T> kind, long length) {
        return new Column<>(kind, target.scratch(kind.arrayType(), length));
    }

    /** Another array of the same class. */
    Column<T> with(DeviceArray<?> other) {
        Require.that(other.getClass() == array.getClass(), () -> array + " and " + other + " hold different types");
        return new Column<>(kind, other);
    }

    long length() {
        return array.length();
    }

    @SuppressWarnings("unchecked") // The kind was chosen by the array's class.
    T get(long index) {
        Object value = switch (array) {
            case IntArray ints -> (Object) ints.get(index);
            case FloatArray floats -> (Object) floats.get(index);
            case LongArray longs -> (Object) longs.get(index);
            case DoubleArray doubles -> (Object) doubles.get(index);
            case ByteArray bytes -> (Object) (int) bytes.get(index);
            case ShortArray shorts -> (Object) (int) shorts.get(index);
            case HalfArray halves ->
                kind.isFloating() ? (Object) halves.get(index) : (Object) (int) halves.getBits(index);
            case BFloat16Array halves ->
                kind.isFloating() ? (Object) halves.get(index) : (Object) (int) halves.getBits(index);
        };
        return (T) value;
    }

    /** 16-bit floats take only their bits. */
    void set(long index, T value) {
        switch (array) {
            case IntArray ints -> ints.set(index, (Integer) value);
            case FloatArray floats -> floats.set(index, (Float) value);
            case LongArray longs -> longs.set(index, (Long) value);
            case DoubleArray doubles -> doubles.set(index, (Double) value);
            case ByteArray bytes -> bytes.set(index, (byte) kind.bits(value));
            case ShortArray shorts -> shorts.set(index, (short) kind.bits(value));
            case HalfArray halves -> halves.setBits(index, (short) kind.bits(value));
            case BFloat16Array halves -> halves.setBits(index, (short) kind.bits(value));
        }
    }

    /** Reads the first element of a scratch array, by a copy. Reading it in place would keep its memory out of the pool. */
    T first() {
        return kind.get(array.toArray(), 0);
    }

    @Override
    public void close() {
        array.close();
    }
}
