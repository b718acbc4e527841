package dev.gatun.jit.flow;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A natural loop: a header, and the blocks that reach a back edge to it without passing it. */
public final class Loop {
    private final Block header;
    final List<Block> blocks = new ArrayList<>();

    @Nullable
    Loop parent;

    int depth;
    boolean innermost = true;

    Loop(Block header) {
        this.header = header;
    }

    public Block header() {
        return header;
    }

    /** The blocks, those of inner loops too, in reverse postorder. */
    public List<Block> blocks() {
        return blocks;
    }

    public @Nullable Loop parent() {
        return parent;
    }

    /** 1 for a loop that is in no other. */
    public int depth() {
        return depth;
    }

    public boolean isInnermost() {
        return innermost;
    }

    /** How many nodes and blocks the loop has. */
    public int size() {
        int size = 0;
        for (Block block : blocks) size += 1 + block.nodes().size();
        return size;
    }

    public boolean has(Op op) {
        for (Block block : blocks) {
            if (block.has(op)) return true;
        }
        return false;
    }

    public boolean writesMemory() {
        for (Block block : blocks) {
            for (Node node : block.nodes()) {
                if (node.op().changesMemory()) return true;
            }
        }
        return false;
    }
}
