package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Type;
import dev.gatun.jit.math.Remainders;
import java.io.Serializable;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;

/** Finds the code that a call runs, and inlines it. */
final class Calls {
    private static final int MOST_NESTED = 100;
    private static final String BEFOREHAND = "Compute the value before the launch, and capture it.";

    private final Lifter lifter;
    /** The methods being inlined, each with the objects that it was called on. */
    private final List<List<Object>> active = new ArrayList<>();

    private final Map<Class<?>, SerializedLambda> lambdas = new HashMap<>();

    Calls(Lifter lifter) {
        this.lifter = lifter;
    }

    /** A name for the kernel that is an identifier on every target. */
    String nameOf(Target body) {
        String name = Refusal.simpleName(body.type().getName());
        if (isLambda(body.type())) {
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

    void invoke(Activation caller, MethodInsnNode call) {
        Frame frame = caller.frame();
        if (call.name.equals("$jacocoInit")) {
            frame.push(Value.Special.PROBES);
            return;
        }
        int receivers = call.getOpcode() == Opcodes.INVOKESTATIC ? 0 : 1;
        List<Value> arguments = frame.pop(org.objectweb.asm.Type.getArgumentCount(call.desc) + receivers);
        Class<?> owner = lifter.load(call.owner, caller.code().owner);
        if (caller.isDoomed() && new Deferrals(lifter, caller).call(owner, call, arguments)) return;
        Value result = call(caller.path().through(call), call.getOpcode(), owner, call.name, call.desc, arguments);
        if (result != null) frame.push(result);
    }

    /** Java's % on floats or doubles. */
    Node remainder(CallPath path, Node dividend, Node divisor) {
        String descriptor = dividend.type().isWide() ? "(DD)D" : "(FF)F";
        List<Value> arguments = List.of(new Value.Scalar(dividend), new Value.Scalar(divisor));
        Value result = call(path, Opcodes.INVOKESTATIC, Remainders.class, "remainder", descriptor, arguments);
        return lifter.number(Objects.requireNonNull(result));
    }

    private @Nullable Value call(
            CallPath path, int opcode, Class<?> owner, String name, String descriptor, List<Value> arguments) {
        Intrinsic intrinsic = lifter.intrinsics().find(owner, name, descriptor);
        if (intrinsic != null) {
            Node[] operands = new Node[arguments.size()];
            for (int k = 0; k < operands.length; k++) operands[k] = lifter.number(arguments.get(k));
            return new Value.Scalar(intrinsic.lift(lifter.builder(), operands));
        }
        refuseLibraries(owner, name, descriptor);
        Callee callee = Callee.resolve(lifter.intrinsics().implementer(owner, name, descriptor), name, descriptor);
        if (callee == null) {
            throw lifter.refuse(
                    "call " + Refusal.simpleName(owner.getName()) + "." + name + ", which has no bytecode", BEFOREHAND);
        }
        if (opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE)
            return dispatch(path, callee, arguments);
        if (opcode == Opcodes.INVOKESPECIAL) arguments.set(0, lifter.accesses().nonNull(arguments.getFirst()));
        return inline(path, callee, arguments);
    }

    /** Calls an instance method, with a branch for each class that the receiver may have. */
    @Nullable
    Value dispatch(CallPath path, Callee declared, List<Value> arguments) {
        Builder b = lifter.builder();
        Value.Ref receiver = lifter.accesses().nonNull(arguments.getFirst());
        Map<Class<?>, List<Target>> byClass = new LinkedHashMap<>();
        for (Target target : receiver.targets())
            byClass.computeIfAbsent(target.type(), _ -> new ArrayList<>()).add(target);
        List<Arrival> returns = new ArrayList<>();
        int left = byClass.size();
        for (List<Target> targets : byClass.values()) {
            Block others = --left > 0 ? b.fork(receiver.isAny(b, targets::contains)) : null;
            List<Value> narrowed = new ArrayList<>(arguments);
            narrowed.set(0, new Value.Ref(receiver.tag(), targets));
            try {
                Value result = callOn(path.through(targets.getFirst().type()), targets.getFirst(), declared, narrowed);
                Frame state = new Frame(0);
                if (result != null) state.push(result);
                returns.add(new Arrival(b.block(), state));
            } catch (Lifter.DeadEnd _) {
                // This class's method never returns, but another's may.
            }
            if (others != null) b.moveTo(others);
        }
        if (returns.isEmpty()) throw new Lifter.DeadEnd();
        Frame merged = Arrival.merge(b, returns);
        return merged.size() == 0 ? null : merged.pop();
    }

    private @Nullable Value callOn(CallPath path, Target receiver, Callee declared, List<Value> arguments) {
        Class<?> type = receiver.type();
        if (lifter.intrinsics().deviceElement(type) != null) return onDeviceArray(type, declared.name(), arguments);
        if (!isLambda(type)) {
            refuseLibraries(type, declared.name(), declared.descriptor());
            return inline(path, declared.select(type), arguments);
        }
        Callee inherited = declared.selectDefault(type);
        return inherited.is(Modifier.ABSTRACT)
                ? onLambda(path, receiver, declared, arguments)
                : inline(path, inherited, arguments);
    }

    private @Nullable Value onDeviceArray(Class<?> type, String method, List<Value> arguments) {
        Accesses accesses = lifter.accesses();
        return switch (method) {
            case "length" -> new Value.Scalar(accesses.length(arguments.get(0)));
            case "get" -> new Value.Scalar(accesses.load(arguments.get(0), arguments.get(1)));
            case "set" -> {
                accesses.store(arguments.get(0), arguments.get(1), arguments.get(2));
                yield null;
            }
            default ->
                throw lifter.refuse(
                        "call " + type.getSimpleName() + "." + method,
                        "Call it before or after the launch. A kernel has get, set and length.");
        };
    }

    /** Calls the method that a lambda stands for, on what it captured and then on the call's own arguments. */
    private @Nullable Value onLambda(CallPath path, Target receiver, Callee declared, List<Value> arguments) {
        SerializedLambda lambda = describe(receiver);
        int opcode = switch (lambda.getImplMethodKind()) {
            case MethodHandleInfo.REF_invokeStatic -> Opcodes.INVOKESTATIC;
            case MethodHandleInfo.REF_invokeSpecial -> Opcodes.INVOKESPECIAL;
            case MethodHandleInfo.REF_invokeVirtual, MethodHandleInfo.REF_invokeInterface -> Opcodes.INVOKEVIRTUAL;
            default ->
                throw lifter.refuse("create an object through a constructor reference", "Create it before the launch.");
        };
        List<Value> passed = new ArrayList<>();
        for (int k = 1; k <= lambda.getCapturedArgCount(); k++) {
            passed.add(lifter.accesses().field(arguments.getFirst(), receiver.type(), "arg$" + k));
        }
        passed.addAll(arguments.subList(1, arguments.size()));
        String descriptor = lambda.getImplMethodSignature();
        org.objectweb.asm.Type[] parameters = org.objectweb.asm.Type.getArgumentTypes(descriptor);
        for (int k = 0, at = passed.size() - parameters.length; k < parameters.length; k++, at++) {
            passed.set(at, adapt(passed.get(at), parameters[k].getDescriptor().charAt(0)));
        }
        Class<?> owner = lifter.load(lambda.getImplClass(), receiver.type());
        Value result = call(path, opcode, owner, lambda.getImplMethodName(), descriptor, passed);
        char returned = declared.descriptor().charAt(declared.descriptor().indexOf(')') + 1);
        return result == null || returned == 'V' ? null : adapt(result, returned);
    }

    /** Widens a value for a method reference, to the type whose descriptor starts with the given letter. */
    private Value adapt(Value value, char type) {
        boolean wantsReference = type == 'L' || type == '[';
        if (wantsReference == value instanceof Value.Scalar) throw refuseBoxing();
        if (wantsReference) return value;
        Type wanted = type == 'J' ? Type.I64 : type == 'F' ? Type.F32 : type == 'D' ? Type.F64 : Type.I32;
        return new Value.Scalar(lifter.builder().convert(wanted, lifter.number(value)));
    }

    private static boolean isLambda(Class<?> type) {
        return type.isHidden() && type.getName().contains("$$Lambda");
    }

    private SerializedLambda describe(Target lambda) {
        Class<?> type = lambda.type();
        SerializedLambda known = lambdas.get(type);
        if (known != null) return known;
        if (!Serializable.class.isAssignableFrom(type)) {
            throw lifter.refuse(
                    "call a captured " + type.getInterfaces()[0].getSimpleName()
                            + " lambda: the JDK hides the bytecode of a lambda that is not Serializable",
                    "Give the lambda an interface that extends Serializable, or call a method directly.");
        }
        try {
            Method writeReplace = type.getDeclaredMethod("writeReplace");
            lifter.open(writeReplace);
            known = (SerializedLambda) writeReplace.invoke(lambda.sample());
        } catch (ReflectiveOperationException e) {
            throw Refusal.because(
                    lifter.position(),
                    "the JDK does not say which method " + type.getName() + " calls (" + e + ")",
                    "Use a class in place of the lambda.");
        }
        lambdas.put(type, known);
        return known;
    }

    private @Nullable Value inline(CallPath path, Callee callee, List<Value> arguments) {
        if (callee.is(Modifier.NATIVE | Modifier.ABSTRACT)) {
            throw lifter.refuse(
                    "call " + callee + ", which is " + (callee.is(Modifier.NATIVE) ? "native" : "abstract"),
                    BEFOREHAND);
        }
        if (callee.is(Modifier.SYNCHRONIZED)) {
            throw lifter.refuse(
                    "call " + callee + ", which is synchronized", "Items do not lock: call a method that does not.");
        }
        Code code = codeOf(callee);
        // One method on different objects, as in a tree of captured lambdas, is not recursion: the tree has an end.
        List<Object> invocation = new ArrayList<>(List.of(code));
        for (Value argument : arguments) {
            if (argument instanceof Value.Ref ref) invocation.add(ref.targets());
        }
        if (active.contains(invocation))
            throw lifter.refuse("use recursion: " + callee + " calls itself", "Write it as a loop.");
        if (active.size() == MOST_NESTED) {
            throw lifter.refuse(
                    "nest calls more than " + MOST_NESTED + " deep",
                    "Write the recursion or the chain of calls as a loop.");
        }
        if (callee.is(Modifier.STATIC)) initialise(callee.owner());
        active.add(invocation);
        try {
            return new Activation(lifter, code, path.through(code)).lift(arguments);
        } finally {
            active.removeLast();
        }
    }

    private Code codeOf(Callee callee) {
        ClassFile file = ClassFile.of(callee.owner());
        Code code = file.code(callee.name(), callee.descriptor());
        if (code == null) {
            throw Refusal.because(
                    lifter.position(),
                    "the bytecode of " + callee.owner().getName() + "." + callee.name() + " cannot be had: "
                            + file.problem(),
                    "Load the class from a folder or a jar that stays unchanged, or use the jvm device.");
        }
        if (!code.isReducible()) {
            throw lifter.refuse(
                    "call " + callee + ", which jumps into the middle of a loop", "Write the method in Java.");
        }
        return code;
    }

    private static void initialise(Class<?> type) {
        try {
            Class.forName(type.getName(), true, type.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new TypeNotPresentException(type.getName(), e);
        }
    }

    /** Names the commonest mistakes at the user's own call, before some detail inside the JDK is refused. */
    private void refuseLibraries(Class<?> owner, String name, String descriptor) {
        if (!ClassFile.isPlatform(owner)) return;
        String call = "call " + owner.getSimpleName() + "." + name;
        if (CharSequence.class.isAssignableFrom(owner)) {
            throw lifter.refuse(
                    call + ": it has no strings",
                    "Copy the text into a char[] or byte[] before the launch, and capture that.");
        }
        if (!owner.isInterface() && (Iterable.class.isAssignableFrom(owner) || Map.class.isAssignableFrom(owner))) {
            throw lifter.refuse(
                    call + ": it has no collections",
                    "Copy the collection into an array of primitives before the launch, and capture that.");
        }
        if (owner == java.io.PrintStream.class)
            throw lifter.refuse(call, "To print from a kernel, run it on the jvm device.");
        boolean box = MethodType.methodType(owner).hasWrappers();
        if (box && (name.equals("valueOf") || (name.endsWith("Value") && descriptor.startsWith("()"))))
            throw refuseBoxing();
        if (owner.isArray()) throw lifter.refuse(call, "Create arrays before the launch.");
    }

    private Refusal refuseBoxing() {
        return lifter.refuse("use boxing or unboxing", "Use primitive types, and interfaces that take them.");
    }
}
