package dev.gatun.rtl.model;

import dev.gatun.rtl.netlist.Cell;
import dev.gatun.rtl.netlist.Netlist;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Writes two-state cells that compute with four-state values. It leaves folding and sharing to the graph. */
final class Rails {
    /** Some bits as two planes. With (value, unknown), 0 is (0, 0), 1 is (1, 0), x is (0, 1) and z is (1, 1). */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Quad(int[] value, int[] unknown) {
        int width() {
            return value.length;
        }

        /** Rearranges both planes alike. */
        Quad each(UnaryOperator<int[]> change) {
            return new Quad(change.apply(value), change.apply(unknown));
        }

        Quad part(int index, int width) {
            return each(bits -> Arrays.copyOfRange(bits, index * width, (index + 1) * width));
        }
    }

    final List<Cell> cells = new ArrayList<>();

    /** What the cells that are written now come from. */
    Cell origin = new Cell("$fourState", "", "", Map.of(), Map.of());

    private final int named;
    private final int added;
    private int netCount;

    /** There are {@code named} nets, then their companions, then {@code added} that part the drivers of shared nets, and then theirs. */
    Rails(int named, int added) {
        this.named = named;
        this.added = added;
        netCount = 2 * (named + added);
    }

    static int[] repeated(int bit, int width) {
        int[] bits = new int[width];
        Arrays.fill(bits, bit);
        return bits;
    }

    static int[] joined(int[] low, int[] high) {
        int[] bits = Arrays.copyOf(low, low.length + high.length);
        System.arraycopy(high, 0, bits, low.length, high.length);
        return bits;
    }

    static Quad known(int[] value) {
        return new Quad(value, new int[value.length]);
    }

    int netCount() {
        return netCount;
    }

    /** The planes of some of the design's bits. */
    Quad of(int[] bits) {
        int[] unknown = FourState.unknownPlane(bits, named);
        for (int k = 0; k < bits.length; k++) {
            if (bits[k] >= named) unknown[k] = bits[k] + added;
        }
        return new Quad(FourState.valuePlane(bits), unknown);
    }

    Quad of(Cell cell, String port) {
        return of(cell.bits(port));
    }

    /** Some bits of a parameter, with its x and z. */
    Quad constant(Cell cell, String parameter, int width) {
        String text = cell.text(parameter);
        int[] bits = new int[width];
        for (int k = 0; k < Math.min(width, text.length()); k++)
            bits[k] = Netlist.Z + Math.max(0, "zx01".indexOf(text.charAt(text.length() - 1 - k)));
        return of(bits);
    }

    int[] fresh(int width) {
        netCount += width;
        return IntStream.range(netCount - width, netCount).toArray();
    }

    /** Makes nets of the design carry a value, cut or extended with zeros. */
    void drive(int[] bits, Quad value) {
        Quad nets = of(bits);
        cells.add(origin.helper("$buf", Map.of("A", value.value, "Y", nets.value)));
        cells.add(origin.helper("$buf", Map.of("A", value.unknown, "Y", nets.unknown)));
    }

    /** The same through one stored value for both planes, as a loop needs it. */
    void driveCut(int[] bits, Quad value) {
        Quad nets = of(bits);
        Quad cut = value.each(plane -> Arrays.copyOf(plane, bits.length));
        cells.add(origin.helper(
                LogicOrder.CUT, Map.of("A", joined(cut.value, cut.unknown), "Y", joined(nets.value, nets.unknown))));
    }

    /** The output of a cell like this one on other operands. {@code b} is ignored unless it has that port. */
    int[] like(Cell cell, int[] a, int[] b) {
        Cell copy = cell.with("A", a).with("Y", fresh(cell.bits("Y").length));
        cells.add(cell.has("B") ? copy.with("B", b) : copy);
        return copy.bits("Y");
    }

    int[] not(int[] x) {
        return cell("$not", x.length, Map.of("A", x));
    }

    int[] and(int[] x, int[] y) {
        return cell("$and", x.length, Map.of("A", x, "B", y));
    }

    int[] or(int[] x, int[] y) {
        return cell("$or", x.length, Map.of("A", x, "B", y));
    }

    int[] xor(int[] x, int[] y) {
        return cell("$xor", x.length, Map.of("A", x, "B", y));
    }

    /** One bit. */
    int[] any(int[] x) {
        return cell("$reduce_or", 1, Map.of("A", x));
    }

    /** The bits that are surely 1. */
    int[] ones(Quad x) {
        return and(x.value, not(x.unknown));
    }

    int[] zeros(Quad x) {
        return not(or(x.value, x.unknown));
    }

    /** 1 and 0 where those are sure, and else x. */
    Quad sure(int[] ones, int[] zeros) {
        return new Quad(ones, not(or(ones, zeros)));
    }

    Quad not(Quad x) {
        return new Quad(zeros(x), x.unknown);
    }

    Quad and(Quad x, Quad y) {
        return sure(and(ones(x), ones(y)), or(zeros(x), zeros(y)));
    }

    Quad or(Quad x, Quad y) {
        return sure(or(ones(x), ones(y)), and(zeros(x), zeros(y)));
    }

    Quad xor(Quad x, Quad y) {
        int[] unknown = or(x.unknown, y.unknown);
        return new Quad(and(xor(x.value, y.value), not(unknown)), unknown);
    }

    /** One bit. */
    Quad any(Quad x) {
        return sure(any(ones(x)), not(any(or(x.value, x.unknown))));
    }

    /** All x if any of some bits is set. */
    Quad spoilt(Quad x, int[] doubts) {
        int[] all = repeated(any(doubts)[0], x.width());
        return new Quad(and(x.value, not(all)), or(x.unknown, all));
    }

    /** Under an unknown condition, the bits in which both agree stay. The condition has one bit, or one for each. */
    Quad mux(Quad condition, Quad ifOne, Quad ifZero) {
        int[] differ = or(xor(ifOne.value, ifZero.value), xor(ifOne.unknown, ifZero.unknown));
        int[] lost = choose(condition.unknown, differ, new int[differ.length]);
        return new Quad(
                and(choose(condition.value, ifOne.value, ifZero.value), not(lost)),
                or(choose(condition.value, ifOne.unknown, ifZero.unknown), lost));
    }

    /** Whether a port of a flip-flop or a latch is active. */
    Quad active(Cell cell, String port) {
        return cell.flag(port + "_POLARITY") ? of(cell, port) : not(of(cell, port));
    }

    /** A clock as two states. An unknown level counts as the one that the edge goes to. */
    int[] clock(int bit, boolean rising) {
        Quad clock = of(new int[] {bit});
        return rising ? or(clock.value, clock.unknown) : ones(clock);
    }

    private int[] choose(int[] condition, int[] ifOne, int[] ifZero) {
        return cell(
                condition.length == 1 ? "$mux" : "$bwmux",
                ifOne.length,
                Map.of("S", condition, "B", ifOne, "A", ifZero));
    }

    private int[] cell(String type, int width, Map<String, int[]> inputs) {
        cells.add(origin.helper(type, inputs).with("Y", fresh(width)));
        return cells.getLast().bits("Y");
    }
}
