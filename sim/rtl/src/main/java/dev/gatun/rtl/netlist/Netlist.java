package dev.gatun.rtl.netlist;

import dev.gatun.rtl.Port;
import java.util.List;

/**
 * A design without hierarchy. A <em>bit</em> is a net's number, from 2 up to the net count, or one of the four constants. Arrays of
 * bits start with the least significant.
 */
public record Netlist(String top, int netCount, List<Terminal> ports, List<Wire> wires, List<Cell> cells) {
    public static final int Z = -2;
    public static final int X = -1;
    public static final int ZERO = 0;
    public static final int ONE = 1;
    public static final int FIRST_NET = 2;

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    public record Terminal(String name, Port.Direction direction, int[] bits) {}

    /**
     * A name for some bits.
     *
     * @param hidden whether Yosys made the name up
     * @param initial its initial value, most significant bit first, or nothing
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    public record Wire(String name, boolean hidden, boolean signed, String initial, int[] bits) {}
}
