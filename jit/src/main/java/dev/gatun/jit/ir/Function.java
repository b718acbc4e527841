package dev.gatun.jit.ir;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A graph of blocks. The first is the entry, which has no parameters and which no edge leads to. */
public final class Function {
    public static final int SIZED_AT_LAUNCH = -1;
    private final String name;
    private final Setting setting;
    private final List<Block> blocks = new ArrayList<>();
    private final List<byte[]> tables = new ArrayList<>();
    private final Map<Type, Map<Op, Map<Long, Node>>> leaves = new EnumMap<>(Type.class);
    private int nodeCount;
    private int blockCount;
    private int sharedBytes;
    private int privateBytes;

    public Function(String name, Space space) {
        this(name, Setting.of(space));
    }

    public Function(String name, Setting setting) {
        this.name = name;
        this.setting = setting;
        blocks.add(new Block(this, blockCount++));
    }

    public String name() {
        return name;
    }

    public Space space() {
        return setting.space();
    }

    public Setting setting() {
        return setting;
    }

    /** The size of {@link Region#SHARED}, or {@link #SIZED_AT_LAUNCH}. */
    public int sharedBytes() {
        return sharedBytes;
    }

    public void setSharedBytes(int bytes) {
        sharedBytes = bytes;
    }

    /** The size of {@link Region#PRIVATE}. */
    public int privateBytes() {
        return privateBytes;
    }

    public void setPrivateBytes(int bytes) {
        privateBytes = bytes;
    }

    /** Whether any block holds the operation. */
    public boolean has(Op op) {
        for (Block block : blocks) {
            if (block.has(op)) return true;
        }
        return false;
    }

    public Block entry() {
        return blocks.getFirst();
    }

    /** The blocks, in no particular order after the first. Passes remove those that they make unreachable. */
    public List<Block> blocks() {
        return blocks;
    }

    public Block newBlock() {
        Block block = new Block(this, blockCount++);
        blocks.add(block);
        return block;
    }

    /** How many nodes have been made, live or not. */
    public int nodeCount() {
        return nodeCount;
    }

    /** How many blocks have been made, live or not. */
    public int blockCount() {
        return blockCount;
    }

    /** How many nodes the blocks hold. */
    public int size() {
        int size = 0;
        for (Block block : blocks) size += block.nodes().size();
        return size;
    }

    /** Constant data, little-endian, as {@link Op#TABLE} numbers it. */
    public List<byte[]> tables() {
        return tables;
    }

    /** The one node of this function for the given leaf. */
    public Node leaf(Op op, Type type, long immediate) {
        Map<Long, Node> known =
                leaves.computeIfAbsent(type, _ -> new EnumMap<>(Op.class)).computeIfAbsent(op, _ -> new HashMap<>());
        Node leaf = known.get(immediate);
        if (leaf == null) {
            leaf = node(op, type, immediate, null, Node.NONE, null);
            known.put(immediate, leaf);
        }
        return leaf;
    }

    /** One more than the greatest immediate of the leaves of an operation that have been made, used or not; 0 if there is none. */
    public int leafBound(Op op) {
        long bound = 0;
        for (Map<Op, Map<Long, Node>> ofType : leaves.values()) {
            for (long immediate : ofType.getOrDefault(op, Map.of()).keySet()) bound = Math.max(bound, immediate + 1);
        }
        return (int) bound;
    }

    public Node constant(Type type, long bits) {
        return leaf(Op.CONST, type, type.normalise(bits));
    }

    Node node(
            Op op, Type type, long immediate, @Nullable Element element, Node[] operands, @Nullable Position position) {
        return new Node(nodeCount++, op, type, immediate, element, operands, position);
    }

    /** A function with the same name, setting, regions and tables, and an empty entry. */
    public Function emptyCopy() {
        Function copy = new Function(name, setting);
        copy.sharedBytes = sharedBytes;
        copy.privateBytes = privateBytes;
        copy.tables.addAll(tables);
        return copy;
    }

    @Override
    public String toString() {
        return Printer.print(this);
    }
}
