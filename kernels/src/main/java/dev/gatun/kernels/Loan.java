package dev.gatun.kernels;

import dev.gatun.Device;
import dev.gatun.DeviceArray;
import dev.gatun.compile.LaunchMode;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;

/** Lends Java arrays to a device for one call: in place where it works on the host's memory, and otherwise as copies. */
final class Loan {
    private final Device device;
    private final IdentityHashMap<Object, DeviceArray<?>> lent = new IdentityHashMap<>();
    private final List<Runnable> returns = new ArrayList<>();

    private final List<DeviceArray<?>> copies = new ArrayList<>();

    private Loan(Device device) {
        this.device = device;
    }

    static void run(Device device, Consumer<Loan> call) {
        get(device, loan -> {
            call.accept(loan);
            return loan;
        });
    }

    static <R> R get(Device device, java.util.function.Function<Loan, R> call) {
        Loan loan = new Loan(device);
        try {
            R result = call.apply(loan);
            loan.returns.forEach(Runnable::run);
            return result;
        } finally {
            loan.lent.values().forEach(DeviceArray::close);
            loan.copies.forEach(DeviceArray::close);
        }
    }

    <A, D extends DeviceArray<A>> D read(Class<D> type, A values) {
        return lend(type, values, true);
    }

    /** An array that is both read and written is lent for reading first. */
    <A, D extends DeviceArray<A>> D written(Class<D> type, A values) {
        D array = lend(type, values, false);
        // A warm-up writes nothing, and the array must then keep its elements.
        if (device.isGpu() && LaunchMode.of(device) == LaunchMode.EXECUTE) returns.add(() -> array.copyTo(values));
        return array;
    }

    <A, D extends DeviceArray<A>> D updated(Class<D> type, A values) {
        read(type, values);
        return written(type, values);
    }

    /**
     * For kernels that scatter. Those may run too long to work on a Java array in place, and then each launch would copy it on one
     * thread. Here all lanes copy it, once.
     */
    <A, D extends DeviceArray<A>> D scattered(Class<D> type, A values) {
        boolean twice = lent.containsKey(values);
        D array = updated(type, values);
        Require.that(!twice, () -> "The keys and the values must not overlap, and are the same array");
        if (Hardware.of(device) != Hardware.CPU) return array;
        D copy = device.scratch(type, array.length());
        copies.add(copy);
        copy(Column.of(array), copy);
        returns.add(() -> copy(Column.of(copy), array));
        return copy;
    }

    private <T> void copy(Column<T> source, DeviceArray<?> array) {
        Column<T> target = source.with(array);
        device.forEach(source.length(), i -> target.set(i, source.get(i)));
    }

    private <A, D extends DeviceArray<A>> D lend(Class<D> type, A values, boolean read) {
        DeviceArray<?> known = lent.get(values);
        if (known != null) return type.cast(known);
        D array = device.isGpu()
                ? device.scratch(type, java.lang.reflect.Array.getLength(values))
                : device.wrap(type, segment(values));
        lent.put(values, array);
        if (read && device.isGpu()) array.copyFrom(values);
        return array;
    }

    private static MemorySegment segment(Object values) {
        return switch (values) {
            case int[] ints -> MemorySegment.ofArray(ints);
            case long[] longs -> MemorySegment.ofArray(longs);
            case float[] floats -> MemorySegment.ofArray(floats);
            case double[] doubles -> MemorySegment.ofArray(doubles);
            case short[] shorts -> MemorySegment.ofArray(shorts);
            default -> MemorySegment.ofArray((byte[]) values);
        };
    }
}
