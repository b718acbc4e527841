package dev.gatun.lanes;

import dev.gatun.runtime.schedule.Contents;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Tasks, kernels and routines over one state, while they are put together. It is for one thread. Misuse is an {@link
 * IllegalArgumentException}.
 */
public final class LaneProgram {
    /** The most bytes that a state may have: 1 GiB. */
    public static final int MAX_STATE_BYTES = Contents.MAX_STATE_BYTES;

    /** The most lanes that a program may have. */
    public static final int MAX_LANES = Contents.MAX_LANES;

    final int stateBytes;
    final List<Task> tasks = new ArrayList<>();
    final Map<String, Symbol> symbols = new LinkedHashMap<>();
    final Map<String, List<Task>> kernels = new LinkedHashMap<>();
    final Map<String, List<Contents.Action>> routines = new LinkedHashMap<>();
    private final Map<String, Integer> kernelNumbers = new HashMap<>();

    /**
     * Starts a program.
     *
     * @param stateBytes the size of its state, up to {@link #MAX_STATE_BYTES}
     */
    public LaneProgram(int stateBytes) {
        if (stateBytes < 0 || stateBytes > MAX_STATE_BYTES) {
            throw new IllegalArgumentException(
                    "A state cannot have " + stateBytes + " bytes: the limit is " + MAX_STATE_BYTES);
        }
        this.stateBytes = stateBytes;
    }

    /**
     * Names a part of the state.
     *
     * @param name one that no other symbol has
     * @param offset where the part starts
     * @param bytes its size
     */
    public void symbol(String name, int offset, int bytes) {
        requireInState("The symbol " + name, offset, bytes);
        if (symbols.putIfAbsent(Objects.requireNonNull(name), new Symbol(name, offset, bytes)) != null) {
            throw new IllegalArgumentException("There is a symbol " + name + " already");
        }
    }

    /**
     * Adds a task, of which there may be 2<sup>20</sup>.
     *
     * @param name for messages and schedules
     * @param lane from 0, which is the calling thread's, up to {@link #MAX_LANES}
     * @param body writes its code. {@link #compile} calls it, perhaps on another thread and at the same time as other tasks' bodies
     * @return the task, for kernels to list
     */
    public Task task(String name, int lane, Consumer<? super TaskBuilder> body) {
        if (lane < 0 || lane >= MAX_LANES) {
            throw new IllegalArgumentException(
                    "The task " + name + " cannot be in lane " + lane + ": there are at most " + MAX_LANES);
        }
        requireFew(tasks.size() + 1, "tasks");
        tasks.add(new Task(this, tasks.size(), Objects.requireNonNull(name), lane, Objects.requireNonNull(body)));
        return tasks.getLast();
    }

    /**
     * Adds a kernel. However its lanes run, the state ends as if the tasks had run in this order.
     *
     * @param name one that no other kernel or routine has
     * @param order tasks of this program
     */
    public void kernel(String name, List<Task> order) {
        requireNew(name);
        requireFew(order.size(), "steps in a kernel");
        requireFew(kernels.size() + 1, "kernels");
        for (Task task : order) {
            if (task.program != this) {
                throw new IllegalArgumentException("The task " + task + " belongs to another program");
            }
        }
        kernelNumbers.put(name, kernels.size());
        kernels.put(name, List.copyOf(order));
    }

    /**
     * Adds a routine.
     *
     * @param name one that no other kernel or routine has
     * @param body writes it, before this returns
     */
    public void routine(String name, Consumer<? super RoutineBuilder> body) {
        RoutineBuilder builder = new RoutineBuilder(this);
        body.accept(builder);
        requireNew(name);
        routines.put(name, builder.actions());
    }

    /**
     * Compiles the tasks, on all cores, and derives the schedules. The same program gives the same bytes.
     *
     * @return the image
     * @throws java.util.concurrent.CancellationException if this thread is interrupted, which it then stays. What a task's body throws
     *     is passed on
     */
    public LaneImage compile() {
        return new LaneImage(new Linking(this).contents());
    }

    int kernelNumber(String name) {
        Integer number = kernelNumbers.get(name);
        if (number == null) {
            throw new IllegalArgumentException("There is no kernel " + name + " yet");
        }
        return number;
    }

    void requireInState(String what, int offset, int bytes) {
        if (offset < 0 || bytes < 0 || bytes > stateBytes - offset) {
            throw new IllegalArgumentException(
                    what + " at " + offset + " does not lie in the state, which has " + stateBytes + " bytes");
        }
    }

    private void requireNew(String name) {
        if (kernels.containsKey(Objects.requireNonNull(name)) || routines.containsKey(name)) {
            throw new IllegalArgumentException("There is a kernel or routine " + name + " already");
        }
    }

    private static void requireFew(int count, String what) {
        if (count > Contents.MAX_TASKS) {
            throw new IllegalArgumentException("There cannot be more than " + Contents.MAX_TASKS + " " + what);
        }
    }
}
