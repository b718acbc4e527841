package dev.gatun.jit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.lift.Intrinsics;
import dev.gatun.jit.lift.Refusal;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Bytecode that javac does not write, or whose classes are not all there, is refused with its line and a way out. */
class ForeignBytecodeTest {
    private static final Handle BOOTSTRAP = new Handle(Opcodes.H_INVOKESTATIC, "other/Linker", "link", "()V", false);

    private static final class Loader extends ClassLoader {
        private final byte[] bytes;

        Loader(byte[] bytes) {
            this.bytes = bytes;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (!name.equals("Odd")) throw new ClassNotFoundException(name);
            return defineClass(name, bytes, 0, bytes.length);
        }

        @Override
        public InputStream getResourceAsStream(String name) {
            return new ByteArrayInputStream(bytes);
        }
    }

    /** The refusal of an {@link IntConsumer} that calls, from line 7, a method with the given code at line 12. */
    private static List<String> refusal(int version, Consumer<MethodVisitor> code) throws ReflectiveOperationException {
        ClassWriter odd =
                new ClassWriter(version < Opcodes.V1_6 ? ClassWriter.COMPUTE_MAXS : ClassWriter.COMPUTE_FRAMES);
        String[] interfaces = {"java/util/function/IntConsumer"};
        odd.visit(version, Opcodes.ACC_PUBLIC, "Odd", null, "java/lang/Object", interfaces);
        odd.visitSource("Odd.kt", null);
        method(odd, "<init>", "()V", 1, m -> {
            m.visitVarInsn(Opcodes.ALOAD, 0);
            m.visitMethodInsn(Opcodes.INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
        });
        method(odd, "accept", "(I)V", 7, m -> {
            m.visitVarInsn(Opcodes.ALOAD, 0);
            m.visitVarInsn(Opcodes.ILOAD, 1);
            m.visitMethodInsn(Opcodes.INVOKEVIRTUAL, "Odd", "work", "(I)V", false);
        });
        method(odd, "work", "(I)V", 12, code);
        Object body =
                new Loader(odd.toByteArray()).loadClass("Odd").getConstructor().newInstance();
        Refusal refusal = assertThrows(
                Refusal.class,
                () -> Kernel.lift(
                        body,
                        Setting.of(Space.LINE),
                        new Language(IntConsumer.class, Intrinsics.standard(), _ -> true)));
        return refusal.getMessage().lines().toList();
    }

    private static void method(
            ClassWriter type, String name, String descriptor, int line, Consumer<MethodVisitor> code) {
        MethodVisitor method = type.visitMethod(Opcodes.ACC_PUBLIC, name, descriptor, null, null);
        Label start = new Label();
        method.visitLabel(start);
        method.visitLineNumber(line, start);
        code.accept(method);
        method.visitInsn(Opcodes.RETURN);
        method.visitMaxs(0, 0);
    }

    private static void refused(String reason, String wayOut, int version, Consumer<MethodVisitor> code)
            throws ReflectiveOperationException {
        assertLinesMatch(
                List.of("Odd.kt:12: " + reason, "    called from Odd.accept (Odd.kt:7)", wayOut),
                refusal(version, code));
    }

    @Test
    void subroutines() throws ReflectiveOperationException {
        refused(
                "a kernel cannot use the subroutines of old class files",
                "Compile the class again.*",
                Opcodes.V1_4,
                m -> {
                    Label routine = new Label();
                    m.visitJumpInsn(Opcodes.JSR, routine);
                    m.visitInsn(Opcodes.RETURN);
                    m.visitLabel(routine);
                    m.visitInsn(Opcodes.POP);
                });
    }

    @Test
    void aJumpIntoALoop() throws ReflectiveOperationException {
        List<String> lines = refusal(Opcodes.V21, m -> {
            Label first = new Label();
            Label second = new Label();
            m.visitVarInsn(Opcodes.ILOAD, 1);
            m.visitJumpInsn(Opcodes.IFEQ, second);
            m.visitLabel(first);
            m.visitIincInsn(1, 1);
            m.visitLabel(second);
            m.visitVarInsn(Opcodes.ILOAD, 1);
            m.visitJumpInsn(Opcodes.IFNE, first);
        });
        String reason = "Odd.kt:7: a kernel cannot call Odd.work, which jumps into the middle of a loop";
        assertEquals(List.of(reason, "Write the method in Java."), lines);
    }

    @Test
    void dynamicConstantsAndCalls() throws ReflectiveOperationException {
        refused(
                "a kernel cannot load the dynamic constant size.*",
                "Compute it before the launch.*",
                Opcodes.V21,
                m -> m.visitLdcInsn(new ConstantDynamic("size", "I", BOOTSTRAP)));
        refused(
                "a kernel cannot make the dynamic call run through Linker",
                "Write the method in Java.",
                Opcodes.V21,
                m -> m.visitInvokeDynamicInsn("run", "()V", BOOTSTRAP));
    }

    @Test
    void patternsOnAPrimitive() throws ReflectiveOperationException {
        Handle bootstrap =
                new Handle(Opcodes.H_INVOKESTATIC, "java/lang/runtime/SwitchBootstraps", "typeSwitch", "()V", false);
        refused("a kernel cannot switch on patterns of a primitive", "Use if and else.", Opcodes.V21, m -> {
            m.visitVarInsn(Opcodes.ILOAD, 1);
            m.visitInsn(Opcodes.ICONST_0);
            m.visitInvokeDynamicInsn("typeSwitch", "(II)I", bootstrap);
        });
    }

    @Test
    void absentClassesMethodsAndFields() throws ReflectiveOperationException {
        refused(
                "a class that the kernel refers to cannot be loaded .*gone.Missing.*",
                "Put it on the class path.",
                Opcodes.V21,
                m -> m.visitMethodInsn(Opcodes.INVOKESTATIC, "gone/Missing", "run", "()V", false));
        refused(
                "a kernel cannot call Odd.removed, which has no bytecode",
                "Compute the value before the launch.*",
                Opcodes.V21,
                m -> m.visitMethodInsn(Opcodes.INVOKESTATIC, "Odd", "removed", "()V", false));
        refused(
                "a kernel cannot read Odd.removed, which reflection does not show",
                "Compile the classes together again.",
                Opcodes.V21,
                m -> m.visitFieldInsn(Opcodes.GETSTATIC, "Odd", "removed", "I"));
    }
}
