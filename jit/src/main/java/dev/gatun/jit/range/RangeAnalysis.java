package dev.gatun.jit.range;

import dev.gatun.jit.flow.Flow;
import dev.gatun.jit.flow.Loop;
import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Region;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.ir.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Compiles a function into a {@link RangeProgram}, in one walk over the dominator tree.
 *
 * <p>Each integer gets a rule for its interval. Below a branch or a check, the values that its condition compares get
 * narrower rules, which are forgotten when the walk leaves that part of the tree. A loop's parameter is any value
 * unless it is a {@link Counter}, so no fixed point is needed.
 */
final class RangeAnalysis {
    /** How far conditions and sums are taken apart. */
    private static final int DEPTH = 4;

    /** The cost of an access at an erratic index. */
    private static final int CACHE_MISS = 600;

    private record Narrowing(Block block, Node value, int earlier) {}

    /** The rules for the start and the stride of a rising counter that skips values, as one over tiles does. */
    private record Progression(int start, int stride) {}

    private final Function function;
    private final Flow flow;
    private final Loops loops;
    private final Invariants invariants;
    private final RuleList rules = new RuleList();
    /** Each value's current rule, and the rules of its operands from which that was made. */
    private final int[] current;

    private final Map<Node, List<Integer>> madeFrom = new HashMap<>();
    private final Deque<Narrowing> narrowings = new ArrayDeque<>();
    private final Map<Node, Integer> failures = new HashMap<>();
    private final Map<Block, Integer> trips = new HashMap<>();
    private final Map<Node, Progression> progressions = new HashMap<>();
    private final Map<Node, Integer> arrived = new HashMap<>();
    private final int[] extents = new int[Space.EXTENT_SLOTS];
    /** The values that come from memory, or from a loop in which they are not counters. */
    private final BitSet erratic = new BitSet();

    private Block block;

    RangeAnalysis(Function function) {
        this.function = function;
        flow = new Flow(function);
        loops = new Loops(flow);
        invariants = new Invariants(function);
        for (int k = 0; k < extents.length; k++) extents[k] = rules.input(function.leaf(Op.SLOT, Type.I64, k));
        current = new int[function.nodeCount()];
        Arrays.fill(current, -1);
        block = function.entry();
    }

    RangeProgram program() {
        for (Block next : flow.preorder()) visit(next);
        List<Integer> checks = new ArrayList<>();
        List<Loop> all = loops.all();
        Map<Loop, Integer> places = new HashMap<>();
        for (Loop loop : all) places.put(loop, places.size());
        long[] costs = new long[all.size() + 1];
        for (Block each : function.blocks()) {
            int place = places.getOrDefault(loops.of(each), all.size());
            costs[place]++;
            for (Node node : each.nodes()) {
                costs[place] += cost(node);
                if (node.op() == Op.CHECK) checks.add(Objects.requireNonNull(failures.get(node)));
            }
        }
        List<RangeProgram.Work> work = new ArrayList<>();
        for (Loop loop : all) {
            int parent = places.getOrDefault(loop.parent(), all.size());
            work.add(new RangeProgram.Work(costs[work.size()], trips.getOrDefault(loop.header(), -1), parent));
        }
        work.add(new RangeProgram.Work(costs[all.size()], -1, -1));
        return rules.program(function, checks, work);
    }

    private long cost(Node node) {
        boolean global = node.op().accessesMemory() && node.region() == Region.GLOBAL;
        if (global && erratic.get(node.operand(1).id()))
            return (long) CACHE_MISS + node.op().cost();
        return (long) node.op().cost() * (node.type().isWide() ? 2 : 1);
    }

    static Node beforeWidening(Node value) {
        boolean widens = value.op() == Op.CONVERT
                && value.type() == Type.I64
                && value.operand(0).type() == Type.I32;
        return widens ? value.operand(0) : value;
    }

    private void visit(Block next) {
        block = next;
        while (!narrowings.isEmpty() && !flow.dominates(narrowings.getFirst().block(), block)) forgetOne();
        if (flow.incoming(block).size() == 1) assumeTaken(flow.incoming(block).getFirst());
        Loop loop = loops.headedBy(block);
        for (int k = 0; k < block.parameters().size(); k++) {
            Node parameter = block.parameters().get(k);
            Counter counter = loop == null ? null : Counter.of(loops, loop, k);
            if (counter != null) current[parameter.id()] = count(parameter, counter);
            else if (loop == null) current[parameter.id()] = arrived.getOrDefault(parameter, -1);
            else erratic.set(parameter.id());
        }
        for (Node node : block.nodes()) {
            for (int k = 0; k < node.arity(); k++) {
                if (!node.op().isPure() || erratic.get(node.operand(k).id())) erratic.set(node.id());
            }
            if (node.op() == Op.CHECK) {
                failures.put(node, witness(node.operand(0), false, DEPTH));
                assume(node.operand(0), true, DEPTH);
            } else if (node.type().isInteger() && !invariants.has(node)) {
                current[node.id()] = derive(node);
            }
        }
        for (Edge edge : block.exits()) {
            if (edge.arity() > 0 && loops.headedBy(edge.target()) == null) pass(edge);
        }
    }

    private void pass(Edge edge) {
        int mark = narrowings.size();
        assumeTaken(edge);
        for (int k = 0; k < edge.arity(); k++) {
            Node parameter = edge.target().parameters().get(k);
            if (!parameter.type().isInteger()) continue;
            if (erratic.get(edge.argument(k).id())) erratic.set(parameter.id());
            int rule = ruleOf(edge.argument(k));
            Integer others = arrived.get(parameter);
            arrived.put(parameter, others == null ? rule : rules.add(Rule.Kind.UNION, true, others, rule));
        }
        while (narrowings.size() > mark) forgetOne();
    }

    /** A falling counter is mirrored, so that one rule serves both directions. */
    private int count(Node parameter, Counter counter) {
        boolean wide = counter.start().type().isWide();
        int start = ruleOf(counter.start());
        int step = ruleOf(counter.step());
        int limit = ruleOf(counter.limit());
        if (counter.rises() == counter.subtracts()) step = rules.add(Rule.Kind.SUB, wide, rules.constant(0), step);
        if (!counter.rises()) {
            start = rules.add(Rule.Kind.MIRROR, wide, start, 0);
            limit = rules.add(Rule.Kind.MIRROR, true, limit, 0);
        }
        if (counter.strict()) limit = rules.add(Rule.Kind.SUB, true, limit, rules.constant(1));
        int bound = rules.add(Rule.Kind.TRIPS, wide, start, step, limit, 0);
        Integer other = trips.get(block);
        trips.put(block, other == null ? bound : rules.add(Rule.Kind.MIN, true, other, bound));
        if (counter.rises() && !counter.step().isConstant(1)) {
            progressions.put(
                    parameter, new Progression(start, rules.add(Rule.Kind.STRIDE, wide, start, step, limit, 0)));
        }
        int values = rules.add(Rule.Kind.COUNTER, wide, start, step, limit, 0);
        return counter.rises() ? values : rules.add(Rule.Kind.MIRROR, wide, values, 0);
    }

    private int derive(Node node) {
        boolean wide = node.type().isWide();
        Rule.Kind kind = switch (node.op()) {
            case ADD, SUB, MUL, DIV, REM, MIN, MAX, AND, OR, SHL, SHR, USHR, ABS ->
                Rule.Kind.valueOf(node.op().name());
            case XOR -> Rule.Kind.OR;
            case CONVERT -> node.operand(0).type().isInteger() ? Rule.Kind.NARROW : null;
            default -> null;
        };
        if (kind != null) {
            int a = ruleOf(node.operand(0));
            int b = node.arity() > 1 ? ruleOf(node.operand(1)) : a;
            if (isOffset(node)) madeFrom.put(node, List.of(a, b));
            return rules.add(kind, wide, a, b);
        }
        return switch (node.op()) {
            case SELECT -> choice(node, DEPTH);
            case LEADING_ZEROS, BIT_COUNT -> rules.between(0, node.type().bits());
            case LOAD ->
                switch (node.element()) {
                    case BOOLEAN -> rules.between(0, 0xff);
                    case BYTE -> rules.between(Byte.MIN_VALUE, Byte.MAX_VALUE);
                    case SHORT -> rules.between(Short.MIN_VALUE, Short.MAX_VALUE);
                    case CHAR -> rules.between(0, Character.MAX_VALUE);
                    default -> rules.any(wide);
                };
            default -> rules.any(wide);
        };
    }

    private static boolean isOffset(Node node) {
        return node.op() == Op.ADD || node.op() == Op.SUB;
    }

    private int choice(Node select, int depth) {
        return rules.add(Rule.Kind.UNION, true, arm(select, true, depth), arm(select, false, depth));
    }

    private int arm(Node select, boolean holds, int depth) {
        int mark = narrowings.size();
        assume(select.operand(0), holds, DEPTH);
        Node chosen = select.operand(holds ? 1 : 2);
        int rule = ruleOf(chosen);
        if (chosen.op() == Op.SELECT && depth > 1) rule = intersection(rule, choice(chosen, depth - 1));
        while (narrowings.size() > mark) forgetOne();
        return rule;
    }

    /** The value's rule here. A sum that was computed above a test of its operand gains from that test too. */
    private int ruleOf(Node value) {
        int rule = ownRule(value);
        List<Integer> from = madeFrom.get(value);
        if (from == null) return rule;
        int a = ownRule(value.operand(0));
        int b = ownRule(value.operand(1));
        if (a == from.get(0) && b == from.get(1)) return rule;
        return intersection(
                rule,
                rules.add(Rule.Kind.valueOf(value.op().name()), value.type().isWide(), a, b));
    }

    private int ownRule(Node value) {
        if (current[value.id()] < 0) {
            if (invariants.has(value)) {
                current[value.id()] = rules.input(value);
            } else if (value.op() == Op.LOCAL) {
                current[value.id()] = rules.between(0, function.setting().extent((int) value.immediate()) - 1L);
            } else if (value.op() == Op.INDEX || value.op() == Op.GROUP) {
                current[value.id()] = rules.add(Rule.Kind.COORDINATE, true, extents[(int) value.immediate()], 0);
            } else {
                current[value.id()] = rules.any(value.type().isWide());
            }
        }
        return current[value.id()];
    }

    private int intersection(int a, int b) {
        return rules.add(Rule.Kind.AT_LEAST, true, rules.add(Rule.Kind.AT_MOST, true, a, b), b);
    }

    private void assumeTaken(Edge edge) {
        if (edge.source().branches())
            assume(edge.source().condition(), edge.source().exit(0) == edge, DEPTH);
    }

    private void assume(Node condition, boolean holds, int depth) {
        if (depth == 0) return;
        if (condition.op() == Op.NOT) {
            assume(condition.operand(0), !holds, depth);
        } else if (condition.op() == (holds ? Op.AND : Op.OR)) {
            assume(condition.operand(0), holds, depth - 1);
            assume(condition.operand(1), holds, depth - 1);
        } else if (comparesIntegers(condition)) {
            int left = restrict(condition, holds, 0);
            int right = restrict(condition, holds, 1);
            narrow(condition.operand(0), left);
            narrow(condition.operand(1), right);
        }
    }

    /** A rule whose interval is empty if the condition cannot have the given outcome. */
    private int witness(Node condition, boolean holds, int depth) {
        if (invariants.has(condition)) {
            return rules.add(Rule.Kind.OTHER_THAN, true, rules.input(condition), rules.constant(holds ? 0 : 1));
        }
        if (depth > 0 && condition.op() == Op.NOT) return witness(condition.operand(0), !holds, depth);
        if (depth > 0 && condition.op() == (holds ? Op.OR : Op.AND)) {
            int first = witness(condition.operand(0), holds, depth - 1);
            return rules.add(Rule.Kind.UNION, true, first, witness(condition.operand(1), holds, depth - 1));
        }
        if (!comparesIntegers(condition)) return rules.constant(0);
        if (condition.op() != Op.BELOW || holds) return restrict(condition, holds, 0);
        // An index is out of bounds if it is negative, or if it is not below a length that is not negative either.
        int index = ruleOf(condition.operand(0));
        int length = rules.add(Rule.Kind.AT_LEAST, true, ruleOf(condition.operand(1)), rules.constant(0));
        int negative = rules.add(Rule.Kind.AT_MOST, true, index, rules.constant(-1));
        return rules.add(Rule.Kind.UNION, true, negative, rules.add(Rule.Kind.AT_LEAST, true, index, length));
    }

    private static boolean comparesIntegers(Node condition) {
        return condition.op().form() == Op.Form.COMPARISON
                && condition.operand(0).type().isInteger();
    }

    /** The part of one operand of a comparison that allows the given outcome. */
    private int restrict(Node comparison, boolean holds, int side) {
        int own = ruleOf(comparison.operand(side));
        int other = ruleOf(comparison.operand(1 - side));
        return switch (comparison.op()) {
            case EQ, NE ->
                (comparison.op() == Op.EQ) == holds
                        ? intersection(own, other)
                        : rules.add(Rule.Kind.OTHER_THAN, true, own, other);
            case LT, LE -> {
                Rule.Kind kind = (side == 0) == holds ? Rule.Kind.AT_MOST : Rule.Kind.AT_LEAST;
                yield rules.add(kind, true, own, other, 0, (comparison.op() == Op.LT) == holds ? 1 : 0);
            }
            default -> holds && side == 0 ? rules.add(Rule.Kind.BELOW, true, own, other) : own;
        };
    }

    private void narrow(Node value, int rule) {
        if (invariants.has(value)) return;
        Progression steps = progressions.get(value);
        if (steps != null) rule = rules.add(Rule.Kind.STEPS, true, rule, steps.start(), steps.stride(), 0);
        narrowings.push(new Narrowing(block, value, ownRule(value)));
        current[value.id()] = rule;
        Node narrower = beforeWidening(value);
        if (narrower != value) narrow(narrower, intersection(ownRule(narrower), rule));
    }

    private void forgetOne() {
        Narrowing narrowing = narrowings.pop();
        current[narrowing.value().id()] = narrowing.earlier();
    }
}
