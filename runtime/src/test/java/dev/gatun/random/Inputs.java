package dev.gatun.random;

import dev.gatun.Device;
import dev.gatun.conformance.Primitive;
import dev.gatun.conformance.Samples;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** What a generated kernel draws its sizes, arrays and captured values from. Equal seeds give equal inputs. */
public final class Inputs implements AutoCloseable {
    public final Device device;
    public final Samples any;

    private final List<AutoCloseable> arrays = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    Inputs(Device device, long seed) {
        this.device = device;
        any = new Samples(seed);
    }

    /** An extent for a range of that many dimensions, such that the range has at most a few hundred items. */
    public int extent(String name, int dimensions) {
        int most = new int[] {300, 19, 7}[dimensions - 1];
        return note(name, any.between(1, any.between(0, 2) == 0 ? most : Math.min(most, 20)));
    }

    public Object value(String name, Primitive type) {
        return note(name, any.value(type));
    }

    public int between(String name, int low, int high) {
        return note(name, any.between(low, high));
    }

    /** A copy in native memory, which is aligned for any element but not for a vector. */
    public static MemorySegment offHeap(MemorySegment values) {
        return Arena.ofAuto().allocate(values.byteSize() + 8, 16).asSlice(8).copyFrom(values);
    }

    /** Closes a device array when these inputs are closed. */
    public <T extends AutoCloseable> T own(T array) {
        arrays.add(array);
        return array;
    }

    private <T> T note(String name, T value) {
        notes.add(name + " = " + Primitive.literal(value));
        return value;
    }

    @Override
    public String toString() {
        return String.join(", ", notes);
    }

    @Override
    public void close() {
        for (AutoCloseable array : arrays) {
            try {
                array.close();
            } catch (Exception e) {
                throw new IllegalStateException("cannot close " + array, e);
            }
        }
    }
}
