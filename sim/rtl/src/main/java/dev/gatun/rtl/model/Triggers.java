package dev.gatun.rtl.model;

import dev.gatun.rtl.graph.Graph;
import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Slot;
import dev.gatun.rtl.graph.Word;
import dev.gatun.rtl.model.Model.Trigger;
import dev.gatun.rtl.run.Control;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Collects what a round has to detect, and writes the updates that do so. */
final class Triggers {
    private record Kept(List<Slot> slots, Word value) {}

    private final Model model;
    private final Graph g;
    private final Map<Node, Trigger> resets = new LinkedHashMap<>();
    private final List<Node> levels = new ArrayList<>();
    private final List<Kept> latches = new ArrayList<>();
    private Node unstable;
    private Node busy;

    Triggers(Model model) {
        this.model = model;
        g = model.graph;
        unstable = g.zero;
        busy = g.zero;
    }

    /** Whether a clock has gone to a level in this round. Starting is no edge. */
    Node edge(Node clock, boolean rising) {
        if (clock.isNegation()) return edge(clock.operand(0), !rising);
        return clock.isConstant() ? g.zero : flag(model.clocks, clock, rising);
    }

    /** Whether a signal has become 1 in this round, or is 1 at the start. */
    Node activation(Node active) {
        return active.isConstant(0) ? g.zero : flag(resets, active, true);
    }

    /** Whether this is the first round of all. */
    Node start() {
        return activation(g.one);
    }

    /** Asks for rounds while a condition holds. */
    void level(Node condition) {
        levels.add(condition);
    }

    void latch(List<Slot> slots, Word value) {
        latches.add(new Kept(slots, value));
        model.watched.addAll(value.limbs());
    }

    /** The slots stand for the value wherever it is read, so rounds go on until both agree. */
    void cut(List<Slot> slots, Word value) {
        for (int k = 0; k < slots.size(); k++)
            unstable = g.or(unstable, g.not(g.eq(g.state(slots.get(k)), value.limb(k))));
        model.detection.addAll(Model.assign(slots, value));
        model.watched.addAll(value.limbs());
        model.maxRounds += value.width();
    }

    /** Writes the updates, and returns whether the design has settled in this round, other than at the start. */
    Node finish() {
        Node mode = g.state(model.mode);
        Node running = g.eq(mode, g.constant(Control.NORMAL));
        model.clocks.forEach((clock, trigger) -> detect(clock, trigger, running));
        resets.forEach((reset, trigger) -> detect(reset, trigger, g.not(g.eq(mode, g.constant(Control.RESTORING)))));
        model.watched.addAll(resets.keySet());
        model.watched.addAll(levels);
        for (Node condition : levels) busy = g.or(busy, condition);
        for (Kept latch : latches) {
            for (int k = 0; k < latch.slots.size(); k++) keep(latch.slots.get(k), latch.value.limb(k));
        }
        busy = g.or(busy, unstable);
        model.maxRounds += 2 * (model.clocks.size() + resets.size() + levels.size());
        model.detection.add(new Update.Assign(model.pending, busy));
        model.detection.add(new Update.Assign(
                model.rounds, g.mux(busy, g.add(g.state(model.rounds), g.one, Integer.SIZE), g.zero)));
        return g.and(running, g.not(busy));
    }

    private Node flag(Map<Node, Trigger> triggers, Node signal, boolean rising) {
        Trigger trigger = triggers.get(signal);
        if (trigger == null) {
            trigger = new Trigger();
            triggers.put(signal, trigger);
            model.common.add(trigger.last);
        }
        Slot flag = trigger.flags[rising ? 1 : 0];
        if (flag == null)
            trigger.flags[rising ? 1 : 0] = flag = model.commonSlots(1).getFirst();
        return g.state(flag);
    }

    private void detect(Node signal, Trigger trigger, Node counts) {
        Node changed = g.and(g.xor(signal, g.state(trigger.last)), g.and(counts, g.not(unstable)));
        for (int level = 0; level < 2; level++) {
            Slot flag = trigger.flags[level];
            if (flag == null) continue;
            Node fires = g.and(changed, level == 1 ? signal : g.not(signal));
            model.detection.add(new Update.Assign(flag, fires));
            busy = g.or(busy, fires);
        }
        keep(trigger.last, signal);
    }

    private void keep(Slot slot, Node value) {
        model.detection.add(
                new Update.Assign(slot, 0, slot.width(), g.state(slot), g.mux(unstable, g.state(slot), value)));
    }
}
