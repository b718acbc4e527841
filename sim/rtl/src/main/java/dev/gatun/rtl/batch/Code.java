package dev.gatun.rtl.batch;

import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.IAND;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.ISHL;
import static org.objectweb.asm.Opcodes.IUSHR;
import static org.objectweb.asm.Opcodes.L2I;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.SIPUSH;

import dev.gatun.rtl.graph.Graph;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Writes one method of an instance's class, whose one parameter is in the local 1. A value is <em>wide</em> if it is a long. The statements go
 * into a chain of private methods, each short enough for the JVM to compile.
 */
final class Code {
    /** HotSpot leaves methods of over 8,000 bytes to its interpreter. */
    private static final int MOST_INSTRUCTIONS = 1500;

    private final Shell shell;
    private final String name;
    private final String parameter;
    private final MethodVisitor outer;
    private MethodVisitor out;
    private int parts;
    private int instructions;

    /** The class that is being written, with a field for each name that has been used. */
    static final class Shell {
        static final String NAME = "dev/gatun/rtl/generated/Design";

        final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        private final Set<String> fields = new HashSet<>();
        int instructions;
    }

    /** @param parameter and {@code result} are descriptors */
    Code(Shell shell, String name, String parameter, String result) {
        this.shell = shell;
        this.name = name;
        this.parameter = parameter;
        outer = shell.writer.visitMethod(ACC_PUBLIC, name, "(" + parameter + ")" + result, null, null);
        out = outer;
    }

    /** Comes before each statement, when the stack is empty. */
    void statement() {
        if (parts > 0 && instructions < MOST_INSTRUCTIONS) return;
        endPart();
        outer.visitVarInsn(ALOAD, 0);
        outer.visitVarInsn(Type.getType(parameter).getOpcode(ILOAD), 1);
        outer.visitMethodInsn(INVOKEVIRTUAL, Shell.NAME, name + ++parts, "(" + parameter + ")V", false);
        out = shell.writer.visitMethod(ACC_PRIVATE, name + parts, "(" + parameter + ")V", null, null);
        instructions = 0;
    }

    /** Ends the statements. What follows computes the result. */
    void result() {
        endPart();
    }

    void end(int returning) {
        endPart();
        outer.visitInsn(returning);
        outer.visitMaxs(0, 0);
    }

    void op(int opcode) {
        count().visitInsn(opcode);
    }

    /** An opcode for ints, or the next one, which is the same for longs. */
    void op(int opcode, boolean wide) {
        op(wide ? opcode + 1 : opcode);
    }

    void self() {
        count().visitVarInsn(ALOAD, 0);
    }

    void parameter() {
        count().visitVarInsn(Type.getType(parameter).getOpcode(ILOAD), 1);
    }

    void constant(long value, boolean wide) {
        if (wide) count().visitLdcInsn(value);
        else if ((int) value == (short) value) count().visitIntInsn(SIPUSH, (int) value);
        else count().visitLdcInsn((int) value);
    }

    void get(String field, boolean wide) {
        self();
        field(GETFIELD, field, wide);
    }

    /** Takes {@link #self} and the value. */
    void put(String field, boolean wide) {
        field(PUTFIELD, field, wide);
    }

    void convert(boolean from, boolean to) {
        if (from && !to) op(L2I);
        if (to && !from) call(Operators.class, "widen", "(I)J");
    }

    /** Keeps the low bits. */
    void cut(int width, boolean wide) {
        if (width >= (wide ? Long.SIZE : Integer.SIZE)) return;
        constant(Graph.mask(width), wide);
        op(IAND, wide);
    }

    /** Left for a positive count, and right for a negative one. */
    void shift(int count, boolean wide) {
        if (count == 0) return;
        constant(Math.abs(count), false);
        op(count > 0 ? ISHL : IUSHR, wide);
    }

    /** In the descriptor, {@code ?} stands for int or long. */
    void call(Class<?> owner, String method, String descriptor, boolean wide) {
        call(owner, method, descriptor.replace('?', wide ? 'J' : 'I'));
    }

    void call(Class<?> owner, String method, String descriptor) {
        boolean isStatic = owner == Operators.class || method.equals("toss");
        count().visitMethodInsn(
                        isStatic ? INVOKESTATIC : INVOKEVIRTUAL,
                        Type.getInternalName(owner),
                        method,
                        descriptor,
                        false);
    }

    private void field(int opcode, String field, boolean wide) {
        if (shell.fields.add(field)) shell.writer.visitField(ACC_PRIVATE, field, wide ? "J" : "I", null, null);
        count().visitFieldInsn(opcode, Shell.NAME, field, wide ? "J" : "I");
    }

    private MethodVisitor count() {
        instructions++;
        shell.instructions++;
        return out;
    }

    @SuppressWarnings("ReferenceEquality") // Visitors have no other.
    private void endPart() {
        if (out == outer) return;
        out.visitInsn(RETURN);
        out.visitMaxs(0, 0);
        out = outer;
    }
}
