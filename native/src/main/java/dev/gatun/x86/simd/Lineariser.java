package dev.gatun.x86.simd;

import dev.gatun.jit.flow.Divergence;
import dev.gatun.jit.flow.Loop;
import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Lowers the control flow of one vector of items, by the rule that {@link Divergence} analyses: the earliest block at
 * which lanes wait runs next, under their mask.
 *
 * <p>Which blocks may have lanes waiting is known at each point, so the rule costs no search. A uniform branch stays a
 * branch. A divergent one sends lanes to both targets and goes on to the earlier. A block is skipped if its mask is
 * empty, unless it is too cheap for that to pay. A skip passes all that the block dominates, since no lane can wait
 * there yet, so each definition still dominates its uses.
 */
final class Lineariser {
    /** A pure block that costs no more than this runs without a test of its mask. */
    private static final int UNTESTED_COST = 8;

    /** A loop's header in the SIMD form, whose parameters are the values of the parties at the given places. */
    private record Header(Block block, List<Integer> places) {}

    private final Loops loops;
    private final Divergence divergence;
    private final Lanes lanes;
    private final MaskedAccess access;
    private final Workspace workspace;
    private final Meetings.@Nullable Lowering meetings;
    private final Builder b;
    private final Node allLanes;
    private final List<List<Waiting.Arrival>> arrivals = new ArrayList<>();
    private final Map<Block, Header> headers = new HashMap<>();
    private Waiting waiting = new Waiting();
    private Node mask;
    private boolean certain = true;

    Lineariser(
            Loops loops,
            Divergence divergence,
            Lanes lanes,
            Node allLanes,
            Workspace workspace,
            Meetings.@Nullable Lowering meetings) {
        this.workspace = workspace;
        this.meetings = meetings;
        this.loops = loops;
        this.divergence = divergence;
        this.lanes = lanes;
        boolean wholeVectors = allLanes.isConstant(1) && loops.flow().function().space() != Space.GRID;
        this.access = new MaskedAccess(lanes, wholeVectors ? loops : null);
        this.b = lanes.builder();
        this.allLanes = allLanes;
        this.mask = allLanes;
    }

    /** Runs the lanes, of which there is at least one, and leaves the builder where all have ended. */
    void run() {
        for (int k = 0; k <= divergence.end(); k++) arrivals.add(new ArrayList<>());
        waiting.put(0, new Waiting.Party(List.of(allLanes), true));
        proceed(waiting);
        for (Block block : divergence.order()) lower(block);
        Waiting.merge(b, arrivals.get(divergence.end()));
    }

    private void lower(Block block) {
        int place = divergence.place(block);
        waiting = Waiting.merge(b, arrivals.get(place));
        Loop loop = loops.headedBy(block);
        if (loop != null) openLoop(loop);
        Waiting.Party party = waiting.remove(place);
        // If no lane is anywhere else, all are here.
        mask = waiting.isEmpty() ? allLanes : party.mask();
        certain = waiting.isEmpty() || party.certain();
        for (int k = 0; k < block.parameters().size(); k++)
            lanes.define(block.parameters().get(k), party.values().get(k + 1));
        if (!certain && needsALane(block)) {
            leaveUnless(lanes.any(mask), waiting.copy());
            certain = true;
        }
        List<Node> checks = new ArrayList<>();
        for (Node node : block.nodes()) {
            if (node.op() == Op.CHECK && divergence.checksEndAll() && !lanes.isUniform(node.operand(0))) {
                checks.add(node);
                continue;
            }
            checkTogether(checks);
            b.at(node.position());
            switch (node.op()) {
                case LOAD -> lanes.define(node, access.load(node, mask));
                case STORE -> access.store(node, mask);
                case CHECK -> check(node);
                case ATOMIC -> new MaskedAtomics(lanes, workspace, node, mask).lower();
                case FENCE -> b.like(node);
                case FAULTED -> lanes.define(node, Faults.any(b));
                case BARRIER, MEMBERS, BALLOT, SHUFFLE ->
                    Objects.requireNonNull(meetings).lower(node, mask);
                default -> lanes.compute(node);
            }
        }
        checkTogether(checks);
        leave(block);
    }

    /** Scalar loads and stores, and loops, would act even for an empty mask. */
    private boolean needsALane(Block block) {
        int cost = 0;
        for (Node node : block.nodes()) {
            if (!node.op().isPure()) return true;
            cost += node.op().cost();
        }
        for (Edge edge : block.exits()) {
            if (loops.headedBy(edge.target()) != null) return true;
        }
        return cost > UNTESTED_COST;
    }

    private void leave(Block block) {
        if (block.exits().isEmpty()) {
            proceed(ended(waiting));
        } else if (!block.branches()) {
            take(block.exit(0), waiting);
        } else if (lanes.isUniform(block.condition())) {
            Block otherwise = b.fork(lanes.of(block.condition()));
            take(block.exit(0), waiting.copy());
            b.moveTo(otherwise);
            take(block.exit(1), waiting);
        } else {
            Node condition = lanes.vector(block.condition());
            send(block.exit(0), b.op(Op.AND, mask, condition), false, waiting);
            send(block.exit(1), b.op(Op.AND, mask, b.not(condition)), false, waiting);
            proceed(waiting);
        }
    }

    /** Takes an edge with all active lanes. */
    private void take(Edge edge, Waiting state) {
        send(edge, mask, certain, state);
        Header header = headers.get(edge.target());
        if (header == null) {
            proceed(state);
            return;
        }
        Edge back = b.block().jump(header.block());
        for (int place : header.places())
            back.addAll(Objects.requireNonNull(state.at(place)).values());
    }

    /** Makes some lanes wait at an edge's target, along with any that wait there already. */
    private void send(Edge edge, Node sent, boolean some, Waiting state) {
        int place = divergence.place(edge.target());
        Waiting.Party earlier = state.at(place);
        List<Node> values = new ArrayList<>(List.of(earlier == null ? sent : b.op(Op.OR, earlier.mask(), sent)));
        for (int k = 0; k < edge.arity(); k++) {
            Node argument = edge.argument(k);
            Node value =
                    lanes.isScalar(edge.target().parameters().get(k)) ? lanes.of(argument) : lanes.vector(argument);
            values.add(
                    earlier == null
                            ? value
                            : b.select(sent, value, earlier.values().get(k + 1)));
        }
        state.put(place, new Waiting.Party(values, some || (earlier != null && earlier.certain())));
    }

    /** Notes that some lanes may have ended. Nothing runs for them, so their mask is not kept. */
    private Waiting ended(Waiting state) {
        state.put(divergence.end(), new Waiting.Party(List.of(), false));
        return state;
    }

    private void proceed(Waiting state) {
        arrivals.get(state.first()).add(new Waiting.Arrival(b.block(), state));
    }

    /** Goes on if the condition holds, and otherwise to whatever the given state has waiting. */
    private void leaveUnless(Node condition, Waiting state) {
        Block otherwise = b.fork(condition);
        Block rest = b.block();
        b.moveTo(otherwise);
        proceed(state);
        b.moveTo(rest);
    }

    /** The lanes that leave a loop early gather at its exits, so what waits there is carried around it. */
    private void openLoop(Loop loop) {
        Block header = b.function().newBlock();
        Edge entry = b.block().jump(header);
        List<Block> carried = new ArrayList<>(List.of(loop.header()));
        for (Edge exit : loops.exits(loop)) {
            if (divergence.mayWait(loop.header(), divergence.place(exit.target()))) carried.add(exit.target());
        }
        List<Integer> places = new ArrayList<>();
        for (Block block : carried) {
            int place = divergence.place(block);
            Waiting.Party before = waiting.at(place);
            List<Node> values = new ArrayList<>(List.of(header.addParameter(Type.VBOOL)));
            for (Node parameter : block.parameters()) values.add(header.addParameter(lanes.typeOf(parameter)));
            for (int k = 0; k < values.size(); k++)
                entry.add(
                        before != null
                                ? before.values().get(k)
                                : b.constant(values.get(k).type(), 0));
            waiting.put(place, new Waiting.Party(values, block == loop.header()));
            places.add(place);
        }
        if (divergence.mayWait(loop.header(), divergence.end())) ended(waiting);
        headers.put(loop.header(), new Header(header, places));
        b.moveTo(header);
    }

    /** Makes one test of some checks that follow each other, and ends all lanes if one fails. It empties the list. */
    private void checkTogether(List<Node> checks) {
        if (checks.isEmpty()) return;
        b.at(checks.getFirst().position());
        Node failing = b.constant(Type.VBOOL, 0);
        for (Node check : checks) failing = b.op(Op.OR, failing, failing(check));
        Block passed = b.fork(lanes.any(failing));
        b.block().setCold(true);
        for (Node check : checks) {
            Block later = check == checks.getLast() ? null : b.fork(fails(check));
            record(check);
            proceed(ended(new Waiting()));
            if (later != null) b.moveTo(later);
        }
        b.moveTo(passed);
        checks.clear();
    }

    private Node failing(Node check) {
        return lanes.isUniform(check.operand(0)) ? mask : b.op(Op.AND, mask, b.not(lanes.vector(check.operand(0))));
    }

    private Node fails(Node check) {
        return lanes.isUniform(check.operand(0)) ? b.not(lanes.of(check.operand(0))) : lanes.any(failing(check));
    }

    /** For the lowest lane that fails. */
    private void record(Node check) {
        Node lane = b.trailingZeros(lanes.bits(failing(check)));
        List<Node> values = new ArrayList<>();
        for (int k = 1; k < check.arity(); k++)
            values.add(lanes.read(check.operand(k), lanes.stash(check.operand(k)), lane));
        Faults.record(b, check.immediate(), values);
    }

    /** Goes on without the lanes that fail. */
    private void check(Node check) {
        Node condition = check.operand(0);
        Block passed = b.fork(fails(check));
        b.block().setCold(true);
        record(check);
        if (lanes.isUniform(condition)) {
            proceed(ended(divergence.checksEndAll() ? new Waiting() : waiting.copy()));
            b.moveTo(passed);
            return;
        }
        Node left = b.op(Op.AND, mask, lanes.vector(condition));
        leaveUnless(lanes.any(left), ended(waiting).copy());
        Block rest = b.function().newBlock();
        b.block().jump(rest).add(left);
        passed.jump(rest).add(mask);
        mask = rest.addParameter(Type.VBOOL);
        b.moveTo(rest);
    }
}
