package dev.gatun.kernels;

import dev.gatun.Device;
import dev.gatun.WorkItem;

/**
 * How a group's items share a <em>tile</em> of consecutive elements. Each subgroup has a consecutive part, which it takes in <em>rounds
 * </em>. In a round each item has a <em>run</em> of neighbours. All three numbers are powers of two.
 *
 * @param items those of a group: one, or a multiple of any subgroup's size
 */
record Spread(int items, int run, int rounds) {

    /** How many items of a group are in one subgroup. */
    static int lanes(WorkItem item) {
        return Math.min(item.groupSize(), item.subgroup().size());
    }

    /** The same bytes in elements of another size. The numbers of a candidate are for 32 bits. */
    Spread of(Kind<?> kind) {
        return new Spread(items, Math.max(1, run * Integer.BYTES / kind.bytes()), rounds);
    }

    boolean suits(Device device) {
        return switch (Hardware.of(device)) {
            case JVM -> items == 1;
            case CPU -> run == 1 && items > 1;
            case CUDA, GPU ->
                items > 1 && run > 1 && items <= Math.min(device.maxGroupSize(), 32 * device.subgroupSize());
        };
    }

    /** At least one, so that an empty input has a result. */
    long tiles(long length) {
        return Math.max(1, Math.ceilDiv(length, items * run * rounds));
    }

    boolean isWhole(WorkItem item, long tile, long length) {
        return (tile + 1) * item.groupSize() * run * rounds <= length;
    }

    /** The index of the item's first element. */
    long first(WorkItem item, long tile) {
        long part = tile * item.subgroup().count() + item.subgroup().id();
        return (part * rounds * lanes(item) + item.subgroup().index()) * run;
    }

    /** How far the item's k-th element is from its first. */
    int offset(WorkItem item, int k) {
        return k / run * lanes(item) * run + k % run;
    }

    @Override
    public String toString() {
        return items + "x" + run + "x" + rounds;
    }
}
