package dev.gatun.jit.opt;

import dev.gatun.jit.flow.Convergence;
import dev.gatun.jit.flow.Flow;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Copier;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Folds {@link Op#MEMBERS} where no item can be missing, which drops the code that makes up for missing ones.
 *
 * <p>That code may itself be all that keeps the analysis from its proof, so it starts from the hope that none is missing
 * anywhere. If the folded function then shows every subgroup whole at each such place, the hope was right, by induction
 * over the operations of a run.
 */
final class WholeSubgroups {
    private WholeSubgroups() {}

    /** Returns whether it changed the function. */
    static boolean run(Function function) {
        if (!function.has(Op.MEMBERS)) return false;
        Flow.tidy(function);
        Set<Long> sites = new HashSet<>();
        for (Node members : members(function)) sites.add(members.immediate());
        while (!sites.isEmpty()) {
            Function trial = Copier.copy(function);
            fold(trial, sites, true);
            Optimiser.clean(trial);
            Convergence convergence = Convergence.of(LoopForm.close(trial));
            boolean refuted = false;
            for (Node members : members(trial)) {
                if (!convergence.isWhole(members)) refuted |= sites.remove(members.immediate());
            }
            if (!refuted) break;
        }
        fold(function, sites, false);
        return !sites.isEmpty();
    }

    /** With {@code marked}, an operation whose result nothing uses stays at each place. */
    private static void fold(Function function, Set<Long> sites, boolean marked) {
        Builder b = new Builder(function);
        for (Block block : function.blocks()) {
            b.moveTo(block);
            for (Node node : block.takeNodes()) {
                if (node.op() != Op.MEMBERS || !sites.contains(node.immediate())) {
                    block.append(node);
                    continue;
                }
                if (marked) b.like(node);
                node.replaceWith(b.i32(function.setting().allMembers()));
            }
        }
    }

    private static List<Node> members(Function function) {
        List<Node> found = new ArrayList<>();
        for (Block block : function.blocks()) {
            for (Node node : block.nodes()) {
                if (node.op() == Op.MEMBERS) found.add(node);
            }
        }
        return found;
    }
}
