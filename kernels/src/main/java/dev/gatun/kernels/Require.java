package dev.gatun.kernels;

import dev.gatun.DeviceArray;
import dev.gatun.LaunchTarget;
import java.util.function.Supplier;

/** Checks of arguments. Kernels index unchecked on the strength of these. */
final class Require {
    private Require() {}

    static void that(boolean holds, Supplier<String> complaint) {
        if (!holds) throw new IllegalArgumentException(complaint.get());
    }

    /** The launch that would notice may come after one that has written, or not at all. */
    static void usable(LaunchTarget target, DeviceArray<?>... arrays) {
        for (DeviceArray<?> array : arrays) {
            that(
                    array.device().equals(target.device()),
                    () -> array + " is not of the open device that is to use it, " + target.device());
            array.slice(0, 0);
        }
    }

    static void apart(DeviceArray<?> written, DeviceArray<?> other) {
        that(!written.overlaps(other), () -> written + " is written, and must not overlap " + other);
    }

    /** For what can work in place. */
    static void sameOrApart(DeviceArray<?> written, DeviceArray<?> read) {
        if (!written.equals(read)) apart(written, read);
    }

    static void length(DeviceArray<?> array, long length, String role) {
        that(array.length() == length, () -> role + " must have " + length + " elements, unlike " + array);
    }

    static void matrix(DeviceArray<?> array, long rows, long columns, String role) {
        that(rows >= 0 && columns >= 0, () -> role + " cannot have " + rows + " x " + columns + " elements");
        length(array, rows * columns, role + ", of " + rows + " x " + columns + ",");
    }

    static void countable(DeviceArray<?> array, String action) {
        that(
                array.length() <= Integer.MAX_VALUE,
                () -> array + " is too long to " + action + ": the limit is " + Integer.MAX_VALUE);
    }
}
