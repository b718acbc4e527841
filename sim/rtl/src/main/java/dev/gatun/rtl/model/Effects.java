package dev.gatun.rtl.model;

import dev.gatun.rtl.graph.Graph;
import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Slot;
import dev.gatun.rtl.graph.Word;
import dev.gatun.rtl.graph.Words;
import dev.gatun.rtl.netlist.Cell;
import dev.gatun.rtl.run.Effect;
import dev.gatun.rtl.run.Format;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/**
 * Prints and assertions. One that happens sets its flag and keeps its arguments, and Java does the rest before the next round. One
 * without a clock happens when the design has settled, if its condition or an argument has changed.
 */
final class Effects {
    private final Model model;
    private final Graph g;
    private final Words w;
    private final Nets nets;
    private final Triggers triggers;

    /** These wait for the condition that the design has settled. */
    private final List<Consumer<Node>> unclocked = new ArrayList<>();

    Effects(Model model, Nets nets, Triggers triggers, List<Cell> cells) {
        this.model = model;
        g = model.graph;
        w = new Words(g);
        this.nets = nets;
        this.triggers = triggers;
        List<Cell> ordered = new ArrayList<>(cells);
        // Within a block, Yosys counts the priority down.
        ordered.sort(Comparator.comparingLong(
                        (Cell cell) -> cell.text("PRIORITY").isEmpty() ? 0 : -(long) cell.number("PRIORITY"))
                .thenComparing(cell -> cell.place().replaceFirst(":[0-9]+$", ""))
                .thenComparingInt(cell -> cell.place().length())
                .thenComparing(Cell::place));
        List<Update> updates = new ArrayList<>();
        for (Cell cell : ordered) add(cell, updates);
        if (!updates.isEmpty()) model.blocks.add(new Model.Block("", updates, List.of(), true));
    }

    void finish(Node settled) {
        unclocked.forEach(effect -> effect.accept(settled));
    }

    private void add(Cell cell, List<Update> updates) {
        int[] bits = cell.has("ARGS") ? cell.bits("ARGS") : new int[0];
        Word arguments = nets.word(bits);
        String format = cell.text("FORMAT");
        try {
            Format.check(format, bits.length);
        } catch (IllegalArgumentException e) {
            throw cell.refusal("has a format that cannot be printed: " + e.getMessage());
        }
        boolean asserts = !cell.type().equals("$print");
        Node happens = g.and(nets.bit(cell.bit("EN")), asserts ? nets.is(cell.bit("A"), false) : g.one);
        Slot flag = model.commonSlots(1).getFirst();
        List<Slot> kept = model.commonSlots(bits.length);
        List<Update.Assign> assignments = Model.assign(kept, arguments);
        assignments.add(new Update.Assign(flag, g.one));
        assignments.add(new Update.Assign(model.effectFlag, g.one));
        String name = cell.name().contains("$") ? "" : Names.path(cell);
        if (asserts) model.assertions.add(new Model.Assertion(flag, name, cell.place()));
        model.effects.add(
                () -> new Effect(asserts, name, cell.place(), format, flag.offset(), bits.length, Model.offsets(kept)));

        if (cell.flag("TRG_ENABLE")) {
            int[] edges = cell.bits("TRG");
            Node fires = edges.length == 0 ? triggers.start() : g.zero;
            for (int k = 0; k < edges.length; k++)
                fires = g.or(fires, triggers.edge(nets.bit(edges[k]), cell.flag("TRG_POLARITY", k)));
            updates.add(new Update.Guarded(List.of(fires, happens), assignments));
            return;
        }
        model.watched.add(happens);
        model.watched.addAll(arguments.limbs());
        Slot happened = model.commonSlots(1).getFirst();
        Node isNew = g.or(
                g.not(g.state(happened)), asserts ? g.zero : g.not(w.eq(arguments, model.read(kept, bits.length))));
        unclocked.add(settled -> {
            model.detection.add(new Update.Guarded(List.of(settled, happens, isNew), assignments));
            model.detection.add(new Update.Guarded(List.of(settled), List.of(new Update.Assign(happened, happens))));
        });
    }
}
