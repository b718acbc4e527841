package dev.gatun.rtl.model;

import dev.gatun.lanes.LaneProgram;
import dev.gatun.rtl.graph.Graph;
import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Op;
import dev.gatun.rtl.graph.Slot;
import dev.gatun.rtl.graph.Word;
import dev.gatun.rtl.graph.Words;
import dev.gatun.rtl.netlist.Cell;
import dev.gatun.rtl.netlist.Netlist;
import dev.gatun.rtl.run.Element;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A {@code $mem_v2}, as an array for each limb. Each has one more element, which stays 0 and is what a read out of range gives. A
 * write is first noted in slots of its own, so that every read of the round sees the old contents.
 */
final class MemoryCell {
    private static final int MAX_CONDITIONS = 16;

    private final Model model;
    private final Graph g;
    private final Words w;
    private final Nets nets;
    private final Cell cell;
    private final int width;
    private final int size;
    private final int addressBits;
    private final List<Slot> arrays;

    MemoryCell(Model model, Nets nets, Cell cell) {
        this.model = model;
        g = model.graph;
        w = new Words(g);
        this.nets = nets;
        this.cell = cell;
        width = cell.number("WIDTH");
        size = cell.number("SIZE");
        addressBits = cell.number("ABITS");
        if (size >= LaneProgram.MAX_STATE_BYTES || (long) width * size > Integer.MAX_VALUE) {
            throw cell.refusal("has " + (long) width * size + " bits, and the limit for a memory is 2^31");
        }
        arrays = Model.slots(width, size + 1);
        model.arrays.addAll(arrays);
        String contents = cell.text("INIT");
        BitSet known = new BitSet();
        BitSet ones = new BitSet();
        for (int k = 0; k < contents.length(); k++) {
            char bit = contents.charAt(contents.length() - 1 - k);
            if (bit == '0' || bit == '1') known.set(k);
            if (bit == '1') ones.set(k);
        }
        String name = Names.path(cell);
        model.elements.add(() -> new Element(
                Element.Kind.MEMORY,
                name,
                cell.place(),
                width,
                size,
                cell.number("OFFSET"),
                Model.offsets(arrays),
                known,
                ones));
    }

    Word read(int[] address) {
        Node index = index(address);
        Node safe = g.mux(isInRange(index), g.slice(index, 0, indexBits()), g.constant(size));
        return Word.of(width, k -> g.read(arrays.get(k), safe));
    }

    /** The read ports that have a clock, each as a flip-flop without its data. */
    static Map<Integer, Cell> clockedReads(Cell cell, Names names) {
        int width = cell.number("WIDTH");
        Map<Integer, Cell> reads = new TreeMap<>();
        for (int port = 0; port < cell.bits("RD_EN").length; port++) {
            if (!cell.flag("RD_CLK_ENABLE", port)) continue;
            Map<String, String> parameters =
                    new HashMap<>(Map.of("EN_POLARITY", "1", "ARST_POLARITY", "1", "SRST_POLARITY", "1"));
            parameters.put("CLK_POLARITY", cell.flag("RD_CLK_POLARITY", port) ? "1" : "0");
            Map<String, int[]> connections = new HashMap<>(Map.of("Q", cell.part("RD_DATA", port, width)));
            for (String pin : List.of("CLK", "EN", "ARST", "SRST"))
                connections.put(pin, cell.part("RD_" + pin, port, 1));
            for (String reset : List.of("ARST_VALUE", "SRST_VALUE"))
                parameters.put(reset, portsPart(cell, "RD_" + reset, port));
            names.initialise(cell.part("RD_DATA", port, width), portsPart(cell, "RD_INIT_VALUE", port));
            String type = cell.flag("RD_CE_OVER_SRST", port) ? "$sdffce" : "$sdffe";
            reads.put(port, new Cell(cell.name() + "$read" + port, type, cell.place(), parameters, connections));
        }
        return reads;
    }

    /** What a read port with a clock takes in, with the writes that it sees through to. */
    Word clockedData(int port) {
        int[] address = cell.part("RD_ADDR", port, addressBits);
        Word data = read(address);
        int writers = cell.bits("WR_CLK").length;
        for (int writer = 0; writer < writers; writer++) {
            if (!cell.flag("RD_TRANSPARENCY_MASK", port * writers + writer)) continue;
            Node same = w.eq(nets.word(address), nets.word(cell.part("WR_ADDR", writer, addressBits)));
            data = w.mux(
                    same,
                    w.merge(
                            nets.word(cell.part("WR_EN", writer, width)),
                            nets.word(cell.part("WR_DATA", writer, width)),
                            data),
                    data);
        }
        return data;
    }

    /** Later ports win. */
    void addWrites(Triggers triggers) {
        List<Update> updates = new ArrayList<>();
        List<Model.Write> writes = new ArrayList<>();
        for (int port = 0; port < cell.bits("WR_CLK").length; port++) {
            if (!cell.flag("WR_CLK_ENABLE", port))
                throw cell.refusal("is written without a clock. Write the memory in a block that has one.");
            int[] enables = cell.part("WR_EN", port, width);
            Node any = g.zero;
            for (int bit : Arrays.stream(enables).distinct().toArray()) any = g.or(any, nets.bit(bit));
            List<Node> conditions = new ArrayList<>(
                    List.of(triggers.edge(nets.bit(cell.bits("WR_CLK")[port]), cell.flag("WR_CLK_POLARITY", port))));
            addFactors(any, conditions);
            int[] address = cell.part("WR_ADDR", port, addressBits);
            Node index = index(Word.of(
                    address.length, k -> given(conditions, nets.word(address).limb(k))));
            conditions.add(isInRange(index));

            boolean whole = Arrays.stream(enables).allMatch(bit -> bit == enables[0] && bit != Netlist.X);
            Model.Write write = new Model.Write(
                    new Slot(1, 1),
                    new Slot(indexBits(), 1),
                    arrays,
                    Model.slots(width, 1),
                    whole ? List.of() : Model.slots(width, 1));
            Word data = nets.word(cell.part("WR_DATA", port, width));
            List<Update.Assign> assignments =
                    Model.assign(write.data(), Word.of(width, k -> given(conditions, data.limb(k))));
            assignments.addAll(Model.assign(write.masks(), nets.word(enables)));
            assignments.add(new Update.Assign(write.index(), g.slice(index, 0, indexBits())));
            assignments.add(new Update.Assign(write.flag(), g.one));
            updates.add(new Update.Guarded(conditions, assignments));
            writes.add(write);
        }
        if (!writes.isEmpty()) model.blocks.add(new Model.Block(Names.path(cell), updates, writes, false));
    }

    /** Yosys writes an enable as multiplexers with the conditions of the source's {@code if} statements, and 0 in the other arms. */
    private void addFactors(Node enable, List<Node> conditions) {
        Node rest = enable;
        while (rest.op() == Op.MUX
                && conditions.size() < MAX_CONDITIONS
                && (rest.operand(1).isConstant(0) || rest.operand(2).isConstant(0))) {
            boolean positive = rest.operand(2).isConstant(0);
            conditions.add(positive ? rest.operand(0) : g.not(rest.operand(0)));
            rest = rest.operand(positive ? 1 : 2);
        }
        conditions.add(rest);
    }

    /** It puts the same multiplexers before the address and the data. */
    private Node given(List<Node> conditions, Node value) {
        Node rest = value;
        while (rest.op() == Op.MUX) {
            if (conditions.contains(rest.operand(0))) rest = rest.operand(1);
            else if (conditions.contains(g.not(rest.operand(0)))) rest = rest.operand(2);
            else break;
        }
        return rest;
    }

    private Node index(int[] address) {
        return index(nets.word(address));
    }

    /** An address below the first gives an index past the last. One for a memory that starts below 0 is signed, and wraps. */
    private Node index(Word address) {
        int first = cell.number("OFFSET");
        Node low = w.low(w.slice(address, 0, Integer.SIZE));
        Node tooHigh = w.isSet(w.slice(address, Integer.SIZE, Math.max(0, addressBits - Integer.SIZE)));
        int bits = first < 0 ? Math.clamp(addressBits, 1, Integer.SIZE) : Integer.SIZE;
        return g.mux(
                first < 0 ? g.zero : tooHigh, g.constant(size), g.sub(low, g.constant(first & Graph.mask(bits)), bits));
    }

    private Node isInRange(Node index) {
        return g.less(index, g.constant(size));
    }

    private int indexBits() {
        return Integer.SIZE - Integer.numberOfLeadingZeros((size - 1) | 1);
    }

    private static String portsPart(Cell cell, String parameter, int port) {
        int width = cell.number("WIDTH");
        String bits = cell.text(parameter);
        return bits.substring(
                Math.max(0, bits.length() - (port + 1) * width), Math.max(0, bits.length() - port * width));
    }
}
