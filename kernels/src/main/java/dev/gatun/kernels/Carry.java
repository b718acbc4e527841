package dev.gatun.kernels;

import dev.gatun.LongArray;
import dev.gatun.Subgroup;
import dev.gatun.Unroll;
import dev.gatun.WorkItem;

/** How a tile of a scan learns what all earlier tiles come to. */
sealed interface Carry<T> {
    /** The tile that the group is to scan. */
    int tile(WorkItem item);

    /** Takes the tile's own total. All items call it. */
    T before(WorkItem item, Monoid<T> monoid, int tile, T total);

    /** The input is one tile. */
    record None<T>() implements Carry<T> {
        @Override
        public int tile(WorkItem item) {
            return 0;
        }

        @Override
        public T before(WorkItem item, Monoid<T> monoid, int tile, T total) {
            return monoid.identity();
        }
    }

    /** Earlier launches have found it. */
    record Known<T>(Column<T> prefixes) implements Carry<T> {
        @Override
        public int tile(WorkItem item) {
            return item.groupX();
        }

        @Override
        public T before(WorkItem item, Monoid<T> monoid, int tile, T total) {
            return prefixes.get(tile);
        }
    }

    /**
     * The decoupled look-back of Merrill and Garland. A tile publishes its total at once, and its inclusive prefix when it has that.
     * For its own prefix it combines the totals of earlier tiles, back to one that has a prefix. Where that is varies from run to
     * run, so the operator must be exactly associative.
     *
     * @param states zeros at first. Each 32 bits of a tile's value have a word here, with the status above them. The last word
     *     counts the groups that have started: a group may wait only for those.
     */
    record Chained<T>(LongArray states) implements Carry<T> {
        private static final int NOTHING = 0;
        private static final int TOTAL = 1;
        private static final int PREFIX = 2;

        static long words(Kind<?> kind, long tiles) {
            return tiles * (kind.bytes() / Integer.BYTES) + 1;
        }

        @Override
        public int tile(WorkItem item) {
            int[] ticket = item.sharedInts(1);
            if (item.localX() == 0) ticket[0] = (int) states.atomicAdd(states.length() - 1, 1);
            item.barrier();
            return ticket[0];
        }

        @Override
        public T before(WorkItem item, Monoid<T> monoid, int tile, T total) {
            Kind<T> kind = monoid.kind();
            Cells<T> found = kind.shared(item, 1);
            if (item.subgroup().id() == 0) {
                if (item.localX() == 0) publish(kind, tile, TOTAL, total);
                T prefix = lookBack(item, monoid, tile);
                if (item.localX() == 0) {
                    publish(kind, tile, PREFIX, monoid.apply(prefix, total));
                    found.set(0, prefix);
                }
            }
            item.barrier();
            return found.get(0);
        }

        private void publish(Kind<T> kind, int tile, int status, T value) {
            int words = kind.bytes() / Integer.BYTES;
            Unroll.times(
                    words,
                    k -> states.atomicExchange(
                            (long) tile * words + k,
                            (long) status << Integer.SIZE | ((kind.bits(value) >>> (k * Integer.SIZE)) & 0xffffffffL)));
        }

        /** The subgroup reads a window of tiles at a time, each item one. */
        private T lookBack(WorkItem item, Monoid<T> monoid, int tile) {
            Kind<T> kind = monoid.kind();
            Subgroup subgroup = item.subgroup();
            int words = kind.bytes() / Integer.BYTES;
            T prefix = monoid.identity();
            for (int window = tile - subgroup.size(); ; ) {
                int own = window + subgroup.index();
                long status = PREFIX;
                long bits = kind.bits(monoid.identity());
                if (own >= 0) {
                    long low = states.getAcquire((long) own * words);
                    long high = words == 1 ? low : states.getAcquire((long) own * words + 1);
                    status = low >>> Integer.SIZE == high >>> Integer.SIZE ? low >>> Integer.SIZE : NOTHING;
                    bits = high << Integer.SIZE | (low & 0xffffffffL);
                }
                int last = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(subgroup.ballot(status == PREFIX));
                boolean counts = subgroup.index() >= last;
                if (subgroup.any(counts && status == NOTHING)) continue;
                prefix = monoid.apply(monoid.across(item, counts ? kind.ofBits(bits) : monoid.identity()), prefix);
                if (last >= 0) return prefix;
                window -= subgroup.size();
            }
        }
    }
}
