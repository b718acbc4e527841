package dev.gatun.x86.simd;

import dev.gatun.jit.flow.Divergence;
import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Copier;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import dev.gatun.jit.opt.Interior;
import dev.gatun.jit.opt.Interleave;
import dev.gatun.jit.opt.LoopForm;
import dev.gatun.x86.Isa;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Builds the loops that cut one row into vectors. */
final class RowLoop {
    /** A function up to this size gets two copies: one without masks for whole vectors, and one for a row's ends. */
    private static final int COPIED_SIZE = 600;

    /** A shorter row gains less from aligned stores than its extra masked vector costs. */
    private static final int ALIGNED_ROW = 256;

    /** The items of a row, as longs, and its other coordinates. */
    record Row(Node from, Node to, List<Node> otherCoordinates) {}

    /** One version of the item's function. */
    private record Body(Loops loops, Divergence divergence) {
        static Body of(Function item) {
            Loops loops = LoopForm.close(item);
            return new Body(loops, new Divergence(loops));
        }

        Function function() {
            return loops.flow().function();
        }
    }

    /** What one iteration of the interior's loop runs. */
    private record Step(Body body, int items, boolean packed) {}

    private final Builder b;
    private final Isa isa;
    private final Workspace workspace;
    private final Body general;
    private final Row row;

    RowLoop(Builder b, Isa isa, Workspace workspace, Function item, Row row) {
        this.b = b;
        this.isa = isa;
        this.workspace = workspace;
        this.general = Body.of(item);
        this.row = row;
    }

    /** Returns what must be drained at the function's end, if anything. */
    @Nullable
    Streaming build(boolean quickGathers) {
        if (!quickGathers && RowPlan.walks(general.loops, general.divergence)) {
            Body alone = new Body(general.loops, Divergence.ofOneItem(general.loops));
            steps(row.from, row.to, new Step(alone, 1, false), _ -> {});
        } else if (general.function().size() > COPIED_SIZE) {
            maskedVectors(row.from, row.to);
        } else {
            return withInterior(Copier.copy(general.function()));
        }
        return null;
    }

    /** The masked copy runs the items before the first whole vector of the interior, and on a second pass those after the last. */
    private @Nullable Streaming withInterior(Function item) {
        Interior interior = new Interior(item);
        Step single = new Step(inStep(interior.isWhole() ? general : Body.of(item)), isa.lanes(), false);
        Step widest = widen(single);
        Node length = b.op(Op.SUB, row.to, row.from);
        Streaming streaming = Streaming.of(general.loops, lanes(general, row.from), widest.packed);
        Node never = b.constant(Type.BOOL, 0);
        Node allStreams = streaming == null ? never : streaming.takesWhole(lanes(general, row.from), length);
        Node aligns = b.op(Op.AND, b.op(Op.LE, b.i64(ALIGNED_ROW), length), b.not(allStreams));
        Node start = firstWhole(interior, aligns, widest.packed && interior.isWhole() ? widest.items : isa.lanes());
        Node middleStreams = streaming == null
                ? never
                : b.op(Op.OR, allStreams, streaming.takesMiddle(lanes(general, start), length));

        Block header = b.enterLoop(row.from, start);
        Node stop = header.parameters().get(1);
        Streaming.storesOf(
                b, allStreams, () -> maskedVectors(header.parameters().get(0), stop));
        Node end = interior.end(b, item.space().indexType().isWide() ? row.to : b.op(Op.MIN, row.to, RowOffset.LIMIT));
        Node streamed = streaming == null ? stop : streamingSteps(stop, b.select(middleStreams, end, stop), widest);
        Node stepped = steps(streamed, end, widest, _ -> {});
        // Beside an edge the masked copy has a test for each clamped access, so it gets no more than it must.
        Node rest = widest.items == single.items || interior.isWhole()
                ? stepped
                : Streaming.storesOf(b, allStreams, () -> steps(stepped, end, single, _ -> {}));
        Block done = b.fork(b.op(Op.LT, rest, row.to));
        b.block().jump(header).addAll(List.of(rest, row.to));
        b.moveTo(done);
        return streaming;
    }

    /** Where the interior's vectors start. If it aligns, their first store is at a multiple of so many elements. */
    private Node firstWhole(Interior interior, Node aligns, int elements) {
        Node head = Alignment.itemsBefore(general.loops, lanes(general, row.from), elements);
        Node start = b.op(Op.ADD, row.from, b.select(aligns, head, b.i64(0)));
        if (interior.isWhole()) return start;
        Node skipped = b.op(Op.ADD, b.op(Op.SUB, interior.start(b, start), start), isa.lanes() - 1L);
        return b.op(Op.MIN, b.op(Op.ADD, start, b.op(Op.AND, skipped, -isa.lanes())), row.to);
    }

    /** A version whose branches are all uniform, if there is one that gains from that. */
    private static Body inStep(Body body) {
        boolean loops = !body.loops.all().isEmpty();
        // Without loops, nothing is gained but the overlap of long chains.
        if (!loops && !RowPlan.isLong(body.loops)) return body;
        if (RowPlan.walks(body.loops, body.divergence)) return body;
        Function changed =
                loops ? CommonExit.of(body.loops, body.divergence) : CommonBranch.of(body.loops, body.divergence);
        if (changed == null) return body;
        Body together = Body.of(changed);
        return Interleave.isPossible(together.loops, together.divergence) ? together : body;
    }

    private Step widen(Step single) {
        Body body = single.body;
        if (new PackedBytes(body.loops, lanes(body, row.from)).suits())
            return new Step(body, PackedBytes.ITEMS_PER_LANE * isa.lanes(), true);
        int vectors = RowPlan.vectors(body.loops, body.divergence, isa);
        if (vectors == 1) return single;
        Builder several = new Builder(body.function().emptyCopy());
        Node first = several.function().leaf(Op.INDEX, body.function().space().indexType(), 0);
        Interleave.write(body.divergence, several, first, vectors, isa.lanes(), null);
        return new Step(Body.of(several.function()), vectors * isa.lanes(), false);
    }

    /** Returns where they end, which may be past {@code to}. */
    private Node maskedVectors(Node from, Node to) {
        Block header = b.enterLoop(from);
        Node x = header.parameters().getFirst();
        Block done = b.fork(b.op(Op.LT, x, to));
        Node count = b.convert(Type.I32, b.op(Op.MIN, b.op(Op.SUB, to, x), isa.lanes()));
        Node mask = b.op(Op.LT, b.function().leaf(Op.LANES, Type.VI32, 0), b.pure(Op.SPLAT, Type.VI32, count));
        vector(general, lanes(general, x), mask);
        b.block().jump(header).add(b.op(Op.ADD, x, isa.lanes()));
        b.moveTo(done);
        return x;
    }

    private Node streamingSteps(Node from, Node to, Step step) {
        return Streaming.storesOf(
                b,
                b.constant(Type.BOOL, 1),
                () -> steps(from, to, step, lanes -> Streaming.prefetch(step.body.loops, lanes, step.items)));
    }

    /** Runs a step for as long as the row fills it, and returns where the rest starts. */
    private Node steps(Node from, Node to, Step step, Consumer<Lanes> afterEach) {
        Node last = b.op(Op.SUB, to, step.items);
        Block header = b.enterLoop(from);
        Node x = header.parameters().getFirst();
        Block done = b.fork(b.op(Op.LE, x, last));
        Lanes lanes = lanes(step.body, x);
        if (step.packed) new PackedBytes(step.body.loops, lanes).run();
        else vector(step.body, lanes, b.constant(Type.VBOOL, 1));
        afterEach.accept(lanes);
        b.block().jump(header).add(b.op(Op.ADD, x, step.items));
        b.moveTo(done);
        return x;
    }

    private Lanes lanes(Body body, Node x) {
        return new Lanes(b, isa, body.divergence, x, row.otherCoordinates);
    }

    private void vector(Body body, Lanes lanes, Node mask) {
        new Lineariser(body.loops, body.divergence, lanes, mask, workspace, null).run();
    }
}
