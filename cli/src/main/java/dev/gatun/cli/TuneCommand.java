package dev.gatun.cli;

import dev.gatun.cli.report.HtmlReport;
import dev.gatun.cli.report.JsonReport;
import dev.gatun.cli.report.Ranking;
import dev.gatun.cli.report.TextReport;
import dev.gatun.dispatch.Criterion;
import dev.gatun.dispatch.ElementType;
import dev.gatun.dispatch.Operation;
import dev.gatun.dispatch.ProfileReport;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
        name = "tune",
        description = "Profiles operations on this machine's devices, prints their ranking, and stores it for routers.",
        sortOptions = false)
final class TuneCommand implements Callable<Integer> {
    private static final Path STANDARD_OUTPUT = Path.of("-");
    private static final double USUAL_PENALTY = 100;

    @Option(
            names = "--device",
            paramLabel = "NAME",
            split = ",",
            description = "Only these devices, such as cpu,cuda:0.")
    private List<String> deviceNames = new ArrayList<>();

    @Option(
            names = "--operation",
            paramLabel = "NAME",
            split = ",",
            description = "Only these operations: NAME or NAME:TYPE.")
    private List<String> operationNames = new ArrayList<>();

    @Option(
            names = "--size",
            paramLabel = "SIZE",
            split = ",",
            description = "Other sizes than each operation's own, such as 4096,1e6,2^24 or 1920x1080.")
    private List<String> sizes = new ArrayList<>();

    @Option(
            names = "--from",
            paramLabel = "PATH",
            description =
                    "Your operations in place of Gatun's: a .java file, jar or folder of classes with an OperationProvider.")
    private List<Path> places = new ArrayList<>();

    @Option(
            names = "--criterion",
            paramLabel = "NAME",
            description = "fastest (the default), most-accurate or balanced.")
    private String criterion = "fastest";

    @Option(
            names = "--penalty",
            paramLabel = "P",
            description = "For balanced, which ranks by latency x (1 + P x error). The default is 100.")
    private @Nullable Double penalty;

    @Option(names = "--max-error", paramLabel = "E", description = "Ranks only what has at most this relative error.")
    private @Nullable Double maxError;

    @Option(names = "--json", description = "Prints JSON in place of the table.")
    private boolean json;

    @Option(
            names = "--html",
            paramLabel = "FILE",
            arity = "0..1",
            fallbackValue = "-",
            description = "Also writes one page with charts. Without FILE, prints it in place of the table.")
    private @Nullable Path html;

    @Option(names = "--no-store", description = "Leaves the stored profile as it is.")
    private boolean noStore;

    @Option(names = "--show", description = "Ranks the stored profile, and measures nothing.")
    private boolean show;

    @Option(names = "--list", description = "Lists the operations, and measures nothing.")
    private boolean list;

    @Override
    public Integer call() throws ReflectiveOperationException, IOException {
        Ranking.Rule rule = rule();
        checkOptions();
        PrintStream out = System.out;
        // What a user's operation prints must not end up in the JSON.
        System.setOut(System.err);
        List<Operation> known = Providers.operations(places);
        if (list) {
            chosen(known).forEach(operation -> out.println(describe(operation)));
            return ExitCode.OK;
        }
        Ranking ranking = show ? stored(known, rule) : measured(chosen(known), rule);
        print(ranking, out);
        if (out.checkError()) {
            System.err.println("Standard output could not be written");
            return ExitCode.SOFTWARE;
        }
        int status = ExitCode.OK;
        for (Ranking.Section section : ranking.sections()) {
            if (!show && section.sizes().stream().anyMatch(Ranking.Size::allFailed)) {
                System.err.println(
                        TextReport.printable(section.label()) + " has a size at which every implementation failed");
                status = ExitCode.SOFTWARE;
            }
        }
        return status;
    }

    private Ranking.Rule rule() {
        String name = criterion.toUpperCase(Locale.ROOT).replace('-', '_');
        Criterion chosen = Arrays.stream(Criterion.values())
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        "--criterion " + criterion + ": choose fastest, most-accurate or balanced"));
        require(penalty == null || chosen == Criterion.BALANCED, "--penalty needs --criterion balanced");
        require(isFiniteAndNotNegative(penalty), "--penalty must be finite and not negative, not " + penalty);
        require(isFiniteAndNotNegative(maxError), "--max-error must be finite and not negative, not " + maxError);
        return new Ranking.Rule(
                chosen,
                penalty == null ? USUAL_PENALTY : penalty,
                maxError == null ? OptionalDouble.empty() : OptionalDouble.of(maxError));
    }

    /** Before the long part. */
    private void checkOptions() {
        require(!(json && STANDARD_OUTPUT.equals(html)), "--json and --html would both print. Give --html a file.");
        require(
                !show || (deviceNames.isEmpty() && sizes.isEmpty()),
                "--show measures nothing, so it takes no --device or --size");
        require(!list || !(show || json || html != null), "--list takes no --show, --json or --html");
        if (html != null && !html.equals(STANDARD_OUTPUT)) {
            OutputFile.requireWritable(html);
            require(
                    !html.toString().toLowerCase(Locale.ROOT).matches(".*\\.(java|jar)"),
                    html + ": --html would replace this; name operations with --from");
        }
    }

    private List<Operation> chosen(List<Operation> known) {
        requireNamesAmong(
                known.stream().map(each -> id(each.name(), each.elementType())).toList());
        List<Operation> chosen = new ArrayList<>();
        for (Operation operation : known) {
            if (isChosen(operation.name(), operation.elementType())) {
                chosen.add(sizes.isEmpty() ? operation : resized(operation));
            }
        }
        return chosen;
    }

    private Operation resized(Operation operation) {
        try {
            return operation.withSizes(
                    sizes.stream().map(text -> Sizes.parse(text, operation)).toList());
        } catch (IllegalArgumentException e) {
            throw new BadInputException("--size: " + e.getMessage());
        }
    }

    private Ranking measured(List<Operation> operations, Ranking.Rule rule) {
        ProfileReport report = Profiling.measure(deviceNames, operations);
        if (!noStore) {
            Profiling.store(report);
        }
        return Ranking.of(report, rule, (_, _) -> true);
    }

    /** An operation whose code is not at hand cannot be checked, and is shown as it was stored. */
    private Ranking stored(List<Operation> known, Ranking.Rule rule) {
        ProfileReport report = Profiling.stored()
                .orElseThrow(
                        () -> new BadInputException("There is no stored profile of this machine. Run gatun tune."));
        List<String> ids = report.measurements().stream()
                .map(each -> id(each.operation(), each.elementType()))
                .distinct()
                .toList();
        requireNamesAmong(ids);
        Set<String> changed = new HashSet<>();
        for (Operation operation : known) {
            String id = id(operation.name(), operation.elementType());
            if (ids.contains(id) && isChosen(operation.name(), operation.elementType()) && !report.covers(operation)) {
                changed.add(id);
                System.err.println(TextReport.printable(operation.toString())
                        + " has changed since it was profiled, and is left out");
            }
        }
        return Ranking.of(report, rule, (name, type) -> isChosen(name, type) && !changed.contains(id(name, type)));
    }

    private void print(Ranking ranking, PrintStream out) throws IOException {
        if (STANDARD_OUTPUT.equals(html)) {
            out.write(HtmlReport.bytes(ranking));
            return;
        }
        if (json) {
            out.write(JsonReport.bytes(ranking));
        } else {
            TextReport.lines(ranking).forEach(out::println);
        }
        if (html != null) {
            try {
                Files.write(html, HtmlReport.bytes(ranking));
            } catch (IOException e) {
                throw new BadInputException(html + ": cannot be written: " + e.getMessage());
            }
            System.err.println("Wrote " + html);
        }
    }

    private boolean isChosen(String name, ElementType type) {
        return operationNames.isEmpty() || operationNames.stream().anyMatch(wanted -> names(wanted, id(name, type)));
    }

    private void requireNamesAmong(List<String> ids) {
        for (String wanted : operationNames) {
            require(
                    ids.stream().anyMatch(id -> names(wanted, id)),
                    "--operation " + wanted + ": choose among " + TextReport.printable(String.join(", ", ids)));
        }
    }

    private static boolean names(String wanted, String id) {
        String name = wanted.strip();
        return name.equalsIgnoreCase(id) || name.equalsIgnoreCase(id.substring(0, id.lastIndexOf(':')));
    }

    private static String id(String name, ElementType type) {
        return name + ":" + type.name().toLowerCase(Locale.ROOT);
    }

    private static String describe(Operation operation) {
        String sizes = operation.sizes().stream()
                .map(extents -> Arrays.stream(extents).mapToObj(Long::toString).collect(Collectors.joining("x")))
                .collect(Collectors.joining(", "));
        return TextReport.printable(id(operation.name(), operation.elementType()) + "  "
                + String.join(", ", operation.implementations()) + "  at " + sizes);
    }

    private static boolean isFiniteAndNotNegative(@Nullable Double value) {
        return value == null || (value >= 0 && Double.isFinite(value));
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new BadInputException(otherwise);
        }
    }
}
