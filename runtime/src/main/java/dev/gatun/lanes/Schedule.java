package dev.gatun.lanes;

import java.util.List;

/**
 * A kernel's tasks in their serial order, with what each waits for. Every wait is for tasks that are listed earlier, so no schedule
 * can deadlock.
 *
 * @param lanes the number of lanes
 * @param steps the tasks
 */
public record Schedule(int lanes, List<Step> steps) {
    /**
     * A task's place in a kernel. It also follows its lane's earlier steps.
     *
     * @param task the task's name
     * @param lane its lane
     * @param waits what must have happened in other lanes before it starts
     */
    public record Step(String task, int lane, List<Wait> waits) {
        /** Copies the waits. */
        public Step {
            waits = List.copyOf(waits);
        }
    }

    /**
     * A wait for another lane.
     *
     * @param lane that lane
     * @param count how many of its steps must be complete
     */
    public record Wait(int lane, int count) {}

    /**
     * Validates and copies the steps.
     *
     * @throws IllegalArgumentException for an unknown lane, or a wait that is on the step's own lane, for no step, or for one that
     *     is not listed earlier
     */
    public Schedule {
        steps = List.copyOf(steps);
        if (lanes < 1 || lanes > LaneProgram.MAX_LANES) {
            throw new IllegalArgumentException("there cannot be " + lanes + " lanes");
        }
        int[] listed = new int[lanes];
        for (Step step : steps) {
            require(step.lane >= 0 && step.lane < lanes, step, "is in an unknown lane");
            for (Wait wait : step.waits) {
                require(wait.lane >= 0 && wait.lane < lanes, step, "waits for an unknown lane");
                require(wait.lane != step.lane, step, "waits for its own lane");
                require(wait.count > 0, step, "waits for no task");
                require(wait.count <= listed[wait.lane], step, "waits for a task that is not listed before it");
            }
            listed[step.lane]++;
        }
    }

    private static void require(boolean holds, Step step, String problem) {
        if (!holds) {
            throw new IllegalArgumentException("the task " + step.task + " " + problem);
        }
    }
}
