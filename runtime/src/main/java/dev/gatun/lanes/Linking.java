package dev.gatun.lanes;

import dev.gatun.lanes.TaskBuilder.Built;
import dev.gatun.runtime.schedule.Contents;
import dev.gatun.runtime.schedule.Contents.Action;
import dev.gatun.runtime.schedule.Waits;
import dev.gatun.runtime.threads.Parallel;
import dev.gatun.x86.TaskCode;
import dev.gatun.x86.TaskLinker;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;

/** Compiles a program's tasks, lays out the arenas and the code, and derives the schedules. */
final class Linking {
    private final LaneProgram program;
    private final List<List<Task>> kernels;
    private final Built[] built;
    private final int[] labels;
    private final List<Integer> arenas = new ArrayList<>();
    private final TaskLinker linker = new TaskLinker();

    Linking(LaneProgram program) {
        this.program = program;
        kernels = List.copyOf(program.kernels.values());
        built = new Built[program.tasks.size()];
        labels = new int[built.length];
    }

    Contents contents() {
        arenas.add(aligned(Math.max(program.stateBytes, 1)));
        compileTasks();
        placeTasks();
        List<Contents.Task> tasks = new ArrayList<>();
        for (Task task : program.tasks) {
            tasks.add(
                    new Contents.Task(task.name(), task.lane(), linker.entry(() -> linker.call(labels[task.number]))));
        }
        List<Contents.Kernel> scheduled = new ArrayList<>();
        program.kernels.forEach((name, order) ->
                scheduled.add(new Contents.Kernel(name, linker.entry(() -> call(order)), steps(order))));
        List<Contents.Routine> routines = new ArrayList<>();
        program.routines.forEach(
                (name, actions) -> routines.add(new Contents.Routine(name, linker.entry(() -> act(actions)), actions)));
        return new Contents(
                TaskCode.ISA.name(),
                program.stateBytes,
                arenas,
                List.copyOf(program.symbols.values()),
                tasks,
                scheduled,
                routines,
                linker.finish());
    }

    private void compileTasks() {
        Thread caller = Thread.currentThread();
        Parallel.run(built.length, Runtime.getRuntime().availableProcessors(), k -> {
            if (caller.isInterrupted()) {
                throw new CancellationException("The compilation was interrupted");
            }
            built[k] = TaskBuilder.build(program.tasks.get(k), program.stateBytes, arenas.getFirst());
        });
    }

    /** One lane's tasks lie together, in the order in which the kernels run them. */
    private void placeTasks() {
        int[] sizes = new int[program.tasks.stream().mapToInt(Task::lane).max().orElse(0) + 1];
        for (Task task : program.tasks) {
            sizes[task.lane()] =
                    Math.max(sizes[task.lane()], built[task.number].code().arenaBytes());
        }
        for (int size : sizes) {
            arenas.add(Math.addExact(arenas.getLast(), aligned(Math.max(size, Contents.HEADER_BYTES))));
        }
        Set<Task> running = new LinkedHashSet<>();
        kernels.forEach(running::addAll);
        running.addAll(program.tasks);
        List<Task> order = new ArrayList<>(running);
        order.sort(Comparator.comparingInt(Task::lane));
        for (Task task : order) {
            labels[task.number] = linker.add(built[task.number].code(), arenas.get(task.lane()) - arenas.getFirst());
        }
    }

    private List<Contents.Step> steps(List<Task> order) {
        Waits waits = new Waits(arenas.size() - 1);
        List<Contents.Step> steps = new ArrayList<>();
        for (Task task : order) {
            steps.add(new Contents.Step(task.number, waits.next(task.lane(), built[task.number].footprint())));
        }
        return steps;
    }

    private void call(List<Task> order) {
        for (Task task : order) {
            linker.call(labels[task.number]);
            if (built[task.number].canFail()) {
                linker.leaveIfSet(arenas.get(task.lane()) + Contents.STATUS);
            }
        }
    }

    private void act(List<Action> actions) {
        for (Action action : actions) {
            switch (action) {
                case Contents.Run run -> call(kernels.get(run.kernel()));
                case Contents.WhenSet when -> linker.whenSet(when.offset(), when.repeats(), () -> act(when.actions()));
            }
        }
    }

    private static int aligned(int bytes) {
        return Math.ceilDiv(bytes, Contents.ARENA_ALIGNMENT) * Contents.ARENA_ALIGNMENT;
    }
}
