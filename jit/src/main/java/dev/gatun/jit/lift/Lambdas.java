package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Type;
import java.io.Serializable;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;

/** Finds and calls the method that a lambda stands for, whether it was captured or made in the kernel. */
final class Lambdas {
    private final Lifter lifter;
    private final Map<Class<?>, SerializedLambda> described = new HashMap<>();

    Lambdas(Lifter lifter) {
        this.lifter = lifter;
    }

    static boolean isLambda(Target target) {
        Class<?> type = target.type();
        return target.layout() instanceof Layout.Closure
                || (type.isHidden() && type.getName().contains("$$Lambda"));
    }

    /** All that decides what a class of lambda does, but for the code of the classes that it names. */
    static String identity(Class<?> type, SerializedLambda lambda) {
        StringJoiner parts = new StringJoiner(" ");
        parts.add(lambda.getCapturingClass()).add(lambda.getImplClass()).add(lambda.getImplMethodName());
        parts.add(lambda.getImplMethodSignature()).add(lambda.getInstantiatedMethodType());
        parts.add(Integer.toString(lambda.getImplMethodKind())).add(Integer.toString(lambda.getCapturedArgCount()));
        for (Class<?> each : type.getInterfaces()) parts.add(each.getName());
        return parts.toString();
    }

    /** A name for the kernel that is an identifier on every target. */
    String nameOf(Target body) {
        String name = Refusal.simpleName(body.type().getName());
        if (isLambda(body)) {
            SerializedLambda lambda = describe(body);
            String method = lambda.getImplMethodName();
            if (method.startsWith("lambda$")) method = method.substring(7, Math.max(7, method.indexOf('$', 7)));
            name = Refusal.simpleName(lambda.getImplClass()) + "_" + method;
        }
        StringBuilder plain = new StringBuilder();
        for (int k = 0; k < name.length(); k++) {
            char c = name.charAt(k);
            plain.append(c < 128 && Character.isLetterOrDigit(c) ? c : '_');
        }
        return plain.toString();
    }

    /** Calls the lambda's method on what it captured, and then on the call's own arguments. */
    @Nullable
    Value call(CallPath path, Callee declared, List<Value> arguments) {
        Value.Ref receiver = lifter.reference(arguments.getFirst());
        Target first = receiver.targets().getFirst();
        List<Value> passed = new ArrayList<>();
        Handle method;
        Class<?> host = first.type();
        if (first.layout() instanceof Layout.Closure closure) {
            method = closure.implementation();
            host = closure.host();
            for (int k = 0; k < lifter.heap().fields(first).size(); k++) {
                int field = k;
                passed.add(receiver.chooseValue(
                        lifter.builder(), target -> lifter.heap().fields(target).get(field)));
            }
        } else {
            SerializedLambda lambda = describe(first);
            method = new Handle(
                    lambda.getImplMethodKind(),
                    lambda.getImplClass(),
                    lambda.getImplMethodName(),
                    lambda.getImplMethodSignature(),
                    false);
            for (int k = 1; k <= lambda.getCapturedArgCount(); k++)
                passed.add(lifter.fields().read(receiver, host, "arg$" + k));
        }
        MethodType given = MethodType.fromMethodDescriptorString(declared.descriptor(), host.getClassLoader());
        MethodType wanted = MethodType.fromMethodDescriptorString(method.getDesc(), host.getClassLoader());
        Class<?> owner = lifter.load(method.getOwner(), host);
        boolean hasReceiver =
                method.getTag() != Opcodes.H_INVOKESTATIC && method.getTag() != Opcodes.H_NEWINVOKESPECIAL;
        if (hasReceiver) wanted = wanted.insertParameterTypes(0, owner);
        for (int k = 1; k < arguments.size(); k++) {
            passed.add(adapt(
                    path.through(k),
                    arguments.get(k),
                    given.parameterType(k - 1),
                    wanted.parameterType(passed.size())));
        }
        Value result = invoke(path, method, owner, passed);
        if (result == null || given.returnType() == void.class) return null;
        return adapt(path.through(0), result, wanted.returnType(), given.returnType());
    }

    private @Nullable Value invoke(CallPath path, Handle method, Class<?> owner, List<Value> arguments) {
        int opcode = switch (method.getTag()) {
            case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
            case Opcodes.H_INVOKESPECIAL, Opcodes.H_NEWINVOKESPECIAL -> Opcodes.INVOKESPECIAL;
            default -> Opcodes.INVOKEVIRTUAL;
        };
        if (method.getTag() != Opcodes.H_NEWINVOKESPECIAL)
            return lifter.calls().call(path, opcode, owner, method.getName(), method.getDesc(), arguments);
        if (Throwable.class.isAssignableFrom(owner))
            return lifter.messages().call(path, new Callee(owner, "<init>", method.getDesc(), 0), arguments);
        Value made = lifter.locals().object(path, owner);
        arguments.addFirst(made);
        lifter.calls().call(path, opcode, owner, method.getName(), method.getDesc(), arguments);
        return made;
    }

    /** Casts, boxes, unboxes or widens a value, as the JDK does between an interface's method and a lambda's. */
    private Value adapt(CallPath path, Value value, Class<?> from, Class<?> to) {
        Builder b = lifter.builder();
        if (!to.isPrimitive()) {
            if (value instanceof Value.Ref) return lifter.references().cast(value, to);
            return lifter.locals().box(path, MethodType.methodType(from).wrap().returnType(), value);
        }
        Type type = Element.of(to).type();
        if (value instanceof Value.Scalar scalar) return new Value.Scalar(b.convert(type, scalar.node()));
        Value.Ref box = lifter.references().nonNull(value);
        lifter.check(box.isAny(b, target -> Locals.isBox(target.type())), FaultSite.Builtin.CAST);
        return new Value.Scalar(box.choose(
                b,
                target -> Locals.isBox(target.type())
                        ? b.convert(
                                type,
                                lifter.number(lifter.fields().read(Value.Ref.to(b, target), target.type(), "value")))
                        : b.constant(type, 0)));
    }

    private SerializedLambda describe(Target lambda) {
        Class<?> type = lambda.type();
        SerializedLambda known = described.get(type);
        if (known != null) return known;
        if (!Serializable.class.isAssignableFrom(type)) {
            throw lifter.refuse(
                    "call a captured " + type.getInterfaces()[0].getSimpleName()
                            + " lambda: the JDK hides the bytecode of a lambda that is not Serializable",
                    "Declare it as an IntOp, a FloatBinaryOp or another of their kin in dev.gatun, give it an interface"
                            + " of your own that extends Serializable, or make it inside the kernel.");
        }
        try {
            Method writeReplace = type.getDeclaredMethod("writeReplace");
            lifter.open(writeReplace);
            known = (SerializedLambda) writeReplace.invoke(
                    lambda.kind == Target.Kind.PACKED
                            ? lifter.captures().packed().sample(lambda)
                            : lambda.sample());
        } catch (ReflectiveOperationException e) {
            throw Refusal.because(
                    lifter.position(),
                    "the JDK does not say which method " + type.getName() + " calls (" + e + ")",
                    "Use a class in place of the lambda.");
        }
        described.put(type, known);
        lifter.premises().lambdas.put(type, identity(type, known));
        return known;
    }
}
