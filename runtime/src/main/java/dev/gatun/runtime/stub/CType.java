package dev.gatun.runtime.stub;

import dev.gatun.BFloat16Array;
import dev.gatun.DeviceArray;
import dev.gatun.Double2;
import dev.gatun.DoubleArray;
import dev.gatun.Float4;
import dev.gatun.FloatArray;
import dev.gatun.Grid;
import dev.gatun.HalfArray;
import dev.gatun.Int4;
import dev.gatun.IntArray;
import dev.gatun.LaunchTarget;
import dev.gatun.Long2;
import dev.gatun.LongArray;
import dev.gatun.ShortArray;
import dev.gatun.bind.Aligned;
import dev.gatun.runtime.image.Parameter;
import dev.gatun.runtime.image.Parameter.Kind;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A Java type as a kernel sees it: a number, a pointer or a struct.
 *
 * @param kinds the sorts of parameter that it may be passed for
 */
record CType(Class<?> type, int bytes, int alignment, Set<Kind> kinds, List<Field> fields) {
    record Field(RecordComponent component, CType type, int offset) {}

    static final Map<Class<?>, ValueLayout> NUMBERS = Map.of(
            boolean.class,
            ValueLayout.JAVA_BOOLEAN,
            byte.class,
            ValueLayout.JAVA_BYTE,
            short.class,
            ValueLayout.JAVA_SHORT,
            char.class,
            ValueLayout.JAVA_CHAR,
            int.class,
            ValueLayout.JAVA_INT,
            long.class,
            ValueLayout.JAVA_LONG,
            float.class,
            ValueLayout.JAVA_FLOAT,
            double.class,
            ValueLayout.JAVA_DOUBLE);

    /** These stand for CUDA's vector types, which are aligned to their size. */
    private static final Set<Class<?>> VECTORS = Set.of(Float4.class, Int4.class, Long2.class, Double2.class);

    /** What each array may point to, among C's numbers. Bytes may stand for anything, and anything for bytes or structs. */
    private static final Map<Class<?>, Set<String>> ELEMENTS = Map.of(
            FloatArray.class, Set.of("float"),
            DoubleArray.class, Set.of("double"),
            IntArray.class, Set.of("int"),
            LongArray.class, Set.of("long", "long long"),
            ShortArray.class, Set.of("short", "__half", "__nv_bfloat16"),
            HalfArray.class, Set.of("short", "__half"),
            BFloat16Array.class, Set.of("short", "__nv_bfloat16"));

    /** The most that the parameters of a kernel take on any GPU. */
    private static final int MOST_BYTES = 32_764;

    /** Throws if the type has no counterpart. The place is for the message. */
    static CType of(Class<?> type, String place) {
        return of(type, place, List.of());
    }

    private static CType of(Class<?> type, String place, List<Class<?>> enclosing) {
        ValueLayout number = NUMBERS.get(type);
        if (number != null) {
            int bytes = (int) number.byteSize();
            return new CType(type, bytes, bytes, kindsOf(type), List.of());
        }
        if (DeviceArray.class.isAssignableFrom(type) || MemorySegment.class.isAssignableFrom(type)) {
            return new CType(type, Long.BYTES, Long.BYTES, Set.of(Kind.POINTER), List.of());
        }
        if (!type.isRecord() || enclosing.contains(type)) {
            throw new IllegalArgumentException(
                    place + " is a " + type.getSimpleName() + ", which cannot be passed to a kernel. " + wayOut(type));
        }
        List<Class<?>> path = new ArrayList<>(enclosing);
        path.add(type);
        List<Field> fields = new ArrayList<>();
        int end = 0;
        int alignment = ownAlignment(type);
        for (RecordComponent component : type.getRecordComponents()) {
            CType field = of(component.getType(), place + "." + component.getName(), path);
            fields.add(new Field(component, field, align(end, field.alignment)));
            end = fields.getLast().offset + field.bytes;
            alignment = Math.max(alignment, field.alignment);
            if (end > MOST_BYTES) {
                throw new IllegalArgumentException(
                        place + " takes more than the " + MOST_BYTES + " bytes that a kernel's parameters may");
            }
        }
        Set<Kind> kinds = new HashSet<>(fields.size() == 1 ? fields.getFirst().type.kinds : Set.of());
        kinds.add(Kind.STRUCT);
        // An empty struct takes a byte in C++.
        return new CType(type, align(Math.max(1, end), alignment), alignment, kinds, fields);
    }

    static int align(int offset, int alignment) {
        return (offset + alignment - 1) & -alignment;
    }

    boolean fits(Parameter parameter) {
        if (bytes != parameter.bytes() || Collections.disjoint(kinds, parameter.kinds())) {
            return false;
        }
        Set<String> own = ELEMENTS.get(type);
        String element = parameter.type().replaceAll("^(?:const )?(?:unsigned )?(.*)\\*$", "$1");
        return own == null
                || element.equals(parameter.type())
                || own.contains(element)
                || ELEMENTS.values().stream().noneMatch(names -> names.contains(element));
    }

    /** A long may be a raw address, and a short the bits of a {@code __half}. */
    private static Set<Kind> kindsOf(Class<?> number) {
        if (number == float.class || number == double.class) {
            return Set.of(Kind.FLOATING);
        }
        return number == long.class
                ? Set.of(Kind.INTEGER, Kind.POINTER)
                : number == short.class ? Set.of(Kind.INTEGER, Kind.STRUCT) : Set.of(Kind.INTEGER);
    }

    private static int ownAlignment(Class<?> record) {
        Aligned stated = record.getAnnotation(Aligned.class);
        if (stated == null) {
            return VECTORS.contains(record) ? 16 : 1;
        }
        if (Integer.bitCount(stated.value()) != 1 || stated.value() < 0 || stated.value() > 128) {
            throw new IllegalArgumentException("The alignment of " + record.getSimpleName() + " is " + stated.value()
                    + ", and not a power of two up to 128");
        }
        return stated.value();
    }

    private static String wayOut(Class<?> type) {
        if (type.isRecord()) {
            return "A struct cannot contain itself.";
        }
        if (type.isArray()) {
            return "Copy it to a device array, such as a FloatArray; for an array inside a struct, use a record.";
        }
        if (type == Grid.class || LaunchTarget.class.isAssignableFrom(type)) {
            return "The stream, if there is one, and then the Grid come first.";
        }
        return "A kernel takes primitives, device arrays, pinned segments, and records of those.";
    }

    @Override
    public String toString() {
        return type.getSimpleName() + " of " + bytes + (bytes == 1 ? " byte" : " bytes");
    }
}
