package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LabelNode;

/** One inlined copy of a method. It lifts the runs of bytecode in order, and joins the paths between them. */
final class Activation {
    /** Below this many keys, a switch tests them one by one instead of halving them. */
    private static final int FEW_KEYS = 5;

    private final Lifter lifter;
    private final Builder b;
    private final Code code;
    private final CallPath path;
    private final @Nullable Position caller;
    private final List<List<Arrival>> arrivals = new ArrayList<>();
    private final Map<Code.Run, LoopHeader> headers = new HashMap<>();
    private final List<Arrival> returns = new ArrayList<>();
    /** The local objects at the call, which the callers may still use. */
    private final Heap before;

    private Code.Run run;
    private Frame frame;
    private @Nullable AbstractInsnNode current;

    Activation(Lifter lifter, Code code, CallPath path) {
        this.lifter = lifter;
        this.b = lifter.builder();
        this.code = code;
        this.path = path;
        this.caller = lifter.position();
        this.before = lifter.heap().copy();
        this.run = code.order.getFirst();
        this.frame = new Frame(code.method.maxLocals);
    }

    /** Lifts the method, and returns its result, if it has one. Throws {@link Lifter.DeadEnd} if it never returns. */
    @Nullable
    Value lift(List<Value> arguments) {
        int local = 0;
        for (Value argument : arguments) {
            frame.set(local, argument);
            nameCapture(argument, local);
            local += argument.isWide() ? 2 : 1;
        }
        for (int k = 0; k < code.order.size(); k++) arrivals.add(new ArrayList<>());
        arrive(run);
        Activation outer = lifter.enter(this);
        for (Code.Run next : code.order) {
            run = next;
            if (arrivals.get(run.rank).isEmpty()) continue;
            frame = Arrival.merge(lifter, path.through(run.rank), arrivals.get(run.rank));
            forgetDeadObjects();
            liftRun();
        }
        lifter.enter(outer);
        lifter.at(caller);
        Value result = Arrival.result(lifter, path, returns);
        lifter.heap().collect(before, result == null ? List.of() : result.targets());
        return result;
    }

    Frame frame() {
        return frame;
    }

    Code code() {
        return code;
    }

    CallPath path() {
        return path;
    }

    /** The path of the instruction that is being lifted. */
    CallPath site() {
        return path.through(Objects.requireNonNull(current));
    }

    /** Whether every path from here throws, so that a call may be left to the host. */
    boolean isDoomed() {
        return run.doomed;
    }

    private void nameCapture(Value argument, int local) {
        if (!(argument instanceof Value.Ref ref)
                || !ref.targets().getFirst().name.startsWith("arg$")) return;
        ref.targets().getFirst().name = Objects.requireNonNullElse(code.nameOfLocal(local), "a captured array");
    }

    /** Otherwise each join and call of a long method would handle every object that the method has made so far. */
    private void forgetDeadObjects() {
        List<Target> roots = new ArrayList<>();
        for (int place = 0; place < frame.size(); place++) {
            Value value = frame.find(place);
            if (value != null) roots.addAll(value.targets());
        }
        for (LoopHeader header : headers.values()) roots.addAll(header.olderObjects());
        lifter.heap().collect(before, roots);
    }

    private void liftRun() {
        if (run.writtenInLoop != null) {
            headers.put(run, new LoopHeader(lifter, path.through(run), frame, run.writtenInLoop));
        }
        Instructions instructions = new Instructions(lifter, this);
        boolean hidden = lifter.intrinsics().isApi(code.owner);
        try {
            for (AbstractInsnNode instruction : run.instructions) {
                lifter.at(hidden ? caller : code.position(instruction, caller));
                current = instruction;
                lifter.countInstruction();
                if (code.isGuarded(instruction)) {
                    throw lifter.refuse(
                            "catch exceptions, or use try with finally",
                            "Test for the condition instead, or catch the exception around the launch.");
                }
                if (!instructions.lift(instruction)) return;
            }
            arrive(following());
        } catch (Lifter.DeadEnd _) {
            // The block that was being filled ends in a check that always fails, or in a loop without an exit.
        }
    }

    private Code.Run following() {
        return Objects.requireNonNull(run.next);
    }

    /** Ends the current block by going to a run. */
    void arrive(Code.Run target) {
        LoopHeader header = headers.get(target);
        if (header != null) {
            header.close(frame);
            return;
        }
        Frame state = frame.copy();
        for (int local = 0; local < state.localCount(); local++) {
            if (!target.live.get(local)) state.set(local, null);
        }
        arrivals.get(target.rank)
                .add(new Arrival(b.block(), state, lifter.heap().copy()));
    }

    /** Ends the run with a conditional jump. */
    void branch(Node condition, LabelNode label) {
        if (leaveIf(condition, code.at(label))) arrive(following());
    }

    /** Ends the run with a switch over keys in ascending order. */
    void select(Node value, List<Integer> keys, List<LabelNode> labels, LabelNode otherwise) {
        if (keys.size() >= FEW_KEYS && !value.isConstant()) {
            int half = keys.size() / 2;
            Block upper = b.fork(b.op(Op.LT, value, keys.get(half)));
            select(value, keys.subList(0, half), labels.subList(0, half), otherwise);
            b.moveTo(upper);
            select(value, keys.subList(half, keys.size()), labels.subList(half, keys.size()), otherwise);
            return;
        }
        for (int k = 0; k < keys.size(); k++) {
            if (!labels.get(k).equals(otherwise) && !leaveIf(b.op(Op.EQ, value, keys.get(k)), code.at(labels.get(k))))
                return;
        }
        arrive(code.at(otherwise));
    }

    /** Goes to the target if the condition holds, and returns whether it may not. */
    private boolean leaveIf(Node condition, Code.Run target) {
        if (condition.isConstant()) {
            if (condition.immediate() != 0) arrive(target);
            return condition.immediate() == 0;
        }
        Block rest = b.fork(condition);
        arrive(target);
        b.moveTo(rest);
        return true;
    }

    void leave(@Nullable Value result) {
        returns.add(Arrival.with(lifter, result));
    }
}
