package dev.gatun.jit.opt;

import dev.gatun.jit.flow.Flow;
import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns branches over a few pure operations into selects, and the two branches of {@code a && b} or {@code a || b} into
 * one. Loads are never run early. A loop's exit tests stay apart, since one of them is often a uniform counter.
 */
final class IfConversion {
    /** The most that an arm may cost. Every item pays for both arms. */
    private static final int ARM_COST = 12;

    private final Builder builder;
    private final Loops loops;
    private final int[] incoming;

    private IfConversion(Function function) {
        builder = new Builder(function);
        loops = new Loops(Flow.tidy(function));
        incoming = MergeBlocks.countIncoming(loops.flow());
    }

    static boolean run(Function function) {
        IfConversion pass = new IfConversion(function);
        boolean changed = false;
        for (Block block : pass.loops.flow().order().reversed()) {
            while (block.branches()
                    && (pass.toSelects(block) || pass.joinTests(block, 0) || pass.joinTests(block, 1))) {
                changed = true;
            }
        }
        return changed;
    }

    private boolean toSelects(Block block) {
        Edge ifTrue = pastCheapArm(block.exit(0));
        Edge ifFalse = pastCheapArm(block.exit(1));
        if (ifTrue.target() != ifFalse.target() || ifTrue.arity() > 4 * ARM_COST) return false;
        Node condition = block.condition();
        runEarly(ifTrue.source(), block);
        runEarly(ifFalse.source(), block);
        block.jump(ifTrue.target()).addAll(choose(condition, ifTrue, ifFalse));
        incoming[ifTrue.target().id()]--;
        // Only a short result can be an arm itself. Moving a long tail up through each diamond of a chain would take
        // quadratic time.
        if (ifTrue.target().nodes().size() <= 8 * ARM_COST) MergeBlocks.absorbSuccessors(block, incoming);
        return true;
    }

    /** Joins the test behind exit {@code side}, if it shares a target with the other exit. */
    private boolean joinTests(Block block, int side) {
        Block second = block.exit(side).target();
        Edge shortCut = block.exit(1 - side);
        if (!second.branches() || !isCheapArm(second) || loops.of(shortCut.target()) != loops.of(block)) return false;
        int shared = second.exit(0).target() == shortCut.target() ? 0 : 1;
        if (second.exit(shared).target() != shortCut.target()) return false;
        Edge onward = second.exit(1 - shared);
        if (loops.of(onward.target()) != loops.of(block) && loops.headedBy(onward.target()) == null) return false;
        runEarly(second, block);
        Node reaches = side == 0 ? block.condition() : builder.not(block.condition());
        Node passes = shared == 1 ? second.condition() : builder.not(second.condition());
        List<Node> arguments = choose(reaches, second.exit(shared), shortCut);
        block.branch(builder.op(Op.AND, reaches, passes), onward.target(), shortCut.target());
        block.exit(0).addAll(onward.arguments());
        block.exit(1).addAll(arguments);
        incoming[shortCut.target().id()]--;
        return true;
    }

    private Edge pastCheapArm(Edge edge) {
        Block arm = edge.target();
        return arm.exits().size() == 1 && isCheapArm(arm) ? arm.exit(0) : edge;
    }

    private boolean isCheapArm(Block arm) {
        if (incoming[arm.id()] != 1 || !arm.parameters().isEmpty()) return false;
        int cost = 0;
        for (Node node : arm.nodes()) {
            cost += node.op().cost();
            if (!node.op().isPure() || cost > ARM_COST) return false;
        }
        return true;
    }

    private void runEarly(Block arm, Block block) {
        builder.moveTo(block);
        if (arm == block) return;
        for (Node node : arm.takeNodes()) block.append(node);
    }

    private List<Node> choose(Node condition, Edge ifTrue, Edge ifFalse) {
        List<Node> chosen = new ArrayList<>();
        for (int k = 0; k < ifTrue.arity(); k++)
            chosen.add(builder.select(condition, ifTrue.argument(k), ifFalse.argument(k)));
        return chosen;
    }
}
