package dev.gatun.kernels;

import static dev.gatun.kernels.Sort.RADIX;

import dev.gatun.Atomics;
import dev.gatun.Constant;
import dev.gatun.Device;
import dev.gatun.Grid;
import dev.gatun.IntArray;
import dev.gatun.LaunchTarget;
import dev.gatun.Subgroup;
import dev.gatun.Unroll;
import dev.gatun.WorkItem;
import java.util.function.IntConsumer;

/**
 * A pass of the sort for GPUs, which reads and writes each key once: the Onesweep of Adinets and Merrill.
 *
 * <p>A group counts the digits of its tile, and publishes the counts. It orders the tile in shared memory, while earlier tiles get
 * on. For each digit it then adds up their counts, back to a tile that has published its prefix, and writes its keys in runs.
 *
 * @param states a row for what comes before all tiles, one for each tile, and a count of the groups that have started. An entry is 0
 *     at first, then one more than the tile's count, and then the complement of the index at which its keys end.
 */
record SweepPass<K, V>(Sort<K, V> from, Sort<K, V> to, int pass, IntArray states) {
    /** A tile has so many items, at least one for each digit, and each has so many keys. */
    record Size(int items, int each) {
        /** The numbers of a candidate are for 32 bits. */
        Size of(int bytes) {
            return new Size(items, each * Integer.BYTES / bytes);
        }

        boolean fits(Device device, int bytes) {
            int counters = (items / device.subgroupSize() + 2) * RADIX * Integer.BYTES;
            return items <= device.maxGroupSize()
                    && items * of(bytes).each * bytes + counters <= device.maxSharedBytes();
        }

        @Override
        public String toString() {
            return items + "x" + each;
        }
    }

    static long words(Size size, int length) {
        return (Math.ceilDiv(length, size.items * size.each) + 1L) * RADIX + 1;
    }

    /** The counts are those of all keys, for each pass and digit. */
    void run(LaunchTarget target, IntArray counts, Size size) {
        target.forEach(states.length(), i -> {
            int start = 0;
            for (int digit = 0; i < RADIX && digit < i; digit++) start += counts.get(pass * RADIX + digit);
            states.set(i, i < RADIX ? ~start : 0);
        });
        Constant<Integer> each = Constant.of(size.each);
        target.launch(
                Grid.of(states.length() / RADIX - 1, size.items),
                item -> tile(item, each.get()),
                Hardware.options(false));
    }

    private void tile(WorkItem item, int each) {
        Subgroup subgroup = item.subgroup();
        int size = item.groupSize() * each;
        int[] ticket = item.sharedInts(1);
        int[] counters = item.sharedInts(subgroup.count() * RADIX);
        int[] shifts = item.sharedInts(RADIX);
        Staged<K> keys = new Staged<>(item, from.keys(), each);
        Column<V> given = from.values();
        Staged<V> values = given == null ? null : new Staged<>(item, given, each);

        int own = item.localX();
        if (own == 0) ticket[0] = states.atomicAdd(states.length() - 1, 1);
        item.barrier();
        int tile = ticket[0];
        int present = Math.min(from.length() - tile * size, size);
        keys.load(item, (long) tile * size, present, each);
        if (values != null) values.load(item, (long) tile * size, present, each);
        int row = subgroup.id() * RADIX;
        Unroll.times(each, k -> Atomics.add(counters, row + digit(keys.held.get(k)), 1));
        item.barrier();

        int count = 0;
        if (own < RADIX) {
            for (int k = 0; k < subgroup.count(); k++) count += counters[k * RADIX + own];
            states.atomicExchange((tile + 1L) * RADIX + own, count + 1);
        }
        int start = exclusiveSum(item, count);
        if (own < RADIX) {
            for (int k = 0, next = start; k < subgroup.count(); k++) {
                int counted = counters[k * RADIX + own];
                counters[k * RADIX + own] = next;
                next += counted;
            }
        }
        item.barrier();

        Unroll.times(each, k -> {
            int place = takePlace(subgroup, counters, row, digit(keys.held.get(k)));
            keys.ordered.set(place, keys.held.get(k));
            if (values != null) values.ordered.set(place, values.held.get(k));
        });
        if (own < RADIX) shifts[own] = lookBack(tile, own, count) - start;
        item.barrier();

        IntConsumer write = k -> {
            int place = k * item.groupSize() + own;
            K key = keys.ordered.get(place);
            // Even keys that another stream changes meanwhile stay inside the arrays.
            int index = Math.min((shifts[digit(key)] + place) & Integer.MAX_VALUE, from.length() - 1);
            to.keys().set(index, key);
            if (values != null && to.values() != null) to.values().set(index, values.ordered.get(place));
        };
        if (present == size) {
            Unroll.times(each, write);
        } else {
            for (int k = 0; k * item.groupSize() + own < present; k++) write.accept(k);
        }
    }

    /** A tile's keys or values: in registers as they were loaded, and in shared memory in order. */
    private record Staged<T>(Column<T> source, Cells<T> held, Cells<T> ordered) {
        Staged(WorkItem item, Column<T> source, int each) {
            this(source, source.kind().local(each), source.kind().shared(item, item.groupSize() * each));
        }

        /** Each subgroup takes a consecutive part. What the last tile lacks has the greatest digit, and so stays at its end. */
        void load(WorkItem item, long start, int present, int each) {
            Subgroup subgroup = item.subgroup();
            int first = subgroup.id() * subgroup.size() * each + subgroup.index();
            if (present == item.groupSize() * each) {
                Unroll.times(each, k -> held.set(k, source.get(start + first + (long) k * subgroup.size())));
                return;
            }
            T greatest = source.kind().nearest(source.kind().isFloating() ? Double.NaN : Double.POSITIVE_INFINITY);
            Unroll.times(each, k -> {
                int at = first + k * subgroup.size();
                held.set(k, at < present ? source.get(start + at) : greatest);
            });
        }
    }

    private static int exclusiveSum(WorkItem item, int value) {
        Subgroup subgroup = item.subgroup();
        int[] totals = item.sharedInts(subgroup.count());
        int inclusive = Monoid.sum(Kinds.INT).scan(item, value);
        if (subgroup.index() == subgroup.size() - 1) totals[subgroup.id()] = inclusive;
        item.barrier();
        int sum = inclusive - value;
        for (int k = 0; k < RADIX / subgroup.size(); k++) {
            int total = totals[k];
            sum += k < subgroup.id() ? total : 0;
        }
        return sum;
    }

    /** The items with one digit find each other by a vote on each bit. The last of them takes places for all. */
    private static int takePlace(Subgroup subgroup, int[] counters, int row, int digit) {
        int[] peers = {-1 >>> (Integer.SIZE - subgroup.size())};
        Unroll.times(Byte.SIZE, bit -> {
            boolean set = (digit & (1 << bit)) != 0;
            peers[0] &= subgroup.ballot(set) ^ (set ? 0 : -1);
        });
        int last = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(peers[0]);
        int before = Integer.bitCount(peers[0] & ((1 << subgroup.index()) - 1));
        int first = subgroup.index() == last ? Atomics.add(counters, row + digit, before + 1) : 0;
        return subgroup.shuffle(first, last & (subgroup.size() - 1)) + before;
    }

    /** Returns the index at which the tile's keys with a digit start. */
    private int lookBack(int tile, int digit, int count) {
        int start = 0;
        int state;
        int row = tile;
        do {
            state = states.getAcquire((long) row * RADIX + digit);
            start += state < 0 ? ~state : Math.max(state - 1, 0);
            row -= state > 0 ? 1 : 0;
        } while (state >= 0);
        states.atomicExchange((tile + 1L) * RADIX + digit, ~(start + count));
        return start;
    }

    private int digit(K key) {
        return Sort.digit(from.keys().kind(), key, pass);
    }
}
