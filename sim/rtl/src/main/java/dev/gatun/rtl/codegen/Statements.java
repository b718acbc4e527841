package dev.gatun.rtl.codegen;

import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Op;
import dev.gatun.rtl.model.Update;
import dev.gatun.rtl.model.Update.Assign;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Wins back the {@code if} and {@code case} statements that became multiplexers. The tree of multiplexers before a register turns into
 * branches with stores, an arm that keeps the old value into nothing, and registers share the branches on one condition.
 *
 * <p>A value that several arms have in common was a default in the source. It is stored first, and then counts as the old value.
 */
final class Statements {
    /** Below this depth of branches, and of defaults upon defaults, multiplexers are left as values. */
    static final int MAX_DEPTH = 60;

    private final Cone cone;
    private final Region top = new Region(null, 1);

    private Statements(Cone cone) {
        this.cone = cone;
    }

    static Region of(Cone cone) {
        Statements statements = new Statements(cone);
        for (Update update : cone.share.updates) {
            switch (update) {
                case Assign assign ->
                    statements.assign(assign, assign.value(), new Place(statements.top, -1), assign.held(), 0);
                case Update.Guarded guarded -> statements.guard(guarded);
            }
        }
        return statements.top;
    }

    /** Where the next statement for one target may go: in a region, after the statement with an index. */
    private static final class Place {
        final Region region;
        int after;

        Place(Region region, int after) {
            this.region = region;
            this.after = after;
        }
    }

    private void guard(Update.Guarded guarded) {
        Region region = top;
        for (Node condition : guarded.conditions()) {
            if (condition.isConstant(0)) return;
            if (!condition.isConstant()) region = enter(new Place(region, -1), condition, true, false);
        }
        for (Assign assign : guarded.assignments()) region.add(store(assign, assign.value(), region));
    }

    /** {@code present} is what the target is known to have. */
    private void assign(Assign target, Node value, Place place, @Nullable Node present, int depth) {
        if (value == present) return;
        if (opens(value, depth) && place.region.depth < MAX_DEPTH) branch(target, value, place, present, depth);
        else place.after = place.region.add(store(target, value, place.region)).index;
    }

    private void branch(Assign target, Node choice, Place place, @Nullable Node known, int depth) {
        if (isBetterAsValue(choice, place.region, known)) {
            place.after = place.region.add(store(target, choice, place.region)).index;
            return;
        }
        Node present = known;
        Node common = commonValue(choice, known, depth);
        if (common != null) {
            if (common.isConstant() && place.after < 0) place.region.defaults.add(store(target, common, place.region));
            else if (common.isChoice() && cone.share.computes(common)) branch(target, common, place, known, depth + 1);
            else assign(target, common, place, known, depth + 1);
            present = common;
        }
        if (choice.op() == Op.MUX && choice.operand(1) != present && choice.operand(2) != present) {
            Item both = test(place, choice.operand(0));
            assign(target, choice.operand(1), new Place(both.arm(true), -1), present, depth + 1);
            assign(target, choice.operand(2), new Place(both.arm(false), -1), present, depth + 1);
            return;
        }
        // The arms exclude each other, so their order is free.
        int before = place.after;
        for (int arm : arms(choice)) {
            if (choice.operand(arm) == present) continue;
            Place own = new Place(place.region, before);
            Region region = choice.op() == Op.MUX
                    ? enter(own, choice.operand(0), arm == 1, true)
                    : enter(own, choice.operand(arm - 1), true, false);
            assign(target, choice.operand(arm), new Place(region, -1), present, depth + 1);
            place.after = Math.max(place.after, own.after);
        }
    }

    /** A choice between two cheap values, on a condition that decides little else, may well follow the data. */
    private boolean isBetterAsValue(Node choice, Region region, @Nullable Node present) {
        if (choice.op() != Op.MUX
                || region.branches.containsKey(choice.operand(0))
                || cone.of(choice.operand(0)).decisions > 2) return false;
        for (int arm = 1; arm <= 2; arm++) {
            Node value = choice.operand(arm);
            if (value == present || value.isChoice() || cone.shareOf(value) > 2) return false;
        }
        return true;
    }

    /** The best value to store before the branches, if any. None is, if an arm keeps what the target has. */
    private @Nullable Node commonValue(Node choice, @Nullable Node present, int depth) {
        Map<Node, int[]> leaves = new LinkedHashMap<>();
        for (int arm : arms(choice)) count(choice.operand(arm), arm, depth + 1, leaves);
        if (leaves.containsKey(present) || depth >= MAX_DEPTH) return null;
        Node best = null;
        int most = 1;
        for (Map.Entry<Node, int[]> leaf : leaves.entrySet()) {
            Node value = leaf.getKey();
            int count = leaf.getValue()[0];
            // A case's last condition is that no other holds, which a default saves computing.
            boolean last = choice.op() == Op.CASE && value == choice.operand(choice.arity() - 1);
            boolean onlyHere = value.isChoice() && cone.share.computes(value) && cone.of(value).uses == count;
            int worth = (leaf.getValue()[1] < 0 || last ? count : 0) + (last ? 1 : 0);
            if (worth > most && (onlyHere || (!value.isChoice() && cone.of(value).cost <= 2))) {
                best = value;
                most = worth;
            }
        }
        return best;
    }

    /** Notes for each leaf of a tree of choices how often it occurs, and in which arm of the root, or -1 if in several. */
    private void count(Node value, int arm, int depth, Map<Node, int[]> leaves) {
        if (opens(value, depth)) {
            for (int inner : arms(value)) count(value.operand(inner), arm, depth + 1, leaves);
            return;
        }
        int[] seen = leaves.get(value);
        if (seen == null) {
            seen = new int[] {0, arm};
            leaves.put(value, seen);
        }
        seen[0]++;
        if (seen[1] != arm) seen[1] = -1;
    }

    private boolean opens(Node value, int depth) {
        return value.isChoice() && depth < MAX_DEPTH && cone.share.computes(value) && cone.of(value).uses == 1;
    }

    /** Which of a choice's operands are values. */
    private static int[] arms(Node choice) {
        int[] arms = new int[choice.op() == Op.MUX ? 2 : choice.arity() / 2];
        for (int k = 0; k < arms.length; k++) arms[k] = choice.op() == Op.MUX ? k + 1 : 2 * k + 1;
        return arms;
    }

    /** The region in which a condition holds, or fails. A conjunction may become two branches, with the more used one outside. */
    private Region enter(Place place, Node condition, boolean holds, boolean maySplit) {
        if (!cone.share.computes(condition)) return test(place, condition).arm(holds);
        if (condition.isNegation()) return enter(place, condition.operand(0), !holds, maySplit);
        boolean splits = maySplit
                && condition.op() == (holds ? Op.AND : Op.OR)
                && condition.operand(0).width() == 1
                && condition.operand(1).width() == 1
                && cone.of(condition).uses == cone.of(condition).decisions
                && place.region.depth < MAX_DEPTH
                && !place.region.branches.containsKey(condition);
        if (!splits) return test(place, condition).arm(holds);
        int outer = cone.of(condition.operand(1)).uses > cone.of(condition.operand(0)).uses ? 1 : 0;
        Region inside = enter(place, condition.operand(outer), holds, false);
        return enter(new Place(inside, -1), condition.operand(1 - outer), holds, true);
    }

    /** The first branch on a condition that comes late enough, or else a new one. */
    private Item test(Place place, Node condition) {
        List<Item> known = place.region.branches.computeIfAbsent(condition, _ -> new ArrayList<>(1));
        if (known.isEmpty() || known.getLast().index <= place.after)
            known.add(place.region.add(cone.use(new Item(Item.Kind.IF, place.region, condition))));
        int first = 0;
        while (known.get(first).index <= place.after) first++;
        place.after = known.get(first).index;
        return known.get(first);
    }

    private Item store(Assign target, Node value, Region region) {
        Item store = cone.use(new Item(Item.Kind.STORE, region, value));
        store.target = target;
        return store;
    }
}
