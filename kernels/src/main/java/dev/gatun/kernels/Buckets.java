package dev.gatun.kernels;

import static dev.gatun.kernels.Sort.RADIX;

import dev.gatun.Grid;
import dev.gatun.LaunchTarget;
import dev.gatun.Unroll;
import dev.gatun.WorkItem;

/**
 * The short way of the sort for CPUs. A pass by the highest digit splits the keys into <em>buckets</em>, and one item sorts each by the
 * other digits while it is in the cache. That crosses memory twice, but needs buckets that are all small.
 *
 * @param split the pass by the highest digit
 */
record Buckets<K, V>(ChunkPass<K, V> split) {
    /** Fewer keys stay in the caches anyway. */
    static final int LEAST_KEYS = 1 << 19;

    private static final int MOST_BYTES = 2 << 20;

    /** So that many lanes can share the buckets evenly. */
    private static final int LEAST_BUCKETS = 32;

    /**
     * Sorts the keys and calls off the passes that follow, or else leaves the keys to those. The device decides, so that a stream
     * need not wait.
     */
    void run(LaunchTarget target) {
        int most = Math.min(
                split.from().length() / LEAST_BUCKETS, MOST_BYTES / split.from().bytes());
        split.place(target);
        target.forEach(1, _ -> split.setIdle(largest() > most), Hardware.options(false));
        split.move(target);
        target.launch(Grid.of(RADIX, 1), item -> sort(item), Hardware.options(false));
        target.forEach(1, _ -> split.setIdle(!split.isIdle()));
    }

    private int largest() {
        int size = 0;
        for (int digit = 0; digit < RADIX; digit++) size = Math.max(size, split.start(digit + 1) - split.start(digit));
        return size;
    }

    private void sort(WorkItem item) {
        Sort<K, V> own = split.from();
        Sort<K, V> other = split.to();
        Kind<K> kind = own.keys().kind();
        int passes = kind.bytes() - 1;
        int[] next = item.sharedInts(passes * RADIX);
        if (split.isIdle()) return;
        int first = split.start(item.groupX());
        int length = split.start(item.groupX() + 1) - first;
        ChunkPass.inBatches(length, (at, count) -> {
            Cells<K> keys = ChunkPass.load(other.keys(), (long) first + at, count);
            // Written in order, the bucket's place in the array comes into the cache sooner than a scatter would bring
            // it.
            own.keys().set((long) first + at, keys.get(0));
            Unroll.times(
                    count * passes,
                    k -> next[k % passes * RADIX + Sort.digit(kind, keys.get(k / passes), k % passes)]++);
        });
        for (int pass = 0; pass < passes; pass++) {
            for (int digit = 0, start = first; digit < RADIX; digit++) {
                int count = next[pass * RADIX + digit];
                next[pass * RADIX + digit] = start;
                start += count;
            }
        }
        Unroll.times(passes, pass -> {
            Sort<K, V> from = pass % 2 == 0 ? other : own;
            Sort<K, V> to = pass % 2 == 0 ? own : other;
            scatter(from, to, pass, next, first, length);
        });
    }

    /** Even if another thread changes the keys meanwhile, every index stays inside its array. */
    private void scatter(Sort<K, V> from, Sort<K, V> to, int pass, int[] next, int first, int length) {
        Kind<K> kind = from.keys().kind();
        Column<V> source = from.values();
        Column<V> target = to.values();
        int last = first + length - 1;
        ChunkPass.inBatches(length, (at, count) -> {
            Cells<K> keys = ChunkPass.load(from.keys(), (long) first + at, count);
            int[] places = new int[count];
            Unroll.times(
                    count, k -> places[k] = Math.min(next[pass * RADIX + Sort.digit(kind, keys.get(k), pass)]++, last));
            Unroll.times(count, k -> to.keys().set(places[k], keys.get(k)));
            if (source != null && target != null)
                Unroll.times(count, k -> target.set(places[k], source.get((long) first + at + k)));
        });
    }
}
