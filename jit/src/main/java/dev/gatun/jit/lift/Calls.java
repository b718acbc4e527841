package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Position;
import dev.gatun.jit.ir.Type;
import dev.gatun.jit.math.Remainders;
import java.lang.reflect.Modifier;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;

/** Finds the code that a call runs, and inlines it. */
final class Calls {
    private static final int MOST_NESTED = 100;
    private static final String BEFOREHAND = "Compute the value before the launch, and capture it.";

    private final Lifter lifter;
    private final Lambdas lambdas;
    /** The methods being inlined, each with the objects that it was called on. */
    private final List<List<Object>> active = new ArrayList<>();

    Calls(Lifter lifter) {
        this.lifter = lifter;
        this.lambdas = new Lambdas(lifter);
    }

    String nameOf(Target body) {
        return lambdas.nameOf(body);
    }

    void invoke(Activation caller, MethodInsnNode call) {
        Frame frame = caller.frame();
        if (call.name.equals("$jacocoInit")) {
            frame.push(new Value.Probes());
            return;
        }
        int receivers = call.getOpcode() == Opcodes.INVOKESTATIC ? 0 : 1;
        List<Value> arguments = frame.pop(org.objectweb.asm.Type.getArgumentCount(call.desc) + receivers);
        Class<?> owner = lifter.load(call.owner, caller.code().owner);
        CallPath path = caller.path().through(call);
        if (receivers == 1 && arguments.getFirst() instanceof Value.Unborn unborn) {
            Callee constructor = new Callee(owner, call.name, call.desc, 0);
            frame.replace(unborn, lifter.messages().call(path, constructor, arguments.subList(1, arguments.size())));
        } else if (path.hosted) {
            frame.push(lifter.messages().call(path, resolve(owner, call.name, call.desc), arguments));
        } else {
            try {
                Value result = inSinglePrecision(path, owner, call, arguments);
                if (result == null) result = call(path, call.getOpcode(), owner, call.name, call.desc, arguments);
                if (result != null) frame.push(result);
            } catch (Refusal refusal) {
                // On the way to a throw, an object that the item cannot compute may be one that only the message needs.
                boolean used = call.desc.endsWith(";") && call.getNext().getOpcode() != Opcodes.POP;
                if (!caller.isDoomed() || !used || call.getOpcode() == Opcodes.INVOKESPECIAL) throw refusal;
                path.hosted = true;
                throw new Lifter.Restart(refusal);
            }
        }
    }

    /** With fast math, {@code (float) Math.exp(f)} and its kin are computed in floats. Returns null for any other call. */
    private @Nullable Value inSinglePrecision(
            CallPath path, Class<?> owner, MethodInsnNode call, List<Value> arguments) {
        Builder b = lifter.builder();
        if (!b.function().setting().fastMath()
                || owner != Math.class
                || call.getNext().getOpcode() != Opcodes.D2F) return null;
        String descriptor = call.desc.replace('D', 'F');
        Class<?> implementer = Intrinsics.singlePrecision(call.name, descriptor);
        if (implementer == null) return null;
        List<Value> floats = new ArrayList<>();
        for (Value argument : arguments) {
            Node wide = lifter.number(argument);
            if (!wide.isConstant()
                    && (wide.op() != Op.CONVERT || wide.operand(0).type() != Type.F32)) return null;
            floats.add(new Value.Scalar(b.convert(Type.F32, wide)));
        }
        Value result = call(path, Opcodes.INVOKESTATIC, implementer, call.name, descriptor, floats);
        return new Value.Scalar(b.convert(Type.F64, lifter.number(Objects.requireNonNull(result))));
    }

    /** Java's % on floats or doubles. */
    Node remainder(CallPath path, Node dividend, Node divisor) {
        String descriptor = dividend.type().isWide() ? "(DD)D" : "(FF)F";
        List<Value> arguments = List.of(new Value.Scalar(dividend), new Value.Scalar(divisor));
        Value result = call(path, Opcodes.INVOKESTATIC, Remainders.class, "remainder", descriptor, arguments);
        return lifter.number(Objects.requireNonNull(result));
    }

    @Nullable
    Value call(CallPath path, int opcode, Class<?> owner, String name, String descriptor, List<Value> arguments) {
        Intrinsic intrinsic = lifter.intrinsics().find(owner, name, descriptor);
        if (intrinsic != null) {
            Node[] operands = new Node[arguments.size()];
            for (int k = 0; k < operands.length; k++) operands[k] = lifter.number(arguments.get(k));
            return new Value.Scalar(intrinsic.lift(lifter.builder(), operands));
        }
        if (name.equals("valueOf")
                && arguments.size() == 1
                && arguments.getFirst() instanceof Value.Scalar
                && Locals.isBox(owner)) {
            return lifter.locals().box(path, owner, arguments.getFirst());
        }
        if (owner == ByteOrder.class && name.equals("nativeOrder"))
            return Value.Ref.to(lifter.builder(), lifter.captures().literal(ByteOrder.nativeOrder()));
        // Only a hint to the processor.
        if (owner.getName().equals("java.lang.Thread") && name.equals("onSpinWait")) return null;
        if (Orderings.lifts(owner, name, descriptor)) return Orderings.lift(lifter, path, name, arguments);
        if (Copies.lifts(owner, name, arguments.size())) return new Copies(lifter).lift(path, owner, name, arguments);
        Callee callee = resolve(lifter.intrinsics().implementer(owner, name, descriptor), name, descriptor);
        if (opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE)
            return dispatch(path, callee, arguments);
        if (opcode == Opcodes.INVOKESPECIAL) {
            arguments.set(0, lifter.references().nonNull(arguments.getFirst()));
            if (arguments.getFirst().targets().getFirst().layout() instanceof Layout.Text)
                return lifter.messages().onBuilder(path, callee, arguments);
        } else if (Messages.makes(callee)) {
            return lifter.messages().call(path, callee, arguments);
        }
        return inline(path, owner, callee, arguments);
    }

    private Callee resolve(Class<?> owner, String name, String descriptor) {
        Callee callee = Callee.resolve(owner.isArray() ? Object.class : owner, name, descriptor);
        if (callee != null) return callee;
        throw lifter.refuse(
                "call " + Refusal.simpleName(owner.getName()) + "." + name + ", which has no bytecode",
                Alternatives.to(owner.getName(), name, BEFOREHAND));
    }

    /** Calls an instance method, with a branch for each method that the receiver may select. */
    @Nullable
    Value dispatch(CallPath path, Callee declared, List<Value> arguments) {
        // Test runners and loggers put a subclass in System.out, whose insides would mean nothing to the user.
        if (declared.owner() == java.io.PrintStream.class) refuseLibraries(declared.owner(), declared.name());
        Value.Ref receivers = lifter.references().nonNull(arguments.getFirst());
        return Arrival.split(lifter, path, receivers, target -> selected(declared, target), receiver -> {
            List<Value> narrowed = new ArrayList<>(arguments);
            narrowed.set(0, receiver);
            Target first = receiver.targets().getFirst();
            return callOn(path.through(selected(declared, first)), first, declared, narrowed);
        });
    }

    /**
     * What is equal for the receivers that share one copy of a call. Classes that inherit the same method must, since a
     * barrier or a shared array in it is one and the same for all of them.
     */
    private Object selected(Callee declared, Target receiver) {
        Object behaviour = receiver.behaviour();
        Class<?> type = receiver.type();
        boolean lambda = Lambdas.isLambda(receiver);
        if (lifter.intrinsics().deviceElement(type) != null || (ClassFile.isPlatform(type) && !lambda))
            return behaviour;
        Callee method = lambda ? declared.selectDefault(type) : declared.select(type);
        boolean inlined = !method.is(Modifier.ABSTRACT)
                && !ClassFile.isPlatform(method.owner())
                && !(receiver.layout() instanceof Layout.Hosted);
        // No class has two methods of this name and descriptor, and a list is quicker to link than a record's equals.
        return inlined ? List.of(method.owner()) : behaviour;
    }

    private @Nullable Value callOn(CallPath path, Target receiver, Callee declared, List<Value> arguments) {
        Class<?> type = receiver.type();
        if (receiver.layout() instanceof Layout.Text) return lifter.messages().onBuilder(path, declared, arguments);
        if (receiver.layout() instanceof Layout.Hosted) {
            if (Messages.makes(declared)) return lifter.messages().call(path, declared, arguments);
            if (!Throwable.class.isAssignableFrom(type)) throw lifter.refuseStrings("call " + declared);
            throw lifter.refuse("call " + declared + " on an exception", "Pass the value to its constructor.");
        }
        if (declared.owner() == Object.class && declared.name().equals("getClass")) {
            return Value.Ref.to(lifter.builder(), lifter.captures().literal(type));
        }
        if (Enum.class.isAssignableFrom(type)
                && declared.name().equals("compareTo")
                && ClassFile.isPlatform(declared.owner())) {
            Node own = lifter.number(lifter.fields().read(arguments.get(0), Enum.class, "ordinal"));
            Value other = lifter.references().cast(arguments.get(1), type.isEnum() ? type : type.getSuperclass());
            return new Value.Scalar(lifter.builder()
                    .op(Op.SUB, own, lifter.number(lifter.fields().read(other, Enum.class, "ordinal"))));
        }
        if (Messages.makes(declared)) return lifter.messages().call(path, declared, arguments);
        if (Segments.lifts(type)) return Segments.call(lifter, path, declared, arguments);
        if (lifter.intrinsics().deviceElement(type) != null && !isForKernels(type, declared)) {
            if (declared.name().equals("length"))
                return new Value.Scalar(lifter.accesses().length(arguments.getFirst()));
            throw lifter.refuse(
                    "call " + type.getSimpleName() + "." + declared.name(),
                    "Call it before or after the launch. A kernel has get, set and length, and the atomics.");
        }
        if (lifter.intrinsics().isForHost(type)) return inlineOnHostType(path, type, declared, arguments);
        if (!Lambdas.isLambda(receiver)) return inline(path, type, declared.select(type), arguments);
        Callee inherited = declared.selectDefault(type);
        return inherited.is(Modifier.ABSTRACT)
                ? lambdas.call(path, declared, arguments)
                : inline(path, inherited.owner(), inherited, arguments);
    }

    /** Plain getters work. Anything else is refused at the user's own call, and not deep in the runtime. */
    private @Nullable Value inlineOnHostType(CallPath path, Class<?> type, Callee declared, List<Value> arguments) {
        Position call = lifter.position();
        try {
            return inline(path, type, declared.select(type), arguments);
        } catch (Refusal _) {
            throw Refusal.of(
                    call,
                    "call " + type.getSimpleName() + "." + declared.name() + ", which is for the host",
                    "Call it before or after the launch, and capture what the kernel needs.");
        }
    }

    /** Whether a method of a device array works on one element. */
    private static boolean isForKernels(Class<?> type, Callee method) {
        boolean whole = method.name().equals("slice") || method.name().equals("fill");
        return method.owner() == type && !whole && !method.descriptor().contains("[");
    }

    /** {@code type} is the class that the call names, or the receiver's. */
    private @Nullable Value inline(CallPath path, Class<?> type, Callee callee, List<Value> arguments) {
        Primitive primitive = lifter.intrinsics().primitive(callee);
        if (primitive != null) return lifter.primitives().lift(path, primitive, callee, arguments);
        refuseLibraries(type, callee.name());
        if (callee.owner() == Object.class && callee.name().equals("clone"))
            return new Copies(lifter).cloneObject(path, lifter.reference(arguments.getFirst()));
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
            Set<Object> objects = new HashSet<>();
            for (Target target : argument.targets())
                objects.add(target.kind == Target.Kind.PACKED ? target.sample() : target);
            invocation.add(objects);
        }
        if (active.contains(invocation))
            throw lifter.refuse("use recursion: " + callee + " calls itself", "Write it as a loop.");
        if (active.size() == MOST_NESTED) {
            throw lifter.refuse(
                    "nest calls more than " + MOST_NESTED + " deep",
                    "Write the recursion or the chain of calls as a loop.");
        }
        if (callee.is(Modifier.STATIC)) lifter.initialise(callee.owner());
        active.add(invocation);
        try {
            return new Activation(lifter, code, path.through(code)).lift(arguments);
        } finally {
            active.removeLast();
        }
    }

    private Code codeOf(Callee callee) {
        lifter.keep(callee.owner());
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

    /** The name by which a user knows a class of the JDK, such as List for what {@code List.of} returns. */
    private static String publicName(Class<?> type) {
        if (Modifier.isPublic(type.getModifiers())) return type.getSimpleName();
        for (Class<?> known : List.of(List.class, Set.class, Map.class)) {
            if (known.isAssignableFrom(type)) return known.getSimpleName();
        }
        return type.getSimpleName();
    }

    /** Names the commonest mistakes at the user's own call, before some detail inside the JDK is refused. */
    private void refuseLibraries(Class<?> type, String name) {
        if (!ClassFile.isPlatform(type)) return;
        String call = name.equals("<init>")
                ? "create a new " + type.getSimpleName()
                : "call " + publicName(type) + "." + name;
        if (CharSequence.class.isAssignableFrom(type)) throw lifter.refuseStrings(call);
        if (Iterable.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type)) {
            throw lifter.refuse(
                    call + ": it has no collections, such as a List or a Map",
                    "Copy the collection into an array of primitives before the launch, and capture that.");
        }
        if (type == java.io.PrintStream.class)
            throw lifter.refuse(call, "To print from a kernel, run it on the jvm device.");
    }
}
