package dev.gatun.pauli.store;

import dev.gatun.Device;
import dev.gatun.DeviceArray;
import dev.gatun.DeviceOutOfMemoryException;
import dev.gatun.DoubleArray;
import dev.gatun.IntArray;
import dev.gatun.LongArray;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** A partition's device arrays, with their total held to a limit. */
public final class Memory {
    /** No limit on a GPU, and a share of the machine's memory on the host. */
    public static final long USUAL_LIMIT = 0;

    private static final double HOST_SHARE = 0.8;

    /** Outgrown arrays fit nothing later, so past this size they do not wait in the device's cache. */
    private static final long TRIMMED_BYTES = 16 << 20;

    private final Device device;
    private final Set<DeviceArray<?>> arrays = new HashSet<>();
    private final Set<DeviceArray<?>> lasting = new HashSet<>();
    private final int sharers;
    private long limit = USUAL_LIMIT;
    private long used;
    private long peak;

    /** @param sharers the partitions on this machine */
    Memory(Device device, int sharers) {
        this.sharers = sharers;
        this.device = device;
    }

    public void limit(long bytes) {
        limit = bytes;
    }

    public long used() {
        return used;
    }

    /** The most that was in use since the last call. */
    public long drainPeak() {
        long most = peak;
        peak = used;
        return most;
    }

    /** Its elements are not cleared. */
    public LongArray longs(long length) {
        return allocate(LongArray.class, length, Long.BYTES);
    }

    public LongArray copyOf(long[] values, int count) {
        LongArray array = longs(count);
        array.copyFrom(0, values, 0, count);
        return array;
    }

    IntArray ints(long length) {
        return allocate(IntArray.class, length, Integer.BYTES);
    }

    DoubleArray doubles(long length) {
        return allocate(DoubleArray.class, length, Double.BYTES);
    }

    /** Runs code whose arrays last until they are freed by name. If it throws, none does. */
    <T> T lasting(Supplier<T> code) {
        Set<DeviceArray<?>> before = new HashSet<>(arrays);
        return briefly(() -> {
            T result = code.get();
            for (DeviceArray<?> array : arrays) {
                if (!before.contains(array)) lasting.add(array);
            }
            return result;
        });
    }

    /** Runs code, and frees the arrays that it makes, except lasting ones. */
    public <T> T briefly(Supplier<T> code) {
        Set<DeviceArray<?>> before = new HashSet<>(arrays);
        try {
            return code.get();
        } finally {
            for (DeviceArray<?> array : List.copyOf(arrays)) {
                if (!before.contains(array) && !lasting.contains(array)) release(array);
            }
        }
    }

    public void free(DeviceArray<?>... done) {
        long before = used;
        for (DeviceArray<?> array : done) release(array);
        if (before - used >= TRIMMED_BYTES) device.trimMemory();
    }

    void freeAll() {
        for (DeviceArray<?> array : List.copyOf(arrays)) release(array);
    }

    private void release(DeviceArray<?> array) {
        if (arrays.remove(array)) used -= array.byteSize();
        lasting.remove(array);
        array.close();
    }

    private <D extends DeviceArray<?>> D allocate(Class<D> type, long length, int elementBytes) {
        long bytes = length * elementBytes;
        long allowed = limit;
        if (limit == USUAL_LIMIT) {
            // Finding the machine's size takes longer than a small run does.
            boolean matters = !device.isGpu() && used + bytes > TRIMMED_BYTES;
            allowed =
                    matters ? (long) (HOST_SHARE * (double) device.memoryUsage().capacity() / sharers) : Long.MAX_VALUE;
        }
        if (bytes > allowed - used) {
            throw new DeviceOutOfMemoryException("A partition's share of " + device.name(), bytes, used, allowed);
        }
        D array = device.scratch(type, length);
        arrays.add(array);
        used += bytes;
        peak = Math.max(peak, used);
        return array;
    }
}
