package dev.gatun.dispatch;

import dev.gatun.BFloat16;
import dev.gatun.BFloat16Array;
import dev.gatun.ByteArray;
import dev.gatun.Device;
import dev.gatun.DeviceArray;
import dev.gatun.DoubleArray;
import dev.gatun.FloatArray;
import dev.gatun.HalfArray;
import dev.gatun.IntArray;
import dev.gatun.LongArray;
import dev.gatun.ShortArray;
import java.lang.reflect.Array;

/** What moving and judging need to know of each class of device array. Java arrays of 16-bit floats hold their bits. */
enum ArrayKind {
    BYTES(ByteArray.class, byte[].class, Byte.BYTES),
    SHORTS(ShortArray.class, short[].class, Short.BYTES),
    HALVES(HalfArray.class, short[].class, Short.BYTES),
    BFLOAT16S(BFloat16Array.class, short[].class, Short.BYTES),
    INTS(IntArray.class, int[].class, Integer.BYTES),
    LONGS(LongArray.class, long[].class, Long.BYTES),
    FLOATS(FloatArray.class, float[].class, Float.BYTES),
    DOUBLES(DoubleArray.class, double[].class, Double.BYTES);

    final Class<? extends DeviceArray<?>> deviceType;
    final Class<?> javaType;
    private final int elementBytes;

    ArrayKind(Class<? extends DeviceArray<?>> deviceType, Class<?> javaType, int elementBytes) {
        this.deviceType = deviceType;
        this.javaType = javaType;
        this.elementBytes = elementBytes;
    }

    static ArrayKind of(Class<?> type) {
        for (ArrayKind kind : values()) {
            if (kind.deviceType == type) {
                return kind;
            }
        }
        throw new IllegalArgumentException(
                type.getSimpleName() + " is not a class of device array, such as FloatArray");
    }

    /** Of a Java array or a device array. */
    static long length(Object array) {
        return array instanceof DeviceArray<?> onDevice ? onDevice.length() : Array.getLength(array);
    }

    long bytes(Object array) {
        return length(array) * elementBytes;
    }

    DeviceArray<?> allocate(Device device, long length) {
        return switch (this) {
            case BYTES -> device.bytes(length);
            case SHORTS -> device.shorts(length);
            case HALVES -> device.halves(length);
            case BFLOAT16S -> device.bfloat16s(length);
            case INTS -> device.ints(length);
            case LONGS -> device.longs(length);
            case FLOATS -> device.floats(length);
            case DOUBLES -> device.doubles(length);
        };
    }

    /** At least one of the two is a device array. */
    @SuppressWarnings("unchecked") // Both are of this kind.
    void copy(Object from, Object to) {
        if (!(to instanceof DeviceArray<?>)) {
            ((DeviceArray<Object>) from).copyTo(to);
        } else if (from instanceof DeviceArray<?>) {
            ((DeviceArray<Object>) to).copyFrom((DeviceArray<Object>) from);
        } else {
            ((DeviceArray<Object>) to).copyFrom(from);
        }
    }

    double get(Object array, int index) {
        return switch (this) {
            case BYTES -> ((byte[]) array)[index];
            case SHORTS -> ((short[]) array)[index];
            case HALVES -> Float.float16ToFloat(((short[]) array)[index]);
            case BFLOAT16S -> BFloat16.toFloat(((short[]) array)[index]);
            case INTS -> ((int[]) array)[index];
            case LONGS -> (double) ((long[]) array)[index];
            case FLOATS -> ((float[]) array)[index];
            case DOUBLES -> ((double[]) array)[index];
        };
    }

    void set(Object array, int index, double value) {
        switch (this) {
            case BYTES -> ((byte[]) array)[index] = (byte) value;
            case SHORTS -> ((short[]) array)[index] = (short) value;
            case HALVES -> ((short[]) array)[index] = Float.floatToFloat16((float) value);
            case BFLOAT16S -> ((short[]) array)[index] = BFloat16.fromFloat((float) value);
            case INTS -> ((int[]) array)[index] = (int) value;
            case LONGS -> ((long[]) array)[index] = (long) value;
            case FLOATS -> ((float[]) array)[index] = (float) value;
            case DOUBLES -> ((double[]) array)[index] = value;
        }
    }
}
