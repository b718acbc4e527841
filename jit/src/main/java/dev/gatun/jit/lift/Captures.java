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
import java.util.List;
import java.util.Map;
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
    private final Map<List<Object>, Integer> slots = new HashMap<>();
    private final Target nothing;
    private final Target body;
    private int objectCount;
    private int localCount;
    private int slotCount = Space.EXTENT_SLOTS;

    Captures(Lifter lifter, Object body) {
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

    /** A new target for an object that the item makes. */
    Target local(Layout layout) {
        lifter.keep(layout.type());
        return new Target(Target.Kind.LOCAL, MOST_TARGETS + localCount++, -1, layout, "a local object");
    }

    /** The value of a field of {@code owner}, or of a static field if that is null. */
    Value field(@Nullable Target owner, Field field) {
        Builder b = lifter.builder();
        Class<?> declaring = field.getDeclaringClass();
        boolean boxed = owner != null && Shape.isBoxed(field);
        if (!boxed) lifter.open(field);
        int from = owner == null ? Shape.STATIC : owner.place;
        List<Object> key = List.of(from, field);
        boolean fixed = owner == null ? Modifier.isFinal(field.getModifiers()) : boxed && owner.fixed;
        if (field.getType().isPrimitive()) {
            Element element = Element.of(field.getType());
            if (fixed) {
                long value = owner == null ? Shape.number(field, element, null) : Shape.unbox(element, owner.sample());
                if (value != 0 || !isInitialising(declaring))
                    return new Value.Scalar(b.constant(element.type(), value));
            }
            if (!slots.containsKey(key)) {
                reads.add(
                        boxed
                                ? new Shape.BoxRead(from, element, slotCount)
                                : new Shape.NumberRead(from, field, element, slotCount));
            }
            return new Value.Scalar(b.function().leaf(Op.SLOT, element.type(), slot(key)));
        }
        Target target = objects.get(key);
        if (target == null) {
            Object sample = Shape.object(field, owner == null ? null : owner.sample());
            boolean constant = declaring.getPackageName().equals(Intrinsics.MATH_PACKAGE)
                    || field.getName().startsWith("$SwitchMap$");
            if (sample != null && fixed && constant) {
                target = add(Target.Kind.TABLE, tables.size(), sample, field.getName());
                tables.add(encode(sample));
            } else {
                reads.add(new Shape.ObjectRead(from, field, sample == null ? null : sample.getClass(), objectCount));
                target = sample == null ? nothing : add(Target.Kind.CAPTURED, objectCount, sample, field.getName());
                objectCount++;
                if (sample != null) target.fixed = fixed;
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
            return b.constant(Type.BOOL, first.sample() == second.sample() ? 1 : 0);
        }
        if (first.kind != Target.Kind.CAPTURED || second.kind != Target.Kind.CAPTURED) {
            throw lifter.refuse(
                    "compare strings or classes", "Compare them before the launch, and capture the result.");
        }
        List<Object> key = List.of(Math.min(first.place, second.place), Math.max(first.place, second.place));
        if (!slots.containsKey(key)) reads.add(new Shape.IdentityRead(first.place, second.place, slotCount));
        return b.function().leaf(Op.SLOT, Type.BOOL, slot(key));
    }

    Node address(Target array) {
        Function function = lifter.builder().function();
        if (array.kind == Target.Kind.TABLE) return function.leaf(Op.TABLE, Type.I64, array.place);
        return function.leaf(Op.ADDRESS, Type.I64, addressSlot(array));
    }

    /** The length, as an int for a Java array and as a long for a device array. */
    Node length(Target array) {
        if (array.kind == Target.Kind.TABLE) return lifter.builder().i32(Array.getLength(array.sample()));
        Type type = array.type().isArray() ? Type.I32 : Type.I64;
        return lifter.builder().function().leaf(Op.SLOT, type, addressSlot(array) + 1L);
    }

    Shape shape() {
        List<ArrayUse> arrays = new ArrayList<>();
        int[] places = new int[targets.size()];
        for (Target target : targets) {
            if (target.addressSlot < 0) continue;
            Element onDevice = lifter.intrinsics().deviceElement(target.type());
            Element element =
                    onDevice != null ? onDevice : Element.of(target.type().getComponentType());
            places[arrays.size()] = target.place;
            arrays.add(new ArrayUse(
                    target.name,
                    element,
                    onDevice != null,
                    target.written,
                    target.addressSlot,
                    target.addressSlot + 1));
        }
        return new Shape(body.type(), reads, arrays, places, objectCount, slotCount);
    }

    private Target add(Target.Kind kind, int place, Object sample, String name) {
        if (targets.size() == MOST_TARGETS) {
            throw lifter.refuse(
                    "reach more than " + MOST_TARGETS + " objects",
                    "Copy the data into arrays of primitives before the launch.");
        }
        lifter.keep(sample instanceof Class<?> literal ? literal : sample.getClass());
        targets.add(new Target(kind, targets.size(), place, sample, name));
        return targets.getLast();
    }

    private int addressSlot(Target array) {
        if (array.addressSlot < 0) array.addressSlot = newSlots(2);
        return array.addressSlot;
    }

    private int slot(List<Object> key) {
        return slots.computeIfAbsent(key, _ -> newSlots(1));
    }

    private int newSlots(int count) {
        slotCount += count;
        if (slotCount > MOST_SLOTS) {
            throw lifter.refuse(
                    "read more than " + (MOST_SLOTS - Space.EXTENT_SLOTS)
                            + " captured values and fields (an array counts as two)",
                    "Pack them into an array.");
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

    private static byte[] encode(Object array) {
        Element element = Element.of(array.getClass().getComponentType());
        byte[] bytes = new byte[Array.getLength(array) * element.bytes()];
        for (int k = 0; k < bytes.length; k++) {
            bytes[k] = (byte) (element.unbox(Array.get(array, k / element.bytes())) >> (8 * (k % element.bytes())));
        }
        return bytes;
    }
}
