package dev.gatun.rtl.netlist;

import dev.gatun.rtl.DesignException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Puts a copy of each module in place of its instances. The nets that a port joins become one, by union and find. */
final class Flattening {
    private static final int MAX_DEPTH = 200;
    private static final long MAX_SIZE = 200_000_000;

    /** A cell counts as so many nets towards the limit. */
    private static final int CELL_SIZE = 10;

    private final Map<String, Netlist> modules;
    private final String origin;
    private final Map<String, Long> sizes = new HashMap<>();
    private final List<Netlist.Wire> wires = new ArrayList<>();
    private final List<Cell> cells = new ArrayList<>();
    private int[] joined = new int[Netlist.FIRST_NET];
    private int netCount = Netlist.FIRST_NET;

    private Flattening(Map<String, Netlist> modules, String origin) {
        this.modules = modules;
        this.origin = origin;
    }

    static Netlist of(Map<String, Netlist> modules, @Nullable String wanted, String origin) {
        Set<String> roots = new TreeSet<>(modules.keySet());
        modules.values().forEach(module -> module.cells().forEach(cell -> roots.remove(cell.type())));
        Netlist top = modules.get(
                wanted != null || roots.size() != 1 ? wanted : roots.iterator().next());
        if (top == null) {
            throw new DesignException(
                    origin + (wanted == null ? " does not say which module is the top" : " has no module " + wanted)
                            + ". Name one of: " + String.join(", ", roots));
        }
        Flattening flattening = new Flattening(modules, origin);
        flattening.size(top, 0);
        return top.cells().stream().anyMatch(cell -> modules.containsKey(cell.type())) ? flattening.flatten(top) : top;
    }

    private long size(Netlist module, int depth) {
        Long known = sizes.get(module.top());
        if (known != null) return known;
        if (depth > MAX_DEPTH)
            throw new DesignException(
                    origin + ": the module " + module.top() + " contains itself, or lies over " + MAX_DEPTH + " deep");
        long size = module.netCount();
        for (Cell cell : module.cells()) {
            Netlist inner = modules.get(cell.type());
            size += CELL_SIZE + (inner == null ? 0 : size(inner, depth + 1));
            if (size > MAX_SIZE)
                throw new DesignException(
                        origin + ": the module " + module.top() + " has over 20 million cells or 200 million nets");
        }
        sizes.put(module.top(), size);
        return size;
    }

    private Netlist flatten(Netlist top) {
        joined = new int
                [Netlist.FIRST_NET
                        + Objects.requireNonNull(sizes.get(top.top())).intValue()];
        Arrays.setAll(joined, net -> net);
        copy(top, "");
        wires.forEach(wire -> resolve(wire.bits()));
        cells.forEach(cell -> cell.connections().values().forEach(this::resolve));
        top.ports().forEach(port -> resolve(port.bits()));
        return new Netlist(top.top(), netCount, top.ports(), wires, cells);
    }

    /** Returns what the module's bits have become. */
    private IntUnaryOperator copy(Netlist module, String prefix) {
        int shift = netCount - Netlist.FIRST_NET;
        netCount += module.netCount() - Netlist.FIRST_NET;
        IntUnaryOperator moved = bit -> bit < Netlist.FIRST_NET ? bit : bit + shift;
        for (Netlist.Wire wire : module.wires()) {
            int[] bits = Arrays.stream(wire.bits()).map(moved).toArray();
            wires.add(new Netlist.Wire(prefix + wire.name(), wire.hidden(), wire.signed(), wire.initial(), bits));
        }
        for (Cell cell : module.cells()) {
            Map<String, int[]> connections = new HashMap<>();
            cell.connections()
                    .forEach((port, bits) ->
                            connections.put(port, Arrays.stream(bits).map(moved).toArray()));
            Netlist inner = modules.get(cell.type());
            if (inner == null) {
                cells.add(new Cell(
                        prefix + cell.name(), cell.type(), cell.place(), cell.parameters(), Map.copyOf(connections)));
                continue;
            }
            if (!cell.parameters().isEmpty())
                throw cell.refusal("still has parameters. Run Yosys's hierarchy before write_json.");
            IntUnaryOperator inside = copy(inner, prefix + cell.name() + ".");
            for (Netlist.Terminal port : inner.ports()) {
                int[] outside = connections.getOrDefault(port.name(), new int[0]);
                connections.remove(port.name());
                for (int k = 0; k < Math.min(outside.length, port.bits().length); k++)
                    join(outside[k], inside.applyAsInt(port.bits()[k]));
            }
            if (!connections.isEmpty())
                throw cell.refusal("connects ports that its module lacks: " + new TreeSet<>(connections.keySet()));
        }
        return moved;
    }

    /** The lesser stands for both, so a constant always does. */
    private void join(int one, int other) {
        int greater = Math.max(find(one), find(other));
        if (greater >= Netlist.FIRST_NET) joined[greater] = Math.min(find(one), find(other));
    }

    private int find(int bit) {
        int root = bit;
        while (root >= Netlist.FIRST_NET && joined[root] != root) root = joined[root];
        if (bit >= Netlist.FIRST_NET) joined[bit] = root;
        return root;
    }

    private void resolve(int[] bits) {
        Arrays.setAll(bits, k -> find(bits[k]));
    }
}
