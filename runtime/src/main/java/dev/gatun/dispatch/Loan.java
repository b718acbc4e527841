package dev.gatun.dispatch;

import dev.gatun.Device;
import dev.gatun.DeviceArray;
import dev.gatun.runtime.launch.Bridge;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of one call, lent to a device. An array that is there already stays, a Java array is wrapped if the device
 * works on the host's memory, and any other is copied. An array that is given twice is lent once.
 */
final class Loan implements AutoCloseable {
    private final List<Parameter> parameters;
    private final Arguments call;
    private final Object[] lent;

    /** For each argument, the array that this has made for it, if it is the first with its value. */
    private final @Nullable DeviceArray<?>[] made;

    private final boolean wraps;

    /** With {@code resident}, Java arrays are copied even where they could be wrapped. */
    Loan(List<Parameter> parameters, Arguments call, Device device, boolean resident) {
        this.parameters = parameters;
        this.call = call;
        lent = new Object[call.count()];
        made = new DeviceArray<?>[call.count()];
        wraps = !resident && Bridge.launcherOf(device).backend().sharesHostMemory();
        try {
            for (int k = 0; k < lent.length; k++) {
                lent[k] = lend(k, device);
            }
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    private Object lend(int k, Device device) {
        Object value = call.value(k);
        ArrayKind kind = parameters.get(k).kind();
        if (kind == null
                || (value instanceof DeviceArray<?> array && array.device().equals(device))) {
            return value;
        }
        int first = firstWith(parameters, call, k);
        if (first < k) {
            return lent[first];
        }
        DeviceArray<?> array = isWrapped(k)
                ? Bridge.types(device).wrapForCall(device, kind.deviceType, value)
                : kind.allocate(device, ArrayKind.length(value));
        made[k] = array;
        if (!isWrapped(k) && isUsed(parameters, call, k, false)) {
            kind.copy(value, array);
        }
        return array;
    }

    private boolean isWrapped(int k) {
        return wraps && !(call.value(k) instanceof DeviceArray<?>);
    }

    /** The first argument that is the same array as argument k. */
    static int firstWith(List<Parameter> parameters, Arguments call, int k) {
        int first = 0;
        while (!isSame(parameters, call, first, k)) {
            first++;
        }
        return first;
    }

    /** Whether the array of argument k is written, or else read, through any parameter from there on. */
    static boolean isUsed(List<Parameter> parameters, Arguments call, int k, boolean written) {
        for (int other = k; other < parameters.size(); other++) {
            Parameter parameter = parameters.get(other);
            if (isSame(parameters, call, other, k) && (written ? parameter.written() : parameter.read())) {
                return true;
            }
        }
        return false;
    }

    @SuppressWarnings("ReferenceEquality") // Arrays are their identity.
    private static boolean isSame(List<Parameter> parameters, Arguments call, int j, int k) {
        return call.value(j) == call.value(k)
                && parameters.get(j).kind() == parameters.get(k).kind();
    }

    Arguments arguments() {
        return call.with(lent);
    }

    /** Copies what was written back to where it came from. */
    void copyBack() {
        for (int k = 0; k < lent.length; k++) {
            if (made[k] != null && !isWrapped(k) && isUsed(parameters, call, k, true)) {
                Objects.requireNonNull(parameters.get(k).kind()).copy(lent[k], call.value(k));
            }
        }
    }

    /** Copies the arrays that are updated in again, which undoes a run. */
    void restore() {
        for (int k = 0; k < lent.length; k++) {
            if (made[k] != null && isUsed(parameters, call, k, true) && isUsed(parameters, call, k, false)) {
                Objects.requireNonNull(parameters.get(k).kind()).copy(call.value(k), lent[k]);
            }
        }
    }

    @Override
    public void close() {
        for (DeviceArray<?> array : made) {
            if (array != null) {
                array.close();
            }
        }
    }
}
