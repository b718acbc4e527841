package dev.gatun.jit.ir;

/** Runs one item of a scalar function at a time. It is the reference for what the emitters must produce. */
public final class Interpreter {
    /** Tables get addresses that no real memory has: this, plus the table's number in the high half of the rest. */
    private static final long TABLES = 0x7fffL << 48;

    private final Function function;
    private final Memory memory;
    private final long[] values;
    private final long[] indexes = new long[3];
    private final long[] passing;
    private long[] slots = {};

    public Interpreter(Function function, Memory memory) {
        this.function = function;
        this.memory = memory;
        this.values = new long[function.nodeCount()];
        int most = 0;
        for (Block block : function.blocks())
            most = Math.max(most, block.parameters().size());
        this.passing = new long[most];
    }

    /** Runs the item at the given coordinates. If a check fails it fills the {@link FaultRecord} and returns false. */
    public boolean run(long[] slots, long x, long y, long z, long[] faultRecord) {
        this.slots = slots;
        indexes[0] = x;
        indexes[1] = y;
        indexes[2] = z;
        Block block = function.entry();
        while (true) {
            for (Node node : block.nodes()) {
                if (node.op() != Op.CHECK) {
                    values[node.id()] = execute(node);
                } else if (operand(node, 0) == 0) {
                    faultRecord[0] = node.immediate() + 1;
                    for (int k = 1; k < node.arity(); k++) faultRecord[k] = operand(node, k);
                    return false;
                }
            }
            if (block.exits().isEmpty()) return true;
            Edge edge = block.exit(block.branches() && value(block.condition()) == 0 ? 1 : 0);
            block = edge.target();
            for (int k = 0; k < edge.arity(); k++) passing[k] = value(edge.argument(k));
            for (int k = 0; k < edge.arity(); k++)
                values[block.parameters().get(k).id()] = passing[k];
        }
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
        Element element = node.element();
        long base = operand(node, 0);
        long offset = operand(node, 1) * element.bytes();
        if (node.op() == Op.STORE) {
            memory.store(element, base + offset, operand(node, 2));
            return 0;
        }
        if (base < TABLES) return element.extend(memory.load(element, base + offset));
        byte[] table = function.tables().get((int) ((base - TABLES) >> 32));
        long bits = 0;
        for (int k = element.bytes() - 1; k >= 0; k--) bits = (bits << 8) | (table[(int) offset + k] & 0xff);
        return element.extend(bits);
    }

    private long operand(Node node, int k) {
        return k < node.arity() ? value(node.operand(k)) : 0;
    }

    private long value(Node node) {
        return switch (node.op()) {
            case CONST -> node.immediate();
            case SLOT, ADDRESS -> node.type().normalise(slots[(int) node.immediate()]);
            case INDEX -> indexes[(int) node.immediate()];
            case TABLE -> TABLES + (node.immediate() << 32);
            default -> values[node.id()];
        };
    }
}
