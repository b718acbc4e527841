package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Element;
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

    record NumberRead(int owner, Field field, Element element, int slot) implements Read {}

    /** Reads the value of a box or the ordinal of an enum constant, whose fields are private to the JDK. */
    record BoxRead(int owner, Element element, int slot) implements Read {}

    /** Finds whether two objects are the same one. */
    record IdentityRead(int first, int second, int slot) implements Read {}

    private final Class<?> bodyClass;
    private final Read[] reads;
    private final List<ArrayUse> arrays;
    private final int[] arrayObjects;
    private final int objectCount;
    private final int slotCount;

    Shape(
            Class<?> bodyClass,
            List<Read> reads,
            List<ArrayUse> arrays,
            int[] arrayObjects,
            int objectCount,
            int slotCount) {
        this.bodyClass = bodyClass;
        this.reads = reads.toArray(new Read[0]);
        this.arrays = List.copyOf(arrays);
        this.arrayObjects = arrayObjects;
        this.objectCount = objectCount;
        this.slotCount = slotCount;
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

    /** Fills the objects and the slots of numbers, and returns whether every object has the expected class. */
    @SuppressWarnings("ReferenceEquality") // It stands for a kernel's own ==.
    public boolean read(Object body, @Nullable Object[] objects, long[] slots) {
        if (body.getClass() != bodyClass) return false;
        objects[0] = body;
        for (Read each : reads) {
            if (each instanceof ObjectRead read) {
                Object object = object(read.field(), read.owner() == STATIC ? null : objects[read.owner()]);
                if ((object == null ? null : object.getClass()) != read.expected()) return false;
                objects[read.object()] = object;
            } else if (each instanceof NumberRead read) {
                slots[read.slot()] =
                        number(read.field(), read.element(), read.owner() == STATIC ? null : objects[read.owner()]);
            } else if (each instanceof BoxRead read) {
                slots[read.slot()] = unbox(read.element(), Objects.requireNonNull(objects[read.owner()]));
            } else if (each instanceof IdentityRead read) {
                slots[read.slot()] = objects[read.first()] == objects[read.second()] ? 1 : 0;
            }
        }
        return true;
    }

    /** Whether an instance field is one that a {@link BoxRead} reads. */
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
