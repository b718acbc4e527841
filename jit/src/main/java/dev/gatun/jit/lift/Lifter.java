package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Position;
import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.ir.Type;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Lifts one kernel, and holds what all of its inlined methods share.
 *
 * <p>It may take several attempts, each of which starts with what the earlier ones have learnt about a {@link LoopHeader}
 * or about a call that only the host can make.
 */
public final class Lifter {
    private static final int MOST_INSTRUCTIONS = 200_000;
    private static final int MOST_ATTEMPTS = 64;

    /** Thrown past the rest of a run of bytecode that no item gets through. */
    static final class DeadEnd extends RuntimeException {
        private static final long serialVersionUID = 1;

        DeadEnd() {
            super(null, null, false, false);
        }
    }

    /** Thrown to give up an attempt. It holds the refusal that the next attempt tries to get around. */
    static final class Restart extends RuntimeException {
        private static final long serialVersionUID = 1;

        Restart(Refusal refusal) {
            super(null, refusal, false, false);
        }
    }

    private final Intrinsics intrinsics;
    private final Predicate<AccessibleObject> opener;
    private final Captures captures;
    private final Calls calls;
    private final Accesses accesses;
    private final Fields fields = new Fields(this);
    private final References references = new References(this);
    private final Locals locals;
    private final Messages messages;
    private final Unifier unifier;
    private final IndexedArrays indexed;
    private final Set<Class<?>> classes = new HashSet<>();
    private final List<FaultSite> faults = new ArrayList<>();
    private final Premises premises = new Premises();
    private final StoredArrays stored = new StoredArrays(this);
    private Primitives primitives = new Primitives(this);
    private Builder builder;
    private Heap heap = new Heap();
    private @Nullable Position position;
    private @Nullable Activation activation;
    private int instructions;
    private @Nullable Position widenedAt;

    private Lifter(
            Object body,
            @Nullable Object @Nullable [] earlier,
            Setting setting,
            Intrinsics intrinsics,
            Predicate<AccessibleObject> opener,
            Set<Object> inMemory,
            boolean unify) {
        indexed = new IndexedArrays(inMemory);
        this.intrinsics = intrinsics;
        unifier = new Unifier(this, unify);
        this.opener = opener;
        builder = new Builder(new Function("kernel", setting));
        captures = new Captures(this, body, earlier);
        calls = new Calls(this);
        accesses = new Accesses(this);
        locals = new Locals(this);
        messages = new Messages(this);
        keep(body.getClass());
    }

    /**
     * Lifts the abstract method of {@code kernelInterface}, which takes an item or its coordinates, or throws a {@link Refusal}.
     *
     * @param earlier the objects of an earlier launch to lift for, or null for those that the body has now
     * @param inMemory what {@link IndexedArrays} found in an earlier lift, or nothing
     */
    public static Lifted lift(
            Object body,
            @Nullable Object @Nullable [] earlier,
            Class<?> kernelInterface,
            Setting setting,
            Intrinsics intrinsics,
            Predicate<AccessibleObject> opener,
            Set<Object> inMemory) {
        Lifter lifter = new Lifter(body, earlier, setting, intrinsics, opener, inMemory, true);
        try {
            try {
                return lifter.lift(entry(kernelInterface), setting);
            } catch (Refusal refusal) {
                if (!lifter.unifier.wasUsed()) throw refusal;
            }
            lifter = new Lifter(body, earlier, setting, intrinsics, opener, inMemory, false);
            return lifter.lift(entry(kernelInterface), setting);
        } catch (NoClassDefFoundError | TypeNotPresentException e) {
            Refusal refusal = Refusal.because(
                    lifter.position,
                    "a class that the kernel refers to cannot be loaded (" + e + ")",
                    "Put it on the class path.");
            refusal.initCause(e);
            throw refusal;
        }
    }

    private static Method entry(Class<?> kernelInterface) {
        for (Method method : kernelInterface.getMethods()) {
            if (Modifier.isAbstract(method.getModifiers())) return method;
        }
        throw new IllegalArgumentException(kernelInterface + " has no abstract method");
    }

    private Lifted lift(Method method, Setting setting) {
        String descriptor = org.objectweb.asm.Type.getMethodDescriptor(method);
        Callee entry = new Callee(method.getDeclaringClass(), method.getName(), descriptor, method.getModifiers());
        Space space = setting.space();
        String name = calls.nameOf(captures.body());
        CallPath root = new CallPath();
        for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
            Function function = new Function(name, setting);
            primitives = new Primitives(this);
            builder = new Builder(function);
            heap = new Heap();
            faults.clear();
            instructions = 0;
            widenedAt = null;
            at(null);
            List<Value> arguments = new ArrayList<>(List.of(Value.Ref.to(builder, captures.body())));
            for (Class<?> parameter : method.getParameterTypes()) {
                arguments.add(
                        parameter.isPrimitive()
                                ? new Value.Scalar(function.leaf(Op.INDEX, space.indexType(), arguments.size() - 1L))
                                : locals.make(root, new Layout.Instance(parameter, List.of()), List.of()));
            }
            try {
                calls.dispatch(root, entry, arguments);
            } catch (DeadEnd _) {
                // Every item throws or loops for ever, which is still a kernel.
            } catch (Refusal refusal) {
                // What follows a wrong guess proves nothing.
                if (widenedAt == null) throw refusal;
            } catch (Restart restart) {
                if (attempt == MOST_ATTEMPTS - 1) throw (Refusal) Objects.requireNonNull(restart.getCause());
                continue;
            }
            if (widenedAt == null) {
                function.tables().addAll(captures.tables());
                indexed.forgetTargets();
                return new Lifted(
                        function, captures.shape(), List.copyOf(faults), Set.copyOf(classes), indexed, premises);
            }
        }
        throw Refusal.of(
                widenedAt,
                "follow a chain of more than " + MOST_ATTEMPTS + " objects in a loop",
                "Copy the data into an array before the launch. " + Refusal.THROUGH_AN_ARRAY);
    }

    Builder builder() {
        return builder;
    }

    Intrinsics intrinsics() {
        return intrinsics;
    }

    Captures captures() {
        return captures;
    }

    Calls calls() {
        return calls;
    }

    Accesses accesses() {
        return accesses;
    }

    Fields fields() {
        return fields;
    }

    References references() {
        return references;
    }

    Locals locals() {
        return locals;
    }

    Premises premises() {
        return premises;
    }

    StoredArrays stored() {
        return stored;
    }

    Primitives primitives() {
        return primitives;
    }

    IndexedArrays indexed() {
        return indexed;
    }

    Unifier unifier() {
        return unifier;
    }

    Messages messages() {
        return messages;
    }

    /** The local objects at the point that is being lifted. */
    Heap heap() {
        return heap;
    }

    void setHeap(Heap heap) {
        this.heap = heap;
    }

    @Nullable
    Position position() {
        return position;
    }

    void at(@Nullable Position position) {
        this.position = position;
        builder.at(position);
    }

    /** Says which method is being lifted, and returns the one that was. */
    @Nullable
    Activation enter(@Nullable Activation next) {
        Activation previous = activation;
        activation = next;
        return previous;
    }

    /** The path of the instruction that is being lifted. */
    CallPath site() {
        return Objects.requireNonNull(activation).site();
    }

    void countInstruction() {
        if (++instructions > MOST_INSTRUCTIONS) {
            throw refuse(
                    "have more than " + MOST_INSTRUCTIONS + " bytecode instructions once its calls are inlined",
                    "Call large methods from a loop, or split the kernel.");
        }
    }

    /** Asks for another attempt, since a guess at a loop's header was too narrow. */
    void liftAgain() {
        widenedAt = position;
    }

    /** Notes a class that the lifted kernel refers to. */
    void keep(Class<?> type) {
        classes.add(type);
    }

    Class<?> load(String internalName, Class<?> from) {
        try {
            Class<?> type = Class.forName(internalName.replace('/', '.'), false, from.getClassLoader());
            keep(type);
            return type;
        } catch (ClassNotFoundException e) {
            throw new TypeNotPresentException(internalName.replace('/', '.'), e);
        }
    }

    /** Runs a class's initialiser now. If that fails, the items that get here fail as they would on the JVM. */
    void initialise(Class<?> type) {
        if (ClassFile.isPlatform(type)) return;
        try {
            keep(type);
            Class.forName(type.getName(), true, type.getClassLoader());
            premises.initialised.add(type);
        } catch (ClassNotFoundException e) {
            throw new TypeNotPresentException(type.getName(), e);
        } catch (LinkageError e) {
            premises.forgo();
            check(builder.constant(Type.BOOL, 0), (_, _) -> e);
        }
    }

    /** Makes a member accessible, or refuses with what would. */
    <M extends AccessibleObject & java.lang.reflect.Member> void open(M member) {
        Class<?> owner = member.getDeclaringClass();
        keep(owner);
        if (opener.test(member)) return;
        if (ClassFile.isPlatform(owner)) {
            throw refuse(
                    "use " + owner.getSimpleName() + "." + member.getName() + ", which is private to the JDK",
                    "Compute the value before the launch, and capture it.");
        }
        throw Refusal.because(
                position,
                "Gatun cannot read what a kernel captures in package " + owner.getPackageName() + ", since "
                        + owner.getModule() + " does not open it",
                "Add this line to its module-info.java: opens " + owner.getPackageName() + " to dev.gatun.runtime;");
    }

    /** Ends the items for which the condition is false, with the given cause. */
    void check(Node condition, FaultSite.Cause cause, Node... recorded) {
        if (condition.isConstant(1)) return;
        Node[] operands = new Node[recorded.length + 1];
        operands[0] = condition;
        System.arraycopy(recorded, 0, operands, 1, recorded.length);
        builder.check(newSite(cause), operands);
        if (condition.isConstant(0)) throw new DeadEnd();
    }

    /** The number of a new fault site at the current position. */
    int newSite(FaultSite.Cause cause) {
        faults.add(new FaultSite(position, cause));
        return faults.size() - 1;
    }

    Node number(Value value) {
        return ((Value.Scalar) value).node();
    }

    Value.Ref reference(Value value) {
        return (Value.Ref) value;
    }

    Refusal refuse(String action, String wayOut) {
        return Refusal.of(position, action, wayOut);
    }

    Refusal refuseStrings(String action) {
        return refuse(
                action + ": it has strings only for the messages of exceptions",
                "Copy the text into a char[] or byte[] before the launch, and capture that.");
    }
}
