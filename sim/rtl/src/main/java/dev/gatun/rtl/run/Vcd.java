package dev.gatun.rtl.run;

import dev.gatun.rtl.netlist.Netlist;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a value change dump. Wires with the same bits share a code. */
public final class Vcd implements Closeable {
    /** With four states, it has the unknown plane too. */
    public record Trace(
            Netlist.Wire wire, Pieces pieces, @Nullable Pieces unknown) {}

    private static final class Variable {
        final String code;
        final int width;
        final Pieces pieces;
        final @Nullable Pieces unknown;
        long[] last = {};
        long[] lastUnknown = KNOWN;

        Variable(String code, Trace trace) {
            this.code = code;
            width = trace.wire.bits().length;
            pieces = trace.pieces;
            unknown = trace.unknown;
        }
    }

    private static final long[] KNOWN = {};

    private final Writer out;
    private final List<Variable> variables = new ArrayList<>();
    private final StringBuilder text = new StringBuilder("$version Gatun $end\n$timescale 1ns $end\n");
    private long time = -1;

    public Vcd(Path file, String top, List<Trace> traces) throws IOException {
        List<Trace> sorted = new ArrayList<>(traces);
        sorted.sort(Comparator.comparing(trace -> trace.wire.name()));
        Map<String, Variable> byBits = new HashMap<>();
        List<String> scope = new ArrayList<>();
        for (Trace trace : sorted) {
            List<String> path = new ArrayList<>(List.of((top + "." + trace.wire.name())
                    .replaceAll("[\\s\\p{Cntrl}]|\\$(?=end)", "_")
                    .split("(?<=[^.])\\.(?=.)", -1)));
            String name = path.removeLast();
            enter(scope, path);
            Variable variable = byBits.computeIfAbsent(Arrays.toString(trace.wire.bits()), _ -> {
                variables.add(new Variable(code(variables.size()), trace));
                return variables.getLast();
            });
            text.append("$var wire ")
                    .append(variable.width)
                    .append(' ')
                    .append(variable.code)
                    .append(' ')
                    .append(name);
            text.append(variable.width > 1 ? " [" + (variable.width - 1) + ":0] $end\n" : " $end\n");
        }
        enter(scope, List.of());
        text.append("$enddefinitions $end\n");
        out = Files.newBufferedWriter(file);
    }

    /** Writes what has changed. Time does not go back. */
    public void record(MemorySegment state, long now) throws IOException {
        if (now != time) text.append('#').append(now).append('\n');
        time = now;
        for (Variable variable : variables) {
            if (variable.unknown == null
                    && variable.width <= Long.SIZE
                    && variable.last.length == 1
                    && variable.pieces.get(state) == variable.last[0]) continue;
            long[] value = variable.pieces.limbs(state);
            long[] unknown = variable.unknown == null ? KNOWN : variable.unknown.limbs(state);
            if (Arrays.equals(value, variable.last) && Arrays.equals(unknown, variable.lastUnknown)) continue;
            variable.last = value;
            variable.lastUnknown = unknown;
            String bits = bits(value, unknown, variable.width);
            if (variable.width == 1) text.append(bits);
            else text.append('b').append(bits).append(' ');
            text.append(variable.code).append('\n');
        }
        out.append(text);
        text.setLength(0);
    }

    @Override
    public void close() throws IOException {
        out.close();
    }

    private static String bits(long[] value, long[] unknown, int width) {
        for (long limb : unknown) {
            if (limb != 0) return new Planes(Limbs.toNumber(value), Limbs.toNumber(unknown)).digits(1, width);
        }
        return value.length == 1
                ? Long.toBinaryString(value[0])
                : Limbs.toNumber(value).toString(2);
    }

    private void enter(List<String> scope, List<String> path) {
        while (scope.size() > path.size() || !scope.equals(path.subList(0, scope.size()))) {
            scope.removeLast();
            text.append("$upscope $end\n");
        }
        while (scope.size() < path.size()) {
            scope.add(path.get(scope.size()));
            text.append("$scope module ").append(scope.getLast()).append(" $end\n");
        }
    }

    /** In the printable characters from % on, which leaves out those that start a keyword or a time. */
    private static String code(int number) {
        StringBuilder code = new StringBuilder();
        for (int rest = number; code.isEmpty() || rest > 0; rest /= 90) code.append((char) ('%' + rest % 90));
        return code.toString();
    }
}
