package dev.gatun.rtl.codegen;

import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Op;
import dev.gatun.rtl.model.Update;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The nodes that one task needs, with how often each is used and what it costs. */
final class Cone {
    static final class Facts {
        final Node node;
        int uses;

        /** How many of the uses are as a multiplexer's condition. */
        int decisions;

        /** Its own cost, and its share of each operand's. */
        double cost;

        /** The items that take its value. */
        final List<Item> users = new ArrayList<>(1);

        Facts(Node node) {
            this.node = node;
        }
    }

    final Share share;

    /** Those that the task computes, with operands first. */
    final List<Facts> computed = new ArrayList<>();

    private final Map<Node, Facts> facts = new HashMap<>();

    Cone(Share share) {
        this.share = share;
        Deque<Node> uses = new ArrayDeque<>();
        for (Update update : share.updates) uses.addAll(update.roots());
        while (!uses.isEmpty()) {
            Node node = uses.pop();
            Facts known = facts.get(node);
            if (known == null) {
                known = new Facts(node);
                facts.put(node, known);
            }
            if (known.uses++ > 0 || !share.computes(node)) continue;
            computed.add(known);
            for (int k = 0; k < node.arity(); k++) uses.push(node.operand(k));
        }
        computed.sort(Comparator.comparingInt(each -> each.node.id()));
        for (Facts each : computed) {
            each.cost = each.node.cost();
            for (int k = 0; k < each.node.arity(); k++) each.cost += shareOf(each.node.operand(k));
            if (each.node.op() == Op.MUX) of(each.node.operand(0)).decisions++;
        }
    }

    Facts of(Node node) {
        return Objects.requireNonNull(facts.get(node));
    }

    /** What one user saves if it does not need the node. */
    double shareOf(Node node) {
        return share.computes(node) ? of(node).cost / of(node).uses : node.isConstant() ? 0 : 0.5;
    }

    /** Notes that an item takes its operands. */
    Item use(Item item) {
        for (Node operand : item.operands()) {
            if (share.computes(operand)) of(operand).users.add(item);
        }
        return item;
    }
}
