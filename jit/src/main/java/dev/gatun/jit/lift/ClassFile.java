package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Digest;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The bytecode of a loaded class. It is read once, from the class's own loader, and is checked against reflection,
 * since the file may have been compiled again after the class was loaded.
 */
final class ClassFile {
    /** An entry on one of the JDK's classes would keep Gatun's own loader alive, so those are kept apart. */
    private static final Map<Class<?>, ClassFile> PLATFORM = new ConcurrentHashMap<>();

    private static final ClassValue<ClassFile> OTHERS = new ClassValue<>() {
        @Override
        protected ClassFile computeValue(Class<?> type) {
            return new ClassFile(type);
        }
    };

    private final Class<?> type;
    /** The access flags of each method, by its name and descriptor. */
    private final Map<String, Integer> methods = new HashMap<>();

    private final Set<String> fields = new HashSet<>();
    private final Map<String, Code> bodies = new ConcurrentHashMap<>();
    private @Nullable ClassReader reader;
    private @Nullable String source;
    private String problem = "";
    private byte[] content = {};
    private volatile byte @Nullable [] digest;

    private ClassFile(Class<?> type) {
        this.type = type;
        try {
            reader = read();
        } catch (IOException | RuntimeException e) {
            problem = "its class file cannot be read (" + e + ")";
        }
        if (reader == null) {
            methods.clear();
            for (Method method : type.getDeclaredMethods()) methods.put(key(method), method.getModifiers());
        }
    }

    static ClassFile of(Class<?> type) {
        return isPlatform(type) ? PLATFORM.computeIfAbsent(type, ClassFile::new) : OTHERS.get(type);
    }

    static boolean isPlatform(Class<?> type) {
        return type.getClassLoader() == null || type.getClassLoader().equals(ClassLoader.getPlatformClassLoader());
    }

    /** The access flags of a method that the class declares, or null. */
    @Nullable
    Integer access(String name, String descriptor) {
        return methods.get(name + descriptor);
    }

    /** The code of a method that the class declares, or null if there is a {@link #problem}. */
    @Nullable
    Code code(String name, String descriptor) {
        ClassReader bytes = reader;
        if (bytes == null) return null;
        return bodies.computeIfAbsent(name + descriptor, _ -> {
            MethodNode method = new MethodNode(Opcodes.ASM9, 0, name, descriptor, null, null);
            ClassVisitor finder = new ClassVisitor(Opcodes.ASM9) {
                @Override
                public @Nullable MethodVisitor visitMethod(
                        int access, String found, String foundDescriptor, String signature, String[] exceptions) {
                    return found.equals(name) && foundDescriptor.equals(descriptor) ? method : null;
                }
            };
            bytes.accept(finder, ClassReader.SKIP_FRAMES);
            return new Code(type, source, method);
        });
    }

    /** Every method with its instructions; none if there is a {@link #problem}. */
    List<MethodNode> allMethods() {
        ClassNode tree = new ClassNode();
        if (reader != null) reader.accept(tree, ClassReader.SKIP_FRAMES | ClassReader.SKIP_DEBUG);
        return tree.methods;
    }

    /** A hash of the class file, which is empty if there is a {@link #problem}. */
    byte[] digest() {
        byte[] known = digest;
        if (known == null) digest = known = reader == null ? new byte[0] : Digest.of(content);
        return known;
    }

    /** Why the bytecode cannot be had. */
    String problem() {
        return problem;
    }

    private @Nullable ClassReader read() throws IOException {
        if (type.isHidden() || java.lang.reflect.Proxy.isProxyClass(type)) {
            problem = "it is a hidden or proxy class, made at run time";
            return null;
        }
        String resource = type.getName().replace('.', '/') + ".class";
        byte[] bytes;
        try (InputStream in = type.getResourceAsStream("/" + resource)) {
            if (in == null) {
                problem = "its class loader, " + type.getClassLoader() + ", does not serve " + resource
                        + " as a resource";
                return null;
            }
            bytes = in.readAllBytes();
        }
        // ASM rejects versions that it does not know, although the instructions are the same.
        ByteBuffer header = ByteBuffer.wrap(bytes);
        if (header.getShort(6) > Opcodes.V22) header.putInt(4, Opcodes.V22);
        content = bytes;
        ClassReader parsed = new ClassReader(bytes);
        parsed.accept(new Members(), ClassReader.SKIP_CODE);
        String difference = isPlatform(type) ? null : differenceFromLoadedClass();
        if (difference == null) return parsed;
        problem = "its class file does not match the loaded class (they differ in " + difference
                + "); it has changed since it was loaded";
        return null;
    }

    /** A member that only one side has. Those that agents add to a loaded class are synthetic or have a $ in their name. */
    private @Nullable String differenceFromLoadedClass() {
        Set<String> unmatched = new TreeSet<>(methods.keySet());
        unmatched.addAll(fields);
        try {
            for (Method method : type.getDeclaredMethods()) {
                boolean added = (method.isSynthetic() || method.getName().contains("$"))
                        && !method.getName().startsWith("lambda$");
                if (!unmatched.remove(key(method)) && !added) return method.getName();
            }
            for (Field field : type.getDeclaredFields()) {
                boolean added = field.isSynthetic() || field.getName().contains("$");
                if (!unmatched.remove(field.getName() + " " + field.getType().descriptorString()) && !added)
                    return field.getName();
            }
        } catch (NoClassDefFoundError _) {
            // A member names an absent class, so reflection cannot list any. The JVM runs the others all the same.
            return null;
        }
        for (String member : unmatched) {
            if (!member.startsWith("<")) return member;
        }
        return null;
    }

    private static String key(Method method) {
        return method.getName() + org.objectweb.asm.Type.getMethodDescriptor(method);
    }

    private final class Members extends ClassVisitor {
        Members() {
            super(Opcodes.ASM9);
        }

        @Override
        public void visitSource(String file, String debug) {
            source = file;
        }

        @Override
        public @Nullable FieldVisitor visitField(
                int access, String name, String descriptor, String signature, Object value) {
            fields.add(name + " " + descriptor);
            return null;
        }

        @Override
        public @Nullable MethodVisitor visitMethod(
                int access, String name, String descriptor, String signature, String[] exceptions) {
            methods.put(name + descriptor, access);
            return null;
        }
    }
}
