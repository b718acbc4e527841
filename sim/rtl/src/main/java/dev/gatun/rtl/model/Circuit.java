package dev.gatun.rtl.model;

import dev.gatun.rtl.DesignException;
import dev.gatun.rtl.Port;
import dev.gatun.rtl.netlist.Cell;
import dev.gatun.rtl.netlist.Netlist;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A netlist's cells, sorted by what they do, with one driver for each net. An asynchronous read of a memory becomes a cell {@code
 * $read}. Where tri-state drivers share a net, each gets one of its own, and a cell {@link #RESOLVE} joins them. With two states that is their OR.
 */
final class Circuit {
    static final String RESOLVE = "$resolve";

    private static final Set<String> IGNORED =
            Set.of("$scopeinfo", "$cover", "$live", "$fair", "$specify2", "$specify3", "$specrule", "$input_port");
    private static final Set<String> FLIP_FLOPS = Set.of(
            "$dff", "$dffe", "$adff", "$adffe", "$sdff", "$sdffe", "$sdffce", "$aldff", "$aldffe", "$dffsr", "$dffsre");
    private static final Set<String> LATCHES = Set.of("$dlatch", "$adlatch", "$dlatchsr", "$sr");
    private static final Set<String> EFFECTS = Set.of("$print", "$check", "$assert", "$assume");

    /** Those whose output follows their inputs at once, latches among them. */
    final List<Cell> logic = new ArrayList<>();

    final List<Cell> flipFlops = new ArrayList<>();
    final List<Cell> memories = new ArrayList<>();
    final List<Cell> effects = new ArrayList<>();

    /** The nets that the host sets for each port. They are the port's own unless the design drives that too. */
    final Map<String, int[]> inputs = new HashMap<>();

    int netCount;

    private final BitSet driven = new BitSet();
    private final BitSet shared = new BitSet();

    Circuit(Netlist netlist, Names names) {
        netCount = netlist.netCount();
        for (Cell cell : netlist.cells()) sort(Gates.widened(cell));
        for (Netlist.Terminal port : netlist.ports()) {
            if (port.direction() != Port.Direction.OUTPUT) inputs.put(port.name(), port.bits());
        }
        inputs.values().forEach(this::drive);
        for (List<Cell> cells : List.of(logic, flipFlops)) cells.forEach(cell -> drive(output(cell)));
        if (!shared.isEmpty()) resolve(netlist, names);
    }

    static boolean isLatch(Cell cell) {
        return LATCHES.contains(cell.type());
    }

    static int[] output(Cell cell) {
        return cell.bits(cell.has("Q") ? "Q" : "Y");
    }

    private void sort(Cell cell) {
        String type = cell.type();
        if (IGNORED.contains(type) || cell.text("FLAVOR").matches("cover|live|fair")) return;
        if (FLIP_FLOPS.contains(type)) {
            flipFlops.add(cell);
        } else if (EFFECTS.contains(type)) {
            effects.add(cell);
        } else if (type.equals("$mem_v2")) {
            addMemory(cell);
        } else if (LATCHES.contains(type) || Logic.knows(type)) {
            logic.add(cell);
        } else if (type.startsWith("$mem")) {
            throw cell.refusal("cannot be simulated. Run Yosys's memory_collect before write_json.");
        } else if (type.startsWith("$")) {
            throw cell.refusal(
                    "cannot be simulated. It is for formal verification, or comes from a pass such as alumacc or fsm.");
        } else {
            throw cell.refusal("is an instance of a module that has no body. Add that module's source.");
        }
    }

    private void addMemory(Cell cell) {
        int width = cell.number("WIDTH");
        if (width < 1 || cell.number("SIZE") < 1 || cell.number("ABITS") < 0) throw cell.refusal("has no bits");
        for (int port = 0; port < cell.bits("RD_EN").length; port++) {
            int[] data = cell.part("RD_DATA", port, width);
            if (cell.flag("RD_CLK_ENABLE", port)) {
                drive(data);
            } else {
                Map<String, int[]> connections =
                        Map.of("A", cell.part("RD_ADDR", port, cell.number("ABITS")), "Y", data);
                logic.add(new Cell(
                        cell.name(),
                        "$read",
                        cell.place(),
                        Map.of("MEMORY", Integer.toBinaryString(memories.size())),
                        connections));
            }
        }
        memories.add(cell);
    }

    private void drive(int[] bits) {
        for (int bit : bits) {
            if (bit >= Netlist.FIRST_NET) (driven.get(bit) ? shared : driven).set(bit);
        }
    }

    private void resolve(Netlist netlist, Names names) {
        BitSet floating = floatingNets();
        Map<Integer, List<Integer>> parts = new TreeMap<>();
        Map<Integer, Cell> firm = new HashMap<>();
        Map<Integer, Cell> anyDriver = new HashMap<>();
        for (List<Cell> cells : List.of(logic, flipFlops)) {
            cells.replaceAll(cell -> {
                int[] bits = output(cell);
                for (int k = 0; k < bits.length; k++) {
                    if (!isShared(bits[k])) continue;
                    anyDriver.put(bits[k], cell);
                    Cell other = canFloat(cell, k, floating) ? null : firm.put(bits[k], cell);
                    if (other != null)
                        throw conflict(
                                names.of(bits[k], cell), cell, other.place().isEmpty() ? other.name() : other.place());
                }
                int[] own = apart(bits, parts);
                return Arrays.equals(own, bits) ? cell : cell.with(cell.has("Q") ? "Q" : "Y", own);
            });
        }
        for (Netlist.Terminal port : netlist.ports()) {
            for (int bit : port.direction() == Port.Direction.INPUT ? port.bits() : new int[0]) {
                Cell driver = anyDriver.get(bit);
                if (driver != null) throw conflict(port.name(), driver, "outside, since it is an input");
            }
            inputs.computeIfPresent(port.name(), (_, bits) -> apart(bits, parts));
        }
        parts.forEach((net, own) -> {
            Map<String, int[]> connections =
                    Map.of("A", own.stream().mapToInt(bit -> bit).toArray(), "Y", new int[] {net});
            logic.add(new Cell(RESOLVE + net, RESOLVE, "", Map.of(), connections));
        });
    }

    private static DesignException conflict(String name, Cell driver, String other) {
        return new DesignException((driver.place().isEmpty() ? "" : driver.place() + ": ") + name
                + " is also driven from " + other + ". Give it one driver, or let the others be z.");
    }

    /** The nets that can be z, through any number of multiplexers. */
    private BitSet floatingNets() {
        BitSet floating = new BitSet();
        for (int count = -1; count != floating.cardinality(); ) {
            count = floating.cardinality();
            for (Cell cell : logic) {
                int[] bits = output(cell);
                for (int k = 0; k < bits.length; k++) {
                    if (bits[k] >= 0 && canFloat(cell, k, floating)) floating.set(bits[k]);
                }
            }
        }
        return floating;
    }

    private static boolean canFloat(Cell cell, int index, BitSet floating) {
        if (cell.type().equals("$tribuf") || cell.type().equals("$_TBUF_")) return true;
        if (!cell.type().equals("$mux") && !cell.type().equals("$pmux")) return false;
        for (String port : List.of("A", "B")) {
            int[] bits = cell.bits(port);
            for (int k = index; k < bits.length; k += output(cell).length) {
                if (bits[k] == Netlist.Z || (bits[k] >= 0 && floating.get(bits[k]))) return true;
            }
        }
        return false;
    }

    private boolean isShared(int bit) {
        return bit >= Netlist.FIRST_NET && shared.get(bit);
    }

    /** The bits with a new net for each that is shared. */
    private int[] apart(int[] bits, Map<Integer, List<Integer>> parts) {
        int[] own = bits.clone();
        for (int k = 0; k < own.length; k++) {
            if (!isShared(bits[k])) continue;
            own[k] = netCount++;
            parts.computeIfAbsent(bits[k], _ -> new ArrayList<>()).add(own[k]);
        }
        return own;
    }
}
