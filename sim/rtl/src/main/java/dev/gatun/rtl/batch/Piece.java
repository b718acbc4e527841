package dev.gatun.rtl.batch;

import dev.gatun.Device;
import dev.gatun.DeviceArray;
import dev.gatun.IndexKernel;
import dev.gatun.IntArray;
import dev.gatun.KernelCompileException;
import dev.gatun.KernelOption;
import dev.gatun.LongArray;
import dev.gatun.MemoryUsage;
import dev.gatun.rtl.graph.Graph;
import dev.gatun.rtl.graph.Slot;
import dev.gatun.rtl.run.Element;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;

/** Runs as many instances as a device holds at once, from their start to their results. */
public final class Piece implements AutoCloseable {
    /** A launch should last about this long, so that progress and interrupts are prompt and launching costs nothing. */
    private static final long LAUNCH_NANOS = 50_000_000;

    /** On a CPU, a vector of instances holds its thread for all the steps of a launch. */
    private static final int MOST_STEPS = 4096;

    /** For rows of tables, and for the contents of memories, on their way to the device. */
    private static final int STAGED_INTS = 1 << 23;

    private static final KernelOption IN_BOUNDS = KernelOption.UNCHECKED_INDEXING;

    private final Device device;
    private final Plan plan;
    private final Instance prototype;
    private final Workload workload;
    private final int first;
    private final int count;
    private final List<DeviceArray<?>> arrays = new ArrayList<>();

    /** What a piece leaves, for each of its instances. The outputs are each limb of each, in turn. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    public record Results(int[] verdicts, long[] cycles, int[] outputs) {}

    public Piece(Device device, Plan plan, Instance prototype, Workload workload, int first, int count) {
        this.device = device;
        this.plan = plan;
        this.prototype = prototype;
        this.workload = workload;
        this.first = first;
        this.count = count;
    }

    /** The most instances whose ints an int can number, and that leave the device half of its free memory. */
    public static int mostOn(Device device, Plan plan, Workload workload) {
        MemoryUsage memory = device.memoryUsage();
        long ints = Math.max(1, (long) plan.size() + workload.columns(true));
        long room = (memory.capacity() - memory.used()) / 2 / (Integer.BYTES * ints + 2 * Long.BYTES);
        return Math.clamp(Math.min(room, Integer.MAX_VALUE / 2 / ints), 1, 1 << 24);
    }

    /** Reports the share that is done after each launch. */
    public Results run(DoubleConsumer progress) {
        IntArray state = own(device.scratch(IntArray.class, (long) plan.size() * count));
        IntArray tables = own(device.ints(plan.tables()));
        long[] limits = new long[count];
        Arrays.setAll(limits, k -> workload.cycles(first + k));
        Loop loop = new Loop(state, tables, limits);
        int[] initial = plan.initial();
        IntArray image = own(device.ints(initial));
        int instances = count;
        device.forEach(
                count, plan.size(), (item, word) -> state.set(word * instances + item, image.get(word)), IN_BOUNDS);
        loop.start();
        for (Element memory : workload.loaded()) load(memory, initial, state);
        loop.finish(progress);
        Instance design = prototype;
        launch(item -> {
            Cells cells = new Cells(state, tables, instances, item);
            Instance instance = design.fresh();
            instance.load(cells);
            instance.observe(cells);
        });
        long outputs = (long) plan.firstOutput() * count;
        return new Results(
                loop.verdicts.toArray(),
                loop.cycles.toArray(),
                state.slice(outputs, state.length() - outputs).toArray());
    }

    @Override
    public void close() {
        arrays.forEach(DeviceArray::close);
    }

    private <D extends DeviceArray<?>> D own(D array) {
        arrays.add(array);
        return array;
    }

    private void launch(IndexKernel kernel) {
        try {
            device.forEach(count, kernel, IN_BOUNDS);
        } catch (KernelCompileException e) {
            throw String.valueOf(e.getMessage()).contains("instructions") ? InstanceClass.tooLarge(e) : e;
        }
    }

    /** The limbs of a memory lie one after the other, so a block of instances' ints can be made whole here and turned on the device. */
    private void load(Element memory, int[] initial, IntArray state) {
        List<Slot> slots = plan.slotsOf(memory);
        List<Slot> live = slots.stream().filter(plan::has).toList();
        int from = live.isEmpty() ? 0 : plan.wordOf(live.getFirst());
        int words = live.stream()
                .mapToInt(slot -> slot.length() * Plan.wordsOf(slot.width()))
                .sum();
        int block = Math.clamp(STAGED_INTS / Math.max(1, words), 1, count);
        int[] ints = new int[block * words];
        int instances = count;
        try (IntArray staged = device.scratch(IntArray.class, ints.length)) {
            for (int done = 0; done < count; done += block) {
                int base = done;
                for (int k = 0; k < Math.min(block, count - base); k++) {
                    int start = k * words - from;
                    System.arraycopy(initial, from, ints, k * words, words);
                    workload.load(
                            first + base + k, memory, (limbs, index) -> putWord(slots, limbs, index, ints, start));
                }
                staged.copyFrom(ints);
                device.forEach(
                        Math.min(block, count - base),
                        words,
                        (k, word) -> state.set((from + word) * instances + base + k, staged.get(k * words + word)),
                        IN_BOUNDS);
            }
        }
    }

    private void putWord(List<Slot> slots, long[] limbs, int index, int[] ints, int start) {
        for (int limb = 0; limb < limbs.length; limb++) {
            Slot slot = slots.get(limb);
            int words = Plan.wordsOf(slot.width());
            if (plan.has(slot))
                Plan.put(
                        ints, start + plan.wordOf(slot) + index * words, limbs[limb] & Graph.mask(slot.width()), words);
        }
    }

    /** Brings the rows of tables to the device as the cycles come to them. */
    private final class Window {
        private final List<Workload.Table> tables;
        private final int columns;
        private final int longest;
        private final int[] ints;
        private Feed.Rows rows;

        Window(List<Workload.Table> tables, int columns) {
            this.tables = tables;
            this.columns = columns;
            longest = tables.stream().mapToInt(Workload.Table::rows).max().orElse(1);
            int row = Math.max(1, columns * tables.size());
            ints = new int[Math.clamp(STAGED_INTS / row, 1, Math.min(longest, MOST_STEPS)) * row];
            rows = new Feed.Rows(own(device.scratch(IntArray.class, ints.length)), 0, 0, columns, tables.size());
        }

        /** Has the row of a cycle, and returns the first cycle that it then lacks. */
        long cover(long cycle) {
            if (columns == 0) return Long.MAX_VALUE;
            if (rows.first() + rows.count() <= Math.min(cycle, longest - 1)) {
                int count = Math.clamp(longest - cycle, 1, ints.length / columns / tables.size());
                IntStream.range(0, tables.size()).parallel().forEach(k -> {
                    Workload.Table table = tables.get(k);
                    for (int row = 0; row < count; row++) {
                        table.put(
                                (int) Math.min(cycle + row, table.rows() - 1),
                                ints,
                                row * columns * tables.size() + k,
                                tables.size());
                    }
                });
                rows.ints().copyFrom(0, ints, 0, count * columns * tables.size());
                rows = new Feed.Rows(rows.ints(), cycle, count, columns, tables.size());
            }
            return rows.first() + rows.count() >= longest ? Long.MAX_VALUE : rows.first() + rows.count();
        }
    }

    /** The launches that make time pass. */
    private final class Loop {
        private final IntArray state;
        private final IntArray tables;
        private final long longest;
        private final IntArray verdicts = own(device.ints(count));
        private final IntArray running = own(device.ints(new int[] {count}));
        private final long[] steps = new long[MOST_STEPS];
        private final LongArray timetable = own(device.longs(MOST_STEPS));
        private final LongArray cycles;
        private final Window common;
        private final Window own;

        Loop(IntArray state, IntArray tables, long[] limits) {
            this.state = state;
            this.tables = tables;
            longest = Arrays.stream(limits).max().orElse(0);
            cycles = own(device.longs(limits));
            common = new Window(
                    workload.columns(false) == 0 ? List.of() : List.of(workload.common()), workload.columns(false));
            int each = workload.columns(true) == 0 ? 0 : count;
            own = new Window(
                    IntStream.range(first, first + each).mapToObj(workload::own).toList(), workload.columns(true));
        }

        void start() {
            steps[0] = Timetable.START;
            if (!prototype.isDirect()) step(1, 0);
            IntArray states = verdicts;
            LongArray limits = cycles;
            IntArray left = running;
            device.forEach(count, item -> {
                if (states.get(item) == Verdicts.RUNNING && limits.get(item) == 0) {
                    states.set(item, Verdicts.COMPLETED);
                    left.atomicAdd(0, -1);
                }
            });
        }

        void finish(DoubleConsumer progress) {
            Timetable clock = new Timetable(
                    prototype.isDirect() ? new long[0] : workload.periods(),
                    !plan.probes.inputs().isEmpty());
            for (int most = 64, left = running.get(0); left > 0; ) {
                if (Thread.currentThread().isInterrupted())
                    throw new CancellationException("The batch was interrupted");
                long cycle = clock.cycle();
                long end = Math.min(longest, Math.min(common.cover(cycle), own.cover(cycle)));
                int taken = 0;
                while (taken < most && clock.cycle() < end) steps[taken++] = clock.next();
                long start = System.nanoTime();
                step(taken, cycle);
                most = Math.clamp(
                        taken * LAUNCH_NANOS / Math.max(1, System.nanoTime() - start),
                        64,
                        Math.min(MOST_STEPS, 8 * most));
                left = running.get(0);
                progress.accept(1 - (double) left / count * (1 - (double) clock.cycle() / (double) longest));
            }
        }

        private void step(int taken, long cycle) {
            if (!prototype.isDirect()) timetable.copyFrom(0, steps, 0, taken);
            Stepping stepping = new Stepping(
                    prototype,
                    state,
                    tables,
                    count,
                    verdicts,
                    cycles,
                    running,
                    timetable,
                    taken,
                    cycle,
                    common.rows,
                    own.rows,
                    workload.seed(first));
            launch(item -> stepping.run(item));
        }
    }
}
