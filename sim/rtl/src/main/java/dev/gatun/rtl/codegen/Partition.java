package dev.gatun.rtl.codegen;

import dev.gatun.rtl.graph.Graph;
import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Op;
import dev.gatun.rtl.graph.Slot;
import dev.gatun.rtl.model.Model.Block;
import dev.gatun.rtl.model.Update;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Shares the blocks of one kernel among tasks and lanes.
 *
 * <p>The blocks are lined up, and cut into <em>groups</em> of equal work, where possible between instances. Each lane gets
 * neighbouring groups. Of two line-ups, by instance and by the flow of data, the one with the less busy busiest lane is taken.
 *
 * <p>A group has two tasks, and all <em>front</em> tasks come first. The front task stores what other groups need of it: costly
 * values that they share, reads of its memories, and copies of its registers. A cheap value is computed by whoever needs it. The
 * <em>back</em> task does the rest, and updates the group's registers in place. So back tasks never wait for each other, and no
 * third phase commits their results.
 */
final class Partition {
    /** More nodes than this in a group would only make its task slow to compile. */
    static final int GROUP_NODES = 16_000;

    private static final int CHEAP_NODES = 4;

    /** What passing a value between tasks counts as, in nodes. */
    private static final int PASSING_COST = 4;

    private static final int NOBODY = -1;
    private static final int SEVERAL = -2;

    /** The front tasks, and then the back tasks in the same order. */
    private final List<Share> shares = new ArrayList<>();

    private final BlockOrder order;
    private final int[] groupOf;
    private final int groups;
    private final long[] laneWork;

    private Partition(String name, List<Node> nodes, BlockOrder order, int[] lineUp, int mostLanes, int laneNodes) {
        this.order = order;
        int[] weights = weights(lineUp);
        long total = Arrays.stream(weights).asLongStream().sum();
        int lanes = Math.clamp(total / laneNodes, 1, Math.max(1, Math.min(mostLanes, lineUp.length)));
        int perLane = (int) Math.max(1, Math.ceilDiv(total, (long) lanes * GROUP_NODES));
        groups = lanes * perLane;
        groupOf = cut(lineUp, weights, total);
        laneWork = new long[lanes];
        for (String part : List.of(" front ", " ")) {
            for (int group = 0; group < groups; group++) shares.add(new Share(name + part + group, group / perLane));
        }
        for (int k = 0; k < lineUp.length; k++) laneWork[back(groupOf[lineUp[k]]).lane] += weights[k];
        for (int block : order.readersFirst) {
            back(groupOf[block]).updates.addAll(order.blocks.get(block).updates());
            back(groupOf[block]).writes.addAll(order.blocks.get(block).writes());
        }
        if (groups > 1) passValues(nodes);
    }

    /** The tasks in a valid serial order. A lane is used only if it gets at least {@code laneNodes} nodes. */
    static List<Share> of(String name, Graph graph, List<Block> blocks, int lanes, int laneNodes) {
        BlockOrder order = new BlockOrder(blocks);
        Partition best = new Partition(
                name,
                graph.nodes(),
                order,
                printsFirst(blocks, IntStream.of(order.readersFirst), false),
                lanes,
                laneNodes);
        if (best.groups > 1) {
            Partition byInstance = new Partition(
                    name,
                    graph.nodes(),
                    order,
                    printsFirst(blocks, IntStream.range(0, blocks.size()), true),
                    lanes,
                    laneNodes);
            if (byInstance.busiest() <= best.busiest()) best = byInstance;
        }
        return best.shares.stream().filter(share -> !share.updates.isEmpty()).toList();
    }

    private static int[] printsFirst(List<Block> blocks, IntStream indexes, boolean byPath) {
        Comparator<Integer> comparator =
                Comparator.comparing(k -> !blocks.get(k).prints());
        return indexes.boxed()
                .sorted(byPath ? comparator.thenComparing(k -> blocks.get(k).path()) : comparator)
                .mapToInt(k -> k)
                .toArray();
    }

    private long busiest() {
        return Arrays.stream(laneWork).max().orElse(0);
    }

    private Share back(int group) {
        return shares.get(groups + group);
    }

    /** A node counts for the first block that needs it. */
    private int[] weights(int[] lineUp) {
        int[] weights = new int[lineUp.length];
        BitSet seen = new BitSet();
        for (int k = 0; k < lineUp.length; k++) {
            weights[k] = 1;
            for (Deque<Node> stack = new ArrayDeque<>(order.roots(lineUp[k])); !stack.isEmpty(); ) {
                Node node = stack.pop();
                if (seen.get(node.id()) || node.arity() == 0) continue;
                seen.set(node.id());
                weights[k]++;
                for (int j = 0; j < node.arity(); j++) stack.push(node.operand(j));
            }
        }
        return weights;
    }

    /** Each cut is within an eighth of a group of its even place, between the two paths there that have least in common. */
    private int[] cut(int[] lineUp, int[] weights, long total) {
        long[] before = new long[lineUp.length + 1];
        for (int k = 0; k < lineUp.length; k++) before[k + 1] = before[k] + weights[k];
        int[] result = new int[lineUp.length];
        int start = 0;
        for (int group = 0; group < groups; group++) {
            long even = total * (group + 1) / groups;
            long slack = total / groups / 8;
            int end = lineUp.length;
            long best = Long.MAX_VALUE;
            for (int k = start + 1;
                    group + 1 < groups && k < lineUp.length && (before[k] <= even + slack || best == Long.MAX_VALUE);
                    k++) {
                long score = commonDepth(lineUp[k - 1], lineUp[k]) * total + Math.abs(before[k] - even);
                if (before[k] >= even - slack && score < best) {
                    best = score;
                    end = k;
                }
            }
            for (; start < end; start++) result[lineUp[start]] = group;
        }
        return result;
    }

    private long commonDepth(int one, int other) {
        String first = order.blocks.get(one).path();
        String second = order.blocks.get(other).path();
        int depth = 0;
        for (int k = 0; k < Math.min(first.length(), second.length()) && first.charAt(k) == second.charAt(k); k++) {
            if (first.charAt(k) == '.') depth++;
        }
        return depth;
    }

    private void passValues(List<Node> nodes) {
        int[] sizes = new int[nodes.size()];
        for (Node node : nodes) {
            int size = node.op() == Op.READ ? CHEAP_NODES + 1 : Math.min(node.arity(), 1);
            for (int k = 0; k < node.arity(); k++) size += sizes[node.operand(k).id()];
            sizes[node.id()] = Math.min(size, CHEAP_NODES + 1);
        }
        int[] owners = owners(nodes, sizes);
        Map<Node, Slot> passed = new HashMap<>();
        int[] visitedBy = new int[nodes.size()];
        // From the last task on, so that each front task has all its updates when its turn comes.
        for (int task = shares.size() - 1; task >= 0; task--) {
            Share share = shares.get(task);
            Deque<Node> stack = new ArrayDeque<>();
            for (Update update : share.updates) stack.addAll(update.roots());
            while (!stack.isEmpty()) {
                Node node = stack.pop();
                if (visitedBy[node.id()] == task + 1) continue;
                visitedBy[node.id()] = task + 1;
                int giver = sizes[node.id()] > CHEAP_NODES ? owners[node.id()] : copier(node, task);
                if (giver == task) {
                    for (int k = 0; k < node.arity(); k++) stack.push(node.operand(k));
                    continue;
                }
                laneWork[share.lane] += PASSING_COST;
                share.imports.put(node, passed.computeIfAbsent(node, _ -> export(node, shares.get(giver))));
            }
        }
    }

    private Slot export(Node node, Share giver) {
        laneWork[giver.lane] += PASSING_COST;
        return giver.export(node);
    }

    /** A back task needs a copy of a register unless it is sure to run before the register's own. */
    private int copier(Node node, int task) {
        if (task < groups || order.writer(node) < 0) return task;
        int home = groupOf[order.writer(node)];
        return back(home).lane == shares.get(task).lane && groups + home >= task ? task : home;
    }

    /** The task that computes each costly node: its only user, or else the first front task among its users' groups. */
    private int[] owners(List<Node> nodes, int[] sizes) {
        int[] owners = new int[nodes.size()];
        int[] firstGroup = new int[nodes.size()];
        Arrays.fill(owners, NOBODY);
        for (int block = 0; block < groupOf.length; block++) {
            for (Node root : order.roots(block)) use(root, groups + groupOf[block], owners, firstGroup);
        }
        for (Node node : nodes.reversed()) {
            int id = node.id();
            if (owners[id] == NOBODY || sizes[id] <= CHEAP_NODES) continue;
            if (owners[id] == SEVERAL || copier(node, owners[id]) != owners[id]) owners[id] = firstGroup[id];
            for (int k = 0; k < node.arity(); k++) use(node.operand(k), owners[id], owners, firstGroup);
        }
        return owners;
    }

    private void use(Node node, int task, int[] owners, int[] firstGroup) {
        int id = node.id();
        firstGroup[id] = owners[id] == NOBODY ? task % groups : Math.min(firstGroup[id], task % groups);
        owners[id] = owners[id] == NOBODY || owners[id] == task ? task : SEVERAL;
    }
}
