package dev.gatun.x86.simd;

import dev.gatun.jit.flow.Convergence;
import dev.gatun.jit.flow.Divergence;
import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Copier;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.ir.Type;
import dev.gatun.jit.opt.LoopForm;
import dev.gatun.x86.Isa;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Builds the SIMD form's outer loops for a grid. A group runs one of its {@link Phases} after another, each as a loop over
 * the group's vectors, and a vector is a subgroup.
 */
public final class GroupLoop {
    /** A phase up to this size has a copy without masks even if it also needs one with them. */
    private static final int COPIED_SIZE = 600;

    private record Phase(Loops loops, Divergence divergence, boolean orderly, int size) {}

    private final Setting setting;
    private final Isa isa;
    private final Workspace workspace;
    private final Builder b;
    private final List<Phase> phases = new ArrayList<>();
    private final Meetings meetings;

    /** Whether a vector may come to a barrier with some of its lanes but not all. */
    private boolean thinsOut;

    private GroupLoop(Function item, Isa isa, Workspace workspace) {
        this.setting = item.setting();
        this.isa = isa;
        this.workspace = workspace;
        b = new Builder(item.emptyCopy());
        meetings = new Meetings(workspace, setting);
        OwnMemory.place(item, workspace, isa.lanes());
        for (Function function : Phases.of(item, workspace)) {
            Loops loops = LoopForm.close(function);
            Divergence divergence = new Divergence(loops);
            Convergence convergence = new Convergence(loops, divergence);
            phases.add(new Phase(loops, divergence, convergence.isOrderly(), function.size()));
            thinsOut |= !convergence.areBarriersWhole();
        }
    }

    /** The SIMD form of a function, which is not changed. Its arguments are the arena and the ends of a range of groups. */
    public static Function around(Function item, Isa isa, Workspace workspace) {
        if (item.setting().subgroupSize() != isa.lanes()) {
            throw new IllegalArgumentException(item.name() + " was not lifted for the subgroups of " + isa);
        }
        GroupLoop loop = new GroupLoop(Copier.copy(item), isa, workspace);
        Builder b = loop.b;
        Node begin = b.function().leaf(Op.ARGUMENT, Type.I64, 1);
        Node end = b.function().leaf(Op.ARGUMENT, Type.I64, 2);
        b.repeat(b.op(Op.SUB, end, begin), k -> loop.group(b.op(Op.ADD, begin, k)));
        return b.function();
    }

    private void group(Node number) {
        List<Node> coordinates = new ArrayList<>();
        for (int k = 0; k < 2; k++) {
            Node extent = b.function().leaf(Op.SLOT, Type.I64, k);
            Node quotient = b.op(Op.DIV, number, extent);
            coordinates.add(b.convert(Type.I32, b.op(Op.SUB, number, b.op(Op.MUL, quotient, extent))));
            number = quotient;
        }
        coordinates.add(b.convert(Type.I32, number));
        run(0, coordinates);
        if (phases.size() == 1) return;
        // Most phases are followed by a later one, which a round of this loop then runs too.
        Block header = b.enterLoop();
        Block done = b.fork(b.op(Op.LT, b.i32(0), meetings.nextPhase(b)));
        for (int k = 1; k < phases.size(); k++) {
            int phase = k;
            b.when(b.op(Op.EQ, meetings.nextPhase(b), phase), () -> run(phase, coordinates));
        }
        b.block().jump(header);
        b.moveTo(done);
    }

    private void run(int number, List<Node> coordinates) {
        Phase phase = phases.get(number);
        int all = setting.allMembers();
        int last = setting.items() - (setting.subgroups() - 1) * isa.lanes();
        boolean masked = last != isa.lanes() || (number > 0 && thinsOut);
        boolean unmasked = setting.items() >= isa.lanes() && (!masked || phase.size() <= COPIED_SIZE);
        if (phases.size() > 1) meetings.startPhase(b);
        eachVector(vector -> {
            Node isLast = b.op(Op.EQ, vector, setting.subgroups() - 1L);
            Node bits = number > 0 ? meetings.arrived(b, vector) : b.select(isLast, b.i32((1 << last) - 1), b.i32(all));
            if (phases.size() > 1) meetings.startVector(b, vector);
            Node x = b.op(Op.MUL, vector, isa.lanes());
            Node whole = unmasked ? b.op(Op.EQ, bits, all) : b.constant(Type.BOOL, 0);
            b.when(whole, () -> vector(phase, x, coordinates, b.constant(Type.VBOOL, 1)));
            if (masked)
                b.when(
                        b.op(Op.AND, b.not(whole), b.op(Op.NE, bits, 0)),
                        () -> vector(phase, x, coordinates, mask(bits)));
        });
    }

    /** Without a loop, the places and the mask of a group's only vector are constants. */
    private void eachVector(Consumer<Node> body) {
        if (setting.subgroups() == 1) body.accept(b.i64(0));
        else b.repeat(b.i64(setting.subgroups()), body);
    }

    private Node mask(Node bits) {
        Node own = b.op(Op.SHL, b.constant(Type.VI32, 1), b.function().leaf(Op.LANES, Type.VI32, 0));
        return b.op(Op.EQ, b.op(Op.AND, b.pure(Op.SPLAT, Type.VI32, bits), own), own);
    }

    private void vector(Phase phase, Node x, List<Node> coordinates, Node mask) {
        Lanes lanes = new Lanes(b, isa, phase.divergence(), x, coordinates);
        new Lineariser(
                        phase.loops(),
                        phase.divergence(),
                        lanes,
                        mask,
                        workspace,
                        meetings.of(lanes, mask, phase.orderly()))
                .run();
    }
}
