package dev.gatun.rtl.model;

import dev.gatun.rtl.model.Rails.Quad;
import dev.gatun.rtl.netlist.Cell;
import dev.gatun.rtl.netlist.Netlist;
import java.util.Arrays;
import java.util.function.BinaryOperator;

/** The combinational cells with four states, as Verilog defines their operators. */
final class RailLogic {
    private final Rails r;

    RailLogic(Rails rails) {
        r = rails;
    }

    /** The result may have any width. */
    Quad output(Cell cell) {
        int width = cell.bits("Y").length;
        return switch (cell.type()) {
            case Circuit.RESOLVE -> resolved(r.of(cell, "A"));
            case "$pos", "$buf", "$_BUF_", "$slice", "$concat" ->
                moved(cell, cell.has("B") ? r.of(cell, "B") : r.of(cell, "A"));
            case "$not", "$_NOT_" -> r.not(operand(cell, "A", width));
            case "$and", "$_AND_" -> bitwise(cell, width, r::and);
            case "$or", "$_OR_" -> bitwise(cell, width, r::or);
            case "$xor", "$_XOR_" -> bitwise(cell, width, r::xor);
            case "$xnor", "$_XNOR_" -> r.not(bitwise(cell, width, r::xor));
            case "$_NAND_" -> r.not(bitwise(cell, width, r::and));
            case "$_NOR_" -> r.not(bitwise(cell, width, r::or));
            case "$_ANDNOT_" -> bitwise(cell, width, (x, y) -> r.and(x, r.not(y)));
            case "$_ORNOT_" -> bitwise(cell, width, (x, y) -> r.or(x, r.not(y)));
            case "$bweqx" -> r.not(bitwise(cell, width, this::unlike));
            case "$eq" -> r.not(r.any(compared(cell, r::xor)));
            case "$ne" -> r.any(compared(cell, r::xor));
            case "$eqx" -> r.not(r.any(compared(cell, this::unlike)));
            case "$nex" -> r.any(compared(cell, this::unlike));
            case "$reduce_or", "$reduce_bool" -> truth(cell, "A");
            case "$reduce_and" -> r.not(r.any(r.not(r.of(cell, "A"))));
            case "$logic_not" -> r.not(truth(cell, "A"));
            case "$logic_and" -> r.and(truth(cell, "A"), truth(cell, "B"));
            case "$logic_or" -> r.or(truth(cell, "A"), truth(cell, "B"));
            case "$lt", "$le", "$gt", "$ge", "$reduce_xor", "$reduce_xnor" -> arithmetic(cell, 1, new int[0]);
            case "$div", "$mod", "$divfloor", "$modfloor" -> arithmetic(cell, width, isZero(cell, "B"));
            case "$pow" ->
                arithmetic(cell, width, cell.flag("B_SIGNED") ? r.and(isZero(cell, "A"), sign(cell, "B")) : new int[0]);
            case "$shl", "$sshl", "$shr", "$sshr", "$shift", "$shiftx" ->
                r.spoilt(shifted(cell), r.of(cell, "B").unknown());
            case "$mux", "$_MUX_", "$bwmux" -> mux(cell, width);
            case "$_NMUX_" -> r.not(mux(cell, width));
            case "$tribuf", "$_TBUF_" ->
                r.mux(
                        r.of(cell, cell.has("E") ? "E" : "EN"),
                        operand(cell, "A", width),
                        r.of(Rails.repeated(Netlist.Z, width)));
            case "$pmux" -> parallel(cell, width);
            case "$bmux" -> indexed(r.of(cell.bits("A", Logic.arms(cell, "S") * width)), r.of(cell, "S"));
            case "$lut" -> indexed(r.constant(cell, "LUT", (int) Logic.arms(cell, "A")), r.of(cell, "A"));
            case "$demux" -> demux(cell);
            default -> arithmetic(cell, width, new int[0]);
        };
    }

    /** Any unknown bit of an operand makes the low {@code width} bits x, and so does any of some faults. */
    private Quad arithmetic(Cell cell, int width, int[] faults) {
        Quad a = r.of(cell, "A");
        Quad b = cell.has("B") ? r.of(cell, "B") : a;
        int[] value = Arrays.copyOf(r.like(cell, a.value(), b.value()), width);
        return r.spoilt(Rails.known(value), Rails.joined(Rails.joined(a.unknown(), b.unknown()), faults));
    }

    /** For a cell that only puts bits in other places. */
    private Quad moved(Cell cell, Quad b) {
        Quad a = r.of(cell, "A");
        return new Quad(r.like(cell, a.value(), b.value()), r.like(cell, a.unknown(), b.unknown()));
    }

    /** Zeros come in from outside, which a plane of the known bits makes x for a part select. */
    private Quad shifted(Cell cell) {
        Quad a = r.of(cell, "A");
        int[] count = r.of(cell, "B").value();
        if (!cell.type().equals("$shiftx")) return a.each(plane -> r.like(cell, plane, count));
        return new Quad(r.like(cell, a.value(), count), r.not(r.like(cell, r.not(a.unknown()), count)));
    }

    private Quad mux(Cell cell, int width) {
        return r.mux(r.of(cell, "S"), operand(cell, "B", width), operand(cell, "A", width));
    }

    private Quad parallel(Cell cell, int width) {
        Quad value = r.of(cell.bits("A", width));
        for (int k = 0; k < cell.bits("S").length; k++)
            value = r.mux(r.of(cell.part("S", k, 1)), r.of(cell.part("B", k, width)), value);
        return value;
    }

    private Quad indexed(Quad parts, Quad index) {
        Quad rest = parts;
        for (int bit = index.width() - 1; bit >= 0; bit--)
            rest = r.mux(index.part(bit, 1), rest.part(1, rest.width() / 2), rest.part(0, rest.width() / 2));
        return rest;
    }

    private Quad demux(Cell cell) {
        Quad spread = r.of(cell, "A");
        for (int bit = 0;
                spread.width() < cell.bits("Y", Logic.arms(cell, "S") * cell.bits("A").length).length;
                bit++) {
            int[] none = new int[spread.width()];
            spread = r.mux(
                    r.of(cell.part("S", bit, 1)),
                    spread.each(plane -> Rails.joined(none, plane)),
                    spread.each(plane -> Rails.joined(plane, none)));
        }
        return spread;
    }

    /** A driver that is z yields. Of the others, any that is x or that disagrees makes the net x. */
    private Quad resolved(Quad drivers) {
        int[] high = r.any(r.xor(drivers.value(), drivers.unknown()));
        int[] low = r.any(r.not(drivers.value()));
        return new Quad(r.not(low), r.not(r.xor(high, low)));
    }

    /** Where two values are not the same one of the four. */
    private Quad unlike(Quad x, Quad y) {
        return Rails.known(r.or(r.xor(x.value(), y.value()), r.xor(x.unknown(), y.unknown())));
    }

    private Quad truth(Cell cell, String port) {
        return r.any(r.of(cell, port));
    }

    private int[] isZero(Cell cell, String port) {
        return r.zeros(truth(cell, port));
    }

    private int[] sign(Cell cell, String port) {
        int[] bits = r.of(cell, port).value();
        return new int[] {bits.length == 0 ? Netlist.ZERO : bits[bits.length - 1]};
    }

    private Quad compared(Cell cell, BinaryOperator<Quad> operation) {
        return bitwise(cell, Logic.widest(cell), operation);
    }

    private Quad bitwise(Cell cell, int width, BinaryOperator<Quad> operation) {
        return operation.apply(operand(cell, "A", width), operand(cell, "B", width));
    }

    private Quad operand(Cell cell, String port, int width) {
        return r.of(Nets.resized(cell.bits(port), width, Logic.isSigned(cell)));
    }
}
