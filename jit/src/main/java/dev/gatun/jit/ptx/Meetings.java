package dev.gatun.jit.ptx;

import dev.gatun.jit.flow.Convergence;
import dev.gatun.jit.ir.Copier;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.ir.Type;
import dev.gatun.jit.opt.LoopForm;
import java.util.List;

/**
 * Writes barriers and subgroup operations. A subgroup is a warp.
 *
 * <p>A warp's instruction waits for every thread that it names and that has not exited. Where {@link Convergence} finds
 * the kernel orderly, each can therefore name them all. Otherwise a thread may be at a barrier, and would never come. Then
 * each operation starts with a roll call of the whole warp, which those at a barrier keep answering with no until nobody
 * says yes. Those that said yes are the members, and make sure that they are at one site.
 */
final class Meetings {
    private static final String ALL = "0xffffffff";

    private final Text text;
    private final Faults faults;
    private final boolean orderly;

    Meetings(Function function, Text text, Faults faults) {
        this.text = text;
        this.faults = faults;
        boolean any = function.has(Op.MEMBERS) || function.has(Op.BALLOT) || function.has(Op.SHUFFLE);
        orderly = !any || Convergence.of(LoopForm.close(Copier.copy(function))).isOrderly();
    }

    void barrier() {
        text.require(70);
        if (!orderly) {
            String again = text.newLabel("absent");
            text.mark(again);
            String members = rollCall(false);
            text.add("@" + text.compute(Type.BOOL, "setp.ne.s32", members + ", 0") + " bra " + again);
        }
        text.add("barrier.sync 0");
    }

    void collective(Node node) {
        text.require(70);
        String members = orderly && node.op() != Op.MEMBERS ? ALL : rollCall(true);
        if (!orderly) {
            String agree = text.fresh(Type.BOOL);
            text.add("match.all.sync.b32 " + text.fresh(Type.I32) + "|" + agree + ", " + node.immediate() + ", "
                    + members);
            faults.unless(agree, node.immediate(), List.of());
        }
        String result = text.of(node);
        switch (node.op()) {
            case MEMBERS -> text.add("mov.b32 " + result + ", " + members);
            case BALLOT ->
                text.add("vote.sync.ballot.b32 " + result + ", " + text.of(node.operand(0)) + ", " + members);
            default -> {
                Node from = node.operand(1);
                boolean butterfly = from.op() == Op.XOR && isLane(from.operand(0));
                text.add(
                        "shfl.sync." + (butterfly ? "bfly" : "idx") + ".b32 " + result + ", " + text.of(node.operand(0))
                                + ", " + text.of(butterfly ? from.operand(1) : from) + ", 31, " + members);
            }
        }
    }

    /** Whether the low five bits, which are all that a shuffle reads, are the thread's place in its warp. */
    private static boolean isLane(Node node) {
        return node.op() == Op.LOCAL && (node.immediate() == Setting.LANE || node.immediate() == Setting.ITEM);
    }

    private String rollCall(boolean present) {
        String answer = text.compute(Type.BOOL, "mov.pred", present ? "1" : "0");
        return text.compute(Type.I32, "vote.sync.ballot.b32", answer + ", " + ALL);
    }
}
