package dev.gatun.jit.spirv;

import dev.gatun.jit.flow.Divergence;
import dev.gatun.jit.flow.Flow;
import dev.gatun.jit.flow.Loop;
import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Copier;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Region;
import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.ir.Type;
import dev.gatun.jit.opt.LoopForm;
import dev.gatun.jit.opt.Optimiser;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Gives barriers and subgroup operations their meaning where items may miss them. SPIR-V has no such rule: every item of a group
 * must come to each.
 *
 * <p>The kernel is cut at these <em>meetings</em>, and becomes a loop of <em>rounds</em> that every item stays in until all have
 * ended. In a round, each item that may go on runs from its <em>entry</em> to its next meeting or its end, and then all go through
 * the {@link Mailbox}. An item's <em>state</em> is the number of its entry, and the values that it still needs are carried in
 * parameters of the loop.
 *
 * <p>An entry in the middle of a cycle would make the code irreducible, which a driver may refuse. So a loop that can go round
 * past its meetings goes through the choice of entries too, without waiting for the others.
 */
final class Rounds {
    /** The first parameters of an entry after a meeting: the site, value and place that it posts, and the answer. */
    private static final int POSTED = 3;

    private final Function function;
    private final Faults faults;
    private final Builder b;

    /** Those that follow no meeting, then those after barriers, and then those after subgroup operations. */
    private final List<Block> entries = new ArrayList<>();

    private final List<Edge> jumps = new ArrayList<>();
    private final List<Edge> barriers = new ArrayList<>();
    private final List<Edge> collectives = new ArrayList<>();

    /** The type of each carried value. Entries share them, so there are no more than one entry needs of each type. */
    private final List<Type> slots = new ArrayList<>();

    private Rounds(Function function, Faults faults) {
        this.function = function;
        this.faults = faults;
        b = new Builder(function);
    }

    /** Whether a meeting may lack an item of the group, or is one that the device cannot make. The function is not changed. */
    static boolean areNeeded(Function function, Features features) {
        Setting setting = function.setting();
        if (setting.space() != Space.GRID) return false;
        boolean subgroups = features.subgroups() && setting.items() % setting.subgroupSize() == 0;
        Divergence divergence = Divergence.ofGroup(LoopForm.close(Copier.copy(function)));
        for (Block block : divergence.order()) {
            boolean all = divergence.runsWithAll(block);
            for (Node node : block.nodes()) {
                if (node.op() == Op.CHECK) all &= divergence.of(node.operand(0)) == Divergence.Spread.UNIFORM;
                if (node.op() == Op.BARRIER ? !all : node.op().isCollective() && !(all && subgroups)) return true;
            }
        }
        return false;
    }

    /** The checks must have been lowered. Returns how many bytes it has put in front of the shared memory. */
    static int run(Function function, Faults faults) {
        return new Rounds(function, faults).run();
    }

    private int run() {
        Setting setting = function.setting();
        boolean anyCollective = function.has(Op.MEMBERS) || function.has(Op.BALLOT) || function.has(Op.SHUFFLE);
        int reserved = Mailbox.bytes(setting.items(), setting.subgroupSize(), anyCollective);
        Block start = Rewriter.vacateEntry(function);
        jumps.add(function.entry().jump(start));
        Rewriter.run(b, node -> cut(node, reserved));
        findCyclesWithEntries();
        for (List<Edge> edges : List.of(jumps, barriers, collectives)) {
            for (Edge edge : edges) entries.add(edge.target());
        }
        Carried.into(function, entries);
        b.at(null);
        build(new Mailbox(b, anyCollective));
        Optimiser.clean(function);
        return reserved;
    }

    /** Ends the block at a meeting, with a jump that passes what the item posts. */
    private boolean cut(Node node, int reserved) {
        Op op = node.op();
        if (op.accessesMemory() && node.region() == Region.SHARED)
            node.setOperand(0, b.op(Op.ADD, node.operand(0), reserved));
        if (op != Op.BARRIER && !op.isCollective()) return false;
        Node value = switch (op) {
            case SHUFFLE -> node.operand(0);
            case BALLOT -> b.select(node.operand(0), b.i32(1), b.i32(0));
            default -> b.i32(1);
        };
        Node from = op == Op.SHUFFLE
                ? b.op(Op.AND, node.operand(1), function.setting().subgroupSize() - 1)
                : b.i32(-1);
        Block before = b.block();
        Block after = b.enterLoop(b.i32((int) node.immediate()), value, from);
        (op == Op.BARRIER ? barriers : collectives).add(before.exit(0));
        if (op.isCollective()) node.replaceWith(after.parameters().get(1));
        return true;
    }

    private void findCyclesWithEntries() {
        Loops loops = new Loops(Flow.tidy(function));
        Set<Edge> meetings = new HashSet<>(barriers);
        meetings.addAll(collectives);
        for (Loop loop : loops.all()) {
            if (meetings.stream().noneMatch(edge -> loops.contains(loop, edge.source()))) continue;
            // The blocks are in reverse postorder, so one pass finds all that the header reaches without a meeting.
            Set<Block> reached = new HashSet<>(List.of(loop.header()));
            for (Block block : loop.blocks()) {
                for (Edge edge : reached.contains(block) ? block.exits() : List.<Edge>of()) {
                    if (edge.target() == loop.header()) jumps.add(edge);
                    else if (!meetings.contains(edge)) reached.add(edge.target());
                }
            }
        }
    }

    private void build(Mailbox mailbox) {
        List<Block> ends = function.blocks().stream()
                .filter(block -> block.exits().isEmpty())
                .toList();
        List<int[]> places = new ArrayList<>();
        for (int state = 0; state < entries.size(); state++) places.add(assignSlots(state));

        // Each of these takes the state, what was posted, and the slots. The answer travels in the value's place.
        Block round = newStage();
        Block choose = newStage();
        Block stopped = newStage();
        Block meet = newStage();
        Node number = round.addParameter(Type.I32);
        Node goesOn = round.addParameter(Type.BOOL);

        int state = 0;
        for (List<Edge> edges : List.of(jumps, barriers, collectives)) {
            for (Edge edge : edges) {
                List<Node> arguments = edge.arguments();
                edge.clear();
                edge.redirect(state == 0 ? round : stopped);
                edge.addAll(stage(state, arguments, places.get(state)));
                if (state++ == 0) edge.addAll(List.of(b.i32(0), b.constant(Type.BOOL, 1)));
            }
        }
        for (Block end : ends) end.jump(stopped).addAll(stage(entries.size(), List.of(), new int[0]));

        branch(round, goesOn, choose, meet);
        b.moveTo(choose);
        chooseAmong(0, entries.size(), choose.parameters(), places);
        b.moveTo(stopped);
        Node jumped = jumps.size() > 1
                ? b.op(Op.LT, stopped.parameters().getFirst(), jumps.size())
                : b.constant(Type.BOOL, 0);
        branch(stopped, jumped, choose, meet);
        b.moveTo(meet);
        meet(mailbox, number, round);
    }

    private void meet(Mailbox mailbox, Node number, Block round) {
        List<Node> own = new ArrayList<>(b.block().parameters());
        Node state = own.get(0);
        Node site = own.get(1);
        Node atBarrier = b.op(Op.LT, state, jumps.size() + barriers.size());
        Node atCollective = b.op(Op.AND, b.not(atBarrier), b.op(Op.LT, state, entries.size()));
        Mailbox.Reply reply =
                mailbox.exchange(number, new Mailbox.Post(atBarrier, atCollective, site, own.get(2), own.get(3)));
        Node astray = b.op(Op.AND, reply.goesOn(), b.op(Op.NE, site, reply.otherSite()));
        b.when(astray, () -> faults.record(b, site, List.of(reply.otherSite())));
        own.set(0, b.select(astray, b.i32(entries.size()), state));
        own.set(2, reply.answer());
        own.add(b.op(Op.ADD, number, 1));
        own.add(b.op(Op.AND, reply.goesOn(), b.not(astray)));
        b.fork(reply.anyLeft());
        b.block().jump(round).addAll(own);
    }

    /** The place in a stage's parameters for each of an entry's. */
    private int[] assignSlots(int state) {
        List<Node> parameters = entries.get(state).parameters();
        int[] places = new int[parameters.size()];
        int posted = state < jumps.size() ? 0 : POSTED;
        BitSet taken = new BitSet();
        for (int k = 0; k < places.length; k++) {
            if (k < posted) {
                places[k] = 1 + k;
                continue;
            }
            int slot = taken.nextClearBit(0);
            while (slot < slots.size() && slots.get(slot) != parameters.get(k).type())
                slot = taken.nextClearBit(slot + 1);
            if (slot == slots.size()) slots.add(parameters.get(k).type());
            taken.set(slot);
            places[k] = 1 + POSTED + slot;
        }
        return places;
    }

    private Block newStage() {
        Block stage = function.newBlock();
        for (Node argument : stage(0, List.of(), new int[0])) stage.addParameter(argument.type());
        return stage;
    }

    /** The arguments of a stage, with zeros in the places that an entry does not use. */
    private List<Node> stage(int state, List<Node> arguments, int[] places) {
        List<Node> all = new ArrayList<>(Collections.nCopies(1 + POSTED, b.i32(0)));
        all.set(0, b.i32(state));
        for (Type slot : slots) all.add(b.constant(slot, 0));
        for (int k = 0; k < places.length; k++) all.set(places[k], arguments.get(k));
        return all;
    }

    private void branch(Block stage, Node condition, Block ifTrue, Block ifFalse) {
        stage.branch(condition, ifTrue, ifFalse);
        for (Edge edge : stage.exits()) edge.addAll(stage.parameters().subList(0, 1 + POSTED + slots.size()));
    }

    private void chooseAmong(int first, int end, List<Node> stage, List<int[]> places) {
        if (end - first == 1) {
            Edge edge = b.block().jump(entries.get(first));
            for (int place : places.get(first)) edge.add(stage.get(place));
            return;
        }
        int middle = (first + end) / 2;
        Block upper = b.fork(b.op(Op.LT, stage.getFirst(), middle));
        chooseAmong(first, middle, stage, places);
        b.moveTo(upper);
        chooseAmong(middle, end, stage, places);
    }
}
