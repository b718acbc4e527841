package dev.gatun.runtime.tuning;

import dev.gatun.BFloat16;
import dev.gatun.BFloat16Array;
import dev.gatun.ByteArray;
import dev.gatun.Constant;
import dev.gatun.Device;
import dev.gatun.DeviceArray;
import dev.gatun.DoubleArray;
import dev.gatun.FloatArray;
import dev.gatun.Grid;
import dev.gatun.HalfArray;
import dev.gatun.IntArray;
import dev.gatun.LongArray;
import dev.gatun.ShortArray;
import dev.gatun.runtime.threads.Rethrow;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The scratch arrays that candidates are measured on, and the reference's outputs that they are compared with. */
public final class Copies implements AutoCloseable {
    /** An array is compared on the host, this many bytes at a time. */
    private static final int PIECE_BYTES = 4 << 20;

    private record Copy(DeviceArray<?> original, DeviceArray<?> scratch, boolean compared) {}

    private final double tolerance;
    private final List<Copy> copies = new ArrayList<>();
    private final Map<Copy, DeviceArray<?>> expected = new HashMap<>();
    private boolean closed;

    Copies(double tolerance) {
        this.tolerance = tolerance;
    }

    /** An array that is met twice has one copy, so the candidates see the same aliasing. */
    @SuppressWarnings("unchecked") // A copy has its original's class.
    public <D extends DeviceArray<?>> D of(D original, boolean compared) {
        if (closed) {
            throw new IllegalStateException("Scratch copies can be made only while the tuner asks for them");
        }
        for (int k = 0; k < copies.size(); k++) {
            Copy known = copies.get(k);
            if (known.original.equals(original)) {
                copies.set(k, new Copy(original, known.scratch, compared || known.compared));
                return (D) known.scratch;
            }
        }
        copies.add(new Copy(original, like(original), compared));
        return (D) copies.getLast().scratch;
    }

    /** Copies a device array, or every one in a record and in the records inside it. */
    @SuppressWarnings("unchecked") // The result has the value's class.
    <A> A ofAll(A arguments, String tunable) {
        if (!(arguments instanceof DeviceArray || arguments instanceof Record)) {
            throw cannotCopy(tunable, arguments.getClass());
        }
        return (A) Objects.requireNonNull(copy(arguments, tunable));
    }

    /** Gives every copy its original's content. */
    void reset() {
        copies.forEach(copy -> assign(copy.scratch, copy.original));
    }

    /** Takes the present content for the right one. */
    void expect() {
        for (Copy copy : copies) {
            if (copy.compared) {
                assign(expected.computeIfAbsent(copy, _ -> like(copy.scratch)), copy.scratch);
            }
        }
    }

    /** Says where the present content first differs from the right one, or returns null. */
    @Nullable
    String difference() {
        for (Copy copy : copies) {
            DeviceArray<?> right = expected.get(copy);
            String difference = right == null ? null : difference(copy.scratch, right);
            if (difference != null) {
                return difference;
            }
        }
        return null;
    }

    @Override
    public void close() {
        closed = true;
        copies.forEach(copy -> copy.scratch.close());
        expected.values().forEach(DeviceArray::close);
    }

    private @Nullable Object copy(@Nullable Object value, String tunable) {
        if (value instanceof DeviceArray<?> array) {
            return of(array, true);
        }
        // Anything else might hold an array, which every sample would then write.
        if (value == null
                || CodeHash.isPlain(value)
                || value.getClass().isHidden()
                || value instanceof Constant
                || value instanceof Grid) {
            return value;
        }
        if (!(value instanceof Record)) {
            throw cannotCopy(tunable, value.getClass());
        }
        RecordComponent[] components = value.getClass().getRecordComponents();
        @Nullable Object[] parts = new Object[components.length];
        try {
            for (int k = 0; k < parts.length; k++) {
                Method accessor = components[k].getAccessor();
                accessor.trySetAccessible();
                parts[k] = copy(accessor.invoke(value), tunable);
            }
            Constructor<?> constructor = value.getClass()
                    .getDeclaredConstructor(Arrays.stream(components)
                            .map(RecordComponent::getType)
                            .toArray(Class<?>[]::new));
            constructor.trySetAccessible();
            return constructor.newInstance(parts);
        } catch (InvocationTargetException e) {
            throw Rethrow.asItIs(Objects.requireNonNullElse(e.getCause(), e));
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(
                    "The tunable " + tunable + " cannot copy a "
                            + value.getClass().getName() + ". Give it a scratch function, or add to the module: opens "
                            + value.getClass().getPackageName() + " to dev.gatun.runtime;",
                    e);
        }
    }

    private static IllegalArgumentException cannotCopy(String tunable, Class<?> type) {
        return new IllegalArgumentException(
                "The tunable " + tunable + " cannot copy the " + type.getSimpleName()
                        + " among its arguments to measure on. Pass device arrays, numbers and records of those, or give it a scratch function.");
    }

    private @Nullable String difference(DeviceArray<?> actual, DeviceArray<?> right) {
        if (actual.length() == 0) {
            return null;
        }
        int each = (int) (actual.byteSize() / actual.length());
        double largest = 0;
        double worst = 0;
        String where = null;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment first = arena.allocate(Math.min(PIECE_BYTES, actual.byteSize()), Long.BYTES);
            MemorySegment second = arena.allocate(first.byteSize(), Long.BYTES);
            for (long start = 0; start < actual.length(); start += PIECE_BYTES / each) {
                long count = Math.min(PIECE_BYTES / each, actual.length() - start);
                MemorySegment got = read(actual, start, count, first);
                MemorySegment wanted = read(right, start, count, second);
                boolean floating = isFloating(actual);
                long mismatch = got.mismatch(wanted);
                if (mismatch >= 0 && !floating) {
                    return "element " + (start + mismatch / each) + " of its " + actual + " differs";
                }
                for (long k = 0; floating && (mismatch >= 0 || tolerance > 0) && k < count; k++) {
                    double value = number(actual, got, k);
                    double reference = number(actual, wanted, k);
                    largest = Double.isFinite(reference) ? Math.max(largest, Math.abs(reference)) : largest;
                    double error = error(value, reference);
                    if (error > worst) {
                        worst = error;
                        where = "element " + (start + k) + " of its " + actual + " is " + value + ", not " + reference;
                    }
                }
            }
        }
        return worst > tolerance * largest ? where : null;
    }

    /** All NaNs are equal, and zeros of different signs differ by the least amount. */
    private static double error(double value, double reference) {
        if (Double.compare(value, reference) == 0) {
            return 0;
        }
        double error = Math.abs(value - reference);
        return Double.isNaN(error) ? Double.POSITIVE_INFINITY : Math.max(error, Double.MIN_VALUE);
    }

    private static MemorySegment read(DeviceArray<?> array, long start, long count, MemorySegment buffer) {
        DeviceArray<?> part = array.slice(start, count);
        MemorySegment target = buffer.asSlice(0, part.byteSize());
        part.copyTo(target);
        return target;
    }

    private static boolean isFloating(DeviceArray<?> array) {
        return array instanceof FloatArray
                || array instanceof DoubleArray
                || array instanceof HalfArray
                || array instanceof BFloat16Array;
    }

    private static double number(DeviceArray<?> kind, MemorySegment elements, long index) {
        return switch (kind) {
            case FloatArray _ -> elements.getAtIndex(ValueLayout.JAVA_FLOAT, index);
            case DoubleArray _ -> elements.getAtIndex(ValueLayout.JAVA_DOUBLE, index);
            case HalfArray _ -> Float.float16ToFloat(elements.getAtIndex(ValueLayout.JAVA_SHORT, index));
            default -> BFloat16.toFloat(elements.getAtIndex(ValueLayout.JAVA_SHORT, index));
        };
    }

    private static DeviceArray<?> like(DeviceArray<?> array) {
        Device device = array.device();
        return switch (array) {
            case FloatArray _ -> device.floats(array.length());
            case DoubleArray _ -> device.doubles(array.length());
            case IntArray _ -> device.ints(array.length());
            case LongArray _ -> device.longs(array.length());
            case ShortArray _ -> device.shorts(array.length());
            case ByteArray _ -> device.bytes(array.length());
            case HalfArray _ -> device.halves(array.length());
            case BFloat16Array _ -> device.bfloat16s(array.length());
        };
    }

    @SuppressWarnings("unchecked") // Both have one class.
    private static <A> void assign(DeviceArray<A> target, DeviceArray<?> source) {
        target.copyFrom((DeviceArray<A>) source);
    }
}
