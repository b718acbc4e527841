package dev.gatun.pauli;

import dev.gatun.pauli.algebra.ExactSum;
import dev.gatun.pauli.store.Meter;
import dev.gatun.pauli.store.Rule;
import dev.gatun.pauli.store.Store;
import org.jspecify.annotations.Nullable;

/** Takes one partition through a circuit, a plan at a time. All partitions run it at once, and agree on their progress after each plan. */
final class GateLoop {
    private final Partition partition;
    private final Store store;
    private final Team team;
    private final Circuit circuit;
    private final PropagationOptions options;
    private final Truncation policy;
    private final Planner planner;
    private final PhaseClock clock;
    private final Ledger ledger;
    private final int first;
    private final boolean looksAtAll;
    private @Nullable TaskRunner runner;
    private boolean drained;

    /** Why the caller wants the run to end. */
    private @Nullable Throwable stop;

    GateLoop(Partition partition, Circuit circuit, Direction direction, PropagationOptions options, Progress from) {
        this.partition = partition;
        this.circuit = circuit;
        this.options = options;
        store = partition.store();
        team = partition.team();
        policy = options.truncation();
        first = from.gatesApplied();
        looksAtAll = policy.asRule() == null;
        planner = new Planner(partition, circuit, direction, first, !policy.weighs());
        clock = new PhaseClock(partition, options);
        ledger = new Ledger(partition, from);
    }

    /** Returns at the end of the circuit, or once the partitions have agreed to stop. */
    void run() {
        store.memory().limit(options.memoryLimit());
        try {
            team.run(() -> store.memory().briefly(this::runPlans));
        } finally {
            clock.stop();
            store.memory().limit(Long.MAX_VALUE);
            int applied = ledger.progress().gatesApplied();
            if (applied < circuit.size()) planner.rewind(applied);
            partition.frame().gates += applied - first;
            store.launches().await();
            drained = true;
        }
    }

    Progress progress() {
        return ledger.progress();
    }

    /** Whether the terms are those after the gates that count as applied. */
    boolean isWhole() {
        return drained && (runner == null || !runner.isTorn());
    }

    @Nullable
    Throwable stop() {
        return stop;
    }

    private boolean runPlans() {
        Frame frame = partition.frame();
        clock.enter(Phase.PLAN);
        Rule leading = policy.leadingRule();
        boolean settled = !looksAtAll && leading instanceof Rule.Cutoff plain && plain.cutoff() <= frame.floor;
        frame.floor = 0;
        int exponent = droppedExponent(leading);
        ledger.scale(exponent);
        TaskRunner tasks = new TaskRunner(partition, policy, exponent, clock, ledger, frame.gates - first);
        runner = tasks;
        Planner.Plan plan = planner.next();
        for (boolean opening = true; ; opening = false) {
            tasks.run(plan, opening && !settled);
            ledger.reach(plan.end());
            clock.enter(Phase.AGREE);
            boolean stops = ledger.agree(stop != null);
            if (!stops) tellCaller();
            if (stops || planner.isDone()) break;
            if (store.isTooLargeFor(ledger.fullest())) {
                clock.enter(Phase.RESIZE);
                store.shrink(ledger.fullest());
            }
            clock.enter(Phase.PLAN);
            plan = planner.next();
        }
        frame.floor = leading instanceof Rule.Cutoff plain ? plain.cutoff() : 0;
        return true;
    }

    /** A small cutoff bounds what it drops. Otherwise the sum of all magnitudes does, since no channel raises an operator's norm. */
    private int droppedExponent(Rule leading) {
        if (!looksAtAll && leading instanceof Rule.Cutoff plain && plain.cutoff() <= 1) {
            return ExactSum.exponentAbove(plain.cutoff());
        }
        return ExactSum.exponentAbove(2
                * Total.of(team, store, new Meter.Magnitude(store.program(Rule.ALL, null)))
                        .sum());
    }

    private void tellCaller() {
        if (!partition.isCallers()) return;
        try {
            options.report(ledger.progress());
            if (Thread.currentThread().isInterrupted()) stop = new InterruptedException();
        } catch (RuntimeException | Error thrown) {
            stop = thrown;
        }
    }
}
