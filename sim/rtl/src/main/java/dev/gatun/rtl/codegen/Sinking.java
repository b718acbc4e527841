package dev.gatun.rtl.codegen;

import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Op;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Computes each value as late as it can: in the innermost region around its users, or in each of a few regions if those together run
 * less often. Users come before their operands, so a multiplexer with costly arms has become a branch by the time that they are placed.
 */
final class Sinking {
    /** Bounds the growth of the code, since no costly node is computed in more places. */
    private static final int MAX_PLACES = 4;

    /** The cost of arms from which a branch beats computing both. */
    private static final double BRANCH_COST = 5;

    private final Cone cone;

    private Sinking(Cone cone) {
        this.cone = cone;
    }

    /** Fills in the code of a region with statements, and of all inside it. */
    static void run(Cone cone, Region top) {
        Sinking sinking = new Sinking(cone);
        for (Cone.Facts facts : cone.computed.reversed()) {
            if (!facts.users.isEmpty()) sinking.place(facts);
        }
        list(top);
    }

    private void place(Cone.Facts facts) {
        Map<Region, Item> items = new LinkedHashMap<>();
        for (Region region : regions(facts)) items.put(region, item(facts.node, region));
        for (Item user : facts.users) {
            Item outer = user;
            while (!items.containsKey(outer.region)) outer = Objects.requireNonNull(outer.region.owner);
            outer.needs.add(Objects.requireNonNull(items.get(outer.region)));
        }
    }

    /** None of them lies inside another. */
    private List<Region> regions(Cone.Facts facts) {
        if (facts.users.size() == 1) return List.of(facts.users.getFirst().region);
        Set<Region> using = new LinkedHashSet<>();
        for (Item user : facts.users) using.add(user.region);
        List<Region> outermost = new ArrayList<>();
        Region around = facts.users.getFirst().region;
        double chance = 0;
        for (Region region : using) {
            if (liesInside(region, using)) continue;
            outermost.add(region);
            around = around.around(region);
            chance += region.chance;
        }
        return isTrivial(facts.node) || (outermost.size() <= MAX_PLACES && chance < 0.99 * around.chance)
                ? outermost
                : List.of(around);
    }

    private static boolean liesInside(Region region, Set<Region> others) {
        for (Item owner = region.owner; owner != null; owner = owner.region.owner) {
            if (others.contains(owner.region)) return true;
        }
        return false;
    }

    /** Whether computing it again costs no more than keeping it would. */
    private boolean isTrivial(Node node) {
        for (int k = 0; k < node.arity(); k++) {
            if (cone.share.computes(node.operand(k))) return false;
        }
        return node.cost() <= 2 && !node.isChoice();
    }

    private Item item(Node node, Region region) {
        if (!node.isChoice()
                || region.depth + node.arity() / 2 > Statements.MAX_DEPTH
                || armsCost(node) < BRANCH_COST) {
            return cone.use(new Item(Item.Kind.COMPUTE, region, node));
        }
        Item first = cone.use(new Item(Item.Kind.CHOOSE, region, node.operand(0)));
        first.result = node;
        Item last = first;
        give(last.arm(true), node.operand(1));
        for (int k = 2; node.op() == Op.CASE && k < node.arity() - 2; k += 2) {
            last = last.arm(false).add(cone.use(new Item(Item.Kind.CHOOSE, last.arm(false), node.operand(k))));
            give(last.arm(true), node.operand(k + 1));
        }
        give(last.arm(false), node.operand(node.arity() - 1));
        return first;
    }

    private double armsCost(Node choice) {
        if (choice.op() == Op.MUX) return cone.shareOf(choice.operand(1)) + cone.shareOf(choice.operand(2));
        double cost = 0;
        for (int k = 1; k < choice.arity(); k += 2) cost += 1 + cone.shareOf(choice.operand(k));
        return cost;
    }

    private void give(Region region, Node value) {
        region.add(cone.use(new Item(Item.Kind.GIVE, region, value)));
    }

    /** Lists each statement after what it needs, depth first, which keeps few values alive at a time. */
    private static void list(Region region) {
        region.code.addAll(region.defaults);
        Deque<Item> stack = new ArrayDeque<>(region.statements);
        while (!stack.isEmpty()) {
            Item item = stack.getFirst();
            if (!item.needs.isEmpty()) {
                Item needed = item.needs.removeLast();
                if (!needed.listed) stack.push(needed);
            } else {
                stack.pop().listed = true;
                region.code.add(item);
                for (Region arm : item.arms()) list(arm);
            }
        }
    }
}
