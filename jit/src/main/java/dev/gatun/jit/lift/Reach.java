package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Digest;
import java.lang.invoke.SerializedLambda;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Hashes the classes whose code some methods can reach, without running or initialising any. It follows calls and lambdas,
 * the initialiser of a class whose static field is read, and every method of a class that is instantiated. It cannot see the
 * target of a call on an object that comes from elsewhere.
 */
public final class Reach {
    /** Past this many, as when a method logs through a large library, calls are no longer followed. Near ones come first. */
    private static final int MOST_CLASSES = 500;

    private record Body(Class<?> owner, MethodNode method) {}

    private final Predicate<Class<?>> skipped;
    private final Map<Class<?>, List<MethodNode>> classes = new LinkedHashMap<>();
    private final Set<MethodNode> seen = new HashSet<>();
    private final Deque<Body> pending = new ArrayDeque<>();

    /** The JDK's classes are always skipped. */
    public Reach(Predicate<Class<?>> skipped) {
        this.skipped = skipped;
    }

    /** Adds all methods of a class and of its supertypes. */
    public void addClass(Class<?> type) {
        addMethods(type, _ -> true);
    }

    /** Adds the method that a lambda of this hidden class calls. */
    public void addLambda(Class<?> type, SerializedLambda lambda) {
        addCall(find(lambda.getImplClass(), type), lambda.getImplMethodName(), lambda.getImplMethodSignature());
    }

    /** Returns null if the bytecode of a class cannot be had. */
    public byte @Nullable [] hash() {
        while (!pending.isEmpty()) follow(pending.remove());
        List<byte[]> digests = new ArrayList<>();
        for (Class<?> type : classes.keySet()) {
            digests.add(ClassFile.of(type).digest());
            if (digests.getLast().length == 0) return null;
        }
        return Digest.of(digests.toArray(new byte[0][]));
    }

    private void follow(Body body) {
        for (AbstractInsnNode instruction : body.method.instructions) {
            if (instruction instanceof MethodInsnNode call) {
                addCall(find(call.owner, body.owner), call.name, call.desc);
            } else if (instruction instanceof FieldInsnNode field && field.getOpcode() == Opcodes.GETSTATIC) {
                addCall(find(field.owner, body.owner), "<clinit>", "()V");
            } else if (instruction instanceof TypeInsnNode made && made.getOpcode() == Opcodes.NEW) {
                addMethods(find(made.desc, body.owner), _ -> true);
            } else if (instruction instanceof InvokeDynamicInsnNode dynamic) {
                for (Object argument : dynamic.bsmArgs) {
                    if (argument instanceof Handle target)
                        addCall(find(target.getOwner(), body.owner), target.getName(), target.getDesc());
                }
            }
        }
    }

    /** A reference to a constructor instantiates its class too. */
    private void addCall(@Nullable Class<?> owner, String name, String descriptor) {
        addMethods(
                owner, method -> name.equals("<init>") || (method.name.equals(name) && method.desc.equals(descriptor)));
    }

    private void addMethods(@Nullable Class<?> named, Predicate<MethodNode> wanted) {
        if (named == null) return;
        for (Class<?> type : Callee.supertypes(named)) {
            if (type.isArray() || ClassFile.isPlatform(type) || skipped.test(type)) continue;
            if (classes.size() == MOST_CLASSES && !classes.containsKey(type)) continue;
            for (MethodNode method :
                    classes.computeIfAbsent(type, _ -> ClassFile.of(type).allMethods())) {
                if (wanted.test(method) && seen.add(method)) pending.add(new Body(type, method));
            }
        }
    }

    /** Null for a class that is absent, whose code then cannot run. */
    private static @Nullable Class<?> find(String internalName, Class<?> from) {
        try {
            return Class.forName(internalName.replace('/', '.'), false, from.getClassLoader());
        } catch (ClassNotFoundException | LinkageError e) {
            return null;
        }
    }
}
