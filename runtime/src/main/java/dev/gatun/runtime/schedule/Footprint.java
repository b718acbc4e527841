package dev.gatun.runtime.schedule;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The bytes of the state that a task may read and write, as sorted ranges that do not touch. */
public record Footprint(List<Range> reads, List<Range> writes) {
    public record Range(int start, int end) {}

    public Footprint {
        reads = joined(reads);
        writes = joined(writes);
    }

    private static List<Range> joined(List<Range> ranges) {
        List<Range> sorted = new ArrayList<>(ranges);
        sorted.sort(Comparator.comparingInt(Range::start));
        List<Range> joined = new ArrayList<>();
        for (Range range : sorted) {
            if (joined.isEmpty() || joined.getLast().end < range.start) {
                joined.add(range);
            } else if (joined.getLast().end < range.end) {
                joined.add(new Range(joined.removeLast().start, range.end));
            }
        }
        return joined;
    }
}
