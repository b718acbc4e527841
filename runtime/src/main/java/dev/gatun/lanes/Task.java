package dev.gatun.lanes;

import java.util.function.Consumer;

/** A function of a {@link LaneProgram}. Any number of its kernels may list it, and share its code. */
public final class Task {
    final LaneProgram program;
    final int number;
    final Consumer<? super TaskBuilder> body;
    private final String name;
    private final int lane;

    Task(LaneProgram program, int number, String name, int lane, Consumer<? super TaskBuilder> body) {
        this.program = program;
        this.number = number;
        this.name = name;
        this.lane = lane;
        this.body = body;
    }

    /** {@return its name, for messages and schedules} */
    public String name() {
        return name;
    }

    /** {@return its lane} */
    public int lane() {
        return lane;
    }

    /** {@return its name} */
    @Override
    public String toString() {
        return name;
    }
}
