package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lifts the use of what captured arrays of references lead to. Such an object is a {@link Layout.Packed} target that holds
 * its number in a {@link Sequence}, and reading a field is a load from a {@link Column}. The plan grows by what the code
 * reads, and learns the classes from the objects of the launch that is being compiled.
 */
final class PackedObjects {
    /** The fields of a packed target. An array has all three, and a device array has its address as its start. */
    static final int NUMBER = 0;

    private static final int START = 1;
    private static final int LENGTH = 2;

    private final Lifter lifter;
    private final PackingPlan plan;
    private final Survey survey;
    private final Map<Target, Sequence> roots = new HashMap<>();
    /** The rows whose elements the code uses. */
    private final Set<Target> rows = new HashSet<>();

    PackedObjects(Lifter lifter) {
        this.lifter = lifter;
        this.plan = new PackingPlan(lifter.captures().newObject());
        this.survey = new Survey(plan);
    }

    static boolean isRow(Target target) {
        return target.kind == Target.Kind.PACKED
                && target.type().isArray()
                && target.type().getComponentType().isPrimitive();
    }

    /** Where the table of objects has the launch's {@link Packing}. */
    int packingPlace() {
        return plan.object;
    }

    /** An element of a captured or packed array of references, at an index that is in bounds. */
    Value element(Target array, Node index) {
        if (array.layout() instanceof Layout.Packed packed) {
            Node number = lifter.builder().op(Op.ADD, part(array, START), index);
            return reference(array, child(packed, null), number);
        }
        Sequence elements = roots.get(array);
        if (elements == null) {
            elements = new Sequence(plan.sequences.size(), array.name + "[]");
            elements.root = array.place;
            roots.put(array, elements);
            survey.start(elements, array.sample());
            add(elements);
        }
        return reference(array, elements, index);
    }

    Value field(Target owner, Field field) {
        if (!Shape.isBoxed(field)) lifter.open(field);
        Layout.Packed packed = layout(owner);
        Node number = part(owner, NUMBER);
        if (!field.getType().isPrimitive()) return reference(owner, child(packed, field), number);
        return new Value.Scalar(load(new Column(packed.sequence(), Column.Kind.FIELD, field), number));
    }

    Node length(Target array) {
        return part(array, LENGTH);
    }

    /** The address of a row's or a device array's first element. */
    Node address(Target array) {
        if (!isRow(array)) return part(array, START);
        Builder b = lifter.builder();
        Node bytes =
                b.op(Op.MUL, b.convert(Type.I64, start(array)), element(array).bytes());
        return b.op(Op.ADD, pool(array), bytes);
    }

    /** The address of the pool that has a row. */
    Node pool(Target row) {
        return address(plan.pools.computeIfAbsent(element(row), _ -> newStorage()));
    }

    /** The index of a row's first element in its pool. */
    Node start(Target row) {
        rows.add(row);
        return part(row, START);
    }

    /** Whether a packed target is the same object as a packed or captured one of its class. */
    Node same(Target packed, Target other) {
        Builder b = lifter.builder();
        if (Enum.class.isAssignableFrom(packed.type())) return b.op(Op.EQ, ordinal(packed), ordinal(other));
        Sequence register = plan.registers.get(packed.type());
        if (other.layout() instanceof Layout.Packed layout
                && layout.sequence() == register
                && layout(packed).sequence() == register) {
            return b.op(Op.EQ, part(packed, NUMBER), part(other, NUMBER));
        }
        return b.op(Op.EQ, identity(packed), identity(other));
    }

    /** One of the objects that a packed target stands for. */
    Object sample(Target target) {
        for (Object entry : survey.of(layout(target).sequence())) {
            if (target.type().isInstance(entry)) return Objects.requireNonNull(entry);
        }
        throw new AssertionError("a sequence learns its classes from its entries");
    }

    /** Completes the plan, and adds the arrays that a launch makes for it, with their places in the table of objects. */
    PackingPlan finish(List<ArrayUse> arrays, List<Integer> places) {
        Set<Element> written = EnumSet.noneOf(Element.class);
        for (Target row : rows) {
            layout(row).sequence().rows.merge(row.type(), row.written, Boolean::logicalOr);
            if (row.written) written.add(element(row));
        }
        plan.pools.forEach((element, storage) -> {
            arrays.add(use("the " + element + "[] rows", element, written.contains(element), storage));
            places.add(storage.object());
        });
        plan.columns.forEach((column, storage) -> {
            Field field = column.field();
            String name = column.sequence().name + (field == null ? "" : "." + field.getName());
            arrays.add(use(name, column.element(), false, storage));
            places.add(storage.object());
        });
        return plan;
    }

    /** The code never asks for the length, so the launch may put it in the address's own slot. */
    private static ArrayUse use(String name, Element element, boolean written, PackingPlan.Storage storage) {
        return new ArrayUse(name, element, ArrayUse.Kind.PACKED, written, storage.slot(), storage.slot());
    }

    private Sequence child(Layout.Packed owner, @Nullable Field field) {
        Sequence child = plan.child(owner.sequence(), owner.type(), field);
        if (child == null) {
            child = new Sequence(plan.sequences.size(), owner.sequence(), owner.type(), field);
            add(child);
        }
        return child;
    }

    /** A new path may lead to objects with which older sequences get more classes than their code provides for. */
    private void add(Sequence sequence) {
        int[] before =
                plan.sequences.stream().mapToInt(older -> older.classes.size()).toArray();
        plan.sequences.add(sequence);
        survey.complete(true);
        for (int k = 0; k < before.length; k++) {
            if (plan.sequences.get(k).classes.size() > before[k]) lifter.liftAgain();
        }
        for (Sequence each : plan.sequences) each.classes.forEach(lifter::keep);
    }

    /** The entry of a sequence that the current instruction reaches from {@code owner}. */
    private Value reference(Target owner, Sequence sequence, Node number) {
        Builder b = lifter.builder();
        List<Class<?>> classes = sequence.classes;
        Node which = classes.size() > 1 ? load(sequence, Column.Kind.CLASS, number) : b.i32(0);
        CallPath path = lifter.site().through(owner).through(sequence);
        Value chosen = Value.Ref.to(b, lifter.captures().nothing());
        for (int k = 0; k < classes.size(); k++) {
            Class<?> type = classes.get(k);
            Node is = b.op(Op.EQ, which, k);
            Value entry;
            if (type == Sequence.NULL) {
                entry = Value.Ref.to(b, lifter.captures().nothing());
            } else if (sequence.refers) {
                Node registered = b.select(is, load(sequence, Column.Kind.NUMBER, number), b.i32(0));
                entry = make(path, new Layout.Packed(type, plan.register(type)), registered);
            } else {
                entry = make(path, new Layout.Packed(type, sequence), number);
            }
            chosen = k == 0 ? entry : Value.select(b, is, entry, chosen);
        }
        return chosen;
    }

    private Value make(CallPath path, Layout.Packed layout, Node number) {
        Builder b = lifter.builder();
        Sequence sequence = layout.sequence();
        List<Node> parts = new ArrayList<>(List.of(number));
        if (layout.type().isArray()) {
            if (sequence.lengthSlots < 0)
                sequence.lengthSlots = lifter.captures().newSlots(2);
            Node least = b.function().leaf(Op.SLOT, Type.I32, sequence.lengthSlots);
            Node greatest = b.function().leaf(Op.SLOT, Type.I32, sequence.lengthSlots + 1L);
            parts.add(load(sequence, Column.Kind.START, number));
            // The clamp changes no length, but tells the range analysis enough to drop a rectangle's checks.
            parts.add(b.op(Op.MAX, b.op(Op.MIN, load(sequence, Column.Kind.LENGTH, number), greatest), least));
        } else if (lifter.intrinsics().deviceElement(layout.type()) != null) {
            parts.add(load(sequence, Column.Kind.DEVICE_ADDRESS, number));
            parts.add(load(sequence, Column.Kind.DEVICE_LENGTH, number));
        }
        List<Value> fields = new ArrayList<>();
        for (Node part : parts) fields.add(new Value.Scalar(part));
        return lifter.locals().make(path, layout, fields);
    }

    private Node ordinal(Target constant) {
        return lifter.number(lifter.fields().read(Value.Ref.to(lifter.builder(), constant), Enum.class, "ordinal"));
    }

    private Node identity(Target target) {
        if (target.layout() instanceof Layout.Packed packed)
            return load(packed.sequence(), Column.Kind.IDENTITY, part(target, NUMBER));
        int slot = plan.identities.computeIfAbsent(
                target.place, _ -> lifter.captures().newSlots(1));
        return lifter.builder().function().leaf(Op.SLOT, Type.I32, slot);
    }

    private Node load(Sequence sequence, Column.Kind kind, Node number) {
        return load(new Column(sequence, kind, null), number);
    }

    private Node load(Column column, Node number) {
        PackingPlan.Storage storage = plan.columns.computeIfAbsent(column, _ -> newStorage());
        return lifter.builder().load(column.element(), address(storage), number);
    }

    private PackingPlan.Storage newStorage() {
        return new PackingPlan.Storage(
                lifter.captures().newObject(), lifter.captures().newSlots(1));
    }

    private Node address(PackingPlan.Storage storage) {
        return lifter.builder().function().leaf(Op.ADDRESS, Type.I64, storage.slot());
    }

    private Node part(Target target, int part) {
        return lifter.number(lifter.heap().fields(target).get(part));
    }

    private static Element element(Target row) {
        return Element.of(row.type().getComponentType());
    }

    private static Layout.Packed layout(Target target) {
        return (Layout.Packed) target.sample();
    }
}
