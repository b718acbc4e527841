package dev.gatun.jit.lift;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One inlined copy of a method, as it is known from one attempt of the {@link Lifter} to the next. */
final class CallPath {
    private final Map<Object, CallPath> children = new HashMap<>();
    private final Map<Long, List<Target>> loopTargets = new HashMap<>();

    /** The path that goes on through a call instruction, or into a method's code. */
    CallPath through(Object step) {
        return children.computeIfAbsent(step, _ -> new CallPath());
    }

    /** Adds to the targets that a local may have at a loop's header, and returns them all. */
    List<Target> widen(Code.Run header, int local, List<Target> targets) {
        return loopTargets.merge(((long) header.rank << 32) | local, targets, Value.Ref::union);
    }
}
