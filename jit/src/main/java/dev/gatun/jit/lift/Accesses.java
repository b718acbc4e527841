package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Atomic;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Region;
import dev.gatun.jit.ir.Type;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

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
        return ref.narrowed(b, ref.targets().subList(1, ref.targets().size()));
    }

    Node length(Value array) {
        Builder b = lifter.builder();
        return nonNull(array).choose(b, target -> {
            if (target.layout() instanceof Layout.Elements local) return b.i32(local.length());
            if (target.layout() instanceof Layout.Stored) return lifter.stored().length(target);
            if (target.kind == Target.Kind.LOCAL)
                throw lifter.refuseStrings("use the array that a message is built from");
            return lifter.captures().length(target);
        });
    }

    Value load(Value array, Value index) {
        Builder b = lifter.builder();
        return Objects.requireNonNull(Arrival.split(lifter, nonNull(array), Accesses::storage, ref -> {
            Node at = checked(ref, lifter.number(index));
            Target first = ref.targets().getFirst();
            if (isInRegisters(first)) return lifter.locals().load(ref, at);
            if (holdsReferences(first)) return lifter.captures().packed().element(first, at);
            Element element = element(first);
            if (first.kind == Target.Kind.TABLE && ref.targets().size() == 1 && at.isConstant()) {
                return new Value.Scalar(
                        b.constant(element.type(), element.unbox(Array.get(first.sample(), (int) at.immediate()))));
            }
            return new Value.Scalar(
                    b.access(Op.LOAD, element.type(), element, region(first), base(ref), fromBase(ref, at)));
        }));
    }

    void store(Value array, Value index, Value value) {
        Builder b = lifter.builder();
        Arrival.split(lifter, nonNull(array), Accesses::storage, ref -> {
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
        return Arrival.split(lifter, nonNull(array), Accesses::storage, ref -> {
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
    private Node base(Value.Ref array) {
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

    private Element element(Target array) {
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

    Value staticField(Class<?> named, String name) {
        if (name.equals("$assertionsDisabled") && ClassFile.isPlatform(named))
            return new Value.Scalar(lifter.builder().i32(1));
        Field field = find(named, name);
        lifter.initialise(field.getDeclaringClass());
        return lifter.captures().field(null, field);
    }

    Value field(Value object, Class<?> named, String name) {
        Field field = find(named, name);
        return nonNull(object)
                .chooseValue(
                        lifter.builder(),
                        target -> target.kind == Target.Kind.LOCAL
                                ? lifter.heap().fields(target).get(indexOf(target, field))
                                : lifter.captures().field(target, field));
    }

    void writeField(Value object, Class<?> named, String name, Value value) {
        Field field = find(named, name);
        Value.Ref ref = nonNull(object);
        for (Target target : ref.targets()) {
            if (target.kind != Target.Kind.LOCAL || target.unified || target.copied)
                throw refuseWrite(named, name, value);
            lifter.locals().writeIf(ref.is(lifter.builder(), target), target, indexOf(target, field), value);
        }
    }

    Refusal refuseWrite(Class<?> named, String name, Value value) {
        String field = "the field " + named.getSimpleName() + "." + name;
        for (Target target : value.targets()) {
            if (target.kind == Target.Kind.LOCAL)
                return lifter.refuse("let an object escape into " + field, "Write its fields to arrays of primitives.");
        }
        return lifter.refuse("write " + field + ", which other items share", "Write results to an array.");
    }

    private int indexOf(Target local, Field field) {
        if (local.layout() instanceof Layout.Instance instance)
            return instance.fields().indexOf(field);
        throw lifter.refuse(
                "use the field " + field.getName() + " of an exception", "Pass the value to its constructor.");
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
        return first.choose(b, one -> second.choose(b, other -> same(one, other)));
    }

    private Node same(Target one, Target other) {
        if (one.kind != Target.Kind.LOCAL && other.kind != Target.Kind.LOCAL)
            return lifter.captures().same(one, other);
        if (one != other && (mayBe(one, other) || mayBe(other, one))) {
            throw lifter.refuse(
                    "compare strings, boxes or objects of earlier iterations by identity", "Compare what they hold.");
        }
        return lifter.builder().constant(Type.BOOL, one == other ? 1 : 0);
    }

    /** Whether a local target may be the same object as another target. */
    private static boolean mayBe(Target local, Target other) {
        Layout layout = local.layout();
        if (layout == null || local.kind != Target.Kind.LOCAL) return false;
        if (layout instanceof Layout.Hosted hosted)
            return other.kind != Target.Kind.NULL || hosted.action() instanceof Action.Call(Method _);
        if (other.kind == Target.Kind.NULL || local.type() != other.type()) return false;
        boolean bothCarried = local.carried && other.carried && other.kind == Target.Kind.LOCAL;
        return Locals.isBox(local.type()) || local.unified || (bothCarried && !layout.isMutable());
    }

    Node isInstance(Value.Ref ref, Class<?> type) {
        return ref.isAny(lifter.builder(), target -> {
            if (target.kind == Target.Kind.NULL) return false;
            boolean known = type.isAssignableFrom(target.type());
            if (!known && isOfUnknownClass(target))
                throw lifter.refuseStrings("test the class of what a message is built from");
            return known;
        });
    }

    /** Whether the reference may be assigned to the type. */
    Node fits(Value.Ref ref, Class<?> type) {
        return ref.isAny(lifter.builder(), target -> fits(target, type));
    }

    private static boolean fits(Target target, Class<?> type) {
        // A lambda's other interfaces are only marks, and the host's own call will test what it is given.
        boolean lenient = isOfUnknownClass(target) || (target.layout() instanceof Layout.Closure && type.isInterface());
        return target.kind == Target.Kind.NULL || lenient || type.isAssignableFrom(target.type());
    }

    private static boolean isOfUnknownClass(Target target) {
        return target.layout() instanceof Layout.Hosted hosted
                && hosted.action() instanceof Action.Call(Method _)
                && hosted.type() != String.class;
    }

    Value cast(Value value, Class<?> type) {
        if (!(value instanceof Value.Ref ref)) return value;
        lifter.check(fits(ref, type), FaultSite.Builtin.CAST);
        List<Target> passing = new ArrayList<>(ref.targets());
        passing.removeIf(target -> !fits(target, type));
        return ref.narrowed(lifter.builder(), passing);
    }
}
