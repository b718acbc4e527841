package dev.gatun.kernels;

import static dev.gatun.kernels.Sort.RADIX;

import dev.gatun.Constant;
import dev.gatun.Grid;
import dev.gatun.IntArray;
import dev.gatun.LaunchTarget;
import dev.gatun.Unroll;
import dev.gatun.WorkItem;

/**
 * A pass of the sort for CPUs. Single items, which compile to scalar code, count the digits of a chunk each. A scan of those
 * counts, by digit and then by chunk, tells each where its keys go. It orders them in the cache first, and so writes memory in
 * runs.
 *
 * @param idle a cell by which an earlier kernel can call the pass off
 */
record ChunkPass<K, V>(
        Sort<K, V> from, Sort<K, V> to, int pass, IntArray places, Constant<Integer> size, IntArray idle) {
    private static final int BATCH = 4;

    void run(LaunchTarget target) {
        place(target);
        move(target);
    }

    void place(LaunchTarget target) {
        target.launch(Grid.of(chunks(), 1), item -> count(item), Hardware.options(false));
        Scan.sum(new Column<>(Kinds.INT, places), false).run(target);
    }

    void move(LaunchTarget target) {
        Grid grid = Grid.of(chunks(), Hardware.lanes(target.device()));
        target.launch(grid, item -> move(item), Hardware.options(false));
    }

    /** Where the keys with a digit go, or with {@code RADIX} their end. */
    int start(int digit) {
        return digit < RADIX ? places.get(digit * chunks()) : from.length();
    }

    boolean isIdle() {
        return idle.get(0) != 0;
    }

    void setIdle(boolean value) {
        idle.set(0, value ? 1 : 0);
    }

    private long chunks() {
        return places.length() / RADIX;
    }

    private void count(WorkItem item) {
        int[] counts = item.sharedInts(RADIX);
        if (isIdle()) return;
        long first = (long) item.groupX() * size.get();
        int length = length(first);
        inBatches(length, (at, count) -> {
            Cells<K> keys = load(from.keys(), first + at, count);
            Unroll.times(count, k -> counts[digit(keys.get(k))]++);
        });
        for (int digit = 0; digit < RADIX; digit++) places.set(entry(item, digit), counts[digit]);
    }

    /** Even if another thread changes the keys meanwhile, every index stays inside its array. */
    private void move(WorkItem item) {
        Cells<K> keys = from.keys().kind().shared(item, size.get());
        Column<V> source = from.values();
        Cells<V> values = source == null ? null : source.kind().shared(item, size.get());
        int[] next = item.sharedInts(RADIX);
        if (isIdle()) return;
        if (item.localX() == 0) {
            for (int digit = 0, start = 0; digit < RADIX; digit++) {
                next[digit] = start;
                start += run(item, digit);
            }
            long first = (long) item.groupX() * size.get();
            inBatches(length(first), (at, count) -> {
                Cells<K> loaded = load(from.keys(), first + at, count);
                int[] ranks = new int[count];
                Unroll.times(count, k -> ranks[k] = next[digit(loaded.get(k))]++ & (size.get() - 1));
                Unroll.times(count, k -> keys.set(ranks[k], loaded.get(k)));
                if (source != null && values != null)
                    Unroll.times(count, k -> values.set(ranks[k], source.get(first + at + k)));
            });
        }
        if (item.groupSize() > 1) item.barrier();
        for (int digit = 0, start = 0; digit < RADIX; digit++) {
            int count = run(item, digit);
            long place = places.get(entry(item, digit));
            copy(item, keys, start, to.keys(), place, count);
            if (values != null && to.values() != null) copy(item, values, start, to.values(), place, count);
            start += count;
        }
    }

    private long entry(WorkItem item, int digit) {
        return (long) digit * item.groupCountX() + item.groupX();
    }

    /** How many of the chunk's keys have a digit. */
    private int run(WorkItem item, int digit) {
        long entry = entry(item, digit);
        return (entry + 1 < places.length() ? places.get(entry + 1) : from.length()) - places.get(entry);
    }

    private static <T> void copy(WorkItem item, Cells<T> source, int start, Column<T> target, long place, int count) {
        int whole = count & -item.groupSize();
        for (int k = 0; k < whole; k += item.groupSize())
            target.set(place + k + item.localX(), source.get(start + k + item.localX()));
        if (whole + item.localX() < count)
            target.set(place + whole + item.localX(), source.get(start + whole + item.localX()));
    }

    interface Batch {
        void run(int at, int count);
    }

    /** A load may wait until the processor knows where all earlier stores go, so each step is done for a whole batch. */
    static void inBatches(int length, Batch batch) {
        int whole = length & -BATCH;
        for (int at = 0; at < whole; at += BATCH) batch.run(at, BATCH);
        for (int at = whole; at < length; at++) batch.run(at, 1);
    }

    static <T> Cells<T> load(Column<T> column, long first, int count) {
        Cells<T> cells = column.kind().local(count);
        Unroll.times(count, k -> cells.set(k, column.get(first + k)));
        return cells;
    }

    private int length(long first) {
        return Math.min((int) (from.length() - first), size.get());
    }

    private int digit(K key) {
        return Sort.digit(from.keys().kind(), key, pass);
    }
}
