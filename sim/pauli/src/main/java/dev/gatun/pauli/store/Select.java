package dev.gatun.pauli.store;

import dev.gatun.Int4;
import dev.gatun.IntArray;
import dev.gatun.Subgroup;
import dev.gatun.WorkItem;

/**
 * Lists each bucket's hits for one gate, and about as many holes as their terms can fill. It changes no term.
 *
 * <p>A worker looks at a run of slots without a branch, which gives it a bit for each, and then visits only those that matter. On a CPU the
 * whole vector looks, and its first item is the one worker.
 */
record Select(Buckets terms, Marks marks, Window.Step step, Tally tally, boolean findsMost) {
    private static final int HITS = 0;
    private static final int HOLES = 1;

    void run(WorkItem item) {
        int[] found = item.sharedInts(2);
        if (tally.lacked() != 0) return;
        Group workers = Group.scalar(item);
        int bucket = workers.number();
        int extent = terms.extents().get(bucket);
        if (Window.mayHit(step, marks.present().get(bucket))) {
            for (int first = workers.first(); first < extent; first += Long.SIZE * workers.size()) {
                look(workers, found, bucket, first, extent);
            }
        }
        workers.barrier();
        if (item.localX() != 0) return;
        new Int4(found[HITS], found[HOLES], extent, 0).store(marks.counts(), 4L * bucket);
        if (findsMost && found[HITS] > 0) tally.cells().atomicMax(tally.cell(workers, Tally.MOST), found[HITS]);
    }

    private void look(Group workers, int[] found, int bucket, int first, int extent) {
        long start = terms.start(bucket);
        int width = workers.item().groupSizeX() / workers.size();
        long hits = 0;
        long holes = 0;
        if (width == 1) {
            for (int k = 0, slot = first; k < Long.SIZE && slot < extent; k++, slot += workers.size()) {
                int syndrome = marks.syndromes().get(start + slot);
                hits |= (long) step.hit(syndrome) << k;
                holes |= (long) (syndrome >>> 31) << k;
            }
        } else {
            // A capacity is a multiple of the run, so the slots past the extent exist.
            IntArray syndromes = marks.syndromes();
            Subgroup vector = workers.item().subgroup();
            for (int k = 0; k < Long.SIZE; k += width) {
                int syndrome = syndromes.get(start + first + k + workers.item().localX());
                hits |= (long) vector.ballot(step.hit(syndrome) != 0) << k;
                holes |= (long) vector.ballot(syndrome < 0) << k;
            }
            long inUse = -1L >>> Math.max(0, first + Long.SIZE - extent);
            hits &= inUse;
            holes &= inUse;
        }
        if (!workers.isSpare()) list(workers, found, bucket, first, hits & ~holes, holes);
    }

    private void list(Group workers, int[] found, int bucket, int first, long hits, long holes) {
        long start = terms.start(bucket);
        int listed = workers.take(found, HITS, Long.bitCount(hits));
        for (long rest = hits; rest != 0; rest &= rest - 1) {
            int slot = first + Long.numberOfTrailingZeros(rest) * workers.size();
            new Marks.Hit(
                            slot,
                            marks.syndromes().get(start + slot),
                            terms.values().get(start + slot))
                    .store(marks.list(), 2 * (start + listed++));
        }
        if (holes == 0 || (workers.size() == 1 && found[HOLES] > step.entries() * (listed + 2))) return;
        int number = workers.take(found, HOLES, Long.bitCount(holes));
        for (long rest = holes; rest != 0; rest &= rest - 1) {
            int slot = first + Long.numberOfTrailingZeros(rest) * workers.size();
            marks.list().set(Marks.holeAt(terms, bucket, number++), slot);
        }
    }
}
