package dev.gatun.cli;

import dev.gatun.rtl.Design;
import dev.gatun.rtl.Port;
import dev.gatun.rtl.Signal;
import dev.gatun.rtl.Simulator;
import dev.gatun.rtl.SimulatorOptions;
import dev.gatun.rtl.Stimulus;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        description =
                "Simulates a design, and prints its outputs as CSV: after each row of the stimulus, and after the further cycles.",
        sortOptions = false,
        footer = "%n$display prints to standard error. A failed assertion ends the run with the status 1.")
final class RtlRunCommand implements Callable<Integer> {
    @Mixin
    private DesignOptions options = new DesignOptions();

    @Option(
            names = "--clock",
            paramLabel = "INPUT[=PERIOD]",
            description =
                    "An input to drive as a clock, with the period 10 unless one is given. Cycles count the first. Without any, rows only settle.")
    private List<String> clocks = new ArrayList<>();

    @Option(
            names = "--stimulus",
            paramLabel = "CSV",
            description = "A header that names inputs, and a row of values for each cycle.")
    private @Nullable Path stimulus;

    @Option(
            names = "--cycles",
            paramLabel = "N",
            description = "Runs so many more cycles with the inputs held, and prints one last row.")
    private @Nullable Long cycles;

    @Option(
            names = "--vcd",
            paramLabel = "FILE",
            description = "Writes the changes of every signal. It implies --keep-unread.")
    private @Nullable Path vcd;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "Fills what has no initial value with random bits, in place of zeros.")
    private @Nullable Long seed;

    @Override
    public Integer call() {
        if (cycles != null && cycles < 0) throw new BadInputException("--cycles cannot be negative");
        if (cycles != null && clocks.isEmpty()) throw new BadInputException("--cycles needs --clock");
        return Simulation.status(this::run);
    }

    private void run() throws IOException {
        if (vcd != null) options.requireApart(vcd, stimulus);
        Design design = options.load(vcd != null);
        Stimulus table = stimulus == null ? null : Stimulus.read(stimulus, design);
        SimulatorOptions settings = SimulatorOptions.defaults().withPrinter(System.err::print);
        Writer out = new BufferedWriter(
                new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), StandardCharsets.UTF_8));
        try (Simulator simulator = design.newSimulator(seed == null ? settings : settings.withRandomState(seed))) {
            for (String clock : clocks) addClock(simulator, clock, table);
            if (vcd != null) simulator.startVcd(vcd);
            List<Signal> outputs = new ArrayList<>();
            List<String> names = new ArrayList<>();
            for (Port port : design.ports()) {
                if (port.direction() == Port.Direction.INPUT) continue;
                outputs.add(simulator.signal(port.name()));
                names.add(asText(port.name()));
            }
            out.append(String.join(",", names)).append('\n');
            for (int row = 0; table != null && row < table.rows(); row++) {
                table.apply(row, simulator);
                if (!clocks.isEmpty()) simulator.step();
                print(outputs, simulator, out);
            }
            if (cycles != null) {
                out.flush();
                simulator.run(cycles);
                print(outputs, simulator, out);
            }
        } finally {
            out.flush();
        }
    }

    private void addClock(Simulator simulator, String clock, @Nullable Stimulus table) {
        String[] parts = clock.split("=", 2);
        for (Port column : table == null ? List.<Port>of() : table.columns()) {
            if (parts[0].equals(column.name()) || parts[0].startsWith(column.name() + "[")) {
                throw new BadInputException(stimulus + ":1: " + column.name()
                        + " is a clock, so it cannot have a column. Each row is a whole cycle.");
            }
        }
        try {
            if (parts.length == 1) simulator.clock(parts[0]);
            else simulator.clock(parts[0], Long.parseLong(parts[1]));
        } catch (IllegalArgumentException e) {
            throw new BadInputException("--clock " + clock + ": "
                    + (e instanceof NumberFormatException ? "the period is no whole number" : e.getMessage()));
        }
    }

    private static void print(List<Signal> outputs, Simulator simulator, Writer out) throws IOException {
        simulator.settle();
        for (int k = 0; k < outputs.size(); k++) {
            Signal output = outputs.get(k);
            out.append(k == 0 ? "0x" : ",0x")
                    .append(
                            output.width() <= Long.SIZE
                                    ? Long.toHexString(output.get())
                                    : output.getBig().toString(16));
        }
        out.append('\n');
    }

    /** An escaped identifier may have a comma, or start as a spreadsheet's formula does. */
    private static String asText(String name) {
        String inert = "=+-@".indexOf(name.charAt(0)) >= 0 ? "'" + name : name;
        return inert.contains(",") || inert.contains("\"") ? '"' + inert.replace("\"", "\"\"") + '"' : inert;
    }
}
