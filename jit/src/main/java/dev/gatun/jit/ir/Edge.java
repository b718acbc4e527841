package dev.gatun.jit.ir;

import java.util.ArrayList;
import java.util.List;

/** A transfer of control, with a value for each parameter of its target. */
public final class Edge {
    private Block source;
    private Block target;
    private final List<Node> arguments = new ArrayList<>();

    Edge(Block source, Block target) {
        this.source = source;
        this.target = target;
    }

    public Block source() {
        return source;
    }

    void setSource(Block source) {
        this.source = source;
    }

    public Block target() {
        return target;
    }

    /** Sends the edge elsewhere, with the arguments that it has. */
    public void redirect(Block target) {
        this.target = target;
    }

    public int arity() {
        return arguments.size();
    }

    public Node argument(int k) {
        return arguments.get(k).current();
    }

    /** A copy of the arguments. */
    public List<Node> arguments() {
        List<Node> copy = new ArrayList<>(arguments.size());
        for (Node argument : arguments) copy.add(argument.current());
        return copy;
    }

    public void setArgument(int k, Node value) {
        arguments.set(k, value);
    }

    public void add(Node argument) {
        arguments.add(argument);
    }

    public void addAll(List<Node> more) {
        arguments.addAll(more);
    }

    public void clear() {
        arguments.clear();
    }

    void remove(int k) {
        arguments.remove(k);
    }
}
