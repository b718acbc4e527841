package dev.gatun.jit.range;

import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Op;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Finds, for the arguments of one launch, which of a function's checks cannot fail and how much work one item can be.
 * Checks are numbered in the order in which the function lists them.
 */
public final class RangeProgram {
    /**
     * The work of one iteration of a loop apart from its inner loops, and the rule that bounds its iterations, or -1.
     * Inner loops come first, and the function itself is last.
     */
    record Work(long cost, int trips, int parent) {}

    private final Formulas inputs;
    private final Rule[] rules;
    /** For each check, a rule whose interval is empty if the check cannot fail. */
    private final int[] failures;

    private final Work[] work;

    RangeProgram(Formulas inputs, Rule[] rules, int[] failures, Work[] work) {
        this.inputs = inputs;
        this.rules = rules;
        this.failures = failures;
        this.work = work;
    }

    /** The function's loops must be simple and its blocks in reverse postorder. It is not changed. */
    public static RangeProgram of(Function function) {
        return new RangeAnalysis(function).program();
    }

    /** Reads what {@link #write} of the same build has written. */
    public static RangeProgram read(DataInput in) throws IOException {
        Formulas inputs = new Formulas(in);
        Rule.Kind[] kinds = Rule.Kind.values();
        Rule[] rules = new Rule[in.readInt()];
        for (int k = 0; k < rules.length; k++) {
            rules[k] = new Rule(
                    kinds[in.readByte()], in.readBoolean(), in.readInt(), in.readInt(), in.readInt(), in.readLong());
        }
        int[] failures = new int[in.readInt()];
        for (int k = 0; k < failures.length; k++) failures[k] = in.readInt();
        Work[] work = new Work[in.readInt()];
        for (int k = 0; k < work.length; k++) work[k] = new Work(in.readLong(), in.readInt(), in.readInt());
        return new RangeProgram(inputs, rules, failures, work);
    }

    @SuppressWarnings("EnumOrdinal") // Only the same build reads it.
    public void write(DataOutput out) throws IOException {
        inputs.write(out);
        out.writeInt(rules.length);
        for (Rule rule : rules) {
            out.writeByte(rule.kind().ordinal());
            out.writeBoolean(rule.wide());
            for (int n = 0; n < 3; n++) out.writeInt(rule.operand(n));
            out.writeLong(rule.k());
        }
        out.writeInt(failures.length);
        for (int failure : failures) out.writeInt(failure);
        out.writeInt(work.length);
        for (Work loop : work) {
            out.writeLong(loop.cost());
            out.writeInt(loop.trips());
            out.writeInt(loop.parent());
        }
    }

    public Run newRun() {
        return new Run();
    }

    /** The space in which one thread at a time runs the program, and the latest results. */
    public final class Run {
        private final long[] scratch = new long[inputs.scratchWords()];
        private final long[] values = new long[inputs.count()];
        private final Intervals intervals = new Intervals(rules.length);
        private final long[] innerCosts = new long[work.length];
        private final BitSet proven = new BitSet(failures.length);
        private final int[] slotsRead = inputs.slotsRead();
        private final long[] lastSlots = new long[slotsRead.length];
        private long cost = -1;

        private Run() {}

        public void evaluate(long[] slots) {
            long differences = 0;
            for (int k = 0; k < slotsRead.length; k++) {
                differences |= lastSlots[k] ^ slots[slotsRead[k]];
                lastSlots[k] = slots[slotsRead[k]];
            }
            if (differences == 0 && cost >= 0) return;
            if (!inputs.evaluate(slots, scratch, values, 0) && cost >= 0) return;
            intervals.evaluate(rules, values);
            for (int k = 0; k < failures.length; k++) proven.set(k, intervals.isEmpty(failures[k]));
            Arrays.fill(innerCosts, 0);
            for (int k = 0; k < work.length; k++) {
                Work loop = work[k];
                cost = Intervals.sum(loop.cost(), innerCosts[k]);
                if (loop.parent() < 0) break;
                long trips = loop.trips() < 0 ? Long.MAX_VALUE : intervals.high(loop.trips());
                if (loop.trips() >= 0 && intervals.isEmpty(loop.trips())) trips = 0;
                innerCosts[loop.parent()] = Intervals.sum(innerCosts[loop.parent()], Intervals.product(cost, trips));
            }
        }

        public BitSet proven() {
            return proven;
        }

        /** An upper bound in the units of {@link Op#cost}, or {@link Long#MAX_VALUE} if there is none. */
        public long cost() {
            return cost;
        }
    }
}
