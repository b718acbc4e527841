package dev.gatun.jit.lift;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Lifts the methods of {@link Arrays} that sort and compare arrays of primitives, whose own code recurses or reads memory
 * unsafely. The Java here stands in for them, and serves every element type through {@link #compare} and {@link #swap}.
 */
final class Orderings {
    private static final String OBJECT = "Ljava/lang/Object;";

    private Orderings() {}

    static boolean lifts(Class<?> owner, String name, String descriptor) {
        if (owner == Orderings.class) return name.equals("compare") || name.equals("swap");
        if (!descriptor.startsWith("([") || descriptor.charAt(2) == 'L') return false;
        // Arrays.equals, compare and mismatch all come down to the second.
        return (owner == Arrays.class && name.equals("sort"))
                || (name.equals("mismatch") && owner.getName().equals("jdk.internal.util.ArraysSupport"));
    }

    static @Nullable Value lift(Lifter lifter, CallPath path, String name, List<Value> arguments) {
        return switch (name) {
            case "compare" -> liftCompare(lifter, path, arguments);
            case "swap" -> liftSwap(lifter, arguments.get(0), arguments.get(1), arguments.get(2));
            default -> {
                StringJoiner descriptor = new StringJoiner("", "(", name.equals("sort") ? ")V" : ")I");
                for (Value argument : arguments) descriptor.add(argument instanceof Value.Ref ? OBJECT : "I");
                yield lifter.calls()
                        .call(path, Opcodes.INVOKESTATIC, Orderings.class, name, descriptor.toString(), arguments);
            }
        };
    }

    private static @Nullable Value liftCompare(Lifter lifter, CallPath path, List<Value> arguments) {
        Value first = lifter.accesses().load(arguments.get(0), arguments.get(1));
        Value second = lifter.accesses().load(arguments.get(2), arguments.get(3));
        Class<?> type = switch (lifter.number(first).type()) {
            case I64 -> long.class;
            case F32 -> float.class;
            case F64 -> double.class;
            default -> int.class;
        };
        Class<?> box = MethodType.methodType(type).wrap().returnType();
        String descriptor = MethodType.methodType(int.class, type, type).descriptorString();
        return lifter.calls().call(path, Opcodes.INVOKESTATIC, box, "compare", descriptor, List.of(first, second));
    }

    private static @Nullable Value liftSwap(Lifter lifter, Value array, Value one, Value other) {
        Accesses accesses = lifter.accesses();
        Value held = accesses.load(array, one);
        accesses.store(array, one, accesses.load(array, other));
        accesses.store(array, other, held);
        return null;
    }

    static void sort(Object array) {
        sort(array, 0, Array.getLength(array));
    }

    /** Batcher's merge exchange, whose steps do not depend on the data, so that the items of a vector stay together. */
    static void sort(Object array, int from, int to) {
        int length = Array.getLength(array);
        if (from > to) throw new IllegalArgumentException("fromIndex(" + from + ") > toIndex(" + to + ")");
        if (from < 0) throw new ArrayIndexOutOfBoundsException(from);
        if (to > length) throw new ArrayIndexOutOfBoundsException(to);
        int count = to - from;
        int top = count < 2 ? 0 : Integer.highestOneBit(count - 1);
        for (int bit = top; bit > 0; bit >>= 1) {
            exchange(array, from, count, bit, 0, bit);
            for (int span = top; span > bit; span >>= 1) exchange(array, from, count, bit, bit, span - bit);
        }
    }

    /** Orders the pairs at a distance whose first place has the given value in one bit. */
    private static void exchange(Object array, int from, int count, int bit, int value, int distance) {
        for (int k = 0; k < count - distance; k++) {
            int at = from + k;
            if ((k & bit) == value && compare(array, at, array, at + distance) > 0) swap(array, at, at + distance);
        }
    }

    static int mismatch(Object first, Object second, int count) {
        return mismatch(first, 0, second, 0, count);
    }

    static int mismatch(Object first, int firstFrom, Object second, int secondFrom, int count) {
        for (int k = 0; k < count; k++) {
            if (compare(first, firstFrom + k, second, secondFrom + k) != 0) return k;
        }
        return -1;
    }

    /** It is lifted as two loads and the {@code compare} of their type's box. */
    @SuppressWarnings("unchecked")
    private static int compare(Object first, int firstIndex, Object second, int secondIndex) {
        return ((Comparable<Object>) Array.get(first, firstIndex)).compareTo(Array.get(second, secondIndex));
    }

    /** It is lifted as two loads and two stores. */
    private static void swap(Object array, int one, int other) {
        Object held = Array.get(array, one);
        Array.set(array, one, Array.get(array, other));
        Array.set(array, other, held);
    }
}
