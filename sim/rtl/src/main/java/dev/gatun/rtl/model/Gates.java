package dev.gatun.rtl.model;

import dev.gatun.rtl.netlist.Cell;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the flip-flops and latches of a netlist of gates, such as {@code $_DFFE_PN0P_}, as the word-level cells that they are. */
final class Gates {
    private static final Pattern NAME = Pattern.compile("\\$_([A-Z]+)_([PN01]+)_");

    /** For a family and the length of its suffix: the port of each letter, with V for the value of the reset before it. */
    private static final Map<String, String> LETTERS = Map.ofEntries(
            Map.entry("DFF1", "CLK"),
            Map.entry("DFF3", "CLK ARST V"),
            Map.entry("DFFE2", "CLK EN"),
            Map.entry("DFFE4", "CLK ARST V EN"),
            Map.entry("SDFF3", "CLK SRST V"),
            Map.entry("SDFFE4", "CLK SRST V EN"),
            Map.entry("SDFFCE4", "CLK SRST V EN"),
            Map.entry("ALDFF2", "CLK ALOAD"),
            Map.entry("ALDFFE3", "CLK ALOAD EN"),
            Map.entry("DFFSR3", "CLK SET CLR"),
            Map.entry("DFFSRE4", "CLK SET CLR EN"),
            Map.entry("DLATCH1", "EN"),
            Map.entry("DLATCH3", "EN ARST V"),
            Map.entry("DLATCHSR3", "EN SET CLR"),
            Map.entry("SR2", "SET CLR"));

    private static final Map<String, String> PINS =
            Map.of("CLK", "C", "EN", "E", "ARST", "R", "SRST", "R", "ALOAD", "L", "SET", "S", "CLR", "R");

    private Gates() {}

    /** Any other cell comes back as it is. */
    static Cell widened(Cell cell) {
        if (!cell.type().startsWith("$_")) return cell;
        Matcher name = NAME.matcher(cell.type());
        String letters =
                name.matches() ? LETTERS.get(name.group(1) + name.group(2).length()) : null;
        if (letters == null) return cell;
        Map<String, String> parameters = new HashMap<>();
        Map<String, int[]> connections = new HashMap<>(cell.connections());
        String[] ports = letters.split(" ", -1);
        for (int k = 0; k < ports.length; k++) {
            char letter = name.group(2).charAt(k);
            parameters.put(
                    ports[k].equals("V") ? ports[k - 1] + "_VALUE" : ports[k] + "_POLARITY",
                    letter == 'P' || letter == '1' ? "1" : "0");
            if (!ports[k].equals("V")) connections.put(ports[k], cell.bits(PINS.getOrDefault(ports[k], "")));
        }
        return new Cell(
                cell.name(), "$" + name.group(1).toLowerCase(Locale.ROOT), cell.place(), parameters, connections);
    }
}
