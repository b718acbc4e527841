package dev.gatun.lanes;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.ir.Type;
import dev.gatun.jit.opt.Optimiser;
import dev.gatun.runtime.schedule.Contents;
import dev.gatun.runtime.schedule.Footprint;
import dev.gatun.runtime.schedule.Footprint.Range;
import dev.gatun.x86.TaskCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes one task's code, in the order of the calls. Constants are folded and what is not used is dropped, but nothing moves: a value
 * is computed, and a load is made, where it was asked for.
 *
 * <p>A constant offset outside the state is an {@link IllegalArgumentException} at once. An index is checked when the task runs,
 * unless masks, shifts, narrow loads or {@link Value#atMost} keep it in bounds. Bodies nest at most 200 deep.
 */
public final class TaskBuilder {
    private static final int MAX_DEPTH = 200;

    /** A body. What it makes can be used only until it ends, which is what keeps the code in SSA form. */
    static final class Scope {
        private final TaskBuilder task;
        private boolean open = true;

        Scope(TaskBuilder task) {
            this.task = task;
        }

        TaskBuilder task() {
            return task;
        }
    }

    record Built(TaskCode code, Footprint footprint, boolean canFail) {}

    final Builder builder;
    private final Task task;
    private final int stateBytes;
    private final int arena;
    private final Scope outermost = new Scope(this);
    private final Map<Node, Range> accesses = new HashMap<>();
    private Scope scope = outermost;
    private int depth;
    private int ownBytes = Contents.HEADER_BYTES;
    private boolean canFail;
    private boolean broken;

    private TaskBuilder(Task task, int stateBytes, int arena) {
        this.task = task;
        this.stateBytes = stateBytes;
        this.arena = arena;
        builder = new Builder(new Function(task.name(), Space.LINE));
    }

    /** The first arena starts at {@code arena}. */
    static Built build(Task task, int stateBytes, int arena) {
        TaskBuilder code = new TaskBuilder(task, stateBytes, arena);
        try {
            task.body.accept(code);
        } finally {
            code.outermost.open = false;
        }
        if (code.broken) {
            throw new IllegalStateException(code + " went on after one of its bodies had thrown");
        }
        Function function = code.builder.function();
        Optimiser.sweep(function);
        List<Range> reads = new ArrayList<>();
        List<Range> writes = new ArrayList<>();
        for (Block block : function.blocks()) {
            for (Node node : block.nodes()) {
                Range range = node.op().accessesMemory() ? code.accesses.get(node) : null;
                if (range != null) {
                    (node.op() == Op.LOAD ? reads : writes).add(range);
                }
            }
        }
        return new Built(new TaskCode(function, arena, code.ownBytes), new Footprint(reads, writes), code.canFail);
    }

    /**
     * {@return a constant int}
     *
     * @param number its value
     */
    public Value constant(int number) {
        return value(builder.i32(number), -1);
    }

    /**
     * {@return a constant long}
     *
     * @param number its value
     */
    public Value constant(long number) {
        return value(builder.i64(number), -1);
    }

    /**
     * {@return a constant double}
     *
     * @param number its value
     */
    public Value constant(double number) {
        return value(builder.floating(Type.F64, number), -1);
    }

    /**
     * {@return the number at a place in the state}
     *
     * @param storage how it is stored
     * @param offset its first byte
     */
    public Value load(Storage storage, int offset) {
        return load(storage, offset, 1, constant(0L));
    }

    /**
     * {@return an element of an array in the state} With an index out of bounds, the run throws {@link IndexOutOfBoundsException}.
     *
     * @param storage how each element is stored
     * @param offset the array's first byte
     * @param length its number of elements
     * @param index an int or a long
     */
    public Value load(Storage storage, int offset, int length, Value index) {
        Range range = range(storage, offset, length);
        Node load = builder.load(storage.element, address(offset), checked(index, length));
        accesses.put(load, range);
        return value(load, bound(storage));
    }

    /**
     * Writes a number to a place in the state.
     *
     * @param storage how it is stored
     * @param offset its first byte
     * @param value one of the kind that {@link #load} gives
     */
    public void store(Storage storage, int offset, Value value) {
        store(storage, offset, 1, constant(0L), value);
    }

    /**
     * Writes an element of an array in the state. With an index out of bounds, the run throws {@link IndexOutOfBoundsException}.
     *
     * @param storage how each element is stored
     * @param offset the array's first byte
     * @param length its number of elements
     * @param index an int or a long
     * @param value one of the kind that {@link #load} gives
     */
    public void store(Storage storage, int offset, int length, Value index, Value value) {
        Range range = range(storage, offset, length);
        value.require(use(value).type() == storage.element.type(), storage);
        Node at = checked(index, length);
        accesses.put(builder.access(Op.STORE, Type.VOID, storage.element, address(offset), at, value.node), range);
    }

    /**
     * {@return an element of a constant table, which becomes part of the code}
     *
     * @param storage how each element is stored
     * @param table the bits of each
     * @param index an int or a long, which is checked as an array's is
     */
    public Value lookUp(Storage storage, long[] table, Value index) {
        byte[] bytes = new byte[Math.multiplyExact(table.length, storage.bytes())];
        for (int k = 0; k < bytes.length; k++) {
            bytes[k] = (byte) (table[k / storage.bytes()] >>> (Byte.SIZE * (k % storage.bytes())));
        }
        Node at = checked(index, table.length);
        Function function = builder.function();
        function.tables().add(bytes);
        return value(
                builder.load(
                        storage.element,
                        function.leaf(Op.TABLE, Type.I64, function.tables().size() - 1),
                        at),
                bound(storage));
    }

    /**
     * {@return a new variable}
     *
     * @param initial a number
     */
    public Variable variable(Value initial) {
        initial.require(!initial.node.type().isBool(), "a variable");
        Variable variable = new Variable(initial, scope, ownBytes);
        ownBytes += Long.BYTES;
        variable.set(initial);
        return variable;
    }

    /**
     * Writes code that runs only under a condition.
     *
     * @param condition a boolean
     * @param body writes the code
     */
    public void when(Value condition, Runnable body) {
        guard(condition, false, body);
    }

    /**
     * As {@link #when(Value, Runnable)}, for a condition that seldom holds. The code is kept out of the way.
     *
     * @param condition a boolean
     * @param body writes the code
     */
    public void whenRarely(Value condition, Runnable body) {
        guard(condition, true, body);
    }

    /**
     * Writes two pieces of code, of which one runs.
     *
     * @param condition a boolean
     * @param ifTrue writes the code for when it holds
     * @param ifFalse writes the other
     */
    public void when(Value condition, Runnable ifTrue, Runnable ifFalse) {
        Block join = newBlock();
        Block other = builder.fork(condition(condition));
        inside(ifTrue);
        builder.block().jump(join);
        builder.moveTo(other);
        inside(ifFalse);
        builder.block().jump(join);
        builder.moveTo(join);
    }

    /**
     * {@return one of two values, of which only that one is computed}
     *
     * @param condition a boolean
     * @param ifTrue writes the code for when it holds, and gives its result
     * @param ifFalse does the same for the other, with a result of the same kind
     */
    public Value choose(Value condition, Supplier<Value> ifTrue, Supplier<Value> ifFalse) {
        Block join = newBlock();
        Block other = builder.fork(condition(condition));
        Value first = arm(ifTrue, join, null);
        builder.moveTo(other);
        Value second = arm(ifFalse, join, first);
        builder.moveTo(join);
        return value(join.addParameter(first.node.type()), Value.greatest(first.bound, second.bound));
    }

    /**
     * Writes a loop that counts from 0.
     *
     * @param count an int or a long: how often it runs, if that is positive
     * @param body writes the code, given the counter
     */
    public void repeat(Value count, Consumer<? super Value> body) {
        count.require(use(count).type().isInteger(), "repeat");
        builder.repeat(
                count.node,
                counter -> inside(() -> body.accept(value(counter, count.bound == 0 ? 0 : count.bound - 1))));
    }

    /**
     * Ends the task with a status. Unless that is 0, it also ends the kernel and the routine, which return it.
     *
     * @param status 0 or more
     */
    public void exit(int status) {
        if (status < 0) {
            throw new IllegalArgumentException(this + ": a status cannot be negative: " + status);
        }
        leave(status);
    }

    /** {@return the words "The task" and its name} */
    @Override
    public String toString() {
        return "The task " + task.name();
    }

    private void leave(int status) {
        if (status != 0) {
            storeOwn(scope, Contents.STATUS, constant(status));
            storeOwn(scope, Contents.FAILED_TASK, constant(task.number));
            canFail = true;
        }
        builder.moveTo(newBlock());
    }

    private void guard(Value condition, boolean rare, Runnable body) {
        Block taken = newBlock();
        Block join = newBlock();
        taken.setCold(rare || join.isCold());
        builder.block().branch(condition(condition), taken, join);
        builder.moveTo(taken);
        inside(body);
        builder.block().jump(join);
        builder.moveTo(join);
    }

    private Value arm(Supplier<Value> body, Block join, @Nullable Value first) {
        List<Value> result = new ArrayList<>(1);
        inside(() -> {
            Value value = Objects.requireNonNull(body.get());
            Objects.requireNonNullElse(first, value).requireSame(value, "choose");
            builder.block().jump(join).add(use(value));
            result.add(value);
        });
        return result.getFirst();
    }

    private void inside(Runnable body) {
        Scope outer = scope;
        Scope inner = new Scope(this);
        scope = inner;
        try {
            if (++depth > MAX_DEPTH) {
                throw new IllegalArgumentException(this + " nests more than " + MAX_DEPTH + " bodies");
            }
            body.run();
        } catch (RuntimeException | Error e) {
            broken = true;
            throw e;
        } finally {
            depth--;
            inner.open = false;
            scope = outer;
        }
    }

    private Block newBlock() {
        Block block = builder.function().newBlock();
        block.setCold(builder.block().isCold());
        return block;
    }

    private Node condition(Value condition) {
        condition.require(use(condition).type().isBool(), "a condition");
        return condition.node;
    }

    private Node checked(Value index, int length) {
        index.require(use(index).type().isInteger(), "an index");
        if (Long.compareUnsigned(index.bound, length) >= 0) {
            whenRarely(index.below(index.like(length)).not(), () -> {
                storeOwn(scope, Contents.BAD_INDEX, index.toLong());
                storeOwn(scope, Contents.BAD_LENGTH, constant((long) length));
                leave(Contents.OUT_OF_BOUNDS);
            });
        }
        return index.node.isConstant() && Long.compareUnsigned(index.bound, length) >= 0
                ? builder.i64(0)
                : index.toUnsignedLong().node;
    }

    private Range range(Storage storage, int offset, int length) {
        long end = offset + (long) length * storage.bytes();
        if (offset < 0 || length < 1 || end > stateBytes) {
            throw new IllegalArgumentException(this + ": " + length + " of " + storage + " at " + offset
                    + " do not lie in the state, which has " + stateBytes + " bytes");
        }
        return new Range(offset, (int) end);
    }

    private static long bound(Storage storage) {
        return storage.bytes() < Integer.BYTES ? (1L << (Byte.SIZE * storage.bytes())) - 1 : -1;
    }

    private Node address(int offset) {
        return builder.op(Op.ADD, builder.function().leaf(Op.ARGUMENT, Type.I64, 0), offset);
    }

    Value loadOwn(Scope owner, Type type, int offset) {
        requireOpen(owner);
        return value(builder.load(Element.holding(type), address(arena + offset), builder.i64(0)), -1);
    }

    void storeOwn(Scope owner, int offset, Value value) {
        requireOpen(owner);
        builder.store(Element.holding(use(value).type()), address(arena + offset), builder.i64(0), value.node);
    }

    Value value(Node node, long bound) {
        return new Value(node.isConstant() ? outermost : scope, node, bound);
    }

    Node use(Value value) {
        requireOpen(value.scope);
        return value.node;
    }

    private void requireOpen(Scope owner) {
        if (owner.task != this || !owner.open) {
            throw new IllegalArgumentException(
                    this + " uses a value " + (owner.task != this ? "of another task" : "from a body that has ended"));
        }
    }
}
