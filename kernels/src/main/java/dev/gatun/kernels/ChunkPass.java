package dev.gatun.kernels;

import static dev.gatun.kernels.Sort.RADIX;

import dev.gatun.Constant;
import dev.gatun.Grid;
import dev.gatun.IntArray;
import dev.gatun.LaunchTarget;
import dev.gatun.WorkItem;

/**
 * A pass of the sort for CPUs. Groups of one item, which compile to scalar code, count the digits of a chunk each. A scan of those
 * counts, by digit and then by chunk, tells each where its keys go.
 */
record ChunkPass<K, V>(Sort<K, V> from, Sort<K, V> to, int pass, IntArray places, Constant<Integer> size) {
    void run(LaunchTarget target) {
        Grid grid = Grid.of(places.length() / RADIX, 1);
        target.launch(grid, item -> count(item), Hardware.options(false));
        Scan.sum(new Column<>(Kind.INT, places), false).run(target);
        target.launch(grid, item -> move(item), Hardware.options(false));
    }

    private void count(WorkItem item) {
        int[] counts = item.sharedInts(RADIX);
        long first = (long) item.groupX() * size.get();
        int length = length(first);
        for (int k = 0; k < length; k++) counts[digit(from.keys().get(first + k))]++;
        for (int digit = 0; digit < RADIX; digit++)
            places.set(digit * item.groupCountX() + item.groupX(), counts[digit]);
    }

    private void move(WorkItem item) {
        int[] next = item.sharedInts(RADIX);
        for (int digit = 0; digit < RADIX; digit++)
            next[digit] = places.get(digit * item.groupCountX() + item.groupX());
        long first = (long) item.groupX() * size.get();
        int length = length(first);
        for (int k = 0; k < length; k++) {
            K key = from.keys().get(first + k);
            // Even keys that another thread changes meanwhile stay inside the arrays.
            long place = Math.min(next[digit(key)]++ & 0xffffffffL, from.length() - 1L);
            to.keys().set(place, key);
            if (from.values() != null && to.values() != null)
                to.values().set(place, from.values().get(first + k));
        }
    }

    private int length(long first) {
        return Math.min((int) (from.length() - first), size.get());
    }

    private int digit(K key) {
        return Sort.digit(from.keys().kind(), key, pass);
    }
}
