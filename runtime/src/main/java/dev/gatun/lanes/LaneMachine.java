package dev.gatun.lanes;

import dev.gatun.runtime.cpu.MappedImage;
import dev.gatun.runtime.schedule.Choice;
import dev.gatun.runtime.schedule.Contents;
import dev.gatun.runtime.schedule.Contents.Action;
import dev.gatun.runtime.schedule.Crew;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A {@link LaneImage} in executable memory, with a state of its own. It runs one thing at a time. Its memory goes some time after the
 * machine and its state have become unreachable.
 */
public final class LaneMachine implements AutoCloseable {
    /** Whether kernels with several lanes use several threads. */
    public enum Mode {
        /** Each does while that measures under 95% of its serial time, which is checked at growing intervals. This is the default. */
        MEASURED,
        /** None does. */
        SERIAL,
        /** All do. */
        PARALLEL
    }

    /** A kernel or a routine, ready to run. */
    public final class Entry {
        private final MemorySegment function;
        private final List<Action> actions;

        /** Those of its kernels that have several lanes. */
        private final Choice[] spread;

        private Entry(int offset, List<Action> actions) {
            function = mapped.function(offset);
            this.actions = actions;
            List<Choice> found = new ArrayList<>();
            findChoices(actions, found);
            spread = found.toArray(new Choice[0]);
        }

        /**
         * Runs it, and allocates nothing. After a task has given a status, the tasks after it in the kernel's order may or may not have
         * run, unless they had to wait for it.
         *
         * @return 0, or the status of the first task in the serial order that gave one
         * @throws IndexOutOfBoundsException if that task had a bad index
         * @throws IllegalStateException if the machine is closed, or another thread is running it
         */
        public int run() {
            if (!busy.compareAndSet(false, true)) {
                throw new IllegalStateException("Another thread is running the machine");
            }
            try {
                if (closed) {
                    throw new IllegalStateException("The machine is closed");
                }
                if (spread.length > 0 && !isSerial()) {
                    return act(actions);
                }
                mapped.call(function);
                return arenas.length == 1 && statusAt(arenas[0]) == 0 ? 0 : takeStatus(-1);
            } finally {
                busy.setRelease(false);
            }
        }

        private boolean isSerial() {
            if (mode != Mode.MEASURED) {
                return mode == Mode.SERIAL;
            }
            long now = System.nanoTime();
            for (Choice choice : spread) {
                if (!choice.isSettled(now)) {
                    return false;
                }
            }
            return true;
        }
    }

    private final Contents contents;
    private final MappedImage mapped;
    private final MemorySegment memory;
    private final int[] arenas;
    private final MemorySegment[] tasks;
    private final int[] taskArenas;
    private final MemorySegment[] kernels;
    private final @Nullable Choice[] choices;
    private final @Nullable Crew crew;
    private final AtomicBoolean busy = new AtomicBoolean();
    private final AtomicLong parallelRuns = new AtomicLong();
    private volatile Mode mode = Mode.MEASURED;
    private volatile boolean closed;

    LaneMachine(Contents contents, int threads, ThreadFactory factory) {
        this.contents = contents;
        mapped = new MappedImage(contents.code(), contents.arenas().getLast());
        memory = mapped.memory();
        arenas = new int[contents.lanes()];
        for (int lane = 0; lane < arenas.length; lane++) {
            arenas[lane] = contents.arenas().get(lane);
        }
        tasks = new MemorySegment[contents.tasks().size()];
        taskArenas = new int[tasks.length];
        for (int k = 0; k < tasks.length; k++) {
            tasks[k] = mapped.function(contents.tasks().get(k).entry());
            taskArenas[k] = arenas[contents.tasks().get(k).lane()];
        }
        kernels = new MemorySegment[contents.kernels().size()];
        choices = new Choice[kernels.length];
        for (int k = 0; k < kernels.length; k++) {
            Contents.Kernel kernel = contents.kernels().get(k);
            kernels[k] = mapped.function(kernel.entry());
            choices[k] = threads > 1 && hasSeveralLanes(kernel) ? new Choice() : null;
        }
        crew = threads > 1 ? new Crew(contents, threads, factory, this::runTask) : null;
    }

    /** {@return the state, which any thread may read and write between runs} It starts at a multiple of 128. */
    public MemorySegment state() {
        return memory.asSlice(0, contents.stateBytes());
    }

    /**
     * {@return the part of the state that a symbol names}
     *
     * @param symbol its name
     * @throws IllegalArgumentException if there is none
     */
    public MemorySegment state(String symbol) {
        for (Symbol each : contents.symbols()) {
            if (each.name().equals(symbol)) {
                return memory.asSlice(each.offset(), each.bytes());
            }
        }
        throw new IllegalArgumentException("The image has no symbol " + symbol);
    }

    /**
     * {@return a kernel or a routine} Keep it, since finding it takes a search.
     *
     * @param name its name
     * @throws IllegalArgumentException if there is none
     */
    public Entry entry(String name) {
        for (int k = 0; k < kernels.length; k++) {
            if (contents.kernels().get(k).name().equals(name)) {
                return new Entry(contents.kernels().get(k).entry(), List.of(new Contents.Run(k)));
            }
        }
        for (Contents.Routine routine : contents.routines()) {
            if (routine.name().equals(name)) {
                return new Entry(routine.entry(), routine.actions());
            }
        }
        throw new IllegalArgumentException("The image has no kernel or routine " + name);
    }

    /**
     * Chooses how later runs use threads.
     *
     * @param mode the way
     */
    public void setMode(Mode mode) {
        this.mode = Objects.requireNonNull(mode);
    }

    /** {@return how many runs of kernels have been handed to several threads} */
    public long parallelRuns() {
        return parallelRuns.get();
    }

    /** Ends the threads, which also end by themselves after two idle seconds, and refuses later runs. The state stays readable. */
    @Override
    public void close() {
        closed = true;
        if (crew != null) {
            crew.close();
        }
    }

    private boolean hasSeveralLanes(Contents.Kernel kernel) {
        return kernel.steps().stream()
                        .mapToInt(step -> taskArenas[step.task()])
                        .distinct()
                        .count()
                > 1;
    }

    private void findChoices(List<Action> actions, List<Choice> found) {
        for (Action action : actions) {
            if (action instanceof Contents.WhenSet when) {
                findChoices(when.actions(), found);
            } else {
                Choice choice = choices[((Contents.Run) action).kernel()];
                if (choice != null && !found.contains(choice)) {
                    found.add(choice);
                }
            }
        }
    }

    /** Does in Java what a routine's code does, so that its kernels can be timed and spread. */
    private int act(List<Action> actions) {
        int status = 0;
        for (int k = 0; k < actions.size() && status == 0; k++) {
            if (actions.get(k) instanceof Contents.WhenSet when) {
                for (boolean again = true;
                        again && status == 0 && memory.get(ValueLayout.JAVA_BYTE, when.offset()) != 0;
                        again = when.repeats()) {
                    status = act(when.actions());
                }
            } else {
                status = runKernel(((Contents.Run) actions.get(k)).kernel());
            }
        }
        return status;
    }

    private int runKernel(int kernel) {
        Choice choice = choices[kernel];
        if (choice == null || mode != Mode.MEASURED) {
            return runKernel(kernel, choice != null && mode == Mode.PARALLEL);
        }
        long start = System.nanoTime();
        if (choice.isSettled(start)) {
            return runKernel(kernel, false);
        }
        int status = runKernel(kernel, choice.isParallel());
        choice.record(start, System.nanoTime());
        return status;
    }

    private int runKernel(int kernel, boolean parallel) {
        if (!parallel) {
            mapped.call(kernels[kernel]);
            // Other lanes' arenas are in other cores' caches, so a kernel of one lane looks at no more than it must.
            List<Contents.Step> steps = contents.kernels().get(kernel).steps();
            boolean clear = choices[kernel] == null
                    && (steps.isEmpty() || statusAt(taskArenas[steps.getFirst().task()]) == 0);
            return clear ? 0 : takeStatus(-1);
        }
        parallelRuns.setRelease(parallelRuns.getPlain() + 1);
        int failed = Objects.requireNonNull(crew).run(kernel);
        return failed < 0 ? 0 : takeStatus(taskArenas[failed]);
    }

    private boolean runTask(int task) {
        mapped.call(tasks[task]);
        return statusAt(taskArenas[task]) == 0;
    }

    private int statusAt(int arena) {
        return memory.get(ValueLayout.JAVA_INT, arena + Contents.STATUS);
    }

    /** Clears every lane's status, and reports that of one arena, or with -1 the only one. */
    private int takeStatus(int wanted) {
        int status = 0;
        int failed = 0;
        for (int arena : arenas) {
            if (statusAt(arena) != 0) {
                if (wanted < 0 || arena == wanted) {
                    status = statusAt(arena);
                    failed = arena;
                }
                memory.set(ValueLayout.JAVA_INT, arena + Contents.STATUS, 0);
            }
        }
        if (status == Contents.OUT_OF_BOUNDS) {
            throw new IndexOutOfBoundsException(
                    "Index " + memory.get(ValueLayout.JAVA_LONG, failed + Contents.BAD_INDEX)
                            + " out of bounds for length "
                            + memory.get(ValueLayout.JAVA_LONG, failed + Contents.BAD_LENGTH) + " in the task "
                            + contents.tasks()
                                    .get(memory.get(ValueLayout.JAVA_INT, failed + Contents.FAILED_TASK))
                                    .name());
        }
        return status;
    }
}
