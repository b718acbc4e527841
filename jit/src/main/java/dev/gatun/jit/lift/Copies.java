package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Lifts the JDK's methods that copy arrays and objects, which are native or use reflection. */
final class Copies {
    /** Up to this many constants, an enum's {@code values()} is a local array. */
    private static final int FEW_CONSTANTS = 64;

    /** How far two expressions are compared. */
    private static final int DEPTH = 6;

    private static final String COPY = "(Ljava/lang/Object;ILjava/lang/Object;IILjava/lang/String;)V";

    private final Lifter lifter;
    private final Builder b;

    Copies(Lifter lifter) {
        this.lifter = lifter;
        this.b = lifter.builder();
    }

    static boolean lifts(Class<?> owner, String name, int argumentCount) {
        return switch (name) {
            case "arraycopy" -> owner == System.class;
            case "copyOf" -> owner == Arrays.class && argumentCount == 2;
            case "copyOfRange" -> owner == Arrays.class && argumentCount == 3;
            case "clone" -> owner.isArray();
            case "values" -> owner.isEnum() && argumentCount == 0;
            case "getLength" -> owner == Array.class;
            case "move" -> owner == StandIns.class;
            default -> false;
        };
    }

    @Nullable
    Value lift(CallPath path, Class<?> owner, String name, List<Value> arguments) {
        if (name.equals("values")) return values(path, owner);
        Accesses accesses = lifter.accesses();
        Value.Ref source = lifter.references().nonNull(arguments.getFirst());
        if (name.equals("move")) {
            accesses.store(arguments.get(2), arguments.get(3), accesses.load(source, arguments.get(1)));
            return null;
        }
        if (name.equals("getLength")) return new Value.Scalar(accesses.length(source));
        if (name.equals("clone")) {
            return Arrival.split(
                    lifter,
                    source,
                    target -> target,
                    one -> copy(path.through(one.targets()), one.targets().getFirst()));
        }
        return Arrival.split(lifter, source, Target::type, from -> {
            CallPath each = path.through(from.targets().getFirst().type());
            if (name.equals("arraycopy")) return arraycopy(each, from, arguments);
            Node start = arguments.size() == 3 ? lifter.number(arguments.get(1)) : b.i32(0);
            return part(each, from, start, distance(start, lifter.number(arguments.getLast())));
        });
    }

    /** The length of a range, which is a constant for the likes of {@code 3 * i} to {@code 3 * i + 3}. */
    private Node distance(Node from, Node to) {
        if (!areEqual(from.withoutOffset(), to.withoutOffset(), DEPTH)) return b.op(Op.SUB, to, from);
        return b.i32((int) (to.offset() - from.offset()));
    }

    private static boolean areEqual(Node first, Node second, int depth) {
        if (first == second) return true;
        boolean alike = first.op() == second.op()
                && first.type() == second.type()
                && first.op().isPure();
        if (!alike || depth == 0 || first.arity() == 0) return false;
        for (int k = 0; k < first.arity(); k++) {
            if (!areEqual(first.operand(k), second.operand(k), depth - 1)) return false;
        }
        return true;
    }

    /** What {@link Object#clone} gives for an object that is not an array. */
    Value cloneObject(CallPath path, Value.Ref object) {
        return Objects.requireNonNull(Arrival.split(lifter, object, Target::type, same -> {
            Class<?> type = same.targets().getFirst().type();
            if (!Cloneable.class.isAssignableFrom(type)) {
                String name = type.getName();
                lifter.check(b.constant(Type.BOOL, 0), (_, _) -> new CloneNotSupportedException(name));
            }
            Layout.Instance layout = Layout.Instance.of(type);
            List<Value> fields = new ArrayList<>();
            for (Field field : layout.fields())
                fields.add(lifter.fields().read(same, field.getDeclaringClass(), field.getName()));
            return lifter.locals().make(path, layout, fields);
        }));
    }

    private Value values(CallPath path, Class<?> type) {
        lifter.initialise(type);
        Object[] constants = type.getEnumConstants();
        if (constants.length > FEW_CONSTANTS) return lifter.fields().readStatic(type, "$VALUES");
        List<Value> elements = new ArrayList<>();
        for (Object constant : constants) elements.add(lifter.fields().readStatic(type, ((Enum<?>) constant).name()));
        return lifter.locals().make(path, new Layout.Elements(type.arrayType(), elements.size()), elements);
    }

    private Value copy(CallPath path, Target array) {
        if (array.layout() instanceof Layout.Elements layout)
            return lifter.locals().make(path, layout, lifter.heap().fields(array));
        Value.Ref ref = Value.Ref.to(b, array);
        Node length = lifter.accesses().length(ref);
        if (!length.isConstant()) {
            throw lifter.refuse(
                    "clone an array whose length is not a constant",
                    "Use Arrays.copyOf with a constant length, or capture the array as a Constant.");
        }
        return part(path, ref, b.i32(0), length);
    }

    private Value part(CallPath path, Value.Ref array, Node start, Node length) {
        Class<?> type = array.targets().getFirst().type();
        Value made = lifter.locals().array(path, type, List.of(new Value.Scalar(length)));
        Node count = b.op(Op.MIN, b.op(Op.SUB, lifter.accesses().length(array), start), length);
        move(path, array, new Value.Scalar(start), made, new Value.Scalar(b.i32(0)), new Value.Scalar(count));
        return made;
    }

    private @Nullable Value arraycopy(CallPath path, Value.Ref source, List<Value> arguments) {
        Class<?> from = source.targets().getFirst().type();
        return Arrival.split(lifter, lifter.references().nonNull(arguments.get(2)), Target::type, target -> {
            Class<?> to = target.targets().getFirst().type();
            boolean references = Object[].class.isAssignableFrom(from) && Object[].class.isAssignableFrom(to);
            if (!references && (from != to || !from.isArray())) {
                String message = mismatch(from, to);
                lifter.check(b.constant(Type.BOOL, 0), (_, _) -> new ArrayStoreException(message));
            }
            for (Target each : target.targets()) {
                if (references && each.kind != Target.Kind.LOCAL)
                    throw lifter.accesses().refuseStore(source);
            }
            move(path.through(to), source, arguments.get(1), target, arguments.get(3), arguments.get(4));
            return null;
        });
    }

    private void move(CallPath path, Value source, Value from, Value target, Value to, Value count) {
        Value name = Value.Ref.to(
                b, lifter.captures().literal(nameOf(source.targets().getFirst().type())));
        List<Value> arguments = List.of(source, from, target, to, count, name);
        lifter.calls().call(path, Opcodes.INVOKESTATIC, StandIns.class, "arraycopy", COPY, arguments);
    }

    /** The JVM's wording. */
    private static String mismatch(Class<?> from, Class<?> to) {
        if (!from.isArray()) return "arraycopy: source type " + from.getName() + " is not an array";
        if (!to.isArray()) return "arraycopy: destination type " + to.getName() + " is not an array";
        return "arraycopy: type mismatch: can not copy " + nameOf(from) + "[] into " + nameOf(to) + "[]";
    }

    private static String nameOf(Class<?> array) {
        return array.getComponentType().isPrimitive() ? array.getComponentType().getName() : "object array";
    }
}
