package dev.gatun.pauli.store;

import dev.gatun.WorkItem;
import dev.gatun.pauli.algebra.ExactSum;

/** Sums a number for each term, or its square, and finds the largest magnitude among those numbers. */
record Measure(Buckets terms, Meter meter, double scale, boolean squares, Tally tally) {
    void run(WorkItem item) {
        Group group = Group.whole(item);
        long start = terms.start(group.number());
        long end = start + terms.extents().get(group.number());
        ExactSum sum = new ExactSum();
        long largest = 0;
        for (long place = start + group.first(); place < end; place += group.size()) {
            double value = terms.values().get(place);
            double reading = value == 0 ? 0 : meter.read(terms.key(place), value);
            largest = Math.max(largest, Double.doubleToRawLongBits(Math.abs(reading)));
            double scaled = reading * scale;
            sum.add(squares ? scaled * scaled : scaled);
        }
        tally.add(group, 0, sum);
        group.raise(tally.cells(), tally.cell(group, Tally.MOST), largest);
    }
}
