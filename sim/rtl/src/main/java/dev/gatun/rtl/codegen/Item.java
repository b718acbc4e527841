package dev.gatun.rtl.codegen;

import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Op;
import dev.gatun.rtl.graph.Slot;
import dev.gatun.rtl.model.Update;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One piece of a {@link Region}'s code. */
final class Item {
    enum Kind {
        /** Stores its node in its target. */
        STORE,
        /** Branches on its node. */
        IF,
        /** Computes its node from the operands. */
        COMPUTE,
        /** Branches on its node, and gives what the last item of the arm gives. */
        CHOOSE,
        /** Gives its node. */
        GIVE
    }

    final Kind kind;
    final Region region;
    final Node node;

    /** The items of its region that must come before it. */
    final List<Item> needs = new ArrayList<>(2);

    /** The slots that it reads after they may have been stored to. */
    List<Slot> late = List.of();

    Update.@Nullable Assign target;

    /** The node whose value a choice is. One that is only the rest of another has none. */
    @Nullable
    Node result;

    /** Its place among its region's statements. */
    int index = -1;

    /** Whether its value goes to a variable. */
    boolean kept;

    boolean listed;
    private final List<Region> arms;

    Item(Kind kind, Region region, Node node) {
        this.kind = kind;
        this.region = region;
        this.node = node;
        double share = node.op() == Op.EQ ? 0.3 : 0.5;
        arms = kind == Kind.IF || kind == Kind.CHOOSE
                ? List.of(new Region(this, share), new Region(this, 1 - share))
                : List.of();
    }

    /** For a branch: where its condition holds, and then where it does not. */
    List<Region> arms() {
        return arms;
    }

    Region arm(boolean holds) {
        return arms.get(holds ? 0 : 1);
    }

    Update.Assign target() {
        return Objects.requireNonNull(target);
    }

    /** The nodes whose values it takes. A case that is computed without branches has no use for its last condition. */
    List<Node> operands() {
        if (kind != Kind.COMPUTE) return List.of(node);
        List<Node> operands = new ArrayList<>(node.arity());
        for (int k = 0; k < node.arity(); k++) {
            if (node.op() != Op.CASE || k != node.arity() - 2) operands.add(node.operand(k));
        }
        return operands;
    }
}
