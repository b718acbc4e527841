package dev.gatun.jit.ir;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Copies blocks, within one function or into another, node for node. */
public final class Copier {
    private final Function target;
    private final Map<Node, Node> nodes = new HashMap<>();
    private final Map<Block, Block> blocks = new HashMap<>();

    private Copier(Function target) {
        this.target = target;
    }

    /** Copies a whole function, whose blocks are listed with each after its dominators, and leaves it unchanged. */
    public static Function copy(Function source) {
        Copier copier = new Copier(source.emptyCopy());
        copier.blocks.put(source.entry(), copier.target.entry());
        copier.copyAll(source.blocks());
        return copier.target;
    }

    /** Copies a region that is listed with each block after its dominators. Edges out of it keep their targets. */
    public static Copier copy(Function function, List<Block> region) {
        Copier copier = new Copier(function);
        copier.copyAll(region);
        return copier;
    }

    /** The copy of a block of the region, and any other block itself. */
    public Block of(Block block) {
        return blocks.getOrDefault(block, block);
    }

    private Node of(Node node) {
        if (node.block() == null) return target.leaf(node.op(), node.type(), node.immediate());
        return nodes.getOrDefault(node, node);
    }

    private void copyAll(List<Block> region) {
        for (Block block : region) {
            if (!blocks.containsKey(block)) blocks.put(block, target.newBlock());
        }
        for (Block block : region) {
            Block copy = of(block);
            copy.setCold(block.isCold());
            for (Node parameter : block.parameters()) nodes.put(parameter, copy.addParameter(parameter.type()));
            for (Node node : block.nodes()) {
                Node[] operands = node.operands();
                for (int k = 0; k < operands.length; k++) operands[k] = of(operands[k]);
                Node twin = target.node(
                        node.op(), node.type(), node.immediate(), node.elementOrNull(), operands, node.position());
                copy.append(twin);
                nodes.put(node, twin);
            }
            if (block.branches()) {
                copy.branch(
                        of(block.condition()),
                        of(block.exit(0).target()),
                        of(block.exit(1).target()));
            } else if (!block.exits().isEmpty()) {
                copy.jump(of(block.exit(0).target()));
            }
            for (int k = 0; k < block.exits().size(); k++) {
                for (Node argument : block.exit(k).arguments()) copy.exit(k).add(of(argument));
            }
        }
    }
}
