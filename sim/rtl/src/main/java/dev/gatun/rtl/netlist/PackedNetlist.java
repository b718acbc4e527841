package dev.gatun.rtl.netlist;

import dev.gatun.rtl.Port;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** A netlist as an image holds it. The cells come last, since a simulator that has its code needs only the names. */
public final class PackedNetlist {
    private PackedNetlist() {}

    public static byte[] pack(Netlist netlist) {
        Packer out = new Packer().text(netlist.top()).number(netlist.netCount());
        out.list(
                netlist.ports(),
                port -> out.text(port.name()).text(port.direction().name()).numbers(port.bits()));
        out.list(
                netlist.wires(),
                wire -> out.text(wire.name())
                        .flag(wire.hidden())
                        .flag(wire.signed())
                        .text(wire.initial())
                        .numbers(wire.bits()));
        out.list(netlist.cells(), cell -> {
            out.text(cell.name()).text(cell.type()).text(cell.place());
            out.list(
                    new TreeMap<>(cell.parameters()).entrySet(),
                    each -> out.text(each.getKey()).text(each.getValue()));
            out.list(
                    new TreeMap<>(cell.connections()).entrySet(),
                    each -> out.text(each.getKey()).numbers(each.getValue()));
        });
        return out.toBytes();
    }

    public static Netlist unpack(byte[] bytes, boolean withCells) {
        Unpacker in = new Unpacker(bytes);
        String top = in.text();
        int netCount = in.number();
        List<Netlist.Terminal> ports = new ArrayList<>();
        for (int k = in.length(); k > 0; k--)
            ports.add(new Netlist.Terminal(in.text(), Port.Direction.valueOf(in.text()), bits(in, netCount)));
        List<Netlist.Wire> wires = new ArrayList<>();
        for (int k = in.length(); k > 0; k--)
            wires.add(new Netlist.Wire(in.text(), in.flag(), in.flag(), in.text(), bits(in, netCount)));
        return new Netlist(top, netCount, ports, wires, withCells ? in.list(() -> cell(in, netCount)) : List.of());
    }

    private static Cell cell(Unpacker in, int netCount) {
        String name = in.text();
        String type = in.text();
        String place = in.text();
        Map<String, String> parameters = new HashMap<>();
        for (int k = in.length(); k > 0; k--) parameters.put(in.text(), in.text());
        Map<String, int[]> connections = new HashMap<>();
        for (int k = in.length(); k > 0; k--) connections.put(in.text(), bits(in, netCount));
        return new Cell(name, type, place, Map.copyOf(parameters), Map.copyOf(connections));
    }

    private static int[] bits(Unpacker in, int netCount) {
        int[] bits = in.numbers();
        for (int bit : bits) Objects.checkIndex(bit - Netlist.Z, netCount - Netlist.Z);
        return bits;
    }
}
