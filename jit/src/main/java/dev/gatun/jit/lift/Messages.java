package dev.gatun.jit.lift;

import java.lang.invoke.MethodType;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/**
 * Lifts the code that makes strings and exceptions. The item does none of it: each call becomes a {@link Layout.Hosted}
 * object that holds the call's operands, and the host makes those that a thrown exception needs. The calls have no
 * effects, so it cannot be seen that they run late or not at all.
 */
final class Messages {
    /** The JDK's classes whose methods that give a string do nothing else. Boxes and exceptions are such too. */
    private static final Set<Class<?>> PURE =
            Set.of(String.class, Arrays.class, Objects.class, Object.class, Enum.class, Class.class);

    private static final int MOST_DEPTH = 8;

    private final Lifter lifter;

    Messages(Lifter lifter) {
        this.lifter = lifter;
    }

    /** Whether a call of the given declaration only makes a string or an exception. */
    static boolean makes(Callee callee) {
        Class<?> owner = callee.owner();
        if (!ClassFile.isPlatform(owner)) return false;
        boolean pure = PURE.contains(owner)
                || owner == Record.class
                || Locals.isBox(owner)
                || Throwable.class.isAssignableFrom(owner);
        return pure && callee.descriptor().endsWith(")Ljava/lang/String;");
    }

    /** Leaves a call of a method or a constructor to the host. A constructor has no receiver among its arguments. */
    Value call(CallPath path, Callee callee, List<Value> arguments) {
        Executable target = reflect(callee);
        List<Class<?>> types = new ArrayList<>(List.of(target.getParameterTypes()));
        if (arguments.size() > types.size()) types.addFirst(Object.class);
        Class<?> result = target instanceof Method method ? method.getReturnType() : callee.owner();
        return hosted(path, new Layout.Hosted(result, new Action.Call(target), types), arguments, 0);
    }

    Value join(CallPath path, InvokeDynamicInsnNode call, Class<?> from, List<Value> operands) {
        List<Class<?>> types = MethodType.fromMethodDescriptorString(call.desc, from.getClassLoader())
                .parameterList();
        List<Object> constants = List.of(call.bsmArgs);
        Action join = constants.isEmpty()
                ? new Action.Join("\1".repeat(types.size()), constants)
                : new Action.Join((String) constants.getFirst(), constants.subList(1, constants.size()));
        return hosted(path, new Layout.Hosted(String.class, join, types), operands, 0);
    }

    /** What {@code String.valueOf} gives for an object. */
    Value text(CallPath path, Value object) {
        return hosted(
                path,
                new Layout.Hosted(String.class, new Action.Join("\1", List.of()), List.of(Object.class)),
                List.of(object),
                0);
    }

    /** Lifts a call on a local string builder. */
    @Nullable
    Value onBuilder(CallPath path, Callee callee, List<Value> arguments) {
        Value.Ref builder = lifter.reference(arguments.getFirst());
        Value held = builder.chooseValue(
                lifter.builder(), target -> lifter.heap().fields(target).getFirst());
        if (callee.name().equals("toString")) return held;
        if (callee.name().equals("<init>")) {
            if (arguments.getLast() instanceof Value.Ref initial && arguments.size() == 2)
                lifter.locals().write(builder, 0, text(path, initial));
            return null;
        }
        boolean chains = callee.descriptor().endsWith(")Ljava/lang/StringBuilder;");
        if (!chains && !callee.name().startsWith("set")) throw lifter.refuseStrings("call " + callee);
        Method method = (Method) reflect(callee);
        List<Class<?>> types = new ArrayList<>(List.of(method.getParameterTypes()));
        types.addFirst(String.class);
        List<Value> operands = new ArrayList<>(arguments);
        operands.set(0, held);
        lifter.locals()
                .write(
                        builder,
                        0,
                        hosted(path, new Layout.Hosted(String.class, new Action.Edit(method), types), operands, 0));
        return chains ? builder : null;
    }

    /** Marks what the host would make too late, now that the item writes a captured array. */
    void noteWrite() {
        Heap heap = lifter.heap();
        for (Target target : heap.targets()) {
            if (target.layout() instanceof Layout.Hosted hosted && mayReadArrays(hosted, heap.fields(target))) {
                heap.set(
                        target,
                        0,
                        Value.Ref.to(lifter.builder(), lifter.captures().literal("stale")));
            }
        }
    }

    private static boolean mayReadArrays(Layout.Hosted hosted, List<Value> fields) {
        if (hosted.action() instanceof Action.Call(Method method) && !ClassFile.isPlatform(method.getDeclaringClass()))
            return true;
        for (Value field : fields) {
            for (Target target : field.targets()) {
                boolean outside = target.kind == Target.Kind.CAPTURED || target.kind == Target.Kind.PACKED;
                if (outside && !isImmutable(target.type())) return true;
            }
        }
        return false;
    }

    private static boolean isImmutable(Class<?> type) {
        return type == String.class || Locals.isBox(type) || Enum.class.isAssignableFrom(type);
    }

    private Value hosted(CallPath path, Layout.Hosted layout, List<Value> operands, int depth) {
        List<Value> fields = new ArrayList<>(
                List.of(Value.Ref.to(lifter.builder(), lifter.captures().nothing())));
        for (Value operand : operands) {
            CallPath each = path.through(fields.size());
            fields.add(
                    operand instanceof Value.Ref ref
                            ? ref.chooseValue(lifter.builder(), target -> snapshot(each.through(target), target, depth))
                            : operand);
        }
        return lifter.locals().make(path, layout, fields);
    }

    /** The host's copy of an object as it is now. */
    private Value snapshot(CallPath path, Target target, int depth) {
        Layout layout = target.layout();
        if (layout == null || layout instanceof Layout.Hosted || layout instanceof Layout.Packed)
            return Value.Ref.to(lifter.builder(), target);
        Class<?> type = layout.type();
        List<Value> fields = lifter.heap().fields(target);
        if (layout instanceof Layout.Text) return fields.getFirst();
        List<Class<?>> types = new ArrayList<>();
        Action action;
        if (depth < MOST_DEPTH && layout instanceof Layout.Elements) {
            types.addAll(Collections.nCopies(fields.size(), type.getComponentType()));
            action = new Action.Collect(type.getComponentType());
        } else if (depth < MOST_DEPTH
                && layout instanceof Layout.Instance instance
                && (type.isRecord() || Locals.isBox(type))) {
            for (Field field : instance.fields()) types.add(field.getType());
            String descriptor = MethodType.methodType(void.class, types).descriptorString();
            action = type.isRecord()
                    ? new Action.Call(reflect(new Callee(type, "<init>", descriptor, 0)))
                    : new Action.Box();
        } else {
            action = new Action.Impossible();
            fields = List.of();
        }
        return hosted(path, new Layout.Hosted(type, action, types), fields, depth + 1);
    }

    Executable reflect(Callee callee) {
        List<Executable> candidates = List.of(
                callee.name().equals("<init>")
                        ? callee.owner().getDeclaredConstructors()
                        : callee.owner().getDeclaredMethods());
        for (Executable candidate : candidates) {
            Class<?> result = candidate instanceof Method method ? method.getReturnType() : void.class;
            if (candidate instanceof Method && !candidate.getName().equals(callee.name())) continue;
            if (!MethodType.methodType(result, candidate.getParameterTypes())
                    .descriptorString()
                    .equals(callee.descriptor())) continue;
            lifter.open(candidate);
            return candidate;
        }
        throw lifter.refuse(
                "call " + callee + ", which reflection does not show", "Compile the classes together again.");
    }
}
