package dev.gatun.rtl.netlist;

import dev.gatun.rtl.DesignException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * One of Yosys's cells. A parameter that is a number is a string of bits, with the most significant first.
 *
 * @param place the file and line that it comes from, or nothing
 */
public record Cell(
        String name, String type, String place, Map<String, String> parameters, Map<String, int[]> connections) {
    public static boolean isOutput(String port) {
        return port.equals("Y") || port.equals("Q") || port.equals("RD_DATA");
    }

    public boolean has(String port) {
        return connections.containsKey(port);
    }

    public int[] bits(String port) {
        int[] bits = connections.get(port);
        if (bits == null) throw refusal("has no port " + port);
        return bits;
    }

    /** A port that must have a width. */
    public int[] bits(String port, long width) {
        int[] bits = bits(port);
        if (bits.length != width) throw refusal("has " + bits.length + " bits at its port " + port + ", not " + width);
        return bits;
    }

    public int bit(String port) {
        return bits(port, 1)[0];
    }

    /** One of the equal parts of a port. */
    public int[] part(String port, int index, int width) {
        int[] bits = bits(port);
        if ((index + 1L) * width > bits.length) throw refusal("has too few bits at its port " + port);
        return Arrays.copyOfRange(bits, index * width, (index + 1) * width);
    }

    public String text(String parameter) {
        return parameters.getOrDefault(parameter, "");
    }

    /** One bit of a parameter. What it lacks, or does not know, is 0. */
    public boolean flag(String parameter, int index) {
        String bits = text(parameter);
        return index < bits.length() && bits.charAt(bits.length() - 1 - index) == '1';
    }

    public boolean flag(String parameter) {
        return flag(parameter, 0);
    }

    /** The low 32 bits of a parameter. */
    public int number(String parameter) {
        try {
            return new BigInteger(text(parameter), 2).intValue();
        } catch (NumberFormatException e) {
            throw refusal("has no number for its parameter " + parameter);
        }
    }

    /** Some bits of a parameter, as constants. */
    public int[] constant(String parameter, int first, int width) {
        int[] bits = new int[width];
        Arrays.setAll(bits, k -> flag(parameter, first + k) ? Netlist.ONE : Netlist.ZERO);
        return bits;
    }

    public Cell with(String port, int[] bits) {
        Map<String, int[]> changed = new HashMap<>(connections);
        changed.put(port, bits);
        return new Cell(name, type, place, parameters, changed);
    }

    public Cell withParameter(String parameter, String value) {
        Map<String, String> changed = new HashMap<>(parameters);
        changed.put(parameter, value);
        return new Cell(name, type, place, changed, connections);
    }

    public Cell named(String other) {
        return new Cell(other, type, place, parameters, connections);
    }

    /** A cell that does a part of this one's work. */
    public Cell helper(String helperType, Map<String, int[]> helperConnections) {
        return new Cell(name, helperType, place, Map.of(), helperConnections);
    }

    /** The problem goes on from "the cell". */
    public DesignException refusal(String problem) {
        return new DesignException(
                place.isEmpty()
                        ? "The " + type + " cell " + name + " " + problem
                        : place + ": the " + type + " cell " + problem);
    }
}
