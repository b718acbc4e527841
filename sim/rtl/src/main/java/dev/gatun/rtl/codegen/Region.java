package dev.gatun.rtl.codegen;

import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Slot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Code that runs under one chain of conditions: a task's whole body, or an arm of a branch. */
final class Region {
    /** The branch that this is an arm of. */
    final @Nullable Item owner;

    final int depth;

    /** A guess at how often it runs, from 0 to 1. */
    final double chance;

    /** Stores of defaults, which come before all statements. */
    final List<Item> defaults = new ArrayList<>(0);

    final List<Item> statements = new ArrayList<>(2);

    /** The statements that branch on each condition, in order. */
    final Map<Node, List<Item>> branches = new HashMap<>();

    /** All of its items, with each value before its first use. */
    final List<Item> code = new ArrayList<>(2);

    /** The slots whose old values are copied at its start, since something reads them after a store. */
    final Set<Slot> copies = new LinkedHashSet<>();

    Region(@Nullable Item owner, double share) {
        this.owner = owner;
        depth = owner == null ? 0 : owner.region.depth + 1;
        chance = owner == null ? 1 : owner.region.chance * share;
    }

    Region parent() {
        return Objects.requireNonNull(owner).region;
    }

    Item add(Item statement) {
        statement.index = statements.size();
        statements.add(statement);
        return statement;
    }

    /** The innermost region that has both in it. */
    Region around(Region other) {
        Region first = this;
        Region second = other;
        while (first != second) {
            if (first.depth >= second.depth) first = first.parent();
            else second = second.parent();
        }
        return first;
    }
}
