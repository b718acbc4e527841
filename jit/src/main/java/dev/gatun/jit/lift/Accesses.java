package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.objectweb.asm.tree.FieldInsnNode;

/** Lifts what goes through a reference, apart from calls: array elements, fields, casts and comparisons. */
final class Accesses {
    private final Lifter lifter;

    Accesses(Lifter lifter) {
        this.lifter = lifter;
    }

    /** Checks that a reference is not null, and returns it without that target. */
    Value.Ref nonNull(Value value) {
        Value.Ref ref = lifter.reference(value);
        if (ref.targets().getFirst().kind != Target.Kind.NULL) return ref;
        Builder b = lifter.builder();
        lifter.check(b.not(ref.is(b, ref.targets().getFirst())), FaultSite.Builtin.NULL);
        return new Value.Ref(ref.tag(), ref.targets().subList(1, ref.targets().size()));
    }

    Node length(Value array) {
        Value.Ref ref = nonNull(array);
        List<Node> lengths = new ArrayList<>();
        for (Target target : ref.targets()) {
            if (target.type().isArray() && !target.type().getComponentType().isPrimitive()) {
                throw lifter.refuse(
                        "use an array of arrays or objects",
                        "Flatten it into one array of primitives before the launch.");
            }
            lengths.add(lifter.captures().length(target));
        }
        return ref.choose(lifter.builder(), lengths);
    }

    Node load(Value array, Value index) {
        Value.Ref ref = nonNull(array);
        return lifter.builder().load(element(ref), address(ref), checked(ref, lifter.number(index)));
    }

    void store(Value array, Value index, Value value) {
        Value.Ref ref = nonNull(array);
        for (Target target : ref.targets()) target.written = true;
        lifter.builder().store(element(ref), address(ref), checked(ref, lifter.number(index)), lifter.number(value));
    }

    private Element element(Value.Ref array) {
        Class<?> type = array.targets().getFirst().type();
        Element onDevice = lifter.intrinsics().deviceElement(type);
        return onDevice != null ? onDevice : Element.of(type.getComponentType());
    }

    private Node address(Value.Ref array) {
        List<Node> addresses = new ArrayList<>();
        for (Target target : array.targets()) addresses.add(lifter.captures().address(target));
        return array.choose(lifter.builder(), addresses);
    }

    private Node checked(Value.Ref array, Node index) {
        Builder b = lifter.builder();
        Node length = length(array);
        // A long index that was an int is checked as one, and 2^31 is above every int that is not negative.
        if (index.op() == Op.CONVERT
                && index.type() == Type.I64
                && index.operand(0).type() == Type.I32) index = index.operand(0);
        Node limit = length.type() == index.type() ? length : b.convert(Type.I32, b.op(Op.MIN, length, 1L << 31));
        boolean onDevice = length.type() == Type.I64;
        lifter.check(
                b.op(Op.BELOW, index, limit),
                onDevice ? FaultSite.Builtin.DEVICE_INDEX : FaultSite.Builtin.JAVA_INDEX,
                index,
                length);
        return index;
    }

    Value staticField(Class<?> from, FieldInsnNode instruction) {
        Class<?> owner = lifter.load(instruction.owner, from);
        if (instruction.name.equals("$assertionsDisabled") && ClassFile.isPlatform(owner)) {
            return new Value.Scalar(lifter.builder().i32(1));
        }
        return lifter.captures().field(null, find(owner, instruction.name));
    }

    Value field(Value object, Class<?> named, String name) {
        Builder b = lifter.builder();
        Value.Ref ref = nonNull(object);
        Field field = find(named, name);
        List<Node> nodes = new ArrayList<>();
        List<Target> targets = List.of();
        for (Target owner : ref.targets()) {
            Value value = lifter.captures().field(owner, field);
            nodes.add(Objects.requireNonNull(Arrival.nodeOf(value)));
            if (value instanceof Value.Ref read) targets = Value.Ref.union(targets, read.targets());
        }
        Node chosen = ref.choose(b, nodes);
        return targets.isEmpty() ? new Value.Scalar(chosen) : new Value.Ref(chosen, targets);
    }

    private Field find(Class<?> owner, String name) {
        for (Class<?> type : Callee.supertypes(owner)) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) return field;
            }
        }
        throw lifter.refuse(
                "read " + owner.getName() + "." + name + ", which reflection does not show",
                "Compile the classes together again.");
    }

    Node same(Value.Ref first, Value.Ref second) {
        Builder b = lifter.builder();
        List<Node> rows = new ArrayList<>();
        for (Target one : first.targets()) {
            List<Node> row = new ArrayList<>();
            for (Target other : second.targets()) row.add(lifter.captures().same(one, other));
            rows.add(second.choose(b, row));
        }
        return first.choose(b, rows);
    }

    Node isInstance(Value.Ref ref, Class<?> type) {
        return ref.isAny(
                lifter.builder(), target -> target.kind != Target.Kind.NULL && type.isInstance(target.sample()));
    }

    Value cast(Value value, Class<?> from, String typeName) {
        if (!(value instanceof Value.Ref ref)) return value;
        Class<?> type = lifter.load(typeName, from);
        List<Target> passing = new ArrayList<>(ref.targets());
        passing.removeIf(target -> target.kind != Target.Kind.NULL && !type.isInstance(target.sample()));
        lifter.check(ref.isAny(lifter.builder(), passing::contains), FaultSite.Builtin.CAST);
        return new Value.Ref(ref.tag(), passing);
    }
}
