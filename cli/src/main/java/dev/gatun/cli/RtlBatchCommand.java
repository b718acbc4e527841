package dev.gatun.cli;

import dev.gatun.Device;
import dev.gatun.DeviceException;
import dev.gatun.rtl.Batch;
import dev.gatun.rtl.BatchResult;
import dev.gatun.rtl.Design;
import dev.gatun.rtl.SimulatorOptions;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "batch",
        description = "Simulates many instances of a design at once, and prints each one's last outputs as CSV.",
        sortOptions = false,
        footer = "%nIf any instance fails an assertion or does not settle, all rows are printed and the status is 1.")
final class RtlBatchCommand implements Callable<Integer> {
    private static final int MOST_REPORTED = 10;

    /** A run that is shorter shows no progress. */
    private static final long QUIET_NANOS = 1_000_000_000;

    @Mixin
    private DesignOptions options = new DesignOptions();

    @Mixin
    private ClockOptions clocks = new ClockOptions();

    @Mixin
    private BatchInputs inputs = new BatchInputs();

    @Option(names = "--cycles", paramLabel = "N", description = "Runs so many cycles after the rows of the tables.")
    private @Nullable Long cycles;

    @Option(
            names = "--stop",
            paramLabel = "SIGNAL[=VALUE]",
            description = "Ends an instance once a signal has a value, by default 1.")
    private @Nullable String stop;

    @Option(
            names = "--outputs",
            paramLabel = "SIGNAL",
            split = ",",
            description = "The signals to print. The default is every output.")
    private List<String> outputs = new ArrayList<>();

    @Option(
            names = "--status",
            description = "Adds the columns status and cycles, as --stop, --random and --images do.")
    private boolean withStatus;

    @Option(names = "--device", paramLabel = "D", description = "The default is the best.")
    private @Nullable String deviceName;

    @Option(
            names = "--at-once",
            paramLabel = "N",
            description = "The most instances on the device at a time. By default they take up to half of its memory.")
    private int atOnce = Integer.MAX_VALUE;

    @Option(
            names = "--replay",
            paramLabel = "INSTANCE",
            description = "Runs only this instance, in the scalar simulator and with its prints.")
    private @Nullable String replay;

    @Option(names = "--vcd", paramLabel = "FILE", description = "Writes the changes of every signal of the replay.")
    private @Nullable Path vcd;

    private int failures;

    @Override
    public Integer call() {
        inputs.check();
        if (cycles == null && !inputs.hasRows())
            throw new BadInputException("Without a table, --cycles must say how long to run");
        if (vcd != null && replay == null) throw new BadInputException("--vcd needs --replay, to name one instance");
        if (vcd != null) OutputFile.requireWritable(vcd);
        int status = Simulation.status(this::run);
        return failures > 0 ? ExitCode.SOFTWARE : status;
    }

    private void run() throws IOException {
        Design design = options.load(vcd != null || isInner(), false);
        Batch batch = design.newBatch();
        clocks.drive(batch::clock);
        inputs.addTo(batch, design, clocks);
        BadInputException.from("--cycles", () -> batch.cycles(Objects.requireNonNullElse(cycles, 0L)));
        BadInputException.from("--at-once", () -> batch.atOnce(atOnce));
        if (!outputs.isEmpty())
            BadInputException.from(
                    "--outputs",
                    () -> batch.outputs(outputs.stream().map(String::strip).toArray(String[]::new)));
        if (stop != null) {
            String[] parts = stop.split("=", 2);
            BadInputException.from(
                    "--stop",
                    () -> batch.stopOn(
                            parts[0],
                            parts.length == 1
                                    ? BigInteger.ONE
                                    : DesignOptions.number(parts[1])
                                            .orElseThrow(() ->
                                                    new IllegalArgumentException(parts[1] + " is no whole number"))));
        }
        try {
            if (replay == null) {
                print(runOnDevice(batch), 0);
                return;
            }
            int instance = inputs.instanceNamed(replay);
            if (vcd != null) options.requireApart(vcd, inputs.filesRead());
            print(batch.replay(instance, vcd, SimulatorOptions.defaults().withPrinter(System.err::print)), instance);
        } catch (IllegalArgumentException e) {
            throw new BadInputException(String.valueOf(e.getMessage()));
        }
    }

    /** Whether a signal is named that no output may depend on. A batch leaves out what it does not read anyway. */
    private boolean isInner() {
        return stop != null || !outputs.isEmpty();
    }

    private BatchResult runOnDevice(Batch batch) {
        long start = System.nanoTime();
        try (Device device = open();
                ProgressDisplay display = ProgressDisplay.onStandardError()) {
            return batch.run(device, share -> {
                if (System.nanoTime() - start > QUIET_NANOS) display.show(Math.round(100 * share), 100, "");
            });
        }
    }

    private Device open() {
        try {
            return deviceName == null ? Device.best() : Device.open(deviceName);
        } catch (IllegalArgumentException | DeviceException e) {
            throw new BadInputException((deviceName == null ? "" : "--device: ") + e.getMessage());
        }
    }

    private void print(BatchResult result, int first) throws IOException {
        boolean detailed = withStatus || stop != null || !inputs.areTables();
        List<String> signals = result.outputs();
        try (CsvOutput out = new CsvOutput()) {
            List<String> header = new ArrayList<>(List.of("instance"));
            for (String name : detailed ? List.of("status", "cycles") : List.<String>of())
                header.add(signals.contains(name) ? "instance." + name : name);
            for (String name : signals) header.add(CsvOutput.text(name));
            out.row(header);
            for (int k = 0; k < result.size(); k++) {
                List<String> row = new ArrayList<>(List.of(CsvOutput.text(inputs.name(first + k))));
                if (detailed)
                    row.addAll(
                            List.of(result.status(k).name().toLowerCase(Locale.ROOT), Long.toString(result.cycles(k))));
                for (String name : signals) row.add(CsvOutput.hex(result.getBig(k, name)));
                out.row(row);
            }
        }
        report(result, first);
    }

    private void report(BatchResult result, int first) {
        for (int k = 0; k < result.size(); k++) {
            boolean fails =
                    result.status(k) == BatchResult.Status.FAILED || result.status(k) == BatchResult.Status.UNSETTLED;
            if (fails && ++failures <= MOST_REPORTED) {
                System.err.println("Instance " + inputs.name(first + k) + ", cycle " + result.cycles(k) + ": "
                        + result.failure(k).orElse("the design does not settle"));
            }
        }
        if (failures > 0 && replay == null)
            System.err.println(failures + " of " + result.size()
                    + " failed. Add --replay INSTANCE --vcd FILE for the waves of one.");
    }
}
