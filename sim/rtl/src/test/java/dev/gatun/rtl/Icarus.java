package dev.gatun.rtl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import dev.gatun.rtl.netlist.Netlist;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Runs a {@link Bench} on the original Verilog under Icarus. With two states, registers and memories that start as x there are first made 0, by their
 * hierarchical names. Where the design has a {@code negedge}, all registers get their initial values again, since Verilog takes the
 * start for such an edge.
 */
final class Icarus {
    private static final String MARK = "outputs:";

    private Icarus() {}

    /** Nothing if Icarus rejects the design. {@code preparation} has statements on {@code dut}, for the start. */
    static Optional<List<String>> trace(Path work, List<Path> files, Design design, Bench bench, String preparation)
            throws IOException, InterruptedException {
        boolean falls = false;
        for (Path file : files)
            falls |= Files.readString(file, StandardCharsets.ISO_8859_1).contains("negedge");
        List<String> lines =
                new ArrayList<>(text(design, bench, (design.isFourState() ? "" : zeroing(design, falls)) + preparation)
                        .lines()
                        .toList());
        Path source = work.resolve("bench.v");
        for (String standard : List.of("-g2012", "-g2005")) {
            List<String> command = new ArrayList<>(List.of(
                    "iverilog",
                    standard,
                    "-grelative-include",
                    "-s",
                    "gatun_bench",
                    "-o",
                    work.resolve("bench.vvp").toString(),
                    source.toString()));
            files.forEach(file -> command.add(file.toAbsolutePath().toString()));
            for (boolean changed = true; changed; ) {
                Files.write(source, lines);
                Tools.Outcome compiled = Tools.run(work, command.toArray(String[]::new));
                if (compiled.status() == 0)
                    return Optional.of(run(files.getFirst().toAbsolutePath().getParent(), work.resolve("bench.vvp")));
                changed = dropUnknownNames(lines, compiled.output());
            }
        }
        return Optional.empty();
    }

    /** Requires the same bit wherever Icarus has a 0 or a 1, and returns the share of those. */
    static double assertAgree(Design design, List<String> expected, List<String> actual) {
        assertEquals(expected.size(), actual.size(), "cycles");
        long known = 0;
        long all = 0;
        for (int cycle = 0; cycle < expected.size(); cycle++) {
            String[] theirs = expected.get(cycle).split(" ", -1);
            String[] ours = actual.get(cycle).split(" ", -1);
            for (int k = 0; k < ours.length; k++) {
                for (int bit = 0; bit < ours[k].length(); bit++, all++) {
                    if ("01".indexOf(theirs[k].charAt(bit)) < 0) continue;
                    known++;
                    if (theirs[k].charAt(bit) != ours[k].charAt(bit)) {
                        fail("%s.%s in cycle %d is %s, not %s"
                                .formatted(design, Bench.outputs(design).get(k).name(), cycle, ours[k], theirs[k]));
                    }
                }
            }
        }
        return all == 0 ? 0 : (double) known / (double) all;
    }

    private static List<String> run(Path folder, Path program) throws IOException, InterruptedException {
        Tools.Outcome outcome = Tools.run(folder, "vvp", "-n", program.toString(), "-none");
        assertEquals(0, outcome.status(), outcome::output);
        return outcome.output()
                .lines()
                .filter(line -> line.contains(MARK))
                .map(line -> line.substring(line.indexOf(MARK) + MARK.length()).strip())
                .toList();
    }

    /** Yosys names some things, such as the variables of functions, as no Verilog can. */
    private static boolean dropUnknownNames(List<String> lines, String errors) {
        boolean changed = false;
        for (Matcher error = Pattern.compile("/bench\\.v:(\\d+):").matcher(errors); error.find(); ) {
            int line = Integer.parseInt(error.group(1)) - 1;
            if (line < lines.size() && lines.get(line).contains("=== 1'bx"))
                changed |= !lines.set(line, "").isEmpty();
        }
        return changed;
    }

    private static String text(Design design, Bench bench, String preparation) {
        StringBuilder text = new StringBuilder("`timescale 1s/1ms\nmodule gatun_bench;\ninteger gatun_k;\n");
        for (Port port : design.ports()) {
            boolean input = port.direction() == Port.Direction.INPUT;
            text.append("%s [%d:0] \\%s %s;\n"
                    .formatted(input ? "reg" : "wire", port.width() - 1, port.name(), input ? "= 0" : ""));
        }
        text.append(design.ports().stream()
                .map(port -> ".\\%s (\\%1$s )".formatted(port.name()))
                .collect(Collectors.joining(", ", design.top() + " dut(", ");\n")));
        bench.clocks()
                .forEach((name, period) -> text.append("always begin #%d \\%s = 1; #%d \\%2$s = 0; end\n"
                        .formatted(period - period / 2, name, period / 2)));
        text.append("initial begin\n#0.2;\n").append(preparation).append("\n#0.2;\n");
        List<Port> outputs = Bench.outputs(design);
        String sample = "#10 $display(\"" + MARK + " %b".repeat(outputs.size()) + "\""
                + outputs.stream().map(port -> ", \\" + port.name() + " ").collect(Collectors.joining()) + ");\n";
        for (Map<String, BigInteger> row : bench.rows()) {
            row.forEach((name, value) ->
                    text.append("\\%s = %d'h%s; ".formatted(name, Math.max(1, value.bitLength()), value.toString(16))));
            text.append(sample);
        }
        return text.append("$finish;\nend\nendmodule\n`timescale 1ms/1ms\n").toString();
    }

    private static String zeroing(Design design, boolean all) {
        StringBuilder text = new StringBuilder();
        try (Simulator simulator =
                design.newSimulator(SimulatorOptions.defaults().withPrinter(_ -> {}))) {
            for (Netlist.Wire wire : design.wires().values()) {
                boolean stored = Arrays.stream(wire.bits())
                        .anyMatch(bit -> bit > 1
                                && design.compiled(false).layout().stored().get(bit));
                if (!stored || !wire.name().matches("[\\w.\\[\\]]+")) continue;
                String form =
                        wire.name().endsWith("]") ? "dut.%s = %s;" : "begin force dut.%s = %s; release dut.%1$s; end";
                String value = wire.bits().length + "'h"
                        + simulator.signal(wire.name()).getBig().toString(16);
                text.append("if (%d || ^dut.%s === 1'bx) %s\n"
                        .formatted(all ? 1 : 0, wire.name(), form.formatted(wire.name(), value)));
            }
            for (String name : design.memories()) {
                Memory memory = simulator.memory(name);
                if (!name.matches("[\\w.\\[\\]]+")) continue;
                text.append(
                        "for (gatun_k = %d; gatun_k < %d; gatun_k = gatun_k + 1) if (^dut.%s[gatun_k] === 1'bx) dut.%3$s[gatun_k] = 0;\n"
                                .formatted(memory.firstAddress(), memory.firstAddress() + memory.size(), name));
            }
        }
        return text.toString();
    }
}
