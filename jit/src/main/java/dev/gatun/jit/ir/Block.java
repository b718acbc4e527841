package dev.gatun.jit.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Parameters, then nodes, then a way out: no edge returns, one edge jumps, and two branch on a condition, the first
 * being taken if it holds.
 */
public final class Block {
    private final Function function;
    private final int id;
    private final List<Node> parameters = new ArrayList<>();
    private List<Node> nodes = new ArrayList<>();
    private List<Edge> exits = List.of();
    private @Nullable Node condition;
    private boolean cold;

    Block(Function function, int id) {
        this.function = function;
        this.id = id;
    }

    /** A number below {@link Function#blockCount}, for tables. */
    public int id() {
        return id;
    }

    public List<Node> parameters() {
        return parameters;
    }

    public Node addParameter(Type type) {
        Node parameter = function.node(Op.PARAM, type, 0, null, Node.NONE, null);
        parameter.setBlock(this);
        parameters.add(parameter);
        return parameter;
    }

    /** Removes parameter {@code k}, and its argument from each of the edges that lead here. */
    public void removeParameter(int k, List<Edge> incoming) {
        parameters.remove(k);
        for (Edge edge : incoming) edge.remove(k);
    }

    public List<Node> nodes() {
        return nodes;
    }

    public boolean has(Op op) {
        for (Node node : nodes) {
            if (node.op() == op) return true;
        }
        return false;
    }

    public void append(Node node) {
        node.setBlock(this);
        nodes.add(node);
    }

    /** Empties the block and returns its nodes, for a pass that appends those that it keeps. */
    public List<Node> takeNodes() {
        List<Node> taken = nodes;
        nodes = new ArrayList<>(taken.size());
        return taken;
    }

    public List<Edge> exits() {
        return exits;
    }

    public Edge exit(int k) {
        return exits.get(k);
    }

    public boolean branches() {
        return exits.size() == 2;
    }

    public Node condition() {
        return Objects.requireNonNull(condition).current();
    }

    public void setCondition(Node condition) {
        this.condition = condition;
    }

    public Edge jump(Block target) {
        Edge edge = new Edge(this, target);
        keepOnly(edge);
        return edge;
    }

    public void branch(Node condition, Block ifTrue, Block ifFalse) {
        this.condition = condition;
        exits = List.of(new Edge(this, ifTrue), new Edge(this, ifFalse));
    }

    /** Turns a branch into a jump along one of its edges. */
    public void keepOnly(Edge edge) {
        condition = null;
        exits = List.of(edge);
    }

    public void swapExits() {
        exits = List.of(exits.get(1), exits.get(0));
    }

    /** Makes the block return. */
    public void clearExits() {
        condition = null;
        exits = List.of();
    }

    /** Moves the way out of {@code other} to this block. */
    public void takeExits(Block other) {
        condition = other.condition;
        exits = other.exits;
        for (Edge edge : exits) edge.setSource(this);
        other.clearExits();
    }

    /** Whether the block is expected to run rarely. */
    public boolean isCold() {
        return cold;
    }

    public void setCold(boolean cold) {
        this.cold = cold;
    }

    @Override
    public String toString() {
        return "b" + id;
    }
}
