package dev.gatun.rtl.model;

import dev.gatun.rtl.Port;
import dev.gatun.rtl.model.Rails.Quad;
import dev.gatun.rtl.netlist.Cell;
import dev.gatun.rtl.netlist.Netlist;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Rewrites a netlist so that two states simulate four. Each net keeps its number for its value, and has a <em>companion</em>, one net count
 * higher, that is 1 while it is x or z. Inputs, registers and memories have companions too, named with {@link #COMPANION}.
 */
public final class FourState {
    /** No name from Verilog has a space. */
    public static final String COMPANION = " (x)";

    private final Netlist netlist;
    private final Names names;
    private final Circuit circuit;
    private final Rails r;
    private final List<Netlist.Wire> wires;
    private final BitSet driven = new BitSet();

    private FourState(Netlist netlist) {
        this.netlist = netlist;
        names = new Names(netlist);
        int named = netlist.netCount();
        circuit = new Circuit(
                new Netlist(netlist.top(), 2 * named, netlist.ports(), netlist.wires(), netlist.cells()), names);
        r = new Rails(named, circuit.netCount - 2 * named);
        wires = new ArrayList<>(netlist.wires());
    }

    public static Netlist of(Netlist netlist) {
        return new FourState(netlist).rewrite();
    }

    public static int[] valuePlane(int[] bits) {
        return Arrays.stream(bits)
                .map(bit -> bit == Netlist.Z ? Netlist.ONE : Math.max(bit, Netlist.ZERO))
                .toArray();
    }

    public static int[] unknownPlane(int[] bits, int netCount) {
        return Arrays.stream(bits)
                .map(bit -> bit >= Netlist.FIRST_NET ? bit + netCount : bit < Netlist.ZERO ? Netlist.ONE : Netlist.ZERO)
                .toArray();
    }

    private Netlist rewrite() {
        List<RailMemory> memories =
                circuit.memories.stream().map(cell -> new RailMemory(r, cell)).toList();
        RailLogic logic = new RailLogic(r);
        LogicOrder order = LogicOrder.of(circuit.logic, circuit.netCount);
        for (int k = 0; k < order.size(); k++) {
            Cell cell = order.cell(k);
            r.origin = cell;
            if (Circuit.isLatch(cell)) addLatch(cell);
            else
                drive(
                        cell.bits("Y"),
                        cell.type().equals("$read")
                                ? memories.get(cell.number("MEMORY")).read(cell.bits("A"))
                                : logic.output(cell),
                        order.isCut(k));
        }
        for (Cell cell : circuit.flipFlops) addFlipFlop(cell, r.of(cell.bits("D", cell.bits("Q").length)));
        for (int k = 0; k < memories.size(); k++) {
            RailMemory memory = memories.get(k);
            MemoryCell.clockedReads(circuit.memories.get(k), names)
                    .forEach((port, register) -> addFlipFlop(register, memory.clockedData(port)));
            memory.finish();
        }
        circuit.effects.forEach(this::addEffect);
        List<Netlist.Terminal> ports = ports();
        for (int net = driven.nextClearBit(Netlist.FIRST_NET);
                net < netlist.netCount();
                net = driven.nextClearBit(net + 1)) r.drive(new int[] {net}, r.of(new int[] {Netlist.Z}));
        for (Netlist.Wire wire : netlist.wires())
            wires.add(new Netlist.Wire(
                    wire.name() + COMPANION, true, false, "", r.of(wire.bits()).unknown()));
        return new Netlist(netlist.top(), r.netCount(), ports, wires, r.cells);
    }

    /** An inout becomes an input and an output, since the cells now resolve its drivers. */
    private List<Netlist.Terminal> ports() {
        List<Netlist.Terminal> ports = new ArrayList<>();
        for (Netlist.Terminal port : netlist.ports()) {
            int[] set = circuit.inputs.get(port.name());
            if (set != null) {
                markDriven(set);
                ports.add(new Netlist.Terminal(port.name(), Port.Direction.INPUT, set));
                ports.add(new Netlist.Terminal(
                        port.name() + COMPANION, Port.Direction.INPUT, r.of(set).unknown()));
            }
            ports.add(new Netlist.Terminal(
                    port.name() + " (read)",
                    Port.Direction.OUTPUT,
                    Rails.joined(port.bits(), r.of(port.bits()).unknown())));
        }
        return ports;
    }

    /** What forces it acts at once if it is sure, and else at the next edge. */
    private void addFlipFlop(Cell cell, Quad data) {
        r.origin = cell;
        Quad held = r.of(cell, "Q");
        Quad next = cell.type().equals("$sdffce")
                ? enabled(cell, reset(cell, "SRST", data), held)
                : reset(cell, "SRST", enabled(cell, data, held));
        Map<String, Quad> pins =
                new HashMap<>(Map.of("CLK", shared(r.clock(cell.bit("CLK"), cell.flag("CLK_POLARITY")))));
        if (cell.has("ARST") || cell.has("ALOAD")) {
            Quad forcing = r.active(cell, cell.has("ARST") ? "ARST" : "ALOAD");
            Quad forced = cell.has("ARST")
                    ? r.constant(cell, "ARST_VALUE", held.width())
                    : r.of(cell.bits("AD", held.width()));
            pins.put("ALOAD", shared(r.ones(forcing)));
            pins.put("AD", forced);
            next = r.mux(forcing, forced, next);
        }
        pins.put("D", next);
        addRegisters(cell, "$aldff", pins);
    }

    /** It is open while it may be, and then takes x if that is not sure. */
    private void addLatch(Cell cell) {
        int width = cell.bits("Q").length;
        Map<String, Quad> pins = new HashMap<>();
        if (cell.has("D")) {
            Quad open = cell.has("ARST") ? r.or(r.active(cell, "EN"), r.active(cell, "ARST")) : r.active(cell, "EN");
            pins.put("EN", shared(r.not(r.zeros(open))));
            pins.put("D", r.spoilt(reset(cell, "ARST", r.of(cell.bits("D", width))), open.unknown()));
        }
        addRegisters(cell, "$dlatch", pins);
    }

    /** One for each plane, with what sets and clears single bits. */
    private void addRegisters(Cell cell, String type, Map<String, Quad> pins) {
        int[] bits = cell.bits("Q");
        if (bits.length == 0) return;
        if (cell.has("SET")) {
            Quad set = r.active(cell, "SET");
            Quad clear = r.active(cell, "CLR");
            int[] doubtful = r.and(r.or(set.unknown(), clear.unknown()), r.not(r.ones(clear)));
            pins.put("SET", new Quad(r.ones(set), doubtful));
            pins.put(
                    "CLR",
                    new Quad(r.or(r.ones(clear), doubtful), r.and(r.or(r.ones(set), r.ones(clear)), r.not(doubtful))));
        }
        pins.put("Q", r.of(bits));
        Map<String, String> parameters = new HashMap<>();
        Map<String, int[]> values = new HashMap<>();
        Map<String, int[]> unknowns = new HashMap<>();
        pins.forEach((pin, planes) -> {
            parameters.put(pin + "_POLARITY", pin.equals("CLK") ? cell.text("CLK_POLARITY") : "1");
            values.put(pin, planes.value());
            unknowns.put(pin, planes.unknown());
        });
        String name = names.of(bits[0], cell) + COMPANION;
        r.cells.add(new Cell(cell.name(), type, cell.place(), parameters, values));
        r.cells.add(new Cell(name, type, cell.place(), parameters, unknowns));
        String initial = names.initial(bits);
        wires.add(new Netlist.Wire(name, true, false, initial, bits));
        wires.add(new Netlist.Wire(
                name,
                true,
                false,
                initial.replace('1', '0').replace('x', '1'),
                r.of(bits).unknown()));
        markDriven(bits);
    }

    /** An assertion fails unless its condition is surely 1. The arguments' unknown plane follows their values. */
    private void addEffect(Cell cell) {
        r.origin = cell;
        Cell plain = cell.with("EN", r.ones(r.of(cell, "EN")));
        if (cell.has("A")) plain = plain.with("A", r.ones(r.of(cell, "A")));
        if (cell.has("ARGS"))
            plain = plain.with(
                    "ARGS",
                    Rails.joined(r.of(cell, "ARGS").value(), r.of(cell, "ARGS").unknown()));
        if (cell.has("TRG")) {
            int[] edges = cell.bits("TRG");
            plain = plain.with(
                    "TRG",
                    IntStream.range(0, edges.length)
                            .map(k -> r.clock(edges[k], cell.flag("TRG_POLARITY", k))[0])
                            .toArray());
        }
        r.cells.add(plain);
    }

    private Quad enabled(Cell cell, Quad value, Quad held) {
        return cell.has("EN") ? r.mux(r.active(cell, "EN"), value, held) : value;
    }

    private Quad reset(Cell cell, String port, Quad value) {
        return cell.has(port)
                ? r.mux(r.active(cell, port), r.constant(cell, port + "_VALUE", value.width()), value)
                : value;
    }

    /** A pin that is the same for both planes. */
    private static Quad shared(int[] bit) {
        return new Quad(bit, bit);
    }

    /** A loop is cut where it is with two states, and starts as x. Cuts of single planes could chase each other for ever. */
    private void drive(int[] bits, Quad value, boolean cut) {
        if (cut) {
            r.driveCut(bits, value);
            wires.add(new Netlist.Wire(
                    r.origin.name(),
                    true,
                    false,
                    "1".repeat(bits.length),
                    r.of(bits).unknown()));
        } else {
            r.drive(bits, value);
        }
        markDriven(bits);
    }

    private void markDriven(int[] bits) {
        for (int bit : bits) driven.set(Math.max(0, bit));
    }
}
