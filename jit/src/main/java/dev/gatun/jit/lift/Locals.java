package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;

/** Makes, reads and writes the objects and arrays that belong to one item. None of them takes memory. */
final class Locals {
    /** An element is a value of its own, and an index that is not constant chooses among all of them. */
    private static final int MOST_ELEMENTS = 64;

    /** The types of the {@code newarray} instruction, from code 4 on. */
    private static final List<Class<?>> PRIMITIVES = List.of(
            boolean.class, char.class, float.class, double.class, byte.class, short.class, int.class, long.class);

    private final Lifter lifter;

    Locals(Lifter lifter) {
        this.lifter = lifter;
    }

    static boolean isBox(Class<?> type) {
        return type != Void.class && MethodType.methodType(type).hasWrappers();
    }

    static Class<?> primitive(int newArrayCode) {
        return PRIMITIVES.get(newArrayCode - Opcodes.T_BOOLEAN);
    }

    Value.Ref make(CallPath path, Layout layout, List<Value> fields) {
        Target target = path.target(layout, lifter.captures());
        target.copied = false;
        target.stores = 0;
        for (Value field : fields) countStore(field);
        lifter.heap().put(target, fields);
        return Value.Ref.to(lifter.builder(), target);
    }

    Value object(CallPath path, Class<?> type) {
        if (type == StringBuilder.class) {
            return make(
                    path,
                    new Layout.Text(type),
                    List.of(Value.Ref.to(lifter.builder(), lifter.captures().literal(""))));
        }
        lifter.initialise(type);
        Layout.Instance layout = Layout.Instance.of(type);
        List<Value> fields = new ArrayList<>();
        for (Field field : layout.fields()) fields.add(zero(field.getType()));
        return make(path, layout, fields);
    }

    Value box(CallPath path, Class<?> type, Value primitive) {
        return make(path, Layout.Instance.of(type), List.of(primitive));
    }

    /** An array with the given lengths in its first dimensions. */
    Value array(CallPath path, Class<?> type, List<Value> lengths) {
        Node length = lifter.number(lengths.getFirst());
        if (!length.isConstant()) {
            throw lifter.refuse(
                    "create an array unless its length is a constant",
                    "Capture the length as a Constant, or capture an array that has a part for each item.");
        }
        lifter.check(
                lifter.builder().op(Op.LE, lifter.builder().i32(0), length), FaultSite.Builtin.NEGATIVE_LENGTH, length);
        IndexedArrays indexed = lifter.indexed();
        if (length.immediate() > MOST_ELEMENTS
                || indexed.belongsInMemory(lifter.position(), type, (int) length.immediate())) {
            if (type.getComponentType().isPrimitive())
                return lifter.stored().local(path, type, (int) length.immediate());
            throw lifter.refuse(
                    "create an array of more than " + MOST_ELEMENTS + " objects or arrays",
                    "Keep their numbers in arrays of primitives, with rows one after another.");
        }
        List<Value> elements = new ArrayList<>();
        for (int k = 0; k < length.immediate(); k++) {
            lifter.countInstruction();
            Class<?> component = type.getComponentType();
            elements.add(
                    lengths.size() == 1
                            ? zero(component)
                            : array(path.through(k), component, lengths.subList(1, lengths.size())));
        }
        Value.Ref array = make(path, new Layout.Elements(type, elements.size()), elements);
        indexed.noteMade(array.targets().getFirst(), lifter.position(), elements.size());
        return array;
    }

    /** Writes a field of whichever local target the reference points to. */
    void write(Value.Ref object, int field, Value value) {
        Builder b = lifter.builder();
        for (Target target : object.targets()) writeIf(object.is(b, target), target, field, value);
    }

    /** Reads an element of an array, at an index that is in bounds. */
    Value load(Value.Ref array, Node index) {
        Builder b = lifter.builder();
        return array.chooseValue(b, target -> {
            List<Value> elements = lifter.heap().fields(target);
            if (index.isConstant() && index.immediate() >= 0 && index.immediate() < elements.size())
                return elements.get((int) index.immediate());
            lifter.indexed().noteIndexed(target, lifter.position());
            Value chosen = elements.isEmpty() ? zero(target.type().getComponentType()) : elements.getLast();
            for (int k = elements.size() - 2; k >= 0; k--)
                chosen = Value.select(b, isAt(index, k), elements.get(k), chosen);
            return chosen;
        });
    }

    private static void countStore(Value value) {
        for (Target target : value.targets()) target.stores++;
    }

    void store(Value.Ref array, Node index, Value value) {
        countStore(value);
        Builder b = lifter.builder();
        for (Target target : array.targets()) {
            if (!index.isConstant()) lifter.indexed().noteIndexed(target, lifter.position());
            Node chosen = array.is(b, target);
            if (value instanceof Value.Ref ref) {
                lifter.references()
                        .checkFits(ref, target.type().getComponentType(), b.not(chosen), FaultSite.Builtin.ARRAY_STORE);
            }
            for (int k = 0, length = lifter.heap().fields(target).size(); k < length; k++) {
                if (!index.isConstant() || index.isConstant(k))
                    writeIf(b.op(Op.AND, chosen, isAt(index, k)), target, k, value);
            }
        }
    }

    private Node isAt(Node index, int element) {
        if (!index.isConstant()) lifter.countInstruction();
        return lifter.builder().op(Op.EQ, index, element);
    }

    void writeIf(Node condition, Target target, int field, Value value) {
        if (condition.isConstant(0)) return;
        lifter.heap()
                .set(
                        target,
                        field,
                        Value.select(
                                lifter.builder(),
                                condition,
                                value,
                                lifter.heap().fields(target).get(field)));
    }

    private Value zero(Class<?> type) {
        Builder b = lifter.builder();
        return type.isPrimitive()
                ? new Value.Scalar(b.constant(Element.of(type).type(), 0))
                : Value.Ref.to(b, lifter.captures().nothing());
    }
}
