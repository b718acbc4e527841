package dev.gatun;

import dev.gatun.jit.ir.Element;
import dev.gatun.runtime.launch.Allocation;

/**
 * One of the classes of device arrays.
 *
 * @param <D> the class
 */
final class ArrayType<D extends DeviceArray<?>> {
    private final Class<D> type;
    private final Element element;

    private ArrayType(Class<D> type, Element element) {
        this.type = type;
        this.element = element;
    }

    static <D extends DeviceArray<?>> ArrayType<D> of(Class<D> type) {
        Element element;
        if (type == FloatArray.class) {
            element = Element.FLOAT;
        } else if (type == IntArray.class) {
            element = Element.INT;
        } else if (type == DoubleArray.class) {
            element = Element.DOUBLE;
        } else if (type == LongArray.class) {
            element = Element.LONG;
        } else if (type == ByteArray.class) {
            element = Element.BYTE;
        } else if (type == ShortArray.class || type == HalfArray.class || type == BFloat16Array.class) {
            element = Element.SHORT;
        } else {
            throw new IllegalArgumentException(
                    type.getSimpleName() + " says nothing of the elements. Name a class such as FloatArray.");
        }
        return new ArrayType<>(type, element);
    }

    Element element() {
        return element;
    }

    /** The public object for an allocation of this type. */
    D around(Device device, Allocation allocation) {
        if (type == HalfArray.class) {
            return type.cast(new HalfArray(device, allocation));
        }
        if (type == BFloat16Array.class) {
            return type.cast(new BFloat16Array(device, allocation));
        }
        return type.cast(
                switch (element) {
                    case FLOAT -> new FloatArray(device, allocation);
                    case INT -> new IntArray(device, allocation);
                    case DOUBLE -> new DoubleArray(device, allocation);
                    case LONG -> new LongArray(device, allocation);
                    case SHORT -> new ShortArray(device, allocation);
                    default -> new ByteArray(device, allocation);
                });
    }
}
