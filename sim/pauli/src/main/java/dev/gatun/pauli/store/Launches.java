package dev.gatun.pauli.store;

import dev.gatun.Device;
import dev.gatun.DeviceStream;
import dev.gatun.Grid;
import dev.gatun.GroupKernel;
import dev.gatun.KernelOption;
import dev.gatun.LongArray;
import dev.gatun.compile.ModeOverride;
import dev.gatun.compile.StreamMode;
import java.util.ArrayList;
import java.util.List;

/**
 * Queues a partition's kernels, and reads what they counted. They run during a warm-up too, since each trusts what those before it wrote.
 */
public final class Launches {
    /** A bucket has a few hundred hits where time matters. */
    private static final int GPU_GROUP = 256;

    private final DeviceStream stream;
    private final ModeOverride executing;
    private final int groupSize;
    private final LongArray cells;
    private final long[] zeros = new long[Tally.size(Tally.LINES)];
    private final long[] counted = new long[zeros.length];

    Launches(Device device, Memory memory) {
        cells = memory.longs(zeros.length);
        stream = device.newStream();
        executing = StreamMode.EXECUTE.open(stream);
        groupSize = device.isGpu() ? GPU_GROUP : device.name().equals("jvm") ? 1 : device.subgroupSize();
    }

    public void await() {
        stream.sync();
    }

    /** Waits, and returns what the first lines have counted since they were begun. */
    public List<Outcome> end(int lines) {
        await();
        cells.copyTo(0, counted, 0, Tally.size(lines));
        List<Outcome> outcomes = new ArrayList<>();
        for (int line = 0; line < lines; line++) outcomes.add(Tally.read(counted, line));
        return outcomes;
    }

    /** Clears so many lines, and returns the first. No queued launch may count. */
    Tally begin(int lines) {
        cells.copyFrom(0, zeros, 0, Tally.size(lines));
        return line(0);
    }

    Tally line(int line) {
        return new Tally(cells, line);
    }

    /** Every index follows from the extents, which the kernels keep within the capacity. The device jvm checks them in the tests. */
    void launch(int groups, GroupKernel kernel) {
        stream.launch(Grid.of(groups, groupSize), kernel, KernelOption.UNCHECKED_INDEXING);
    }

    void close() {
        executing.close();
        stream.close();
    }
}
