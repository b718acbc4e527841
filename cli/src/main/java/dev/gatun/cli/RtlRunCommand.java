package dev.gatun.cli;

import dev.gatun.rtl.Design;
import dev.gatun.rtl.Port;
import dev.gatun.rtl.Signal;
import dev.gatun.rtl.Simulator;
import dev.gatun.rtl.SimulatorOptions;
import dev.gatun.rtl.Stimulus;
import java.io.IOException;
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

    @Mixin
    private ClockOptions clocks = new ClockOptions();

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

    @Option(names = "--four-state", description = "Simulates x and z too. What has no initial value starts as x.")
    private boolean fourState;

    @Override
    public Integer call() {
        if (cycles != null && cycles < 0) throw new BadInputException("--cycles cannot be negative");
        if (cycles != null && clocks.isEmpty()) throw new BadInputException("--cycles needs --clock");
        return Simulation.status(this::run);
    }

    private void run() throws IOException {
        if (vcd != null) options.requireApart(vcd, stimulus == null ? List.of() : List.of(stimulus));
        Design design = options.load(vcd != null, fourState);
        if (seed != null && design.isFourState())
            throw new BadInputException("--seed is for two states. With four, what has no initial value is x.");
        Stimulus table = stimulus == null ? null : clocks.table(stimulus, design);
        SimulatorOptions settings = SimulatorOptions.defaults().withPrinter(System.err::print);
        try (CsvOutput out = new CsvOutput();
                Simulator simulator = design.newSimulator(seed == null ? settings : settings.withRandomState(seed))) {
            clocks.drive(simulator::clock);
            if (vcd != null) simulator.startVcd(vcd);
            List<Signal> outputs = design.ports().stream()
                    .filter(port -> port.direction() != Port.Direction.INPUT)
                    .map(port -> simulator.signal(port.name()))
                    .toList();
            out.row(outputs.stream()
                    .map(output -> CsvOutput.text(output.name()))
                    .toList());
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
        }
    }

    private static void print(List<Signal> outputs, Simulator simulator, CsvOutput out) throws IOException {
        simulator.settle();
        List<String> cells = new ArrayList<>();
        for (Signal output : outputs) {
            // The spellings of x and z are those that a stimulus takes.
            cells.add(
                    output.isKnown()
                            ? CsvOutput.hex(output.getBig())
                            : ("0b" + output.getBits()).replaceFirst("^0b(?:(x)+|(z)+)$", "$1$2"));
        }
        out.row(cells);
    }
}
