package dev.gatun.jit.lift;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** One inlined copy of a method or of one of its instructions, as it is known from one attempt of the {@link Lifter} to the next. */
final class CallPath {
    private final Map<Object, CallPath> children = new HashMap<>();
    private final Map<Layout, Target> made = new HashMap<>();
    /** For a loop, what changes from one iteration to the next. */
    final Map<LoopHeader.Place, LoopHeader.Guess> guesses = new LinkedHashMap<>();
    /** For a call, whether it cannot be lifted and is left to the host. */
    boolean hosted;

    /** The path that goes on through an instruction, into a method's code, or by any other step. */
    CallPath through(Object step) {
        return children.computeIfAbsent(step, _ -> new CallPath());
    }

    /** The target for the objects with a layout that are made here. */
    Target target(Layout layout, Captures captures) {
        return made.computeIfAbsent(layout, captures::local);
    }
}
