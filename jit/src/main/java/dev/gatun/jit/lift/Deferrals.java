package dev.gatun.jit.lift;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Leaves to the host the instructions that only build an exception: creating objects and calling their methods where
 * every path throws, and joining strings anywhere. Elsewhere it refuses them.
 */
final class Deferrals {
    private final Lifter lifter;
    private final Activation activation;
    private final Frame frame;

    Deferrals(Lifter lifter, Activation activation) {
        this.lifter = lifter;
        this.activation = activation;
        this.frame = activation.frame();
    }

    void create(AbstractInsnNode instruction) {
        if (instruction.getOpcode() == Opcodes.NEW) {
            String name = Refusal.simpleName(((TypeInsnNode) instruction).desc);
            if (!activation.isDoomed()) {
                throw lifter.refuse(
                        "create an object (new " + name + ")",
                        "Keep its fields in local variables, or create it before the launch.");
            }
            frame.push(new Value.Unborn(instruction));
        } else if (instruction.getOpcode() == Opcodes.ANEWARRAY && activation.isDoomed()) {
            Class<?> component = lifter.load(((TypeInsnNode) instruction).desc, activation.code().owner);
            lifter.keep(component);
            Recipe.Action action =
                    operands -> Array.newInstance(component, (Integer) Objects.requireNonNull(operands[0]));
            frame.push(defer(action, frame.pop(1), List.of(int.class), Object.class));
        } else {
            throw lifter.refuse(
                    "create an array with new", "Use local variables, or capture an array with a part for each item.");
        }
    }

    void storeElement(List<Value> operands) {
        Recipe.Action action = given -> {
            Array.set(Objects.requireNonNull(given[0]), (Integer) Objects.requireNonNull(given[1]), given[2]);
            return null;
        };
        defer(action, operands, List.of(Object.class, int.class, Object.class), void.class);
    }

    /** Defers a call, and returns true, unless it works on numbers and arrays like any other. */
    boolean call(Class<?> owner, MethodInsnNode call, List<Value> arguments) {
        MethodType type = MethodType.fromMethodDescriptorString(
                call.desc, activation.code().owner.getClassLoader());
        if (!concernsObjects(owner, type.returnType(), arguments)) return false;
        List<Class<?>> types = new ArrayList<>(type.parameterList());
        if (call.name.equals("<init>")) {
            Constructor<?> constructor = constructor(owner, type);
            lifter.open(constructor);
            Value made = defer(
                    given -> constructor.newInstance(given),
                    arguments.subList(1, arguments.size()),
                    types,
                    Object.class);
            frame.replace(arguments.getFirst(), made);
            return true;
        }
        Method method = method(owner, call.name, type);
        lifter.open(method);
        int receivers = arguments.size() - types.size();
        if (receivers == 1) types.addFirst(Object.class);
        Recipe.Action action = given ->
                method.invoke(receivers == 1 ? given[0] : null, Arrays.copyOfRange(given, receivers, given.length));
        Value result = defer(action, arguments, types, type.returnType());
        if (type.returnType() != void.class) frame.push(result);
        return true;
    }

    void dynamic(InvokeDynamicInsnNode call) {
        switch (call.bsm.getOwner()) {
            case "java/lang/invoke/StringConcatFactory" -> concatenate(call);
            case "java/lang/invoke/LambdaMetafactory" ->
                throw lifter.refuse(
                        "create a lambda",
                        "Call a method, or create the lambda before the launch with a Serializable interface.");
            case "java/lang/runtime/SwitchBootstraps" ->
                throw lifter.refuse("switch on patterns", "Use instanceof, or switch on an int.");
            default ->
                throw lifter.refuse(
                        "make the dynamic call " + call.name, "Compute the value before the launch, and capture it.");
        }
    }

    /** Joining strings has no effect, so it needs no place in the order of deferred work, and may go unused. */
    private void concatenate(InvokeDynamicInsnNode call) {
        MethodType type = MethodType.fromMethodDescriptorString(
                call.desc, activation.code().owner.getClassLoader());
        Object[] constants = call.bsmArgs;
        String pattern = constants.length == 0 ? "\1".repeat(type.parameterCount()) : (String) constants[0];
        Recipe.Action action = operands -> {
            StringBuilder text = new StringBuilder();
            int operand = 0;
            int constant = 1;
            for (int k = 0; k < pattern.length(); k++) {
                char c = pattern.charAt(k);
                if (c == '\1') text.append(operands[operand++]);
                else if (c == '\2') text.append(constants[constant++]);
                else text.append(c);
            }
            return text.toString();
        };
        frame.push(new Value.Deferred(action, frame.pop(type.parameterCount()), type.parameterList(), String.class));
    }

    private boolean concernsObjects(Class<?> owner, Class<?> result, List<Value> arguments) {
        for (Value argument : arguments) {
            if (argument instanceof Value.Deferred || argument instanceof Value.Unborn) return true;
        }
        boolean array = result.isArray()
                ? result.getComponentType().isPrimitive()
                : lifter.intrinsics().deviceElement(result) != null;
        boolean library = ClassFile.isPlatform(owner) && (owner == String.class || owner == Enum.class);
        return library || (!result.isPrimitive() && !array);
    }

    private Value defer(Recipe.Action action, List<Value> operands, List<Class<?>> types, Class<?> result) {
        Value.Deferred work = new Value.Deferred(action, operands, types, result);
        frame.defer(work);
        return work;
    }

    private Constructor<?> constructor(Class<?> owner, MethodType type) {
        try {
            return owner.getDeclaredConstructor(type.parameterArray());
        } catch (NoSuchMethodException _) {
            throw missing(owner, "<init>");
        }
    }

    private Method method(Class<?> owner, String name, MethodType type) {
        List<Class<?>> candidates = new ArrayList<>(Callee.supertypes(owner));
        candidates.add(Object.class);
        for (Class<?> candidate : candidates) {
            for (Method method : candidate.getDeclaredMethods()) {
                boolean matches = method.getName().equals(name)
                        && method.getReturnType() == type.returnType()
                        && Arrays.equals(method.getParameterTypes(), type.parameterArray());
                if (matches) return method;
            }
        }
        throw missing(owner, name);
    }

    private Refusal missing(Class<?> owner, String name) {
        return lifter.refuse(
                "call " + owner.getName() + "." + name + ", which reflection does not show",
                "Compile the classes together again.");
    }
}
