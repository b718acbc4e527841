package dev.gatun.jit.spirv;

import dev.gatun.jit.ir.Atomic;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.FaultRecord;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.GpuBlock;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Region;
import dev.gatun.jit.ir.Type;
import java.util.List;

/**
 * Turns checks into plain code that never traps. The first item to set the claim word writes the {@link FaultRecord}, and each
 * failing item then returns.
 *
 * <p>The claim is the dispatch's <em>serial</em>, a number that is not 0 and that the host puts in the block's last word. So a
 * kernel can tell an earlier kernel's fault from its own, and all its items agree on whether to skip.
 */
final class Faults {
    /** The immediate of a {@link Op#FENCE} that the host sees too. */
    static final int FOR_HOST = 1;

    private final Function function;
    private final Builder b;
    private final Node serial;

    Faults(Function function, int serialWord) {
        this.function = function;
        b = new Builder(function);
        serial = word(Type.I32, serialWord);
    }

    void lowerChecks() {
        Rewriter.run(b, node -> {
            if (node.op() == Op.FAULTED) {
                Node claim =
                        b.atomic(Atomic.ACQUIRE, Element.INT, Region.GLOBAL, word(Type.I64, GpuBlock.CLAIM), b.i32(0));
                node.replaceWith(b.op(Op.NE, claim, 0));
            } else if (node.op() == Op.CHECK) {
                Block failed = b.fork(node.operand(0));
                Block passed = b.block();
                failed.setCold(true);
                b.moveTo(failed);
                record(
                        b,
                        b.i32((int) node.immediate()),
                        List.of(node.operands()).subList(1, node.arity()));
                b.moveTo(passed);
            }
            return node.op() == Op.FAULTED || node.op() == Op.CHECK;
        });
    }

    /** Builds the record of a fault, after which the item goes on. */
    void record(Builder b, Node site, List<Node> values) {
        Node claim = word(Type.I64, GpuBlock.CLAIM);
        Node before = b.atomic(Atomic.COMPARE_EXCHANGE, Element.INT, Region.GLOBAL, claim, b.i32(0), b.i32(0), serial);
        b.when(b.op(Op.EQ, before, 0), () -> {
            Node record = word(Type.I64, GpuBlock.RECORD);
            for (int k = 0; k < values.size(); k++) {
                b.store(Element.LONG, record, b.i32(k + 1), b.convert(Type.I64, b.bitsOf(values.get(k))));
            }
            b.store(Element.LONG, record, b.i32(FaultRecord.WORDS), word(Type.I64, GpuBlock.TICKET));
            // The host may look while the kernel runs, and takes the site to mean that the rest is there.
            b.ordered(Op.FENCE, FOR_HOST);
            b.store(Element.LONG, record, b.i32(0), b.convert(Type.I64, b.op(Op.ADD, site, 1)));
        });
    }

    /** Makes a guarded launch return at once if an earlier kernel has faulted. */
    void skipAfterFault() {
        Block body = Rewriter.vacateEntry(function);
        b.at(null);
        b.moveTo(function.entry());
        b.fork(b.op(Op.LT, word(Type.I64, GpuBlock.TICKET), 0)).jump(body);
        Node claim = b.load(Element.INT, word(Type.I64, GpuBlock.CLAIM), b.i32(0));
        b.fork(b.op(Op.AND, b.op(Op.NE, claim, 0), b.op(Op.NE, claim, serial))).jump(body);
    }

    /** The words before the slots have negative numbers. */
    private Node word(Type type, int word) {
        return function.leaf(Op.SLOT, type, word - GpuBlock.FIRST_SLOT);
    }
}
