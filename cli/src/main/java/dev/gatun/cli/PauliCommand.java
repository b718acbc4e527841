package dev.gatun.cli;

import dev.gatun.KernelCompileException;
import dev.gatun.cli.report.PauliResults;
import dev.gatun.cli.report.SweepChart;
import dev.gatun.pauli.PauliSum;
import dev.gatun.pauli.Placement;
import dev.gatun.pauli.Progress;
import dev.gatun.pauli.PropagationOptions;
import dev.gatun.pauli.ResidentSum;
import dev.gatun.pauli.Truncation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "pauli",
        description = "Computes an observable's expectation value after a quantum circuit, by Pauli propagation.",
        sortOptions = false,
        footer =
                "%nThe error is not monotone in the cutoff, so compare several with --sweep.%nUnder mpirun each rank is one partition, and only rank 0 prints.")
final class PauliCommand implements Callable<Integer> {
    @Mixin
    private PauliProblem problem = new PauliProblem();

    @Option(
            names = "--cutoff",
            paramLabel = "C",
            description =
                    "After each gate, drops the terms whose magnitude is at most this, such as 1e-4 or 2^-12. The default is 0.")
    private @Nullable String cutoff;

    @Option(names = "--max-weight", paramLabel = "W", description = "Also drops those with more letters other than I.")
    private @Nullable Integer maxWeight;

    @Option(names = "--max-terms", paramLabel = "N", description = "Then keeps only so many, the largest.")
    private @Nullable Long maxTerms;

    @Option(
            names = "--sweep",
            paramLabel = "C",
            split = ",",
            description = "Runs with each of these cutoffs, largest first, and prints a table.")
    private List<String> sweep = new ArrayList<>();

    @Option(names = "--chart", paramLabel = "FILE.svg", description = "Draws the sweep.")
    private @Nullable Path chart;

    @Option(names = "--save", paramLabel = "FILE", description = "Saves the propagated observable.")
    private @Nullable Path save;

    @Mixin
    private PauliDevices devices = new PauliDevices();

    @Option(
            names = "--memory-limit",
            paramLabel = "BYTES",
            description = "The most device memory for each partition, such as 8Gi.")
    private @Nullable String memoryLimit;

    @Mixin
    private PauliCheckpoints checkpoints = new PauliCheckpoints();

    @Option(names = "--json", description = "Prints one JSON object.")
    private boolean json;

    @Option(
            names = "--statistics",
            description = "Times each phase, which is slower, and shows each partition's on standard error.")
    private boolean statistics;

    @Option(names = "--quiet", description = "Shows no progress.")
    private boolean quiet;

    private Ranks ranks = Ranks.ALONE;

    void runAs(Ranks job) {
        ranks = job;
    }

    @Override
    public Integer call() {
        if (cutoff != null && !sweep.isEmpty()) throw new BadInputException("Give either --cutoff or --sweep");
        if (chart != null && sweep.isEmpty()) throw new BadInputException("--chart needs --sweep");
        if (save != null && !sweep.isEmpty()) throw new BadInputException("--save takes one cutoff, not a sweep");
        checkpoints.check(!sweep.isEmpty());
        return Simulation.status(() -> {
            try {
                run();
            } catch (RuntimeException | Error e) {
                ranks.speakIfAlone(e);
                // The library refuses ranks whose inputs differ, a checkpoint of another run, and a device that lacks
                // what it needs.
                if (e instanceof IllegalArgumentException || e instanceof KernelCompileException) {
                    throw new BadInputException(String.valueOf(e.getMessage()));
                }
                throw e;
            }
        });
    }

    private void run() throws IOException {
        TreeSet<Double> cutoffs = new TreeSet<>(Comparator.reverseOrder());
        for (String text : sweep) cutoffs.add(PauliProblem.number("--sweep", text));
        if (sweep.isEmpty()) cutoffs.add(cutoff == null ? 0 : PauliProblem.number("--cutoff", cutoff));
        options(policy(0));
        PauliProblem.Inputs inputs = problem.read();
        for (Path output : Arrays.asList(chart, save)) {
            if (output == null || !ranks.isFirst()) continue;
            OutputFile.requireWritable(output);
            OutputFile.requireApart(output, problem.files());
        }
        try (PauliDevices open = devices) {
            Placement placement = open.open(inputs.circuit(), ranks.communicator());
            ranks.ready();
            if (sweep.isEmpty()) runOne(placement, inputs, cutoffs.first());
            else runSweep(placement, inputs, cutoffs);
        }
    }

    private void runOne(Placement placement, PauliProblem.Inputs inputs, double threshold) throws IOException {
        propagate(
                placement,
                inputs,
                threshold,
                row -> System.out.print(json ? PauliResults.json(row) : PauliResults.text(row)));
    }

    /** Rows are printed as they come, and those before a failure still reach the JSON and the chart. */
    private void runSweep(Placement placement, PauliProblem.Inputs inputs, Set<Double> cutoffs) throws IOException {
        List<PauliResults.Row> rows = new ArrayList<>();
        try {
            for (double threshold : cutoffs) {
                propagate(placement, inputs, threshold, row -> {
                    if (!json) System.out.print((rows.isEmpty() ? PauliResults.header() : "") + PauliResults.line(row));
                    rows.add(row);
                });
            }
        } finally {
            if (json && !rows.isEmpty()) System.out.print(PauliResults.json(rows));
            if (chart != null && !rows.isEmpty() && ranks.isFirst()) {
                Files.writeString(chart, SweepChart.svg(inputs.name(), rows));
                System.err.println("Wrote " + chart);
            }
        }
    }

    private void propagate(
            Placement placement, PauliProblem.Inputs inputs, double threshold, Consumer<PauliResults.Row> report)
            throws IOException {
        List<String> warnings = new ArrayList<>();
        ProgressDisplay display = ProgressDisplay.onStandardError();
        Truncation policy = policy(threshold);
        PropagationOptions options = options(policy).withWarnings(warnings::add);
        if (!quiet) {
            display.show(0, inputs.circuit().size(), "gates");
            options = options.withProgress(
                    now -> display.show(now.gatesApplied(), now.gates(), "gates, " + now.terms() + " terms"));
        }
        long start = System.nanoTime();
        try (display;
                ResidentSum sum = placement.scatter(inputs.observable())) {
            Progress end = checkpoints.propagate(sum, inputs.circuit(), policy, options);
            double value = sum.expectation(inputs.state());
            double seconds = (System.nanoTime() - start) / 1e9;
            display.close();
            for (String warning : warnings) System.err.println("warning: " + warning);
            if (statistics)
                ranks.collect(sum.drainStatistics().stream()
                                .map(Object::toString)
                                .toList())
                        .forEach(System.err::println);
            report.accept(
                    new PauliResults.Row(threshold, value, end.terms(), end.peakTerms(), end.droppedNorm(), seconds));
            PauliSum whole = save == null ? null : sum.gather();
            if (save != null && whole != null && ranks.isFirst()) whole.save(save);
        }
    }

    private Truncation policy(double threshold) {
        Truncation policy = Truncation.cutoff(threshold);
        Integer weight = maxWeight;
        if (weight != null) {
            policy = policy.and(BadInputException.from("--max-weight", () -> Truncation.maxWeight(weight)));
        }
        Long count = maxTerms;
        if (count != null) {
            policy = policy.and(BadInputException.from("--max-terms", () -> Truncation.top(count)));
        }
        return policy;
    }

    private PropagationOptions options(Truncation policy) {
        PropagationOptions options = PropagationOptions.of(policy).withTimedPhases(statistics);
        return memoryLimit == null ? options : options.withMemoryLimit(Sizes.bytes("--memory-limit", memoryLimit));
    }
}
