package dev.gatun.rtl.batch;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V22;

import dev.gatun.rtl.DesignException;
import dev.gatun.rtl.graph.Graph;
import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Slot;
import dev.gatun.rtl.model.Model;
import dev.gatun.rtl.run.Control;
import dev.gatun.rtl.run.Element;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Writes and loads the subclass of {@link Instance} for a plan. */
public final class InstanceClass {
    private static final String CELLS = Type.getDescriptor(Cells.class);

    /** The most that a kernel may have. Inlining adds more, and the compiler refuses those. */
    private static final int MOST_INSTRUCTIONS = 200_000;

    private final Code.Shell shell = new Code.Shell();
    private final Plan plan;
    private final Model model;

    private InstanceClass(Plan plan) {
        this.plan = plan;
        this.model = plan.model;
    }

    /** Returns an instance whose class the kernels take. */
    public static Instance prototype(Plan plan) {
        try {
            return new Loader(new InstanceClass(plan).write()).prototype();
        } catch (ClassTooLargeException e) {
            throw tooLarge(e);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The class of a batch cannot be loaded", e);
        }
    }

    static DesignException tooLarge(@Nullable Throwable cause) {
        return (DesignException) new DesignException(
                        "The design is too large for a batch, which takes about 15,000 operations on words. Read fewer outputs, or run simulators.")
                .initCause(cause);
    }

    private byte[] write() {
        String parent = Type.getInternalName(Instance.class);
        shell.writer.visit(V22, ACC_PUBLIC | ACC_FINAL | ACC_SUPER, Code.Shell.NAME, null, parent, null);
        method("<init>", "()V", RETURN, out -> {
            out.visitVarInsn(ALOAD, 0);
            out.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
        });
        method("fresh", "()L" + parent + ";", ARETURN, out -> {
            out.visitTypeInsn(NEW, Code.Shell.NAME);
            out.visitInsn(DUP);
            out.visitMethodInsn(INVOKESPECIAL, Code.Shell.NAME, "<init>", "()V", false);
        });
        method("isDirect", "()Z", IRETURN, out -> out.visitInsn(plan.direct == null ? ICONST_0 : ICONST_1));
        writeLoadAndSave();
        writeFeed();
        if (plan.direct != null) writeCycle(plan.direct);
        else writeRounds();
        writeReadings();
        if (shell.instructions > MOST_INSTRUCTIONS) throw tooLarge(null);
        return shell.writer.toByteArray();
    }

    private void method(String name, String descriptor, int returning, Consumer<MethodVisitor> body) {
        MethodVisitor out = shell.writer.visitMethod(ACC_PUBLIC, name, descriptor, null, null);
        body.accept(out);
        out.visitInsn(returning);
        out.visitMaxs(0, 0);
    }

    private void writeLoadAndSave() {
        Code load = new Code(shell, "load", CELLS, "V");
        Code save = new Code(shell, "save", CELLS, "V");
        for (Slot slot : plan.registers) {
            boolean wide = Expressions.isWide(slot.width());
            set(load, slot, () -> {
                load.parameter();
                load.constant(plan.wordOf(slot), false);
                load.call(Cells.class, wide ? "getLong" : "get", "(I)?", wide);
            });
            save.statement();
            save.parameter();
            save.constant(plan.wordOf(slot), false);
            save.get(Routine.field(plan, slot), wide);
            save.call(Cells.class, "set", "(I?)V", wide);
        }
        load.end(RETURN);
        save.end(RETURN);
    }

    private void writeFeed() {
        Code code = new Code(shell, "feed", Type.getDescriptor(Feed.class), "V");
        for (Probes.Input input : plan.probes.inputs()) {
            List<Slot> slots = plan.slotsOf(plan.element(Element.Kind.INPUT, input.name()));
            for (int k = 0; k < slots.size(); k++) {
                int limb = k;
                set(
                        code,
                        slots.get(k),
                        () -> pushInput(code, input, limb, slots.get(limb).width()));
            }
        }
        code.end(RETURN);
    }

    private static void pushInput(Code code, Probes.Input input, int limb, int width) {
        boolean wide = Expressions.isWide(width);
        if (input.source() == Probes.Source.RANDOM) {
            code.parameter();
            code.constant(input.salt(limb), true);
            code.call(Feed.class, "random", "(J)J");
            if (input.chance() >= 0) {
                code.constant(input.chance(), true);
                code.call(Feed.class, "toss", "(JJ)J");
            }
            code.convert(true, wide);
            code.cut(width, wide);
            return;
        }
        for (int half = 0; half < Plan.wordsOf(width); half++) {
            code.parameter();
            code.constant(input.column() + 2L * limb + half, false);
            code.call(Feed.class, input.source() == Probes.Source.OWN ? "own" : "common", "(I)I");
        }
        if (wide) code.call(Operators.class, "join", "(II)J");
    }

    private void writeCycle(Model.Trigger trigger) {
        Code code = new Code(shell, "cycle", CELLS, "V");
        for (int level = 1; level >= 0; level--) {
            if (trigger.flags[level] == null) continue;
            Map<Slot, Long> known = new HashMap<>(Map.of(plan.clocks.getFirst().slot(), (long) level));
            for (int edge = 0; edge < 2; edge++) {
                Slot flag = trigger.flags[edge];
                if (flag != null) known.put(flag, edge == level ? 1L : 0L);
            }
            new Routine(code, plan, known).blocks(model.blocks).finish();
        }
        code.end(RETURN);
    }

    private void writeRounds() {
        Code drive = new Code(shell, "drive", "J", "V");
        for (int k = 0; k < plan.clocks.size(); k++) driveBit(drive, plan.clocks.get(k), k);
        driveBit(
                drive,
                new Plan.Place(model.mode, Integer.numberOfTrailingZeros(Control.STARTING)),
                Timetable.START_BIT);
        drive.end(RETURN);

        Graph g = model.graph;
        Code detect = new Code(shell, "detect", CELLS, "I");
        new Routine(detect, plan, Map.of()).update(model.detection).finish();
        answer(detect, g.add(g.state(model.pending), g.less(g.constant(model.maxRounds), g.state(model.rounds)), 2));

        Code edge = new Code(shell, "edge", CELLS, "V");
        new Routine(edge, plan, Map.of()).blocks(model.blocks).finish();
        edge.end(RETURN);
    }

    private void driveBit(Code code, Plan.Place place, int bit) {
        if (!plan.has(place.slot())) return;
        Routine.assign(code, plan, place.slot(), place.bit(), 1, () -> {
            code.parameter();
            code.shift(-bit, true);
            code.cut(1, true);
            code.convert(true, Expressions.isWide(place.slot().width()));
        });
    }

    private void writeReadings() {
        Graph g = model.graph;
        Node failed = g.zero;
        for (int k = model.assertions.size(); k > 0; k--)
            failed = g.mux(g.state(model.assertions.get(k - 1).flag()), g.constant(k), failed);
        answer(new Code(shell, "failed", CELLS, "I"), failed);
        answer(new Code(shell, "stops", CELLS, "I"), plan.stop);

        Code code = new Code(shell, "observe", CELLS, "V");
        Expressions values = betweenCycles(code);
        values.keep(plan.outputs);
        for (int k = 0; k < plan.outputs.size(); k++) {
            code.statement();
            code.parameter();
            code.constant(plan.firstOutput() + 2L * k, false);
            values.push(plan.outputs.get(k), true);
            code.call(Cells.class, "set", "(IJ)V");
        }
        code.end(RETURN);
    }

    private void answer(Code code, Node node) {
        Expressions values = betweenCycles(code);
        values.keep(List.of(node));
        code.result();
        values.push(node, false);
        code.end(IRETURN);
    }

    /** A direct design's clock is not stored, since it is low whenever anything is read. */
    private Expressions betweenCycles(Code code) {
        return new Expressions(
                code,
                plan,
                plan.direct == null ? Map.of() : Map.of(plan.clocks.getFirst().slot(), 0L));
    }

    private void set(Code code, Slot slot, Runnable value) {
        if (plan.has(slot)) Routine.assign(code, plan, slot, 0, slot.width(), value);
    }

    /** The compiler reads a class as a resource of its loader. */
    private static final class Loader extends ClassLoader {
        private final byte[] bytes;

        Loader(byte[] bytes) {
            super(Instance.class.getClassLoader());
            this.bytes = bytes;
        }

        Instance prototype() throws ReflectiveOperationException {
            Instance.class.getModule().addExports(Instance.class.getPackageName(), getUnnamedModule());
            return defineClass(null, bytes, 0, bytes.length)
                    .asSubclass(Instance.class)
                    .getConstructor()
                    .newInstance();
        }

        @Override
        public @Nullable InputStream getResourceAsStream(String name) {
            return name.equals(Code.Shell.NAME + ".class")
                    ? new ByteArrayInputStream(bytes)
                    : super.getResourceAsStream(name);
        }
    }
}
