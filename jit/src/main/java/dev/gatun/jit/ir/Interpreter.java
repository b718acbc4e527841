package dev.gatun.jit.ir;

import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs one item of a scalar function at a time. It is the reference for what the emitters must produce. It is not for
 * several threads at once, so an atomic operation is a load and a store.
 */
public final class Interpreter {
    /** Tables get addresses that no real memory has: this, plus the table's number in the high half of the rest. */
    private static final long TABLES = 0x7fffL << 48;

    private final Function function;
    private final Map<Region, Memory> memories = new EnumMap<>(Region.class);
    private final long[] values;
    private final long[] indexes = new long[3];
    private final long[] passing;
    private long[] slots = {};
    private long[] faultRecord = {};
    private PendingCopies copies = new PendingCopies();
    private int item;
    private Block block;
    private int next;

    public Interpreter(Function function, Memory memory) {
        this.function = function;
        this.values = new long[function.nodeCount()];
        memories.put(Region.GLOBAL, memory);
        memories.put(Region.PRIVATE, new ByteMemory(function.privateBytes()));
        int most = 0;
        for (Block each : function.blocks())
            most = Math.max(most, each.parameters().size());
        this.passing = new long[most];
        this.block = function.entry();
    }

    /** Runs the item at the given coordinates. If a check fails it fills the {@link FaultRecord} and returns false. */
    public boolean run(long[] slots, long x, long y, long z, long[] faultRecord) {
        faultRecord[0] = 0;
        start(slots, x, y, z, faultRecord);
        proceed();
        return faultRecord[0] == 0;
    }

    /** Makes this the item with the given number, in a group that has the given shared memory. */
    void join(int item, Memory shared) {
        this.item = item;
        copies = new PendingCopies();
        memories.put(Region.SHARED, shared);
    }

    /** Goes to the start. In a grid, the coordinates are the group's. */
    void start(long[] slots, long x, long y, long z, long[] faultRecord) {
        this.slots = slots;
        this.faultRecord = faultRecord;
        indexes[0] = x;
        indexes[1] = y;
        indexes[2] = z;
        block = function.entry();
        next = 0;
    }

    /** Runs up to a barrier or a subgroup operation, and returns it. Returns null if the item has ended. */
    @Nullable
    Node proceed() {
        while (true) {
            while (next < block.nodes().size()) {
                Node node = block.nodes().get(next++);
                if (node.op() == Op.BARRIER || node.op().isCollective()) return node;
                if (node.op() != Op.CHECK) {
                    values[node.id()] = execute(node);
                } else if (operand(node, 0) == 0) {
                    if (faultRecord[0] != 0) return null;
                    faultRecord[0] = node.immediate() + 1;
                    for (int k = 1; k < node.arity(); k++) faultRecord[k] = operand(node, k);
                    return null;
                }
            }
            if (block.exits().isEmpty()) return null;
            Edge edge = block.exit(block.branches() && value(block.condition()) == 0 ? 1 : 0);
            block = edge.target();
            next = 0;
            for (int k = 0; k < edge.arity(); k++) passing[k] = value(edge.argument(k));
            for (int k = 0; k < edge.arity(); k++)
                values[block.parameters().get(k).id()] = passing[k];
        }
    }

    /** Gives the item the result of the subgroup operation at which it stopped. */
    void answer(Node collective, int result) {
        values[collective.id()] = result;
    }

    private long execute(Node node) {
        if (node.op().isPure()) {
            return Semantics.evaluate(
                    node.op(),
                    node.type(),
                    node.operand(0).type(),
                    operand(node, 0),
                    operand(node, 1),
                    operand(node, 2));
        }
        if (node.op().form() == Op.Form.ORDERED) return ordered(node);
        Memory memory = memory(node.region());
        Element element = node.element();
        long base = operand(node, 0);
        long offset = operand(node, 1) * element.bytes();
        if (node.op() == Op.STORE) {
            memory.store(element, base + offset, operand(node, 2));
            return 0;
        }
        if (base >= TABLES) {
            memory = new ByteMemory(function.tables().get((int) ((base - TABLES) >> 32)));
            base = 0;
        }
        long old = element.extend(memory.load(element, base + offset));
        if (node.op() == Op.ATOMIC && node.atomic() != Atomic.ACQUIRE)
            memory.store(element, base + offset, updated(node, old));
        return old;
    }

    private long ordered(Node node) {
        switch (node.op()) {
            case FAULTED -> {
                return faultRecord[0] != 0 ? 1 : 0;
            }
            case SUM -> {
                return sum(node.operand(0), (int) node.immediate());
            }
            case COPY ->
                copies.start(memory(Region.GLOBAL), operand(node, 0), operand(node, 1) + operand(node, 2), (int)
                        operand(node, 3));
            case COMMIT -> copies.commit();
            case AWAIT -> copies.await(memory(Region.SHARED), (int) node.immediate());
            default -> {}
        }
        return 0;
    }

    private long sum(Node product, int number) {
        long left = operand(product, 0) + Short.BYTES * operand(product, 1);
        long right = operand(product, 2) + Short.BYTES * operand(product, 3);
        float before = Float.intBitsToFloat((int) operand(product, Product.FIRST_SUM + number));
        return Float.floatToRawIntBits(
                Product.of(product).evaluate(memory(Region.SHARED), left, right, item, number, before));
    }

    private Memory memory(Region region) {
        return Objects.requireNonNull(memories.get(region));
    }

    private long updated(Node atomic, long old) {
        Op op = atomic.atomic().op();
        long operand = operand(atomic, 2);
        if (op != null) return Semantics.evaluate(op, atomic.type(), atomic.type(), old, operand, 0);
        if (atomic.atomic() != Atomic.COMPARE_EXCHANGE) return operand;
        return old == operand ? operand(atomic, 3) : old;
    }

    long operand(Node node, int k) {
        return k < node.arity() ? value(node.operand(k)) : 0;
    }

    private long value(Node node) {
        int number = (int) node.immediate();
        return switch (node.op()) {
            case CONST -> node.immediate();
            case SLOT, ADDRESS -> node.type().normalise(slots[number]);
            case INDEX, GROUP -> indexes[number];
            case LOCAL ->
                item / function.setting().divisor(number) % function.setting().extent(number);
            case TABLE -> TABLES + (node.immediate() << 32);
            default -> values[node.id()];
        };
    }
}
