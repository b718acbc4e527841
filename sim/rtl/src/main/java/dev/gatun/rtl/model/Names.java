package dev.gatun.rtl.model;

import dev.gatun.rtl.graph.Slot;
import dev.gatun.rtl.netlist.Cell;
import dev.gatun.rtl.netlist.Netlist;
import dev.gatun.rtl.run.Element;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;

/** What the wires say of each net: a name, and an initial value. */
final class Names {
    private final List<Netlist.Wire> wires;

    /** One more than the index of a wire that names the net, and the net's place in it. */
    private final int[] named;

    private final int[] places;
    private final BitSet known = new BitSet();
    private final BitSet ones = new BitSet();

    Names(Netlist netlist) {
        wires = netlist.wires();
        named = new int[netlist.netCount()];
        places = new int[netlist.netCount()];
        for (int index = 0; index < wires.size(); index++) {
            Netlist.Wire wire = wires.get(index);
            initialise(wire.bits(), wire.initial());
            for (int k = 0; k < wire.bits().length; k++) {
                int net = wire.bits()[k];
                if (net >= Netlist.FIRST_NET && named[net] == 0 && !wire.hidden()) {
                    named[net] = index + 1;
                    places[net] = k;
                }
            }
        }
    }

    /** The name of what starts at a net, or else of the cell that drives it. */
    String of(int net, Cell driver) {
        if (net < 0 || net >= named.length || named[net] == 0) return driver.name();
        return wires.get(named[net] - 1).name() + (places[net] == 0 ? "" : "[" + places[net] + "]");
    }

    /** The element of the state that holds a cell's output. */
    Supplier<Element> element(Element.Kind kind, Cell cell, int[] bits, List<Slot> slots) {
        BitSet given = new BitSet();
        BitSet initial = new BitSet();
        for (int k = 0; k < bits.length; k++) {
            given.set(k, bits[k] >= 0 && known.get(bits[k]));
            initial.set(k, bits[k] >= 0 && ones.get(bits[k]));
        }
        return () -> new Element(
                kind, of(bits[0], cell), cell.place(), bits.length, 1, 0, Model.offsets(slots), given, initial);
    }

    /** Gives nets an initial value, from a string of bits. */
    void initialise(int[] bits, String value) {
        for (int k = 0; k < Math.min(bits.length, value.length()); k++) {
            char bit = value.charAt(value.length() - 1 - k);
            if (bits[k] >= 0 && (bit == '0' || bit == '1')) known.set(bits[k]);
            if (bits[k] >= 0 && bit == '1') ones.set(bits[k]);
        }
    }

    /** The same string for some nets, with x for those that have none. */
    String initial(int[] bits) {
        StringBuilder text = new StringBuilder();
        for (int bit : bits) text.append(bit < 0 || !known.get(bit) ? 'x' : ones.get(bit) ? '1' : '0');
        return text.reverse().toString();
    }

    /** Cells sort by this into their instances. */
    static String path(Cell cell) {
        return cell.name().replace("$flatten", "").replace("\\", "");
    }
}
