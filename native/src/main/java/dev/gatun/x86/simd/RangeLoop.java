package dev.gatun.x86.simd;

import dev.gatun.jit.flow.Divergence;
import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Copier;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.ir.Type;
import dev.gatun.jit.opt.LoopForm;
import dev.gatun.x86.Isa;
import java.util.List;

/** Builds the SIMD form's outer loops, which cut a range of items into rows and each row into vectors. */
public final class RangeLoop {
    /** A function up to this size gets two copies: one without masks for whole vectors, and one for a row's ends. */
    private static final int COPIED_SIZE = 600;

    /** For one block of this size the loop's own work counts, so an iteration runs several whole vectors. */
    private static final int TINY_SIZE = 16;

    private static final int TINY_COPIES = 4;

    /** A shorter row gains less from aligned stores than its extra masked vector costs. */
    private static final int ALIGNED_ROW = 256;

    private final Loops loops;
    private final Divergence divergence;
    private final Space space;
    private final Isa isa;
    private final Workspace workspace;
    private final Builder b;
    /** How many copies without masks there are. */
    private final int copies;

    private RangeLoop(Function item, Isa isa, Workspace workspace) {
        this.workspace = workspace;
        OwnMemory.place(item, workspace, isa.lanes());
        this.isa = isa;
        loops = LoopForm.close(item);
        divergence = new Divergence(loops);
        space = item.space();
        b = new Builder(item.emptyCopy());
        boolean tiny = item.size() <= TINY_SIZE && item.blocks().size() == 1;
        copies = tiny ? TINY_COPIES : item.size() <= COPIED_SIZE ? 1 : 0;
    }

    /** The SIMD form of a function, which is not changed. Its arguments are the arena and the ends of the range. */
    public static Function around(Function item, Isa isa, Workspace workspace) {
        RangeLoop loop = new RangeLoop(Copier.copy(item), isa, workspace);
        Function function = loop.b.function();
        Node begin = function.leaf(Op.ARGUMENT, Type.I64, 1);
        Node end = function.leaf(Op.ARGUMENT, Type.I64, 2);
        if (item.space().dimensions() == 1) loop.row(begin, end, List.of());
        else loop.rows(begin, end);
        return function;
    }

    private void rows(Node begin, Node end) {
        Node width = b.function().leaf(Op.SLOT, Type.I64, 0);
        Node height = b.function().leaf(Op.SLOT, Type.I64, 1);
        Node row = b.op(Op.DIV, begin, width);
        Node plane = space.dimensions() == 3 ? b.op(Op.DIV, row, height) : b.i64(0);
        Block header = b.enterLoop(
                b.op(Op.SUB, end, begin), remainder(begin, row, width), remainder(row, plane, height), plane);
        Node left = header.parameters().get(0);
        Node x = header.parameters().get(1);
        Node y = header.parameters().get(2);
        Node z = header.parameters().get(3);
        Block done = b.fork(b.op(Op.LT, b.i64(0), left));
        Node count = b.op(Op.MIN, b.op(Op.SUB, width, x), left);
        row(x, b.op(Op.ADD, x, count), List.of(b.convert(Type.I32, y), b.convert(Type.I32, z)));
        Node nextY = b.op(Op.ADD, y, 1);
        Node wraps = b.op(Op.EQ, nextY, height);
        List<Node> next = List.of(
                b.op(Op.SUB, left, count),
                b.i64(0),
                b.select(wraps, b.i64(0), nextY),
                b.select(wraps, b.op(Op.ADD, z, 1), z));
        b.block().jump(header).addAll(next);
        b.moveTo(done);
    }

    private Node remainder(Node dividend, Node quotient, Node divisor) {
        return b.op(Op.SUB, dividend, b.op(Op.MUL, quotient, divisor));
    }

    private void row(Node from, Node to, List<Node> otherCoordinates) {
        if (copies == 0) {
            maskedVectors(from, to, otherCoordinates);
            return;
        }
        // The masked copy runs the items before the first whole vector, and on a second pass those after the last.
        Node head = Alignment.itemsBefore(loops, new Lanes(b, isa, divergence, from, otherCoordinates));
        Node worthIt = b.op(Op.LE, b.i64(ALIGNED_ROW), b.op(Op.SUB, to, from));
        Block header = b.enterLoop(from, b.op(Op.ADD, from, b.select(worthIt, head, b.i64(0))));
        Node stop = header.parameters().get(1);
        maskedVectors(header.parameters().get(0), stop, otherCoordinates);
        Node rest = wholeVectors(stop, to, otherCoordinates);
        Block done = b.fork(b.op(Op.LT, rest, to));
        b.block().jump(header).addAll(List.of(rest, to));
        b.moveTo(done);
    }

    private void maskedVectors(Node from, Node to, List<Node> otherCoordinates) {
        Block header = b.enterLoop(from);
        Node x = header.parameters().getFirst();
        Block done = b.fork(b.op(Op.LT, x, to));
        vector(x, otherCoordinates, lanesBefore(x, to));
        b.block().jump(header).add(b.op(Op.ADD, x, isa.lanes()));
        b.moveTo(done);
    }

    /** Runs all copies for as long as the items fill them, and returns where the rest starts. */
    private Node wholeVectors(Node from, Node to, List<Node> otherCoordinates) {
        long step = (long) copies * isa.lanes();
        Node last = b.op(Op.SUB, to, step);
        Block header = b.enterLoop(from);
        Node x = header.parameters().getFirst();
        Block done = b.fork(b.op(Op.LE, x, last));
        for (long offset = 0; offset < step; offset += isa.lanes()) {
            vector(b.op(Op.ADD, x, offset), otherCoordinates, b.constant(Type.VBOOL, 1));
        }
        b.block().jump(header).add(b.op(Op.ADD, x, step));
        b.moveTo(done);
        return x;
    }

    private Node lanesBefore(Node x, Node end) {
        Node count = b.convert(Type.I32, b.op(Op.MIN, b.op(Op.SUB, end, x), isa.lanes()));
        return b.op(Op.LT, b.function().leaf(Op.LANES, Type.VI32, 0), b.pure(Op.SPLAT, Type.VI32, count));
    }

    private void vector(Node x, List<Node> otherCoordinates, Node mask) {
        new Lineariser(loops, divergence, new Lanes(b, isa, divergence, x, otherCoordinates), mask, workspace, null)
                .run();
    }
}
