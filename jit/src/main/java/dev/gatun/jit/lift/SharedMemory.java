package dev.gatun.jit.lift;

import dev.gatun.jit.flow.Flow;
import dev.gatun.jit.flow.Loop;
import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Position;
import dev.gatun.jit.ir.Region;
import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.ir.Type;
import dev.gatun.jit.opt.HoistToHost;
import dev.gatun.jit.range.Formulas;
import dev.gatun.jit.range.Invariants;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lays out a kernel's shared arrays, and clears them all before its first instruction. That waits until the code has been
 * optimised, which may be what shows that a length is the same for every item.
 */
public final class SharedMemory {
    static final int ALIGNMENT = 16;

    private SharedMemory() {}

    /** Refuses a shared array in a loop. It comes before unrolling, which would hide one. */
    public static void refuseLoops(Function function) {
        for (Loop loop : new Loops(Flow.tidy(function)).all()) {
            for (Node share : shares(loop.blocks())) {
                throw inALoop(share.position());
            }
        }
    }

    static Refusal inALoop(@Nullable Position position) {
        return Refusal.of(position, "make a shared array in a loop", "Make it before the loop.");
    }

    /** Replaces each {@link Op#SHARE} by an address, and returns the formula for the size of them all. */
    public static Formulas place(Function function) {
        HoistToHost.gather(function);
        Invariants invariants = new Invariants(function);
        List<Node> shares = new ArrayList<>();
        // Tiles come first. Their sizes are multiples of their alignment.
        for (Node share : shares(function.blocks()))
            shares.add(share.immediate() > ALIGNMENT ? 0 : shares.size(), share);
        Builder b = new Builder(function);
        Block rest = function.newBlock();
        rest.takeExits(function.entry());
        for (Node node : function.entry().takeNodes()) (invariants.has(node) ? function.entry() : rest).append(node);
        b.block().jump(rest);
        LaunchValues values = new LaunchValues(b, Flow.tidy(function), invariants);
        Node total = b.i64(0);
        for (Node share : shares) {
            Node bytes = values.of(share.operand(0));
            if (bytes == null) {
                throw Refusal.of(
                        share.position(),
                        "make a shared array whose length is not known at launch",
                        "Use a constant or the group's size, or compute the length before the launch and capture it.");
            }
            b.at(share.position());
            share.replaceWith(total);
            total = b.op(Op.ADD, total, b.op(Op.AND, b.op(Op.ADD, bytes, ALIGNMENT - 1), -ALIGNMENT));
        }
        for (Block block : function.blocks()) block.nodes().removeIf(node -> node.op() == Op.SHARE);
        Formulas size = new Formulas(function, List.of(total));
        function.setSharedBytes(
                total.isConstant() ? (int) Math.min(total.immediate(), Integer.MAX_VALUE) : Function.SIZED_AT_LAUNCH);
        if (!total.isConstant(0)) clear(b, b.convert(Type.I32, b.op(Op.USHR, total, 2)));
        b.block().jump(rest);
        return size;
    }

    /** The items take the words in turn. No item can miss the barrier, so its site is never recorded. */
    private static void clear(Builder b, Node words) {
        int items = b.function().setting().items();
        Node item = b.local(Setting.ITEM);
        Node rounds = b.op(Op.DIV, words, items);
        Consumer<Node> round = k -> {
            Node word = b.op(Op.ADD, b.op(Op.MUL, k, items), item);
            b.access(Op.STORE, Type.VOID, Element.INT, Region.SHARED, b.i64(0), word, b.i32(0));
        };
        b.repeat(rounds, round);
        b.when(b.op(Op.LT, item, b.op(Op.REM, words, items)), () -> round.accept(rounds));
        b.ordered(Op.BARRIER, 0);
    }

    private static List<Node> shares(List<Block> blocks) {
        List<Node> shares = new ArrayList<>();
        for (Block block : blocks) {
            for (Node node : block.nodes()) {
                if (node.op() == Op.SHARE) shares.add(node);
            }
        }
        return shares;
    }
}
