package dev.gatun.runtime.schedule;

import dev.gatun.lanes.Schedule;
import dev.gatun.lanes.Symbol;
import java.util.List;

/**
 * All that a lane image has. Offsets of code count from its start, and offsets of memory from the state's.
 *
 * @param processor what the code needs
 * @param arenas where each lane's arena starts, and last where the memory ends
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Contents(
        String processor,
        int stateBytes,
        List<Integer> arenas,
        List<Symbol> symbols,
        List<Task> tasks,
        List<Kernel> kernels,
        List<Routine> routines,
        byte[] code) {
    public static final int MAX_STATE_BYTES = 1 << 30;
    public static final int MAX_LANES = 256;
    public static final int MAX_TASKS = 1 << 20;
    public static final int MAX_NESTING = 64;
    public static final int ARENA_ALIGNMENT = 128;

    // An arena starts with these. A task that fails leaves them set, and the machine clears the status.
    public static final int STATUS = 0;
    public static final int FAILED_TASK = 4;
    public static final int BAD_INDEX = 8;
    public static final int BAD_LENGTH = 16;
    public static final int HEADER_BYTES = 24;

    /** The status of a task whose index was out of bounds. */
    public static final int OUT_OF_BOUNDS = -1;

    public record Task(String name, int lane, int entry) {}

    public record Step(int task, List<Schedule.Wait> waits) {}

    /** Its entry runs it on one thread. */
    public record Kernel(String name, int entry, List<Step> steps) {}

    public record Routine(String name, int entry, List<Action> actions) {}

    public sealed interface Action {}

    public record Run(int kernel) implements Action {}

    /** Does the actions if the state's byte at the offset is not zero: once, or for as long as that holds. */
    public record WhenSet(int offset, boolean repeats, List<Action> actions) implements Action {}

    public int lanes() {
        return arenas.size() - 1;
    }

    public Schedule schedule(Kernel kernel) {
        return new Schedule(
                lanes(),
                kernel.steps.stream()
                        .map(step ->
                                new Schedule.Step(tasks.get(step.task).name, tasks.get(step.task).lane, step.waits))
                        .toList());
    }
}
