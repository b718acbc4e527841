package dev.gatun.pauli;

import dev.gatun.pauli.algebra.ExactSum;
import dev.gatun.pauli.store.Memory;
import dev.gatun.pauli.store.Meter;
import dev.gatun.pauli.store.Rule;
import dev.gatun.pauli.store.Store;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Takes one partition through a circuit, a plan at a time. All partitions run it at once, and agree on their progress after each plan. */
final class GateLoop {
    private final Partition partition;
    private final Store store;
    private final Team team;
    private final Trip trip;
    private final PropagationOptions options;
    private final Truncation policy;
    private final Planner planner;
    private final PhaseClock clock;
    private final Ledger ledger;
    private final int first;
    private final long gatesBefore;
    private final boolean looksAtAll;
    private @Nullable TaskRunner runner;
    private boolean drained;

    /** Why the caller wants the run to end. */
    private @Nullable Throwable stop;

    GateLoop(Partition partition, Trip trip, PropagationOptions options) {
        this.partition = partition;
        this.trip = trip;
        this.options = options;
        store = partition.store();
        team = partition.team();
        policy = options.truncation();
        first = trip.progress().gatesApplied();
        gatesBefore = partition.frame().gates - first;
        looksAtAll = policy.asRule() == null;
        planner = new Planner(partition, trip, !policy.weighs(), options.checkpointInterval());
        clock = new PhaseClock(partition, options);
        ledger = new Ledger(partition, trip.progress());
    }

    /** Returns at the end of the circuit, or once the partitions have agreed to stop. */
    boolean run() {
        store.memory().limit(options.memoryLimit());
        try {
            return store.memory().briefly(this::runPlans);
        } finally {
            clock.stop();
            store.memory().limit(Memory.USUAL_LIMIT);
            int applied = ledger.progress().gatesApplied();
            if (applied < trip.circuit().size()) planner.rewind(applied);
            partition.frame().gates = gatesBefore + applied;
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
        TaskRunner tasks = new TaskRunner(partition, policy, exponent, clock, ledger, gatesBefore);
        runner = tasks;
        long fingerprint = 0;
        Planner.Plan plan = planner.next();
        for (boolean opening = true; ; opening = false) {
            tasks.run(plan, opening && !settled);
            ledger.reach(plan.end());
            clock.enter(Phase.AGREE);
            boolean stops = ledger.agree(stop != null);
            if (!stops) tellCaller();
            if (stops || planner.isDone()) break;
            Path folder = options.checkpointFolder();
            if (folder != null && plan.end() % options.checkpointInterval() == 0) {
                clock.enter(Phase.CHECKPOINT);
                if (fingerprint == 0) fingerprint = trip.fingerprint();
                frame.gates = gatesBefore + plan.end();
                Checkpoint.write(folder, partition, trip.after(ledger.progress()), fingerprint, policy);
            }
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
                * Total.of(team, store, new Meter.Magnitude(store.program(Rule.all(), null)))
                        .sum());
    }

    private void tellCaller() {
        if (!team.isCallers()) return;
        try {
            options.report(ledger.progress());
            if (Thread.currentThread().isInterrupted()) stop = new InterruptedException();
        } catch (RuntimeException | Error thrown) {
            stop = thrown;
        }
    }
}
