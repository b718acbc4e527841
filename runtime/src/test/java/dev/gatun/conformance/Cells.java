package dev.gatun.conformance;

import dev.gatun.ByteArray;
import dev.gatun.DoubleArray;
import dev.gatun.FloatArray;
import dev.gatun.IntArray;
import dev.gatun.LongArray;
import dev.gatun.ShortArray;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The arrays and segments that a kernel reaches through captured values, instance fields and elements, in a fixed order. */
final class Cells {
    private final List<Supplier<Object>> readers = new ArrayList<>();
    private final List<Consumer<Object>> writers = new ArrayList<>();
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

    Cells(Object kernel) {
        visit(kernel);
    }

    /** A copy of each array, as a Java array. */
    List<Object> read() {
        return readers.stream().map(Supplier::get).toList();
    }

    void write(List<Object> copies) {
        for (int k = 0; k < writers.size(); k++) writers.get(k).accept(copies.get(k));
    }

    /** Equality by bits, except that all NaNs are equal: which is how boxes compare. */
    static boolean equal(Object array, Object other, int index) {
        return Array.get(array, index).equals(Array.get(other, index));
    }

    private void visit(Object value) {
        if (value == null || !seen.add(value)) return;
        switch (value) {
            case ByteArray a -> add(a::toArray, copy -> a.copyFrom((byte[]) copy));
            case ShortArray a -> add(a::toArray, copy -> a.copyFrom((short[]) copy));
            case IntArray a -> add(a::toArray, copy -> a.copyFrom((int[]) copy));
            case LongArray a -> add(a::toArray, copy -> a.copyFrom((long[]) copy));
            case FloatArray a -> add(a::toArray, copy -> a.copyFrom((float[]) copy));
            case DoubleArray a -> add(a::toArray, copy -> a.copyFrom((double[]) copy));
            case Object[] elements -> Arrays.stream(elements).forEach(this::visit);
            case MemorySegment s -> add(() -> s.toArray(ValueLayout.JAVA_BYTE), copy -> restore(s, (byte[]) copy));
            case Object a when a.getClass().isArray() -> addJavaArray(a);
            default -> visitFields(value);
        }
    }

    private static void restore(MemorySegment segment, byte[] copy) {
        if (!segment.isReadOnly()) segment.copyFrom(MemorySegment.ofArray(copy));
    }

    private void addJavaArray(Object array) {
        int length = Array.getLength(array);
        Supplier<Object> reader = () -> {
            Object copy = Array.newInstance(array.getClass().componentType(), length);
            System.arraycopy(array, 0, copy, 0, length);
            return copy;
        };
        add(reader, copy -> System.arraycopy(copy, 0, array, 0, length));
    }

    private void add(Supplier<Object> reader, Consumer<Object> writer) {
        readers.add(reader);
        writers.add(writer);
    }

    private void visitFields(Object value) {
        for (Class<?> type = value.getClass(); type.getClassLoader() != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getType().isPrimitive() || Modifier.isStatic(field.getModifiers())) continue;
                field.setAccessible(true);
                try {
                    visit(field.get(value));
                } catch (IllegalAccessException e) {
                    throw new IllegalStateException("cannot read " + field, e);
                }
            }
        }
    }
}
