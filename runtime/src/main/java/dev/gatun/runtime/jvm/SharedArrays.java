package dev.gatun.runtime.jvm;

import dev.gatun.jit.ir.Element;
import dev.gatun.runtime.backend.Backend;
import java.lang.reflect.Array;
import java.util.HashMap;
import java.util.Map;

/** The shared arrays of one group, each made by the first item that comes to its place. */
final class SharedArrays {
    private final Backend device;
    private final Map<Place, Object> arrays = new HashMap<>();
    private long bytes;

    SharedArrays(Backend device) {
        this.device = device;
    }

    void clear() {
        arrays.clear();
        bytes = 0;
    }

    Object array(Place place, Element element, int length) {
        Object array = arrays.get(place);
        if (array == null) {
            long needed = bytes + (long) length * element.bytes();
            if (needed > device.maxSharedBytes()) {
                throw new IllegalArgumentException(place + ": a group's shared arrays need " + needed
                        + " bytes, and the limit on " + device.name() + " is " + device.maxSharedBytes());
            }
            array = switch (element) {
                case BYTE -> new byte[length];
                case SHORT -> new short[length];
                case INT -> new int[length];
                case LONG -> new long[length];
                case FLOAT -> new float[length];
                default -> new double[length];
            };
            arrays.put(place, array);
            bytes = needed;
        } else if (Array.getLength(array) != length) {
            throw new IllegalArgumentException(
                    place + ": the items of a group ask for one shared array with the lengths " + Array.getLength(array)
                            + " and " + length);
        }
        return array;
    }
}
