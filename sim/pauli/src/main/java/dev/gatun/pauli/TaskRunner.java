package dev.gatun.pauli;

import dev.gatun.LongArray;
import dev.gatun.pauli.algebra.Tableau;
import dev.gatun.pauli.store.Outcome;
import dev.gatun.pauli.store.Rule;
import dev.gatun.pauli.store.Stepper;
import dev.gatun.pauli.store.Store;
import dev.gatun.pauli.store.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs the gates of plans on one partition.
 *
 * <p>Runs of local gates are queued together, with one wait. A gate goes alone if it needs other partitions, or if its truncation looks at
 * the whole sum. Either way a gate is <em>committed</em> only when it is complete, and until then it can be undone.
 */
final class TaskRunner {
    private final Store store;
    private final Team team;
    private final Truncation policy;
    private final boolean looksAtAll;
    private final PhaseClock clock;
    private final Ledger ledger;
    private final long gatesBefore;
    private final @Nullable LongArray trueFrame;
    private final Stepper stepper;
    private final Exchange exchange;
    private boolean torn;

    /**
     * @param exponent as {@link Stepper} takes it
     * @param gatesBefore how many gates the sum had been through at the start of this circuit
     */
    TaskRunner(
            Partition partition, Truncation policy, int exponent, PhaseClock clock, Ledger ledger, long gatesBefore) {
        this.policy = policy;
        this.clock = clock;
        this.ledger = ledger;
        this.gatesBefore = gatesBefore;
        store = partition.store();
        team = partition.team();
        looksAtAll = policy.asRule() == null;
        Tableau frame = partition.frame().tableau;
        trueFrame = policy.weighs() && !frame.isIdentity()
                ? partition.upload(frame.inverse().rows())
                : null;
        stepper = new Stepper(store, store.filter(policy.leadingRule(), trueFrame), exponent);
        exchange = new Exchange(partition, stepper, clock);
    }

    /** @param sweepsFirst whether the terms may not have met this truncation, so that the first gate applies it to all */
    void run(Planner.Plan plan, boolean sweepsFirst) {
        stepper.enter(plan.window());
        List<Planner.Task> tasks = withHits(plan);
        for (int k = 0; k < tasks.size(); ) {
            Planner.Task task = tasks.get(k);
            ledger.reach(task.gate());
            boolean opening = sweepsFirst && k == 0;
            if (looksAtAll || opening || !isPlain(task)) {
                runAlone(task, opening);
                k++;
                continue;
            }
            int end = k + 1;
            while (end < tasks.size() && isPlain(tasks.get(end))) end++;
            k += runTogether(tasks.subList(k, end));
        }
    }

    /** Whether the terms hold part of a gate that is not committed. */
    boolean isTorn() {
        return torn;
    }

    /** Leaves out the gates that no partition's syndromes can hit, which in a sparse circuit is many. The first may have a truncation to do. */
    private List<Planner.Task> withHits(Planner.Plan plan) {
        if (plan.tasks().size() < 2) return plan.tasks();
        clock.enter(Phase.INDEX);
        stepper.begin(1);
        stepper.index();
        clock.enter(Phase.WAIT);
        int mine = store.launches().end(1).getFirst().present();
        clock.enter(Phase.AGREE);
        int present = 0;
        long[][] states = team.agree(mine, store.fill());
        for (long[] state : states) present |= (int) state[0];
        exchange.growTogether(states, 1);
        List<Planner.Task> tasks = new ArrayList<>();
        for (Planner.Task task : plan.tasks()) {
            Window.Step step = task.step();
            if (step != null && !tasks.isEmpty() && !Window.mayHit(step, present)) continue;
            tasks.add(task);
            if (step != null) present |= plan.window().spreads(step);
        }
        return tasks;
    }

    private static boolean isPlain(Planner.Task task) {
        return task.step() != null && task.remote() == 0;
    }

    /** Returns how many it committed. If that is not all, the store has grown for the next. */
    private int runTogether(List<Planner.Task> tasks) {
        int queued = 0;
        int done = 0;
        int lacked = 0;
        stepper.begin(tasks.size());
        try {
            for (Planner.Task task : tasks) {
                queue(Objects.requireNonNull(task.step()), queued);
                queued++;
            }
            clock.enter(Phase.WAIT);
        } finally {
            // What was queued before a failure still runs, so it still counts.
            for (Outcome outcome : store.launches().end(queued)) {
                ledger.reach(tasks.get(done).gate());
                lacked = outcome.lacked();
                if (lacked > 0) break;
                ledger.commit(tasks.get(done++), List.of(outcome));
            }
            if (lacked > 0) stepper.undo();
            torn = false;
        }
        if (lacked > 0) grow(lacked);
        return done;
    }

    private void queue(Window.Step step, int line) {
        if (!stepper.isIndexed()) {
            clock.enter(Phase.INDEX);
            stepper.index();
        }
        clock.enter(Phase.SELECT);
        stepper.select(step, line, false);
        clock.enter(Phase.MERGE);
        torn = true;
        stepper.merge(step, line);
    }

    private void runAlone(Planner.Task task, boolean opening) {
        List<Outcome> outcomes = new ArrayList<>();
        try {
            Window.Step step = task.step();
            if (step != null) {
                outcomes.add(task.remote() == 0 ? applyLocally(step) : exchange.apply(task, step));
            }
            if (looksAtAll || opening) {
                clock.enter(Phase.TRUNCATE);
                long terms = store.size()
                        + (outcomes.isEmpty() ? 0 : outcomes.getFirst().terms());
                store.memory().briefly(() -> sweep(task, terms, opening, outcomes));
            }
            ledger.commit(task, outcomes);
            torn = false;
        } finally {
            if (torn && team.size() == 1) {
                stepper.undo();
                torn = false;
            }
        }
    }

    private Outcome applyLocally(Window.Step step) {
        while (true) {
            stepper.begin(1);
            queue(step, 0);
            clock.enter(Phase.WAIT);
            Outcome outcome = store.launches().end(1).getFirst();
            if (outcome.lacked() == 0) return outcome;
            stepper.undo();
            torn = false;
            grow(outcome.lacked());
        }
    }

    private boolean sweep(Planner.Task task, long terms, boolean opening, List<Outcome> outcomes) {
        Verdict verdict =
                new Verdict(team, store, trueFrame, gatesBefore + task.gate(), Team.sums(team.agree(terms))[0]);
        Rule rule = verdict.of(policy.node(), Rule.all());
        // After the first gate, the leading rule alone has nothing left to drop.
        boolean drops = !rule.keepsAll() && (opening || !rule.equals(policy.leadingRule()));
        return drops && outcomes.add(stepper.sweep(store.program(rule, trueFrame), verdict.magnitude()));
    }

    private void grow(int lacked) {
        clock.enter(Phase.RESIZE);
        exchange.freeBoxes();
        store.grow(lacked);
    }
}
