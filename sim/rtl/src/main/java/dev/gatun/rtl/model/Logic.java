package dev.gatun.rtl.model;

import dev.gatun.rtl.graph.Graph;
import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Word;
import dev.gatun.rtl.graph.Words;
import dev.gatun.rtl.netlist.Cell;
import dev.gatun.rtl.netlist.Netlist;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;

/** The combinational cells, as {@code yosys -h '$cell+'} defines them. Where that gives x, this gives 0. */
final class Logic {
    /** The code for these grows with the square of the width, or faster. */
    private static final int MAX_PRODUCT_BITS = 16_384;

    private static final int MAX_QUOTIENT_BITS = 4096;
    private static final int MAX_POWER_BITS = 2048;

    private static final Set<String> TYPES = Set.of(
            "$not",
            "$pos",
            "$buf",
            LogicOrder.CUT,
            "$neg",
            "$and",
            "$or",
            "$xor",
            "$xnor",
            "$add",
            "$sub",
            "$mul",
            "$div",
            "$mod",
            "$divfloor",
            "$modfloor",
            "$pow",
            "$shl",
            "$sshl",
            "$shr",
            "$sshr",
            "$shift",
            "$shiftx",
            "$lt",
            "$le",
            "$gt",
            "$ge",
            "$eq",
            "$ne",
            "$eqx",
            "$nex",
            "$reduce_and",
            "$reduce_or",
            "$reduce_bool",
            "$reduce_xor",
            "$reduce_xnor",
            "$logic_not",
            "$logic_and",
            "$logic_or",
            "$mux",
            "$pmux",
            "$bmux",
            "$demux",
            "$bwmux",
            "$bweqx",
            "$tribuf",
            "$slice",
            "$concat",
            "$lut",
            "$_BUF_",
            "$_NOT_",
            "$_AND_",
            "$_NAND_",
            "$_OR_",
            "$_NOR_",
            "$_XOR_",
            "$_XNOR_",
            "$_ANDNOT_",
            "$_ORNOT_",
            "$_MUX_",
            "$_NMUX_",
            "$_TBUF_");

    private final Graph g;
    private final Words w;
    private final Nets nets;
    private final Selections selections;

    Logic(Graph graph, Nets nets, LogicOrder order) {
        g = graph;
        w = new Words(graph);
        this.nets = nets;
        selections = new Selections(graph, nets, order);
    }

    static boolean knows(String type) {
        return TYPES.contains(type);
    }

    /** Whether the operands are extended with their signs. */
    static boolean isSigned(Cell cell) {
        return cell.flag("A_SIGNED") && (!cell.has("B") || cell.flag("B_SIGNED"));
    }

    Word output(Cell cell) {
        int width = cell.bits("Y").length;
        return w.slice(width == 0 ? w.of(g.zero, 0) : value(cell, width), 0, width);
    }

    /** The result may have any width. */
    private Word value(Cell cell, int width) {
        return switch (cell.type()) {
            case "$pos", "$buf", LogicOrder.CUT, "$_BUF_" -> operand(cell, "A", width);
            case "$not", "$_NOT_" -> w.not(operand(cell, "A", width));
            case "$neg" -> w.negate(operand(cell, "A", width));
            case "$and", "$_AND_" -> bitwise(cell, width, g::and);
            case "$or", "$_OR_" -> bitwise(cell, width, g::or);
            case "$xor", "$_XOR_" -> bitwise(cell, width, g::xor);
            case "$xnor", "$bweqx", "$_XNOR_" -> w.not(bitwise(cell, width, g::xor));
            case "$_NAND_" -> w.not(bitwise(cell, width, g::and));
            case "$_NOR_" -> w.not(bitwise(cell, width, g::or));
            case "$_ANDNOT_" -> bitwise(cell, 1, (x, y) -> g.and(x, g.not(y)));
            case "$_ORNOT_" -> bitwise(cell, 1, (x, y) -> g.or(x, g.not(y)));
            case "$add" -> w.add(operand(cell, "A", width), operand(cell, "B", width));
            case "$sub" -> w.sub(operand(cell, "A", width), operand(cell, "B", width));
            case "$mul" -> w.mul(operand(cell, "A", limited(cell, width, MAX_PRODUCT_BITS)), operand(cell, "B", width));
            case "$div", "$mod", "$divfloor", "$modfloor" -> division(cell, Math.max(width, widest(cell)));
            case "$pow" -> power(cell, width);
            case "$shl", "$sshl", "$shr", "$sshr", "$shift", "$shiftx" -> shift(cell, width);
            case "$mux", "$_MUX_" -> mux(cell, width);
            case "$_NMUX_" -> w.not(mux(cell, width));
            case "$pmux" -> selections.parallel(cell);
            case "$bmux" -> selections.indexed(cell.bits("A", arms(cell, "S") * width), cell.bits("S"), width);
            case "$lut" -> selections.indexed(cell.constant("LUT", 0, (int) arms(cell, "A")), cell.bits("A"), 1);
            case "$demux" -> demux(cell);
            case "$bwmux" -> w.merge(operand(cell, "S", width), operand(cell, "B", width), operand(cell, "A", width));
            case "$tribuf", "$_TBUF_" ->
                w.mux(nets.bit(cell.bit(cell.has("E") ? "E" : "EN")), operand(cell, "A", width), w.of(g.zero, width));
            case "$slice" ->
                w.slice(whole(cell, "A"), Math.clamp(cell.number("OFFSET"), 0, cell.bits("A").length), width);
            case "$concat" ->
                new Word.Joiner(g)
                        .add(whole(cell, "A"), 0, cell.bits("A").length)
                        .add(whole(cell, "B"), 0, width)
                        .word();
            default -> w.of(condition(cell), 1);
        };
    }

    private Node condition(Cell cell) {
        return switch (cell.type()) {
            case "$lt" -> less(cell, "A", "B");
            case "$gt" -> less(cell, "B", "A");
            case "$le" -> g.not(less(cell, "B", "A"));
            case "$ge" -> g.not(less(cell, "A", "B"));
            case "$eq" -> equal(cell);
            case "$ne" -> g.not(equal(cell));
            case "$eqx" -> unknownsDiffer(cell) ? g.zero : equal(cell);
            case "$nex" -> unknownsDiffer(cell) ? g.one : g.not(equal(cell));
            case "$reduce_and" -> w.eq(whole(cell, "A"), w.repeated(g.one, cell.bits("A").length));
            case "$reduce_xor" -> w.parity(whole(cell, "A"));
            case "$reduce_xnor" -> g.not(w.parity(whole(cell, "A")));
            case "$logic_not" -> g.not(w.isSet(whole(cell, "A")));
            case "$logic_and" -> g.and(w.isSet(whole(cell, "A")), w.isSet(whole(cell, "B")));
            case "$logic_or" -> g.or(w.isSet(whole(cell, "A")), w.isSet(whole(cell, "B")));
            default -> w.isSet(whole(cell, "A"));
        };
    }

    private Word bitwise(Cell cell, int width, BinaryOperator<Node> operation) {
        return w.each(operand(cell, "A", width), operand(cell, "B", width), operation);
    }

    private Word mux(Cell cell, int width) {
        return w.mux(nets.bit(cell.bit("S")), operand(cell, "B", width), operand(cell, "A", width));
    }

    private Node less(Cell cell, String left, String right) {
        return w.less(operand(cell, left, widest(cell)), operand(cell, right, widest(cell)), isSigned(cell));
    }

    private Node equal(Cell cell) {
        return w.eq(operand(cell, "A", widest(cell)), operand(cell, "B", widest(cell)));
    }

    /** No signal is ever x or z here, so none is identical to a constant that is. */
    private static boolean unknownsDiffer(Cell cell) {
        int[] left = Nets.resized(cell.bits("A"), widest(cell), isSigned(cell));
        int[] right = Nets.resized(cell.bits("B"), widest(cell), isSigned(cell));
        for (int k = 0; k < left.length; k++) {
            if (Math.min(left[k], right[k]) < Netlist.ZERO && left[k] != right[k]) return true;
        }
        return false;
    }

    private Word division(Cell cell, int width) {
        Word x = operand(cell, "A", limited(cell, width, MAX_QUOTIENT_BITS));
        Word y = operand(cell, "B", width);
        Node xNegative = isSigned(cell) ? w.sign(x) : g.zero;
        Node yNegative = isSigned(cell) ? w.sign(y) : g.zero;
        Node differ = g.xor(xNegative, yNegative);
        List<Word> sizes = w.divide(negatedIf(xNegative, x), negatedIf(yNegative, y));
        Node floors = cell.type().endsWith("floor") ? g.and(differ, w.isSet(sizes.getLast())) : g.zero;
        return cell.type().startsWith("$div")
                ? w.sub(negatedIf(differ, sizes.getFirst()), w.of(floors, width))
                : w.add(negatedIf(xNegative, sizes.getLast()), w.mux(floors, y, w.of(g.zero, width)));
    }

    private Word negatedIf(Node condition, Word x) {
        return w.mux(condition, w.negate(x), x);
    }

    /** Under a negative exponent only 1 and -1 do not vanish, and its low bit alone decides the sign. */
    private Word power(Cell cell, int width) {
        int full = Math.max(limited(cell, width, MAX_POWER_BITS), cell.bits("A").length);
        Word base = nets.word(Nets.resized(cell.bits("A"), full, cell.flag("A_SIGNED")));
        Word exponent = whole(cell, "B");
        Node unit = g.or(
                w.eq(base, w.of(g.one, full)), cell.flag("A_SIGNED") ? w.eq(base, w.repeated(g.one, full)) : g.zero);
        Node vanishes = cell.flag("B_SIGNED") ? g.and(w.sign(exponent), g.not(unit)) : g.zero;
        return w.mux(vanishes, w.of(g.zero, width), w.power(w.slice(base, 0, width), exponent));
    }

    private Word shift(Cell cell, int width) {
        boolean signed = cell.flag("A_SIGNED") && !cell.type().equals("$shiftx");
        Word x = nets.word(Nets.resized(cell.bits("A"), Math.max(width, cell.bits("A").length), signed));
        Word count = whole(cell, "B");
        return switch (cell.type()) {
            case "$shl", "$sshl" -> w.shiftLeft(w.slice(x, 0, width), count);
            case "$shr" -> w.shiftRight(x, count);
            case "$sshr" -> {
                Word signs = w.repeated(signed ? w.sign(x) : g.zero, x.width());
                yield w.each(w.shiftRight(w.each(x, signs, g::xor), count), signs, g::xor);
            }
            default -> {
                Word right = w.slice(w.shiftRight(x, count), 0, width);
                yield cell.flag("B_SIGNED")
                        ? w.mux(w.sign(count), w.shiftLeft(w.slice(x, 0, width), w.negate(count)), right)
                        : right;
            }
        };
    }

    private Word demux(Cell cell) {
        Word x = whole(cell, "A");
        Node index = w.low(whole(cell, "S"));
        Word.Joiner joiner = new Word.Joiner(g);
        int arms = cell.bits("Y", arms(cell, "S") * x.width()).length / x.width();
        for (int k = 0; k < arms; k++)
            joiner.add(w.mux(g.eq(index, g.constant(k)), x, w.of(g.zero, x.width())), 0, x.width());
        return joiner.word();
    }

    static long arms(Cell cell, String port) {
        return 1L << limited(cell, cell.bits(port).length, 24);
    }

    private static int limited(Cell cell, int width, int limit) {
        if (width > limit) throw cell.refusal("works on " + width + " bits, and the limit for it is " + limit);
        return width;
    }

    static int widest(Cell cell) {
        return Math.max(cell.bits("A").length, cell.bits("B").length);
    }

    private Word operand(Cell cell, String port, int width) {
        return nets.word(Nets.resized(cell.bits(port), width, isSigned(cell)));
    }

    private Word whole(Cell cell, String port) {
        return nets.word(cell.bits(port));
    }
}
