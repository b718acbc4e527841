package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.ir.Type;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects what a kernel reads from captured objects and static fields, and gives each thing its slot or target. */
final class Captures {
    /** With the slots that the optimiser adds, these fit the 4 KiB that a CUDA kernel's parameters may have. */
    private static final int MOST_SLOTS = 384;

    private static final int MOST_TARGETS = 1024;

    private final Lifter lifter;
    private final List<Target> targets = new ArrayList<>();
    private final List<Shape.Read> reads = new ArrayList<>();
    private final List<byte[]> tables = new ArrayList<>();
    private final Map<List<Object>, Target> objects = new HashMap<>();
    /** The read for each number, by a key that says where the number comes from. */
    private final Map<List<Object>, Shape.Read> numbers = new HashMap<>();

    /** The objects in static final fields of the JDK. */
    private final Set<Target> ofPlatform = new HashSet<>();

    /** The objects of an earlier launch to lift for, or null for those that the body has now. */
    private final @Nullable Object @Nullable [] earlier;

    private final Target nothing;
    private final Target body;
    private @Nullable PackedObjects packed;
    private int objectCount;
    private int localCount;
    private int slotCount = Space.EXTENT_SLOTS;

    Captures(Lifter lifter, Object body, @Nullable Object @Nullable [] earlier) {
        this.earlier = earlier;
        this.lifter = lifter;
        this.nothing = new Target(Target.Kind.NULL, 0, -1, null, "null");
        this.body = new Target(Target.Kind.CAPTURED, 1, objectCount++, body, "the kernel");
        Collections.addAll(targets, this.nothing, this.body);
    }

    Target nothing() {
        return nothing;
    }

    Target body() {
        return body;
    }

    List<byte[]> tables() {
        return tables;
    }

    Target literal(Object constant) {
        Target literal =
                objects.computeIfAbsent(List.of(constant), _ -> add(Target.Kind.LITERAL, -1, constant, "a constant"));
        literal.fixed = true;
        return literal;
    }

    PackedObjects packed() {
        if (packed == null) packed = new PackedObjects(lifter);
        return packed;
    }

    /** The object that a target stands for, which every launch of this shape must then have an equal of. */
    Object known(Target target) {
        if (target.layout() != null)
            throw lifter.refuse(
                    "make a layout from an object of its own", "Make it before the launch, and capture it.");
        if (!target.fixed) {
            Shape.Read read = new Shape.EqualRead(target.place, target.sample());
            if (numbers.putIfAbsent(List.of(target.place), read) == null) reads.add(read);
        }
        if (target.kind == Target.Kind.CAPTURED && !ofPlatform.contains(target))
            lifter.premises().forgo();
        return target.sample();
    }

    /** A new target for an object that the item makes, or finds through an array. */
    Target local(Layout layout) {
        lifter.keep(layout.type());
        Target.Kind kind = layout instanceof Layout.Packed ? Target.Kind.PACKED : Target.Kind.LOCAL;
        return new Target(kind, MOST_TARGETS + localCount++, -1, layout, "a local object");
    }

    /** The value of a field of {@code owner}, or of a static field if that is null. */
    Value field(@Nullable Target owner, Field field) {
        if (owner != null && owner.kind == Target.Kind.PACKED) return packed().field(owner, field);
        Builder b = lifter.builder();
        boolean pinned = owner != null && (owner.pinned || lifter.intrinsics().isConstant(owner.type()));
        Class<?> declaring = field.getDeclaringClass();
        boolean boxed = owner != null && Shape.isBoxed(field);
        if (!boxed) lifter.open(field);
        int from = owner == null ? Shape.STATIC : owner.place;
        List<Object> key = List.of(from, field);
        boolean fixed = owner == null ? Modifier.isFinal(field.getModifiers()) : boxed && owner.fixed;
        if (field.getType().isPrimitive()) {
            Element element = Element.of(field.getType());
            Shape.Source source =
                    boxed ? new Shape.BoxValue(from, element) : new Shape.FieldValue(from, field, element);
            if (fixed) {
                long value = owner == null ? Shape.number(field, element, null) : Shape.unbox(element, owner.sample());
                if (value != 0 || !isInitialising(declaring)) {
                    if (owner != null || !lifter.intrinsics().isOwn(declaring))
                        lifter.premises().assume(source, value);
                    return new Value.Scalar(b.constant(element.type(), value));
                }
                lifter.premises().forgo();
            }
            return new Value.Scalar(number(key, source, element.type(), pinned));
        }
        Target target = objects.get(key);
        if (target == null) {
            Object sample = Shape.object(field, owner == null ? null : owner.sample());
            boolean constant = declaring.getPackageName().equals(Intrinsics.MATH_PACKAGE)
                    || field.getName().startsWith("$SwitchMap$");
            if (sample != null && fixed && constant) {
                target = add(Target.Kind.TABLE, tables.size(), sample, field.getName());
                tables.add(encode(sample));
                if (!lifter.intrinsics().isOwn(declaring))
                    lifter.premises().tables.put(field, tables.getLast());
            } else {
                if (earlier != null && objectCount < earlier.length) sample = earlier[objectCount];
                reads.add(new Shape.ObjectRead(from, field, sample == null ? null : sample.getClass(), objectCount));
                target = sample == null ? nothing : add(Target.Kind.CAPTURED, objectCount, sample, field.getName());
                objectCount++;
                if (sample != null) {
                    target.fixed = fixed;
                    target.pinned = pinned;
                    if (fixed && owner == null && ClassFile.isPlatform(declaring)) ofPlatform.add(target);
                }
            }
            objects.put(key, target);
        }
        return Value.Ref.to(b, target);
    }

    /** Whether two targets are one object in a launch. */
    @SuppressWarnings("ReferenceEquality") // It stands for a kernel's own ==.
    Node same(Target first, Target second) {
        Builder b = lifter.builder();
        if (first == second) return b.constant(Type.BOOL, 1);
        if (first == nothing || second == nothing || first.type() != second.type()) return b.constant(Type.BOOL, 0);
        if (first.fixed && second.fixed) {
            int same = first.sample() == second.sample() ? 1 : 0;
            if (first.kind != second.kind) lifter.premises().forgo();
            else if (first.kind == Target.Kind.CAPTURED)
                lifter.premises().assume(new Shape.Identity(first.place, second.place), same);
            return b.constant(Type.BOOL, same);
        }
        if (first.kind == Target.Kind.LITERAL || second.kind == Target.Kind.LITERAL) {
            throw lifter.refuse(
                    "compare strings or classes", "Compare them before the launch, and capture the result.");
        }
        if (first.kind == Target.Kind.TABLE || second.kind == Target.Kind.TABLE) return b.constant(Type.BOOL, 0);
        if (first.kind == Target.Kind.PACKED) return packed().same(first, second);
        if (second.kind == Target.Kind.PACKED) return packed().same(second, first);
        List<Object> key = List.of(Math.min(first.place, second.place), Math.max(first.place, second.place));
        boolean pinned = (first.pinned || first.fixed) && (second.pinned || second.fixed);
        return number(key, new Shape.Identity(first.place, second.place), Type.BOOL, pinned);
    }

    Node property(Target owner, Shape.Property property, Type type) {
        boolean pinned = property == Shape.Property.LENGTH && owner.pinned;
        return number(List.of(owner.place, property), new Shape.PropertyValue(owner.place, property), type, pinned);
    }

    /** A number that each launch reads: into a slot, or if it is pinned, to compare it with the code's constant. */
    private Node number(List<Object> key, Shape.Source source, Type type, boolean pinned) {
        Shape.Read read = numbers.get(key);
        if (read == null) {
            read = pinned
                    ? new Shape.ConstantRead(source, source.of(samples()))
                    : new Shape.SlotRead(source, newSlots(1));
            numbers.put(key, read);
            reads.add(read);
        }
        if (read instanceof Shape.ConstantRead constant) return lifter.builder().constant(type, constant.expected());
        return lifter.builder().function().leaf(Op.SLOT, type, ((Shape.SlotRead) read).slot());
    }

    /** The table of objects of the launch that is being compiled. */
    private @Nullable Object[] samples() {
        @Nullable Object[] samples = new Object[objectCount];
        for (Target target : targets) {
            if (target.kind == Target.Kind.CAPTURED) samples[target.place] = target.sample();
        }
        return samples;
    }

    Node address(Target array) {
        if (array.kind == Target.Kind.PACKED) return packed().address(array);
        Function function = lifter.builder().function();
        if (array.kind == Target.Kind.TABLE) return function.leaf(Op.TABLE, Type.I64, array.place);
        return function.leaf(Op.ADDRESS, Type.I64, addressSlot(array));
    }

    /** The length, as an int for a Java array and as a long for a device array or a segment. */
    Node length(Target array) {
        if (array.kind == Target.Kind.PACKED) return packed().length(array);
        Type type = array.type().isArray() ? Type.I32 : Type.I64;
        if (array.kind == Target.Kind.TABLE || (array.fixed && type == Type.I32)) {
            int length = Array.getLength(array.sample());
            if (array.kind != Target.Kind.TABLE)
                lifter.premises().assume(new Shape.PropertyValue(array.place, Shape.Property.LENGTH), length);
            return lifter.builder().i32(length);
        }
        if (array.sample() instanceof Object[] || (array.pinned && type == Type.I32))
            return property(array, Shape.Property.LENGTH, type);
        return lifter.builder().function().leaf(Op.SLOT, type, addressSlot(array) + 1L);
    }

    Shape shape() {
        List<ArrayUse> arrays = new ArrayList<>();
        List<Integer> places = new ArrayList<>();
        for (Target target : targets) {
            if (target.addressSlot < 0) continue;
            Element element = lifter.intrinsics().deviceElement(target.type());
            ArrayUse.Kind kind = ArrayUse.Kind.DEVICE;
            if (element == null) {
                boolean java = target.type().isArray();
                element = java ? Element.of(target.type().getComponentType()) : Element.BYTE;
                kind = java ? ArrayUse.Kind.JAVA : ArrayUse.Kind.SEGMENT;
            }
            places.add(target.place);
            arrays.add(new ArrayUse(
                    target.name, element, kind, target.written, target.addressSlot, target.addressSlot + 1));
        }
        PackingPlan plan = packed == null ? null : packed.finish(arrays, places);
        return new Shape(body.type(), reads, arrays, places, plan, objectCount, slotCount);
    }

    private Target add(Target.Kind kind, int place, Object sample, String name) {
        if (targets.size() == MOST_TARGETS) {
            throw lifter.refuse(
                    "reach more than " + MOST_TARGETS + " objects",
                    "Copy the data into arrays of primitives before the launch. " + Refusal.THROUGH_AN_ARRAY);
        }
        lifter.keep(sample instanceof Class<?> literal ? literal : sample.getClass());
        targets.add(new Target(kind, targets.size(), place, sample, name));
        return targets.getLast();
    }

    private int addressSlot(Target array) {
        if (array.addressSlot < 0) array.addressSlot = newSlots(2);
        return array.addressSlot;
    }

    /** A new place in the launch's table of objects. */
    int newObject() {
        return objectCount++;
    }

    int newSlots(int count) {
        slotCount += count;
        if (slotCount > MOST_SLOTS) {
            throw lifter.refuse(
                    "read more than " + (MOST_SLOTS - Space.EXTENT_SLOTS)
                            + " captured values and fields (an array counts as two)",
                    "Pack them into an array. " + Refusal.THROUGH_AN_ARRAY);
        }
        return slotCount - count;
    }

    /** A final field that is still zero may yet be assigned, if the launch comes from the class's own initialiser. */
    private static boolean isInitialising(Class<?> type) {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (frame.getMethodName().equals("<clinit>") && frame.getClassName().equals(type.getName())) return true;
        }
        return false;
    }

    static byte[] encode(Object array) {
        Element element = Element.of(array.getClass().getComponentType());
        byte[] bytes = new byte[Array.getLength(array) * element.bytes()];
        for (int k = 0; k < bytes.length; k++) {
            bytes[k] = (byte) (element.unbox(Array.get(array, k / element.bytes())) >> (8 * (k % element.bytes())));
        }
        return bytes;
    }
}
