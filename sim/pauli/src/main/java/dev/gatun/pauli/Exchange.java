package dev.gatun.pauli;

import dev.gatun.LongArray;
import dev.gatun.pauli.store.Outcome;
import dev.gatun.pauli.store.Parcels;
import dev.gatun.pauli.store.Stepper;
import dev.gatun.pauli.store.Store;
import dev.gatun.pauli.store.Window;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Applies a gate whose masks lead to other partitions. Each partition sends its hits to those that they add to, and merges what it gets
 * before anything is truncated.
 *
 * <p>Partitions first make their numbers of buckets equal. Hits then go in ranges of buckets, so that the parcels take a small part of
 * the memory. If any partition lacks room, all undo the gate and try again.
 */
final class Exchange {
    /** The parcels in both directions may take this much for each place of the store, or else the least. */
    private static final long BYTES_PER_PLACE = 12;

    private static final long LEAST_BYTES = 1 << 20;

    /** In terms for each thousand places. A bucket overflows at about 830. */
    private static final int LEADING_FILL = 780;

    private static final int FOLLOWING_FILL = 710;

    private final Partition partition;
    private final Team team;
    private final Store store;
    private final Stepper stepper;
    private final PhaseClock clock;
    private @Nullable LongArray boxes;

    Exchange(Partition partition, Stepper stepper, PhaseClock clock) {
        this.partition = partition;
        this.team = partition.team();
        this.store = partition.store();
        this.stepper = stepper;
        this.clock = clock;
    }

    Outcome apply(Planner.Task task, Window.Step step) {
        while (true) {
            stepper.begin(1);
            select(step);
            Outcome selected = await();
            long[][] states = agree(store.bits(), selected.most(), store.places(), store.fill());
            int most = (int) Team.most(states, 1);
            if (most == 0) return selected;
            if (growTogether(states, 3) || levelUp(states)) continue;
            swapAndMerge(task, step, most, Team.most(states, 2));
            Outcome merged = await();
            if (Team.most(agree(merged.lacked()), 0) == 0) return merged;
            stepper.undo();
            if (merged.lacked() > 0) {
                beginResizing();
                store.grow(merged.lacked());
            }
        }
    }

    private void select(Window.Step step) {
        if (!stepper.isIndexed()) {
            clock.enter(Phase.INDEX);
            stepper.index();
        }
        clock.enter(Phase.SELECT);
        stepper.select(step, 0, true);
    }

    /**
     * While one partition grows the others wait, so those that are nearly full all grow at once. Returns whether any does.
     *
     * @param at where each partition's numbers have its fill
     */
    boolean growTogether(long[][] states, int at) {
        if (team.size() == 1 || Team.most(states, at) < LEADING_FILL) return false;
        if (store.fill() >= FOLLOWING_FILL) {
            beginResizing();
            store.growEarly();
        }
        return true;
    }

    /** Returns whether any partition had to split its buckets. */
    private boolean levelUp(long[][] states) {
        int bits = (int) Team.most(states, 0);
        if (store.bits() < bits) {
            beginResizing();
            store.split(bits);
        }
        for (long[] state : states) {
            if (state[0] < bits) return true;
        }
        return false;
    }

    /** A partition that fails goes on with empty exchanges, and so does one that gets an empty exchange. */
    private void swapAndMerge(Planner.Task task, Window.Step step, int most, long places) {
        int buckets = 1 << store.bits();
        long shelves = Integer.bitCount(task.remote()) * Parcels.shelf(most, store.length());
        long allowed = Math.max(LEAST_BYTES, BYTES_PER_PLACE * places) / (2 * Long.BYTES);
        int range = Integer.highestOneBit(Math.clamp(allowed / shelves, 1, buckets));
        ArrayDeque<Integer> owed = new ArrayDeque<>();
        for (int first = 0; first < buckets; first += range) {
            for (int peer : task.peers()) {
                if (peer != 0) owed.add(team.rank() ^ peer);
            }
        }
        try {
            stepper.begin(1);
            LongArray both = boxes(2 * shelves * range);
            Parcels outbox = new Parcels(both.slice(0, shelves * range), task.remote(), most, range);
            Parcels inbox = new Parcels(both.slice(shelves * range, shelves * range), task.remote(), most, range);
            for (int first = 0; first < buckets && swap(step, outbox, inbox, first, owed); first += range) {
                clock.enter(Phase.MERGE);
                stepper.merge(step, inbox, first);
            }
        } finally {
            while (!owed.isEmpty()) team.exchange(owed.remove(), null, null);
        }
    }

    /** Returns whether every peer sent its parcel. */
    private boolean swap(Window.Step step, Parcels outbox, Parcels inbox, int first, Deque<Integer> owed) {
        clock.enter(Phase.PACK);
        for (int rest = outbox.remote(); rest != 0; rest &= rest - 1) {
            stepper.pack(step, Integer.numberOfTrailingZeros(rest), outbox, first);
        }
        clock.enter(Phase.WAIT);
        store.launches().await();
        clock.enter(Phase.EXCHANGE);
        long parcel = outbox.words().length() / Integer.bitCount(outbox.remote());
        for (long at = 0; at < outbox.words().length(); at += parcel) {
            LongArray send = outbox.words().slice(at, parcel);
            LongArray receive = inbox.words().slice(at, parcel);
            if (!team.exchange(owed.remove(), send, receive)) return false;
            partition.statistics().bytesSent += send.byteSize();
        }
        return true;
    }

    private LongArray boxes(long length) {
        if (boxes != null && boxes.length() >= length) return boxes;
        freeBoxes();
        boxes = store.memory().longs(length + length / 8);
        return boxes;
    }

    private void beginResizing() {
        clock.enter(Phase.RESIZE);
        freeBoxes();
    }

    /** A store that is about to move needs the room. */
    void freeBoxes() {
        if (boxes != null) store.memory().free(boxes);
        boxes = null;
    }

    private Outcome await() {
        clock.enter(Phase.WAIT);
        return store.launches().end(1).getFirst();
    }

    private long[][] agree(long... numbers) {
        clock.enter(Phase.AGREE);
        return team.agree(numbers);
    }
}
