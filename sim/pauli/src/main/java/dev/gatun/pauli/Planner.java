package dev.gatun.pauli;

import dev.gatun.pauli.algebra.Action;
import dev.gatun.pauli.algebra.Gate;
import dev.gatun.pauli.algebra.Signed;
import dev.gatun.pauli.algebra.Tableau;
import dev.gatun.pauli.store.Window;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Goes through a circuit ahead of the device: absorbs Cliffords, leaves out gates beyond the light cone, and cuts the rest into windows. */
final class Planner {
    /** Progress is reported, and an interrupt noticed, even where no gate has work. */
    private static final int MOST_GATES = 1 << 14;

    private static final int[] NO_PEERS = {};

    /**
     * A gate that has work.
     *
     * @param gate how many gates come before it
     * @param step null if it has only its truncation
     * @param peers for each entry, the XOR of this partition's rank and that of the entry's source
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Task(int gate, Window.@Nullable Step step, int[] peers) {
        /** A bit for each entry that comes from another partition. */
        int remote() {
            int remote = 0;
            for (int e = 0; e < peers.length; e++) remote |= peers[e] == 0 ? 0 : 1 << e;
            return remote;
        }
    }

    /** @param end how many gates come before the next plan */
    record Plan(Window window, List<Task> tasks, int end) {}

    private final Partition partition;
    private final Frame frame;
    private final Circuit circuit;
    private final Direction direction;
    private final boolean absorbs;
    private final int first;
    private final int interval;
    private final Tableau atFirst;
    private int next;
    private boolean started;

    /** @param interval a plan ends at each multiple of so many gates */
    Planner(Partition partition, Trip trip, boolean absorbs, int interval) {
        this.interval = interval;
        this.partition = partition;
        this.frame = partition.frame();
        this.circuit = trip.circuit();
        this.direction = trip.direction();
        this.absorbs = absorbs;
        this.first = trip.progress().gatesApplied();
        atFirst = frame.tableau.copy();
        next = first;
    }

    boolean isDone() {
        return started && next == circuit.size();
    }

    /** The first plan starts with a task for the first gate, or for no gate, since the terms may never have met this truncation. */
    Plan next() {
        Window window = partition.store().newWindow();
        List<Task> tasks = new ArrayList<>();
        boolean backwards = direction == Direction.BACKWARDS;
        long end = Math.min(circuit.size(), (long) next + Math.min(MOST_GATES, interval - next % interval));
        for (; next < end; next++) {
            Gate gate = circuit.gate(next, direction);
            if (absorbs && gate.isClifford()) {
                gate.prependInverse(frame.tableau, backwards);
                continue;
            }
            Action action = gate.action(backwards);
            if (!window.hasRoomFor(action)) break;
            add(action, window, tasks);
        }
        if (!started && (tasks.isEmpty() || tasks.getFirst().gate() != first))
            tasks.addFirst(new Task(first, null, NO_PEERS));
        started = true;
        return new Plan(window, tasks, next);
    }

    /** Puts the frame back to where it was after so many gates. */
    void rewind(int gates) {
        frame.tableau = atFirst.copy();
        for (int k = first; k < gates && absorbs; k++) {
            Gate gate = circuit.gate(k, direction);
            if (gate.isClifford()) gate.prependInverse(frame.tableau, direction == Direction.BACKWARDS);
        }
    }

    private void add(Action action, Window window, List<Task> tasks) {
        List<long[]> probes = new ArrayList<>();
        boolean touches = (action.changed() & 1) != 0;
        for (int[] probe : action.probes()) {
            probes.add(frame.tableau.map(probe).key());
            touches |= frame.reaches(probes.getLast());
        }
        if (!touches || action.changed() == 0) return;
        Signed[] masks = new Signed[action.masks().length];
        int[] peers = new int[masks.length];
        for (int e = 0; e < masks.length; e++) {
            masks[e] = frame.tableau.map(action.masks()[e]);
            frame.extend(masks[e].key());
            peers[e] = partition.owner(masks[e].key());
        }
        tasks.add(new Task(next, window.add(action, probes, masks), peers));
    }
}
