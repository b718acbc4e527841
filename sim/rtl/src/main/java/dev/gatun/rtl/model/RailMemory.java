package dev.gatun.rtl.model;

import dev.gatun.rtl.model.Rails.Quad;
import dev.gatun.rtl.netlist.Cell;

/**
 * A memory with four states: one for the values, and a companion for the bits that are known. So what was never written is x, and so is a read
 * out of range. A write needs a known address, and changes the bits whose enable is surely 1.
 */
final class RailMemory {
    private final Rails r;
    private final Cell cell;
    private final int width;
    private int[] addresses = {};
    private Quad data = Rails.known(new int[0]);

    RailMemory(Rails rails, Cell cell) {
        r = rails;
        this.cell = cell;
        width = cell.number("WIDTH");
    }

    /** Adds a port without a clock. */
    Quad read(int[] bits) {
        Quad address = r.of(bits);
        int[] value = r.fresh(width);
        int[] known = r.fresh(width);
        addresses = Rails.joined(addresses, address.value());
        data = new Quad(Rails.joined(data.value(), value), Rails.joined(data.unknown(), known));
        return r.spoilt(new Quad(value, r.not(known)), address.unknown());
    }

    /** What a read port with a clock takes in, with the writes that it sees through to. */
    Quad clockedData(int port) {
        int[] address = cell.part("RD_ADDR", port, cell.number("ABITS"));
        Quad word = read(address);
        int writers = cell.bits("WR_CLK").length;
        for (int writer = 0; writer < writers; writer++) {
            if (!cell.flag("RD_TRANSPARENCY_MASK", port * writers + writer)) continue;
            Quad differs = r.any(r.xor(r.of(address), r.of(cell.part("WR_ADDR", writer, address.length))));
            word = r.mux(
                    differs,
                    word,
                    r.mux(r.of(cell.part("WR_EN", writer, width)), r.of(cell.part("WR_DATA", writer, width)), word));
        }
        return word;
    }

    void finish() {
        int[] clocks = {};
        int[] enables = {};
        for (int port = 0; port < cell.bits("WR_CLK").length; port++) {
            clocks = Rails.joined(clocks, r.clock(cell.bits("WR_CLK")[port], cell.flag("WR_CLK_POLARITY", port)));
            int[] lost =
                    r.any(r.of(cell.part("WR_ADDR", port, cell.number("ABITS"))).unknown());
            enables = Rails.joined(
                    enables,
                    r.and(r.ones(r.of(cell.part("WR_EN", port, width))), r.not(Rails.repeated(lost[0], width))));
        }
        Quad written = r.of(cell, "WR_DATA");
        Cell plain = cell.with("WR_CLK", clocks)
                .with("WR_EN", enables)
                .with("WR_ADDR", r.of(cell, "WR_ADDR").value())
                .with("RD_EN", new int[data.width() / width])
                .with("RD_ADDR", addresses)
                .withParameter("RD_CLK_ENABLE", "");
        String contents = cell.text("INIT");
        r.cells.add(plain.with("WR_DATA", written.value())
                .with("RD_DATA", data.value())
                .withParameter("INIT", contents.replace('z', '1')));
        r.cells.add(plain.with("WR_DATA", r.not(written.unknown()))
                .with("RD_DATA", data.unknown())
                .withParameter("INIT", contents.replace('0', '1'))
                .named(cell.name() + FourState.COMPANION));
    }
}
