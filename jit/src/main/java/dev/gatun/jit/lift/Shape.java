package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Element;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How to read a kernel's arguments from its lambda: a list of field reads, each into a slot or a table of objects. The
 * code was lifted for the classes that those objects had, so reading checks them.
 */
public final class Shape {
    /** The owner of a static field. */
    static final int STATIC = -1;

    sealed interface Read {}

    /** Reads a reference, which must have exactly the expected class, or be null if that is null. */
    record ObjectRead(int owner, Field field, @Nullable Class<?> expected, int object) implements Read {}

    /** Puts a number in a slot. */
    record SlotRead(Source source, int slot) implements Read {}

    /** Requires a number to be the one that the code has as a constant. */
    record ConstantRead(Source source, long expected) implements Read {}

    /** Requires an object to equal the one that the code was lifted for. */
    record EqualRead(int owner, Object expected) implements Read {}

    /** A number that follows from the launch's objects. */
    sealed interface Source {
        long of(@Nullable Object[] objects);
    }

    record FieldValue(int owner, Field field, Element element) implements Source {
        @Override
        public long of(@Nullable Object[] objects) {
            return number(field, element, owner == STATIC ? null : objects[owner]);
        }
    }

    /** The value of a box or the ordinal of an enum constant, whose fields are private to the JDK. */
    record BoxValue(int owner, Element element) implements Source {
        @Override
        public long of(@Nullable Object[] objects) {
            return unbox(element, Objects.requireNonNull(objects[owner]));
        }
    }

    /** Whether two objects are the same one. */
    record Identity(int first, int second) implements Source {
        @Override
        @SuppressWarnings("ReferenceEquality") // It stands for a kernel's own ==.
        public long of(@Nullable Object[] objects) {
            return objects[first] == objects[second] ? 1 : 0;
        }
    }

    /** What is asked of a Java array, and of a segment. */
    enum Property {
        LENGTH,
        ADDRESS,
        READ_ONLY
    }

    record PropertyValue(int owner, Property property) implements Source {
        @Override
        public long of(@Nullable Object[] objects) {
            Object object = Objects.requireNonNull(objects[owner]);
            return switch (property) {
                case LENGTH -> Array.getLength(object);
                case ADDRESS -> ((MemorySegment) object).address();
                case READ_ONLY -> ((MemorySegment) object).isReadOnly() ? 1 : 0;
            };
        }
    }

    private final Class<?> bodyClass;
    private final @Nullable PackingPlan plan;
    private final Read[] reads;
    private final List<ArrayUse> arrays;
    private final int[] arrayObjects;
    private final int objectCount;
    private final int slotCount;

    Shape(
            Class<?> bodyClass,
            List<Read> reads,
            List<ArrayUse> arrays,
            List<Integer> arrayObjects,
            @Nullable PackingPlan plan,
            int objectCount,
            int slotCount) {
        this.bodyClass = bodyClass;
        this.reads = reads.toArray(new Read[0]);
        this.arrays = List.copyOf(arrays);
        this.arrayObjects = new int[arrayObjects.size()];
        for (int k = 0; k < arrayObjects.size(); k++) this.arrayObjects[k] = arrayObjects.get(k);
        this.plan = plan;
        this.objectCount = objectCount;
        this.slotCount = slotCount;
    }

    Class<?> bodyClass() {
        return bodyClass;
    }

    List<Read> reads() {
        return List.of(reads);
    }

    boolean isPacked() {
        return plan != null;
    }

    public List<ArrayUse> arrays() {
        return arrays;
    }

    /** Where in the table of objects array {@code k} is. */
    public int objectOfArray(int k) {
        return arrayObjects[k];
    }

    public int objectCount() {
        return objectCount;
    }

    public int slotCount() {
        return slotCount;
    }

    /** Fills the objects and the slots of numbers, and returns whether every class and constant is the expected one. */
    public boolean read(Object body, @Nullable Object[] objects, long[] slots) {
        if (body.getClass() != bodyClass) return false;
        objects[0] = body;
        for (Read each : reads) {
            if (each instanceof ObjectRead read) {
                Object object = object(read.field(), read.owner() == STATIC ? null : objects[read.owner()]);
                if ((object == null ? null : object.getClass()) != read.expected()) return false;
                objects[read.object()] = object;
            } else if (each instanceof SlotRead read) {
                slots[read.slot()] = read.source().of(objects);
            } else if (each instanceof ConstantRead read) {
                if (read.source().of(objects) != read.expected()) return false;
            } else if (each instanceof EqualRead read && !read.expected().equals(objects[read.owner()])) {
                return false;
            }
        }
        if (plan == null) return true;
        objects[plan.object] = Packing.of(plan, objects, slots);
        return objects[plan.object] != null;
    }

    /** What was read through arrays of references, or null if the kernel reads none. */
    public @Nullable Packing packing(@Nullable Object[] objects) {
        return plan == null ? null : (Packing) objects[plan.object];
    }

    /** Whether an instance field is one that a {@link BoxValue} reads. */
    static boolean isBoxed(Field field) {
        Class<?> owner = field.getDeclaringClass();
        return owner == Enum.class ? field.getName().equals("ordinal") : Locals.isBox(owner);
    }

    @SuppressWarnings("EnumOrdinal") // It stands for a kernel's own call.
    static long unbox(Element element, Object box) {
        return box instanceof Enum<?> constant ? constant.ordinal() : element.unbox(box);
    }

    static @Nullable Object object(Field field, @Nullable Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new LinkageError("lost access to " + field, e);
        }
    }

    static long number(Field field, Element element, @Nullable Object owner) {
        try {
            return switch (element) {
                case BOOLEAN -> field.getBoolean(owner) ? 1 : 0;
                case BYTE, SHORT, CHAR, INT -> field.getInt(owner);
                case LONG -> field.getLong(owner);
                case FLOAT -> Float.floatToRawIntBits(field.getFloat(owner));
                case DOUBLE -> Double.doubleToRawLongBits(field.getDouble(owner));
            };
        } catch (IllegalAccessException e) {
            throw new LinkageError("lost access to " + field, e);
        }
    }
}
