package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Atomic;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Region;
import dev.gatun.jit.ir.Type;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lifts loads, stores and atomics on the elements of every kind of array. */
final class Accesses {
    private final Lifter lifter;

    Accesses(Lifter lifter) {
        this.lifter = lifter;
    }

    Node length(Value array) {
        Builder b = lifter.builder();
        return lifter.references().nonNull(array).choose(b, target -> {
            if (target.layout() instanceof Layout.Elements local) return b.i32(local.length());
            if (target.layout() instanceof Layout.Stored) return lifter.stored().length(target);
            if (target.kind == Target.Kind.LOCAL)
                throw lifter.refuseStrings("use the array that a message is built from");
            return lifter.captures().length(target);
        });
    }

    Value load(Value array, Value index) {
        Builder b = lifter.builder();
        return Objects.requireNonNull(Arrival.split(
                lifter, lifter.references().nonNull(array), Accesses::storage, ref -> {
                    Node at = checked(ref, lifter.number(index));
                    Target first = ref.targets().getFirst();
                    if (isInRegisters(first)) return lifter.locals().load(ref, at);
                    if (holdsReferences(first))
                        return lifter.captures().packed().element(first, at);
                    Element element = element(first);
                    if (first.kind == Target.Kind.TABLE && ref.targets().size() == 1 && at.isConstant()) {
                        return new Value.Scalar(b.constant(
                                element.type(), element.unbox(Array.get(first.sample(), (int) at.immediate()))));
                    }
                    return new Value.Scalar(
                            b.access(Op.LOAD, element.type(), element, region(first), base(ref), fromBase(ref, at)));
                }));
    }

    void store(Value array, Value index, Value value) {
        Builder b = lifter.builder();
        Arrival.split(lifter, lifter.references().nonNull(array), Accesses::storage, ref -> {
            Target first = ref.targets().getFirst();
            if (isInRegisters(first)) {
                lifter.locals().store(ref, checked(ref, lifter.number(index)), value);
                return null;
            }
            if (value instanceof Value.Ref) throw refuseStore(value);
            Node at = checked(ref, lifter.number(index));
            b.access(
                    Op.STORE,
                    Type.VOID,
                    element(first),
                    region(first),
                    base(ref),
                    fromBase(ref, at),
                    lifter.number(value));
            noteWrite(ref);
            return null;
        });
    }

    /** On an array that no other item can see, it is a plain load and store. */
    @Nullable
    Value atomic(Atomic atomic, Value array, Value index, Node[] values) {
        Builder b = lifter.builder();
        return Arrival.split(lifter, lifter.references().nonNull(array), Accesses::storage, ref -> {
            Target first = ref.targets().getFirst();
            if (isInRegisters(first) || region(first) == Region.PRIVATE) {
                Value old = load(ref, index);
                store(ref, index, new Value.Scalar(atomic.apply(b, lifter.number(old), values)));
                return atomic == Atomic.RELEASE ? null : old;
            }
            Node[] operands = new Node[2 + values.length];
            operands[1] = fromBase(ref, checked(ref, lifter.number(index)));
            operands[0] = base(ref);
            System.arraycopy(values, 0, operands, 2, values.length);
            if (atomic != Atomic.ACQUIRE) noteWrite(ref);
            return Primitives.valueOf(b.atomic(atomic, element(first), region(first), operands));
        });
    }

    private void noteWrite(Value.Ref array) {
        if (array.targets().getFirst().layout() instanceof Layout.Stored) return;
        for (Target target : array.targets()) target.written = true;
        lifter.messages().noteWrite();
    }

    private static boolean isInRegisters(Target array) {
        return storage(array) == Target.Kind.LOCAL;
    }

    private static Region region(Target array) {
        return array.layout() instanceof Layout.Stored stored ? stored.region() : Region.GLOBAL;
    }

    Refusal refuseStore(Value reference) {
        boolean own = reference.targets().getLast().kind == Target.Kind.LOCAL;
        return lifter.refuse(
                own ? "let an object escape into a captured array" : "store a reference in a captured array",
                "Write its fields or its index to arrays of primitives.");
    }

    /** Arrays with equal storage are read and written by the same code. */
    private static Object storage(Target array) {
        if (array.layout() instanceof Layout.Stored stored) return stored.region();
        return array.kind != Target.Kind.LOCAL && holdsReferences(array) ? array : array.kind;
    }

    private static boolean holdsReferences(Target array) {
        return Object[].class.isAssignableFrom(array.type());
    }

    /** Rows are reached from their pool's address, which all items share, so that neighbours can be loaded together. */
    Node base(Value.Ref array) {
        Target first = array.targets().getFirst();
        if (first.layout() instanceof Layout.Stored) return array.choose(lifter.builder(), lifter.stored()::address);
        if (PackedObjects.isRow(first)) return lifter.captures().packed().pool(first);
        return array.choose(lifter.builder(), lifter.captures()::address);
    }

    private Node fromBase(Value.Ref array, Node index) {
        if (!PackedObjects.isRow(array.targets().getFirst())) return index;
        Builder b = lifter.builder();
        return b.op(Op.ADD, array.choose(b, lifter.captures().packed()::start), index);
    }

    Element element(Target array) {
        Element onDevice = lifter.intrinsics().deviceElement(array.type());
        return onDevice != null ? onDevice : Element.of(array.type().getComponentType());
    }

    private Node checked(Value.Ref array, Node index) {
        Builder b = lifter.builder();
        Node length = length(array);
        // A long index that was an int is checked as one, and 2^31 is above every int that is not negative.
        if (index.op() == Op.CONVERT
                && index.type() == Type.I64
                && index.operand(0).type() == Type.I32) index = index.operand(0);
        if (b.function().setting().unchecked()) return index;
        Node limit = length.type() == index.type() ? length : b.convert(Type.I32, b.op(Op.MIN, length, 1L << 31));
        boolean onDevice = length.type() == Type.I64;
        lifter.check(
                b.op(Op.BELOW, index, limit),
                onDevice ? FaultSite.Builtin.DEVICE_INDEX : FaultSite.Builtin.JAVA_INDEX,
                index,
                length);
        return index;
    }
}
