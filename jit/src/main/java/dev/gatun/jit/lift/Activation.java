package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Position;
import java.util.ArrayList;
import java.util.BitSet;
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

    private record Header(Block block, Frame frame, List<Integer> locals) {}

    private final Lifter lifter;
    private final Builder b;
    private final Code code;
    private final CallPath path;
    private final @Nullable Position caller;
    private final List<List<Arrival>> arrivals = new ArrayList<>();
    private final Map<Code.Run, Header> headers = new HashMap<>();
    private final List<Arrival> returns = new ArrayList<>();
    private Code.Run run;
    private Frame frame;

    Activation(Lifter lifter, Code code, CallPath path) {
        this.lifter = lifter;
        this.b = lifter.builder();
        this.code = code;
        this.path = path;
        this.caller = lifter.position();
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
        for (Code.Run next : code.order) {
            run = next;
            for (List<Arrival> group : groups(arrivals.get(run.rank))) {
                frame = Arrival.merge(b, group);
                liftRun();
            }
        }
        lifter.at(caller);
        if (returns.isEmpty()) throw new Lifter.DeadEnd();
        Frame result = Arrival.merge(b, returns);
        return result.size() == 0 ? null : result.pop();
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

    /** Whether every path from here throws, so that work on objects may be left to the host. */
    boolean isDoomed() {
        return run.doomed;
    }

    /** Paths that have deferred different work stay apart until they throw. */
    private List<List<Arrival>> groups(List<Arrival> all) {
        List<List<Arrival>> groups = new ArrayList<>();
        for (Arrival arrival : all) {
            int k = 0;
            while (k < groups.size() && run.doomed && !groups.get(k).getFirst().defersLike(arrival)) k++;
            if (k == groups.size()) groups.add(new ArrayList<>());
            groups.get(k).add(arrival);
        }
        return groups;
    }

    private void nameCapture(Value argument, int local) {
        if (!(argument instanceof Value.Ref ref)
                || !ref.targets().getFirst().name.startsWith("arg$")) return;
        ref.targets().getFirst().name = Objects.requireNonNullElse(code.nameOfLocal(local), "a captured array");
    }

    private void liftRun() {
        if (run.writtenInLoop != null) openLoop(run.writtenInLoop);
        Instructions instructions = new Instructions(lifter, this);
        try {
            for (AbstractInsnNode instruction : run.instructions) {
                lifter.at(code.position(instruction, caller));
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

    private void openLoop(BitSet written) {
        Block header = b.function().newBlock();
        Edge entry = b.block().jump(header);
        List<Integer> locals = new ArrayList<>();
        for (int local = written.nextSetBit(0); local >= 0; local = written.nextSetBit(local + 1)) {
            Value value = frame.find(local);
            Node node = value == null ? null : Arrival.nodeOf(value);
            if (node == null) {
                if (value != null) frame.set(local, Value.Special.MIXED);
                continue;
            }
            locals.add(local);
            entry.add(node);
            Node parameter = header.addParameter(node.type());
            frame.set(
                    local,
                    value instanceof Value.Ref ref
                            ? new Value.Ref(parameter, path.widen(run, local, ref.targets()))
                            : new Value.Scalar(parameter));
        }
        headers.put(run, new Header(header, frame.copy(), locals));
        b.moveTo(header);
    }

    private void closeLoop(Code.Run target, Header header) {
        Edge back = b.block().jump(header.block());
        for (int local : header.locals()) {
            if (header.frame().get(local) instanceof Value.Ref guess) {
                Value.Ref ref = lifter.reference(frame.get(local));
                if (path.widen(target, local, ref.targets()).size()
                        > guess.targets().size()) lifter.liftAgain();
                back.add(ref.tag());
            } else {
                back.add(lifter.number(frame.get(local)));
            }
        }
    }

    /** Ends the current block by going to a run. */
    void arrive(Code.Run target) {
        Header header = headers.get(target);
        if (header != null) {
            closeLoop(target, header);
            return;
        }
        Frame state = frame.copy();
        for (int local = 0; local < state.localCount(); local++) {
            if (!target.live.get(local)) state.set(local, null);
        }
        arrivals.get(target.rank).add(new Arrival(b.block(), state));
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
        Frame state = new Frame(0);
        if (result != null) state.push(result);
        returns.add(new Arrival(b.block(), state));
    }
}
