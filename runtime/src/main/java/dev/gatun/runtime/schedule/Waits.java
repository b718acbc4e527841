package dev.gatun.runtime.schedule;

import dev.gatun.lanes.Schedule.Wait;
import dev.gatun.runtime.schedule.Footprint.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Derives the waits that make lanes give the result of the serial order: a step waits for the last writer of each byte that it
 * touches, and for the readers since then of each byte that it writes.
 *
 * <p>A step's <em>horizon</em> says how many tasks of each lane are sure to be complete when it is. A wait that the horizon of the
 * lane's previous step or of another wait covers is dropped.
 */
public final class Waits {
    /** Who used a run of bytes last, as counts of tasks completed in each lane. Splitting a run shares it, so it never changes. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Use(int writerLane, int writerCount, int[] readers) {}

    private final int lanes;
    private final int[] nobody;

    /** Each run starts at its key, and ends at the next. */
    private final TreeMap<Integer, Use> uses = new TreeMap<>();

    private final List<List<int[]>> horizons = new ArrayList<>();

    public Waits(int lanes) {
        this.lanes = lanes;
        nobody = new int[lanes];
        uses.put(0, new Use(0, 0, nobody));
        for (int lane = 0; lane < lanes; lane++) {
            horizons.add(new ArrayList<>(List.of(nobody)));
        }
    }

    /** Takes the next step in the serial order, and returns its waits. */
    public List<Wait> next(int lane, Footprint footprint) {
        if (lanes == 1) {
            return List.of();
        }
        int count = horizons.get(lane).size();
        int[] needed = new int[lanes];
        for (Range range : footprint.reads()) {
            runs(range).replaceAll((_, use) -> {
                needed[use.writerLane] = Math.max(needed[use.writerLane], use.writerCount);
                int[] readers = use.readers.clone();
                readers[lane] = count;
                return new Use(use.writerLane, use.writerCount, readers);
            });
        }
        for (Range range : footprint.writes()) {
            Map<Integer, Use> runs = runs(range);
            for (Use use : runs.values()) {
                needed[use.writerLane] = Math.max(needed[use.writerLane], use.writerCount);
                raise(needed, use.readers);
            }
            runs.clear();
            uses.put(range.start(), new Use(lane, count, nobody));
        }
        needed[lane] = count - 1;
        int[] horizon = new int[lanes];
        List<Wait> waits = new ArrayList<>();
        for (int other = 0; other < lanes; other++) {
            raise(horizon, horizons.get(other).get(needed[other]));
            if (other != lane && needed[other] > 0 && !isImplied(other, needed)) {
                waits.add(new Wait(other, needed[other]));
            }
        }
        horizon[lane] = count;
        horizons.get(lane).add(horizon);
        return waits;
    }

    private boolean isImplied(int lane, int[] needed) {
        for (int other = 0; other < lanes; other++) {
            if (other != lane && horizons.get(other).get(needed[other])[lane] >= needed[lane]) {
                return true;
            }
        }
        return false;
    }

    private Map<Integer, Use> runs(Range range) {
        for (int edge : new int[] {range.start(), range.end()}) {
            uses.put(edge, Objects.requireNonNull(uses.floorEntry(edge)).getValue());
        }
        return uses.subMap(range.start(), range.end());
    }

    private static void raise(int[] counts, int[] least) {
        for (int lane = 0; lane < counts.length; lane++) {
            counts[lane] = Math.max(counts[lane], least[lane]);
        }
    }
}
