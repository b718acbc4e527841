package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.objectweb.asm.Opcodes;

/** Lifts the {@code equals} and {@code hashCode} that the JDK generates for a record. */
final class RecordMethods {
    private static final String OBJECT = "Ljava/lang/Object;";

    private final Lifter lifter;
    private final Builder b;
    private final Class<?> type;

    RecordMethods(Lifter lifter, Class<?> type) {
        this.lifter = lifter;
        this.b = lifter.builder();
        this.type = type;
    }

    Value hash(CallPath path, Value record) {
        Node hash = b.i32(0);
        for (RecordComponent component : type.getRecordComponents()) {
            Class<?> declared = component.getType();
            String descriptor = "(" + (declared.isPrimitive() ? declared.descriptorString() : OBJECT) + ")I";
            Node own = call(path, component, "hashCode", descriptor, record);
            hash = b.op(Op.ADD, b.op(Op.MUL, hash, 31), own);
        }
        return new Value.Scalar(hash);
    }

    Value equal(CallPath path, Value record, Value.Ref other) {
        return Objects.requireNonNull(Arrival.split(lifter, other, this::isOfThisClass, those -> {
            if (!isOfThisClass(those.targets().getFirst())) return new Value.Scalar(b.i32(0));
            Node equal = b.constant(Type.BOOL, 1);
            for (RecordComponent component : type.getRecordComponents()) {
                String each = component.getType().descriptorString();
                Node same = component.getType().isPrimitive()
                        ? b.op(Op.EQ, call(path, component, "compare", "(" + each + each + ")I", record, those), 0)
                        : b.op(Op.NE, call(path, component, "equals", "(" + OBJECT + OBJECT + ")Z", record, those), 0);
                equal = b.op(Op.AND, equal, same);
            }
            return new Value.Scalar(b.select(equal, b.i32(1), b.i32(0)));
        }));
    }

    private boolean isOfThisClass(Target target) {
        return target.kind != Target.Kind.NULL && target.type() == type;
    }

    /** Calls a static method of the component's box, or of {@link Objects}, on that component of each record. */
    private Node call(CallPath path, RecordComponent component, String name, String descriptor, Value... records) {
        Class<?> declared = component.getType();
        Class<?> owner =
                declared.isPrimitive() ? MethodType.methodType(declared).wrap().returnType() : Objects.class;
        List<Value> arguments = new ArrayList<>();
        for (Value record : records) arguments.add(lifter.fields().read(record, type, component.getName()));
        CallPath each = path.through(component.getName());
        return lifter.number(Objects.requireNonNull(
                lifter.calls().call(each, Opcodes.INVOKESTATIC, owner, name, descriptor, arguments)));
    }
}
