package dev.gatun.rtl.model;

import dev.gatun.rtl.netlist.Cell;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Orders combinational cells so that each follows those that it reads.
 *
 * <p>A cycle among words may be none among bits, as in a carry chain. So the cells of a cycle that work bit by bit are first split.
 * In a cycle that remains, a depth-first search <em>cuts</em> the cell that it meets again: its readers take a stored value.
 */
final class LogicOrder {
    /** A buffer that is always cut. */
    static final String CUT = "$cut";

    private static final Set<String> BITWISE =
            Set.of("$not", "$pos", "$buf", "$and", "$or", "$xor", "$xnor", "$mux", "$pmux", "$bwmux", "$tribuf");

    private final List<Cell> cells;

    /** One more than the index of each net's cell. */
    private final int[] drivers;

    private final int[][] reads;
    private final int[] order;
    private final BitSet cuts = new BitSet();

    private LogicOrder(List<Cell> cells, int netCount) {
        this.cells = cells;
        drivers = new int[netCount];
        for (int k = 0; k < cells.size(); k++) {
            cuts.set(k, cells.get(k).type().equals(CUT));
            for (int bit : Circuit.output(cells.get(k))) {
                if (bit > 1 && !cuts.get(k)) drivers[bit] = k + 1;
            }
        }
        reads = new int[cells.size()][];
        for (int k = 0; k < reads.length; k++) reads[k] = readBy(cells.get(k));
        order = search(reads, IntStream.range(0, reads.length).toArray(), cuts, new int[reads.length]);
    }

    static LogicOrder of(List<Cell> cells, int netCount) {
        LogicOrder whole = new LogicOrder(cells, netCount);
        if (whole.cuts.isEmpty()) return whole;
        BitSet cyclic = whole.cyclic();
        List<Cell> split = new ArrayList<>();
        for (int k = 0; k < cells.size(); k++) {
            Cell cell = cells.get(k);
            if (!cyclic.get(k) || !BITWISE.contains(cell.type())) split.add(cell);
            else for (int bit = 0; bit < cell.bits("Y").length; bit++) split.add(oneBit(cell, bit));
        }
        return new LogicOrder(split, netCount);
    }

    int size() {
        return order.length;
    }

    Cell cell(int place) {
        return cells.get(order[place]);
    }

    boolean isCut(int place) {
        return cuts.get(order[place]);
    }

    /** The cell whose output a bit is at all times, which rules out one that is cut. */
    @Nullable
    Cell driver(int bit) {
        return bit < 0 || drivers[bit] == 0 || cuts.get(drivers[bit] - 1) ? null : cells.get(drivers[bit] - 1);
    }

    private int[] readBy(Cell cell) {
        int[] read = new int[4];
        int count = 0;
        for (String port : new TreeSet<>(cell.connections().keySet())) {
            for (int bit : Cell.isOutput(port) ? new int[0] : cell.bits(port)) {
                if (bit < 0 || drivers[bit] == 0 || (count > 0 && read[count - 1] == drivers[bit] - 1)) continue;
                if (count == read.length) read = Arrays.copyOf(read, 2 * count);
                read[count++] = drivers[bit] - 1;
            }
        }
        return Arrays.copyOf(read, count);
    }

    /** Returns the postorder, marks the targets of back edges, and notes for each cell the root of its tree. */
    private static int[] search(int[][] edges, int[] roots, BitSet metAgain, int[] trees) {
        int[] finished = new int[edges.length];
        int[] next = new int[edges.length];
        int[] stack = new int[edges.length];
        boolean[] seen = new boolean[edges.length];
        boolean[] open = new boolean[edges.length];
        int count = 0;
        for (int root : roots) {
            if (seen[root]) continue;
            seen[root] = open[root] = true;
            stack[0] = root;
            for (int depth = 0; depth >= 0; ) {
                int top = stack[depth];
                if (next[top] == edges[top].length) {
                    open[top] = false;
                    trees[top] = root;
                    finished[count++] = stack[depth--];
                    continue;
                }
                int target = edges[top][next[top]++];
                if (open[target]) metAgain.set(target);
                if (seen[target]) continue;
                seen[target] = open[target] = true;
                stack[++depth] = target;
            }
        }
        return finished;
    }

    /** The cells that lie on a cycle, by Kosaraju's algorithm: each strongly connected component with a cycle has a cut. */
    private BitSet cyclic() {
        int[] counts = new int[reads.length];
        for (int[] read : reads) {
            for (int cell : read) counts[cell]++;
        }
        int[][] readers = new int[reads.length][];
        Arrays.setAll(readers, k -> new int[counts[k]]);
        for (int k = 0; k < reads.length; k++) {
            for (int cell : reads[k]) readers[cell][--counts[cell]] = k;
        }
        int[] components = new int[reads.length];
        search(
                readers,
                IntStream.range(0, order.length)
                        .map(k -> order[order.length - 1 - k])
                        .toArray(),
                new BitSet(),
                components);
        BitSet withCycles = new BitSet();
        cuts.stream().forEach(cell -> withCycles.set(components[cell]));
        BitSet cyclic = new BitSet();
        for (int k = 0; k < reads.length; k++) cyclic.set(k, withCycles.get(components[k]));
        return cyclic;
    }

    private static Cell oneBit(Cell cell, int index) {
        int width = cell.bits("Y").length;
        Map<String, int[]> connections = new HashMap<>();
        cell.connections().forEach((port, bits) -> {
            if (port.equals("EN") || (port.equals("S") && !cell.type().equals("$bwmux"))) {
                connections.put(port, bits);
            } else if (port.equals("B") && cell.type().equals("$pmux")) {
                connections.put(
                        port,
                        IntStream.range(0, bits.length / width)
                                .map(arm -> bits[arm * width + index])
                                .toArray());
            } else {
                int beyond = Logic.isSigned(cell) && bits.length > 0 ? bits[bits.length - 1] : 0;
                connections.put(port, new int[] {index < bits.length ? bits[index] : beyond});
            }
        });
        return cell.helper(cell.type(), connections);
    }
}
