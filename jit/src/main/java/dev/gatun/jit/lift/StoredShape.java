package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Element;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Writes a {@link Shape} with its {@link Premises}, and reads it in another process of the same build of Gatun and the same
 * JDK. Classes go by name, as the kernel's own loader finds them, each with a hash of its class file. A lambda's class has
 * no name, and goes by the method that it calls.
 */
@SuppressWarnings("EnumOrdinal") // Only the same build reads what it writes.
public final class StoredShape {
    /** A shape that holds here, and the classes that it refers to. */
    public record Restored(Shape shape, Set<Class<?>> classes) {}

    private enum Tag {
        OBJECT,
        SLOT,
        CONSTANT,
        FIELD,
        BOX,
        IDENTITY,
        PROPERTY
    }

    /** Stands for the class of the owner, where that is a lambda's, and for the class of null. */
    private static final String NAMELESS = "";

    private static final Tag[] TAGS = Tag.values();

    private final Object body;
    private final Predicate<AccessibleObject> opener;
    private final DataInput in;
    private final Set<Class<?>> classes = new HashSet<>();
    private @Nullable Object[] objects = {};

    private StoredShape(Object body, Predicate<AccessibleObject> opener, DataInput in) {
        this.body = body;
        this.opener = opener;
        this.in = in;
    }

    /** What tells this object's class from all others in any process, or null if nothing does. */
    public static @Nullable String identity(Object object, Predicate<AccessibleObject> opener) {
        Class<?> type = object.getClass();
        if (!type.isHidden()) return type.getName();
        try {
            Method writeReplace = type.getDeclaredMethod("writeReplace");
            return opener.test(writeReplace) && writeReplace.invoke(object) instanceof SerializedLambda lambda
                    ? Lambdas.identity(type, lambda)
                    : null;
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }

    /** Returns false, with anything written, if another process could not check the shape. */
    public static boolean write(Lifted lifted, Intrinsics intrinsics, DataOutput out) throws IOException {
        Premises premises = lifted.premises();
        Shape shape = lifted.shape();
        if (!premises.complete || shape.isPacked()) return false;
        Map<String, Class<?>> named = new TreeMap<>();
        for (Class<?> type : lifted.classes()) {
            while (type.isArray()) type = type.getComponentType();
            for (Class<?> each : Callee.supertypes(type)) {
                if (each.isHidden() || ClassFile.isPlatform(each) || intrinsics.isOwn(each)) continue;
                if (find(each.getName(), shape.bodyClass()) != each
                        || ClassFile.of(each).digest().length == 0) return false;
                named.put(each.getName(), each);
            }
        }
        out.writeInt(named.size());
        for (Class<?> type : named.values()) {
            out.writeUTF(type.getName());
            writeBytes(ClassFile.of(type).digest(), out);
        }
        List<Class<?>> initialised = new ArrayList<>(premises.initialised);
        initialised.removeIf(type -> !named.containsValue(type));
        out.writeInt(initialised.size());
        for (Class<?> type : initialised) out.writeUTF(type.getName());
        out.writeInt(shape.objectCount());
        out.writeInt(shape.slotCount());
        if (!writeReads(shape.reads(), premises, out) || !writeReads(premises.numbers, premises, out)) return false;
        out.writeInt(premises.tables.size());
        for (Map.Entry<Field, byte[]> table : premises.tables.entrySet()) {
            writeField(table.getKey(), out);
            writeBytes(table.getValue(), out);
        }
        out.writeInt(shape.arrays().size());
        for (int k = 0; k < shape.arrays().size(); k++) {
            ArrayUse use = shape.arrays().get(k);
            out.writeUTF(use.name());
            writeConstant(use.element(), out);
            writeConstant(use.kind(), out);
            out.writeBoolean(use.written());
            out.writeInt(use.addressSlot());
            out.writeInt(shape.objectOfArray(k));
        }
        return true;
    }

    /** Returns null unless the body has the shape, and every premise holds. */
    public static @Nullable Restored read(Object body, Predicate<AccessibleObject> opener, DataInput in)
            throws IOException {
        try {
            return new StoredShape(body, opener, in).read();
        } catch (ReflectiveOperationException | LinkageError | IllegalArgumentException e) {
            // Lifting meets the same, and says what it is.
            return null;
        }
    }

    private static boolean writeReads(List<? extends Shape.Read> reads, Premises premises, DataOutput out)
            throws IOException {
        out.writeInt(reads.size());
        for (Shape.Read each : reads) {
            if (each instanceof Shape.ObjectRead read) {
                writeConstant(Tag.OBJECT, out);
                out.writeInt(read.owner());
                writeField(read.field(), out);
                Class<?> expected = read.expected();
                String identity = expected == null
                        ? NAMELESS
                        : expected.isHidden() ? premises.lambdas.get(expected) : expected.getName();
                if (identity == null) return false;
                out.writeUTF(identity);
                out.writeInt(read.object());
            } else if (each instanceof Shape.SlotRead read) {
                writeConstant(Tag.SLOT, out);
                writeSource(read.source(), out);
                out.writeInt(read.slot());
            } else if (each instanceof Shape.ConstantRead read) {
                writeConstant(Tag.CONSTANT, out);
                writeSource(read.source(), out);
                out.writeLong(read.expected());
            } else {
                return false;
            }
        }
        return true;
    }

    private static void writeSource(Shape.Source source, DataOutput out) throws IOException {
        if (source instanceof Shape.FieldValue value) {
            writeConstant(Tag.FIELD, out);
            out.writeInt(value.owner());
            writeField(value.field(), out);
        } else if (source instanceof Shape.BoxValue value) {
            writeConstant(Tag.BOX, out);
            out.writeInt(value.owner());
            writeConstant(value.element(), out);
        } else if (source instanceof Shape.Identity value) {
            writeConstant(Tag.IDENTITY, out);
            out.writeInt(value.first());
            out.writeInt(value.second());
        } else {
            Shape.PropertyValue value = (Shape.PropertyValue) source;
            writeConstant(Tag.PROPERTY, out);
            out.writeInt(value.owner());
            writeConstant(value.property(), out);
        }
    }

    private static void writeField(Field field, DataOutput out) throws IOException {
        out.writeUTF(
                field.getDeclaringClass().isHidden()
                        ? NAMELESS
                        : field.getDeclaringClass().getName());
        out.writeUTF(field.getName());
    }

    private static void writeConstant(Enum<?> constant, DataOutput out) throws IOException {
        out.writeByte(constant.ordinal());
    }

    private static void writeBytes(byte[] bytes, DataOutput out) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static @Nullable Class<?> find(String name, Class<?> from) {
        try {
            return Class.forName(name, false, from.getClassLoader());
        } catch (ClassNotFoundException | LinkageError e) {
            return null;
        }
    }

    private @Nullable Restored read() throws IOException, ReflectiveOperationException {
        classes.add(body.getClass());
        for (int left = in.readInt(); left > 0; left--) {
            if (!Arrays.equals(ClassFile.of(load(in.readUTF())).digest(), readBytes())) return null;
        }
        for (int left = in.readInt(); left > 0; left--)
            Class.forName(in.readUTF(), true, body.getClass().getClassLoader());
        objects = new Object[in.readInt()];
        objects[0] = body;
        int slotCount = in.readInt();
        List<Shape.Read> reads = readReads();
        if (reads == null || readReads() == null) return null;
        for (int left = in.readInt(); left > 0; left--) {
            Object table = readField(Shape.STATIC).get(null);
            if (table == null || !Arrays.equals(Captures.encode(table), readBytes())) return null;
        }
        List<ArrayUse> arrays = new ArrayList<>();
        List<Integer> places = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            String name = in.readUTF();
            Element element = Element.values()[in.readByte()];
            ArrayUse.Kind kind = ArrayUse.Kind.values()[in.readByte()];
            boolean written = in.readBoolean();
            int slot = in.readInt();
            arrays.add(new ArrayUse(name, element, kind, written, slot, slot + 1));
            places.add(in.readInt());
        }
        return new Restored(
                new Shape(body.getClass(), reads, arrays, places, null, objects.length, slotCount), classes);
    }

    /** Makes each read as it goes, since a lambda's class is known only from an object of it. */
    private @Nullable List<Shape.Read> readReads() throws IOException, ReflectiveOperationException {
        List<Shape.Read> reads = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            Tag tag = TAGS[in.readByte()];
            if (tag == Tag.SLOT) {
                reads.add(new Shape.SlotRead(readSource(), in.readInt()));
            } else if (tag == Tag.CONSTANT) {
                Shape.ConstantRead read = new Shape.ConstantRead(readSource(), in.readLong());
                if (read.source().of(objects) != read.expected()) return null;
                reads.add(read);
            } else {
                int owner = in.readInt();
                Field field = readField(owner);
                Object object = field.get(owner == Shape.STATIC ? null : objects[owner]);
                if (!is(object, in.readUTF())) return null;
                int place = in.readInt();
                objects[place] = object;
                reads.add(new Shape.ObjectRead(owner, field, object == null ? null : object.getClass(), place));
            }
        }
        return reads;
    }

    /** A class of the same name from another loader would have other code than was hashed. */
    private boolean is(@Nullable Object object, String identity) throws ClassNotFoundException {
        if (object == null) return identity.equals(NAMELESS);
        Class<?> type = object.getClass();
        classes.add(type);
        if (!identity.equals(identity(object, opener))) return false;
        Class<?> named = type.isHidden() ? type.getNestHost() : type;
        return ClassFile.isPlatform(named) || load(named.getName()) == named;
    }

    private Shape.Source readSource() throws IOException, ReflectiveOperationException {
        Tag tag = TAGS[in.readByte()];
        int owner = in.readInt();
        if (tag == Tag.BOX) return new Shape.BoxValue(owner, Element.values()[in.readByte()]);
        if (tag == Tag.IDENTITY) return new Shape.Identity(owner, in.readInt());
        if (tag == Tag.PROPERTY) return new Shape.PropertyValue(owner, Shape.Property.values()[in.readByte()]);
        Field field = readField(owner);
        return new Shape.FieldValue(owner, field, Element.of(field.getType()));
    }

    private Field readField(int owner) throws IOException, ReflectiveOperationException {
        String name = in.readUTF();
        Class<?> declaring =
                name.equals(NAMELESS) ? Objects.requireNonNull(objects[owner]).getClass() : load(name);
        Field field = declaring.getDeclaredField(in.readUTF());
        if (!opener.test(field)) throw new IllegalAccessException(field.toString());
        return field;
    }

    private Class<?> load(String name) throws ClassNotFoundException {
        Class<?> type = Class.forName(name, false, body.getClass().getClassLoader());
        classes.add(type);
        return type;
    }

    private byte[] readBytes() throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }
}
