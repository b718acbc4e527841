package dev.gatun.runtime.stub;

import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.dynamic.scaffold.MethodGraph;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.bytecode.ByteCodeAppender;
import net.bytebuddy.jar.asm.ConstantDynamic;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/**
 * The class that implements an interface. It lives beside the interface, where Gatun's own classes may be out of reach, so it
 * names none of them. Each method is {@code handleK.invokeExact(siteK, arguments)}, with the handle read from a static field
 * as a dynamic constant, which the JIT compiler inlines.
 */
final class StubClass {
    private static final AtomicLong NUMBERS = new AtomicLong();
    private static final String HANDLE = Type.getDescriptor(MethodHandle.class);
    private static final Handle INVOKE = new Handle(
            Opcodes.H_INVOKESTATIC,
            Type.getInternalName(ConstantBootstraps.class),
            "invoke",
            MethodType.methodType(
                            Object.class,
                            MethodHandles.Lookup.class,
                            String.class,
                            Class.class,
                            MethodHandle.class,
                            Object[].class)
                    .toMethodDescriptorString(),
            false);

    private final Class<?> stubs;

    StubClass(Class<?> type, List<Method> methods, List<MethodHandle> handles) {
        MethodHandles.Lookup beside = packageOf(type);
        String name = (beside != null ? type.getName() : "dev.gatun.stubs." + type.getSimpleName()) + "$Gatun"
                + NUMBERS.incrementAndGet() + "_" + Integer.toHexString(System.identityHashCode(StubClass.class));
        DynamicType.Builder<?> builder = new ByteBuddy(ClassFileVersion.JAVA_V21)
                .with(TypeValidation.DISABLED)
                .with(MethodGraph.Compiler.ForDeclaredMethods.INSTANCE)
                .subclass(Object.class)
                .name(name)
                .modifiers(Modifier.PUBLIC | Modifier.FINAL)
                .implement(type);
        for (int k = 0; k < methods.size(); k++) {
            builder = builder.defineField("handle" + k, MethodHandle.class, Modifier.PRIVATE | Modifier.STATIC)
                    .defineField("site" + k, Object.class, Modifier.PRIVATE)
                    .defineMethod(methods.get(k).getName(), void.class, Modifier.PUBLIC)
                    .withParameters(methods.get(k).getParameterTypes())
                    .intercept(new Implementation.Simple(
                            new Body(name.replace('.', '/'), k, handles.get(k).type())));
        }
        byte[] bytes = builder.make().getBytes();
        try {
            stubs = beside != null ? beside.defineClass(bytes) : new Loader(type).define(bytes);
        } catch (IllegalAccessException e) {
            throw Binder.notOpen(type, e);
        }
        for (int k = 0; k < handles.size(); k++) {
            set(null, "handle" + k, handles.get(k));
        }
    }

    Object instantiate(Object[] sites) {
        try {
            var constructor = stubs.getConstructor();
            constructor.setAccessible(true);
            Object instance = constructor.newInstance();
            for (int k = 0; k < sites.length; k++) {
                set(instance, "site" + k, sites[k]);
            }
            // What a constructor does for final fields: the object may be handed to another thread without a lock.
            VarHandle.releaseFence();
            return instance;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Cannot make a " + stubs.getName(), e);
        }
    }

    private void set(@Nullable Object instance, String name, Object value) {
        try {
            Field field = stubs.getDeclaredField(name);
            field.setAccessible(true);
            field.set(instance, value);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Cannot set " + stubs.getName() + "." + name, e);
        }
    }

    /** Null if the interface's package is not open, but any loader's class may implement it. */
    private static MethodHandles.@Nullable Lookup packageOf(Class<?> type) {
        try {
            StubClass.class.getModule().addReads(type.getModule());
            return MethodHandles.privateLookupIn(type, MethodHandles.lookup());
        } catch (IllegalAccessException closed) {
            if (Modifier.isPublic(type.getModifiers()) && type.getModule().isExported(type.getPackageName())) {
                return null;
            }
            throw Binder.notOpen(type, closed);
        }
    }

    private static final class Loader extends ClassLoader {
        Loader(Class<?> type) {
            super(type.getClassLoader());
        }

        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    private record Body(String owner, int number, MethodType erased) implements ByteCodeAppender {
        @Override
        public Size apply(MethodVisitor code, Implementation.Context context, MethodDescription method) {
            Handle read = new Handle(Opcodes.H_GETSTATIC, owner, "handle" + number, HANDLE, false);
            code.visitLdcInsn(new ConstantDynamic("handle", HANDLE, INVOKE, read));
            code.visitVarInsn(Opcodes.ALOAD, 0);
            code.visitFieldInsn(Opcodes.GETFIELD, owner, "site" + number, Type.getDescriptor(Object.class));
            int slot = 1;
            for (Type parameter : Type.getArgumentTypes(method.getDescriptor())) {
                code.visitVarInsn(parameter.getOpcode(Opcodes.ILOAD), slot);
                slot += parameter.getSize();
            }
            code.visitMethodInsn(
                    Opcodes.INVOKEVIRTUAL,
                    Type.getInternalName(MethodHandle.class),
                    "invokeExact",
                    erased.toMethodDescriptorString(),
                    false);
            code.visitInsn(Opcodes.RETURN);
            return new Size(slot + 1, slot);
        }
    }
}
