package dev.gatun.rtl.model;

import dev.gatun.rtl.graph.Graph;
import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Op;
import dev.gatun.rtl.graph.Slot;
import dev.gatun.rtl.graph.Word;
import dev.gatun.rtl.graph.Words;
import dev.gatun.rtl.netlist.Cell;
import java.util.ArrayList;
import java.util.List;

/** Flip-flops and latches. A cell's ports say which kind it is. */
final class Registers {
    /** A register that is assigned in more pieces than this is cheaper to put together than to update piece by piece. */
    private static final int MAX_PIECES = 6;

    private final Model model;
    private final Graph g;
    private final Words w;
    private final Nets nets;
    private final Triggers triggers;

    Registers(Model model, Nets nets, Triggers triggers) {
        this.model = model;
        g = model.graph;
        w = new Words(g);
        this.nets = nets;
        this.triggers = triggers;
    }

    /** What a latch's output is, given what it has stored. */
    Word latch(Cell cell, Word stored) {
        int width = stored.width();
        Word value = cell.has("D") ? w.mux(active(cell, "EN"), nets.word(cell.bits("D", width)), stored) : stored;
        return setAndCleared(
                cell, w.mux(active(cell, "ARST"), nets.word(cell.constant("ARST_VALUE", 0, width)), value));
    }

    void flipFlop(Cell cell, List<Slot> slots, Word data) {
        Word held = model.read(slots, data.width());
        List<Update> updates = new ArrayList<>();
        if (cell.has("SET")) {
            triggers.level(g.not(w.eq(setAndCleared(cell, held), held)));
            updates.addAll(Model.assign(
                    slots,
                    setAndCleared(
                            cell,
                            Word.of(data.width(), k -> next(cell, held, data, k * Long.SIZE, data.limbWidth(k))))));
        } else {
            for (int k = 0; k < slots.size(); k++) {
                int end = data.limbWidth(k);
                for (int shift : pieces(data.limb(k)).reversed()) {
                    Node now = g.slice(held.limb(k), shift, end - shift);
                    updates.add(new Update.Assign(
                            slots.get(k),
                            shift,
                            end - shift,
                            now,
                            next(cell, held, data, k * Long.SIZE + shift, end - shift)));
                    end = shift;
                }
            }
        }
        model.blocks.add(new Model.Block(Names.path(cell), updates, List.of(), false));
    }

    /** Where the pieces start. Parts that the source assigns under different conditions come from different multiplexers. */
    private static List<Integer> pieces(Node data) {
        List<Integer> starts = new ArrayList<>(List.of(0));
        boolean lastChose = false;
        for (int k = 0; data.op() == Op.BITS && k < data.arity(); k++) {
            boolean chooses = data.operand(k).isChoice()
                    && data.field(k).width() == data.operand(k).width();
            if ((chooses || lastChose) && data.field(k).to() > 0)
                starts.add(data.field(k).to());
            lastChose = chooses;
        }
        return starts.size() <= MAX_PIECES ? starts : List.of(0);
    }

    /** An asynchronous reset or load acts when it begins, and again at each edge of the clock while it lasts. */
    private Node next(Cell cell, Word held, Word data, int from, int width) {
        Node now = w.low(w.slice(held, from, width));
        Node enabled = cell.has("EN") ? active(cell, "EN") : g.one;
        Node reset = active(cell, "SRST");
        Node resetValue = w.low(nets.word(cell.constant("SRST_VALUE", from, width)));
        Node value = w.low(w.slice(data, from, width));
        value = cell.type().equals("$sdffce")
                ? g.mux(enabled, g.mux(reset, resetValue, value), now)
                : g.mux(reset, resetValue, g.mux(enabled, value, now));
        Node forcing = g.or(active(cell, "ARST"), active(cell, "ALOAD"));
        Node forced = w.low(
                cell.has("AD")
                        ? w.slice(nets.word(cell.bits("AD")), from, width)
                        : nets.word(cell.constant("ARST_VALUE", from, width)));
        Node edge = triggers.edge(nets.bit(cell.bit("CLK")), cell.flag("CLK_POLARITY"));
        return g.mux(edge, g.mux(forcing, forced, value), g.mux(triggers.activation(forcing), forced, now));
    }

    private Word setAndCleared(Cell cell, Word value) {
        if (!cell.has("SET")) return value;
        Word set = nets.word(cell.bits("SET", value.width()));
        Word clear = nets.word(cell.bits("CLR", value.width()));
        return w.each(
                w.each(value, cell.flag("SET_POLARITY") ? set : w.not(set), g::or),
                cell.flag("CLR_POLARITY") ? w.not(clear) : clear,
                g::and);
    }

    /** A port that the cell lacks is never active. */
    private Node active(Cell cell, String port) {
        return cell.has(port) ? nets.is(cell.bit(port), cell.flag(port + "_POLARITY")) : g.zero;
    }
}
