package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import java.util.List;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** Lifts the uses that javac makes of {@code invokedynamic}: joining strings, lambdas, and switches on patterns. */
final class DynamicCalls {
    private final Lifter lifter;
    private final Builder b;
    private final Class<?> from;

    DynamicCalls(Lifter lifter, Class<?> from) {
        this.lifter = lifter;
        this.b = lifter.builder();
        this.from = from;
    }

    Value lift(CallPath path, InvokeDynamicInsnNode call, List<Value> operands) {
        return switch (call.bsm.getOwner()) {
            case "java/lang/invoke/StringConcatFactory" -> lifter.messages().join(path, call, from, operands);
            case "java/lang/invoke/LambdaMetafactory" -> {
                Class<?> type = lifter.load(
                        org.objectweb.asm.Type.getReturnType(call.desc).getInternalName(), from);
                yield lifter.locals().make(path, new Layout.Closure(type, (Handle) call.bsmArgs[1], from), operands);
            }
            case "java/lang/runtime/SwitchBootstraps" -> new Value.Scalar(firstMatch(call, operands));
            default -> {
                if (!call.bsm.getOwner().equals("java/lang/runtime/ObjectMethods")) {
                    throw lifter.refuse(
                            "make the dynamic call " + call.name + " through "
                                    + Refusal.simpleName(call.bsm.getOwner()),
                            "Write the method in Java.");
                }
                Value record = operands.getFirst();
                if (call.name.equals("toString")) yield lifter.messages().text(path, record);
                RecordMethods methods = new RecordMethods(lifter, from);
                yield call.name.equals("equals")
                        ? methods.equal(path, record, lifter.reference(operands.getLast()))
                        : methods.hash(path, record);
            }
        };
    }

    /** The number of the first label, from the second operand on, that the first matches; or -1 for null. */
    private Node firstMatch(InvokeDynamicInsnNode call, List<Value> operands) {
        if (!(operands.getFirst() instanceof Value.Ref selector))
            throw lifter.refuse("switch on patterns of a primitive", "Use if and else.");
        Node start = lifter.number(operands.get(1));
        Node found = b.i32(call.bsmArgs.length);
        for (int k = call.bsmArgs.length - 1; k >= 0; k--) {
            Object label = call.bsmArgs[k];
            Node matches = selector.choose(
                    b, target -> target.kind == Target.Kind.NULL ? truth(false) : matches(target, label));
            found = b.select(b.op(Op.AND, b.op(Op.LE, start, k), matches), b.i32(k), found);
        }
        return b.select(selector.isAny(b, target -> target.kind == Target.Kind.NULL), b.i32(-1), found);
    }

    private Node matches(Target target, Object label) {
        Value.Ref ref = Value.Ref.to(b, target);
        if (label instanceof org.objectweb.asm.Type type)
            return lifter.references().isInstance(ref, lifter.load(type.getInternalName(), from));
        if (label instanceof Integer number) {
            if (!Locals.isBox(target.type())) return truth(false);
            return b.op(Op.EQ, lifter.number(lifter.fields().read(ref, target.type(), "value")), number);
        }
        if (target.type() == String.class) throw lifter.refuseStrings("switch on a string");
        if (!Enum.class.isAssignableFrom(target.type())) return truth(false);
        Class<?> type = target.type().isEnum() ? target.type() : target.type().getSuperclass();
        if (label instanceof ConstantDynamic constant) {
            // It describes an enum constant, by a description of its class and then its name.
            Object className = ((ConstantDynamic) constant.getBootstrapMethodArgument(1)).getBootstrapMethodArgument(1);
            if (!className.equals(type.getName())) return truth(false);
            label = constant.getBootstrapMethodArgument(2);
        }
        return lifter.references().same(ref, lifter.reference(lifter.fields().readStatic(type, (String) label)));
    }

    private Node truth(boolean value) {
        return b.constant(Type.BOOL, value ? 1 : 0);
    }
}
