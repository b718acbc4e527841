package dev.gatun.kernels;

import dev.gatun.Device;
import dev.gatun.Grid;
import dev.gatun.LaunchTarget;
import dev.gatun.Unroll;
import dev.gatun.WorkItem;
import java.util.List;

/**
 * The scan for CPUs. It goes through the input in <em>sections</em> that fit the caches, so that memory is read once, and no group waits
 * for another. A group scans one chunk of a section, and meanwhile finds the total of its chunk in the next, which brings that into the
 * cache. A chunk starts from the totals before it, combined in order, so the size of a section changes no result.
 *
 * @param sums what comes before the section, and then a cell for each chunk
 * @param span the elements of a whole section
 */
record ChunkScan<S, T>(Scan<S, T> scan, Column<T> sums, long start, int span) {
    /** Whether a chunk is scanned a vector at a time, and how many are in a section. */
    record Size(boolean vectors, int chunks) {
        /** Floating sums must keep one order. Shuffles of longs cost more than they save. */
        boolean suits(Device device, Kind<?> kind) {
            if (Hardware.of(device) != Hardware.CPU) return !device.isGpu() && !vectors && chunks == 256;
            return vectors == (kind.isFloating() || kind.bytes() == Integer.BYTES);
        }

        @Override
        public String toString() {
            return chunks + (vectors ? " by vectors" : " by elements");
        }
    }

    static final List<Size> SIZES =
            List.of(new Size(true, 256), new Size(true, 64), new Size(false, 256), new Size(false, 64));

    static final int CHUNK = 1 << 13;

    /** Vectors that are under way at once. */
    private static final int BATCH = 8;

    static <S, T> void run(LaunchTarget target, Scan<S, T> scan, Size size) {
        long length = scan.input().length();
        int lanes = size.vectors ? target.device().subgroupSize() : 1;
        try (Column<T> sums = Column.scratch(target, scan.monoid().kind(), size.chunks + 1L)) {
            for (long start = 0; start < length; start += (long) size.chunks * CHUNK) {
                ChunkScan<S, T> section = new ChunkScan<>(scan, sums, start, size.chunks * CHUNK);
                int chunks = (int) Math.min(size.chunks, Math.ceilDiv(length - start, CHUNK));
                // Only the last chunk can be short, and nothing needs its total.
                if (start == 0)
                    target.launch(
                            Grid.of(Math.min(chunks, length / CHUNK), lanes),
                            item -> section.total(item),
                            scan.options());
                target.forEach(1, _ -> section.accumulate(chunks), scan.options());
                target.launch(Grid.of(chunks, lanes), item -> section.scan(item), scan.options());
            }
        }
    }

    private void total(WorkItem item) {
        int step = BATCH * item.groupSize();
        T sum = scan.monoid().identity();
        for (int at = 0; at < CHUNK; at += step) sum = addBatch(item, sum, first(item) + at + item.localX());
        putTotal(item, sum);
    }

    /** Each item keeps a sum of its own, unless the operator may not commute. */
    private T addBatch(WorkItem item, T sum, long from) {
        Monoid<T> monoid = scan.monoid();
        Cells<T> values = monoid.kind().local(BATCH);
        Unroll.times(BATCH, k -> {
            T value = scan.input().get(from + (long) k * item.groupSize());
            values.set(k, monoid.isUsers() ? monoid.across(item, value) : value);
        });
        return monoid.apply(sum, monoid.tree(values, BATCH));
    }

    private void putTotal(WorkItem item, T sum) {
        T total = scan.monoid().isUsers() ? sum : scan.monoid().across(item, sum);
        if (item.localX() == 0) sums.set(item.groupX() + 1L, total);
    }

    /** Replaces each chunk's total by what comes before that chunk, and moves the first cell on to the next section. */
    private void accumulate(int chunks) {
        Monoid<T> monoid = scan.monoid();
        T sum = start == 0 ? monoid.identity() : sums.get(0);
        for (int chunk = 1; chunk <= chunks; chunk++) {
            T before = sum;
            if (start + (long) chunk * CHUNK < scan.input().length()) sum = monoid.apply(sum, sums.get(chunk));
            sums.set(chunk, before);
        }
        sums.set(0, sum);
    }

    private void scan(WorkItem item) {
        int lanes = item.groupSize();
        long first = first(item) + item.localX();
        int length = length(item);
        // Without a whole chunk in the next section, the group reads its own twice.
        long ahead = first(item) + span + CHUNK <= scan.input().length() ? span : 0;
        Cells<T> carried = scan.monoid().kind().local(1);
        carried.set(0, sums.get(item.groupX() + 1L));
        T next = scan.monoid().identity();
        int whole = length & -(BATCH * lanes);
        for (int at = 0; at < whole; at += BATCH * lanes) {
            long from = first + at;
            next = addBatch(item, next, from + ahead);
            Unroll.times(BATCH, k -> step(item, carried, from + (long) k * lanes, true));
        }
        for (int k = 0, left = length - whole; k < Math.min(Math.ceilDiv(left, lanes), BATCH); k++) {
            step(item, carried, first + (whole + k * lanes), k * lanes + item.localX() < left);
        }
        putTotal(item, next);
    }

    private void step(WorkItem item, Cells<T> carried, long index, boolean present) {
        Monoid<T> monoid = scan.monoid();
        S element = present
                ? scan.input().column().get(index)
                : scan.input().column().kind().nearest(0);
        T within = monoid.scan(item, present ? scan.input().transform().apply(element, index) : monoid.identity());
        T before = monoid.apply(carried.get(0), monoid.previous(item, within));
        if (present) scan.output().put(index, element, before, monoid.apply(carried.get(0), within));
        carried.set(0, monoid.apply(carried.get(0), monoid.last(item, within)));
    }

    private long first(WorkItem item) {
        return start + (long) item.groupX() * CHUNK;
    }

    private int length(WorkItem item) {
        return Math.min((int) Math.min(scan.input().length() - first(item), CHUNK), CHUNK);
    }
}
