package dev.gatun.x86.simd;

import dev.gatun.jit.ir.Atomic;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Region;
import dev.gatun.jit.ir.Type;
import java.util.function.UnaryOperator;

/**
 * Lowers an atomic operation to one for each active lane, lowest first, or to a single one where all lanes name the same
 * element. A group runs on one thread, so its shared memory needs no locked instruction.
 */
final class MaskedAtomics {
    private final Lanes lanes;
    private final Builder b;
    private final Node node;
    private final Node mask;
    private final Atomic atomic;
    private final Element element;
    private final Node[] stashes;

    /** Where each lane's result is put. */
    private final Node results;

    MaskedAtomics(Lanes lanes, Workspace workspace, Node node, Node mask) {
        this.lanes = lanes;
        this.b = lanes.builder();
        this.node = node;
        this.mask = mask;
        atomic = node.atomic();
        element = node.element();
        stashes = node.operands();
        for (int k = 0; k < stashes.length; k++) stashes[k] = lanes.stash(stashes[k]);
        results = Workspace.address(b, workspace.results(lanes.width()));
    }

    void lower() {
        boolean onePlace = lanes.isUniform(node.operand(0)) && lanes.isUniform(node.operand(1));
        if (onePlace && atomic == Atomic.ACQUIRE) {
            lanes.define(node, lanes.splat(one(b.i32(0))));
        } else if (onePlace && atomic == Atomic.ADD && element.type().isInteger() && node.region() == Region.GLOBAL) {
            Node old = locked(Atomic.ADD, b.i32(0), applyAll(b.constant(element.type(), 0)));
            lanes.define(node, b.op(Op.ADD, lanes.splat(old), loadResults()));
        } else if (onePlace && atomic.op() != null) {
            update(b.i32(0), this::applyAll);
            lanes.define(node, loadResults());
        } else {
            lanes.fold(mask, b.i32(0), (lane, nothing) -> {
                Node old = one(lane);
                if (atomic != Atomic.RELEASE) b.store(element, results, b.convert(Type.I64, lane), old);
                return nothing;
            });
            if (atomic != Atomic.RELEASE) lanes.define(node, loadResults());
        }
    }

    private Node loadResults() {
        return b.access(Op.LOAD_RUN, element.type().vector(), element, results, b.i64(0), b.constant(Type.VBOOL, 1));
    }

    /** What the lanes in turn make of a value. Each one's result is what it found. */
    private Node applyAll(Node start) {
        return lanes.fold(mask, start, (lane, value) -> {
            b.store(element, results, b.convert(Type.I64, lane), value);
            return atomic.apply(b, value, values(lane));
        });
    }

    private Node one(Node lane) {
        Node[] values = values(lane);
        boolean hasInstruction =
                atomic.op() == null || (atomic == Atomic.ADD && element.type().isInteger());
        if (hasInstruction && node.region() == Region.GLOBAL) return locked(atomic, lane, values);
        return update(lane, old -> atomic.apply(b, old, values));
    }

    /** Replaces a lane's element by a function of it, which may run several times, and returns the old value. */
    private Node update(Node lane, UnaryOperator<Node> change) {
        if (node.region() == Region.SHARED) {
            Node old = b.load(element, operand(0, lane), index(lane));
            Node next = change.apply(old);
            b.store(element, operand(0, lane), index(lane), next);
            return old;
        }
        Block again = b.enterLoop(locked(Atomic.ACQUIRE, lane));
        Node old = again.parameters().getFirst();
        Node next = change.apply(old);
        Block done = b.function().newBlock();
        b.fork(b.op(Op.NE, b.bitsOf(next), b.bitsOf(old))).jump(done);
        Node seen = locked(Atomic.COMPARE_EXCHANGE, lane, old, next);
        b.fork(b.op(Op.NE, b.bitsOf(seen), b.bitsOf(old))).jump(done);
        b.block().jump(again).add(seen);
        b.moveTo(done);
        return old;
    }

    /** One of the operations that x86 has, which are all on integers. */
    private Node locked(Atomic kind, Node lane, Node... values) {
        Node[] operands = new Node[2 + values.length];
        operands[0] = operand(0, lane);
        operands[1] = index(lane);
        for (int k = 0; k < values.length; k++) operands[2 + k] = b.bitsOf(values[k]);
        Node old = b.atomic(kind, element.type().isWide() ? Element.LONG : Element.INT, Region.GLOBAL, operands);
        return kind == Atomic.RELEASE ? old : b.bitcast(element.type(), old);
    }

    private Node[] values(Node lane) {
        Node[] values = new Node[atomic.valueCount()];
        for (int k = 0; k < values.length; k++) values[k] = operand(2 + k, lane);
        return values;
    }

    private Node index(Node lane) {
        return b.convert(Type.I64, operand(1, lane));
    }

    private Node operand(int k, Node lane) {
        return lanes.read(node.operand(k), stashes[k], lane);
    }
}
