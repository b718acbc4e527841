package dev.gatun.jit.range;

import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The rules of a range program as they are made, and the launch-invariant values that they start from. */
final class RuleList {
    private final List<Rule> rules = new ArrayList<>();
    private final List<Node> inputs = new ArrayList<>();

    int add(Rule.Kind kind, boolean wide, int a, int b, int c, long k) {
        rules.add(new Rule(kind, wide, a, b, c, k));
        return rules.size() - 1;
    }

    int add(Rule.Kind kind, boolean wide, int a, int b) {
        return add(kind, wide, a, b, 0, 0);
    }

    int any(boolean wide) {
        return add(Rule.Kind.ANY, wide, 0, 0);
    }

    int constant(long value) {
        return add(Rule.Kind.CONSTANT, true, 0, 0, 0, value);
    }

    int between(long low, long high) {
        return add(Rule.Kind.UNION, true, constant(low), constant(high));
    }

    int input(Node invariant) {
        if (invariant.isConstant()) return constant(invariant.immediate());
        inputs.add(invariant);
        return add(Rule.Kind.INPUT, true, 0, 0, 0, inputs.size() - 1L);
    }

    /** The program for these results, without the rules that they do not depend on. */
    RangeProgram program(Function function, List<Integer> failures, List<RangeProgram.Work> work) {
        BitSet needed = new BitSet();
        for (int failure : failures) needed.set(failure);
        for (RangeProgram.Work loop : work) {
            if (loop.trips() >= 0) needed.set(loop.trips());
        }
        for (int k = needed.length() - 1; k >= 0; k = needed.previousSetBit(k - 1)) {
            for (int n = 0; n < rules.get(k).kind().arity; n++)
                needed.set(rules.get(k).operand(n));
        }
        int[] place = new int[rules.size()];
        List<Rule> kept = new ArrayList<>();
        List<Node> keptInputs = new ArrayList<>();
        for (int k = needed.nextSetBit(0); k >= 0; k = needed.nextSetBit(k + 1)) {
            Rule rule = rules.get(k);
            long number = rule.k();
            if (rule.kind() == Rule.Kind.INPUT) {
                keptInputs.add(inputs.get((int) number));
                number = keptInputs.size() - 1L;
            }
            place[k] = kept.size();
            kept.add(new Rule(rule.kind(), rule.wide(), place[rule.a()], place[rule.b()], place[rule.c()], number));
        }
        int[] keptFailures = new int[failures.size()];
        for (int k = 0; k < keptFailures.length; k++) keptFailures[k] = place[failures.get(k)];
        RangeProgram.Work[] keptWork = new RangeProgram.Work[work.size()];
        for (int k = 0; k < keptWork.length; k++) {
            RangeProgram.Work loop = work.get(k);
            keptWork[k] =
                    new RangeProgram.Work(loop.cost(), loop.trips() < 0 ? -1 : place[loop.trips()], loop.parent());
        }
        return new RangeProgram(new Formulas(function, keptInputs), kept.toArray(new Rule[0]), keptFailures, keptWork);
    }
}
