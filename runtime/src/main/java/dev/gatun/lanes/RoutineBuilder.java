package dev.gatun.lanes;

import dev.gatun.runtime.schedule.Contents;
import dev.gatun.runtime.schedule.Contents.Action;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes a routine, in the order of the calls. Its conditions are <em>flags</em>: bytes of the state, which tasks or Java set to
 * something other than zero. Bodies nest at most 64 deep.
 */
public final class RoutineBuilder {
    private final LaneProgram program;
    private List<Action> actions = new ArrayList<>();
    private int depth;

    RoutineBuilder(LaneProgram program) {
        this.program = program;
    }

    /**
     * Runs a kernel. A status other than 0 ends the routine.
     *
     * @param kernel the name of one that the program already has
     */
    public void run(String kernel) {
        actions.add(new Contents.Run(program.kernelNumber(kernel)));
    }

    /**
     * Does something if a flag is set.
     *
     * @param flag its offset
     * @param body writes what to do
     */
    public void ifSet(int flag, Runnable body) {
        nest(flag, false, body);
    }

    /**
     * Does something for as long as a flag is set. Nothing else ends the loop but a status, and it holds a virtual thread's carrier.
     *
     * @param flag its offset
     * @param body writes what to do
     */
    public void whileSet(int flag, Runnable body) {
        nest(flag, true, body);
    }

    private void nest(int flag, boolean repeats, Runnable body) {
        program.requireInState("The flag", flag, 1);
        if (depth == Contents.MAX_NESTING) {
            throw new IllegalArgumentException("A routine nests more than " + Contents.MAX_NESTING + " bodies");
        }
        List<Action> outer = actions;
        actions = new ArrayList<>();
        depth++;
        try {
            body.run();
            outer.add(new Contents.WhenSet(flag, repeats, actions()));
        } finally {
            depth--;
            actions = outer;
        }
    }

    List<Action> actions() {
        return List.copyOf(actions);
    }
}
