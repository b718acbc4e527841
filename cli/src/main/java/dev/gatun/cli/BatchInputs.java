package dev.gatun.cli;

import dev.gatun.rtl.Batch;
import dev.gatun.rtl.Design;
import dev.gatun.rtl.Stimulus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code gatun rtl batch} that say which instances there are, and what each gets. */
final class BatchInputs {
    private static final int MOST_SEEDS = 1 << 28;

    @Option(names = "--stimuli", paramLabel = "DIR", description = "An instance for each CSV in a folder.")
    private @Nullable Path stimuli;

    @Option(
            names = "--images",
            paramLabel = "MEMORY=DIR",
            description = "An instance for each file in a folder, which a memory loads as $$readmemh does.")
    private List<String> images = new ArrayList<>();

    @Option(names = "--seeds", paramLabel = "N", description = "An instance for each of so many seeds.")
    private @Nullable Integer seeds;

    @Option(names = "--first-seed", paramLabel = "N", description = "The seed of the first instance. The default is 0.")
    private long firstSeed;

    @Option(
            names = "--random",
            paramLabel = "INPUT[=P]",
            split = ",",
            description = "Inputs that get random bits in each cycle. P is the probability that a single bit is 1.")
    private List<String> random = new ArrayList<>();

    @Option(names = "--stimulus", paramLabel = "CSV", description = "A table for all instances, such as a reset's.")
    private @Nullable Path stimulus;

    /** The first folder's, which name the instances. */
    private List<Path> files = List.of();

    private final List<Path> read = new ArrayList<>();

    void check() {
        if (stimuli == null && images.isEmpty() && seeds == null)
            throw new BadInputException("Say what the instances are, with --stimuli, --images or --seeds");
        if (seeds != null && (seeds < 1 || seeds > MOST_SEEDS))
            throw new BadInputException("--seeds must be from 1 to " + MOST_SEEDS + ", not " + seeds);
        if (seeds != null && random.isEmpty())
            throw new BadInputException("--seeds needs --random, or all instances would be the same");
    }

    /** Whether each instance is a table and nothing else. */
    boolean areTables() {
        return stimuli != null && images.isEmpty() && random.isEmpty();
    }

    boolean hasRows() {
        return stimuli != null || stimulus != null;
    }

    void addTo(Batch batch, Design design, ClockOptions clocks) throws IOException {
        if (stimuli != null) {
            List<Stimulus> tables = new ArrayList<>();
            for (Path file : list(stimuli, ".csv")) tables.add(clocks.table(file, design));
            BadInputException.from("--stimuli", () -> batch.stimuli(tables));
        }
        for (String image : images) {
            String[] parts = image.split("=", 2);
            if (parts.length < 2) throw new BadInputException("--images " + image + ": write MEMORY=DIR");
            List<Path> own = list(Path.of(parts[1]), "");
            BadInputException.from("--images", () -> batch.memoryFiles(parts[0], own));
        }
        if (stimulus != null) {
            Stimulus table = clocks.table(stimulus, design);
            read.add(stimulus);
            BadInputException.from("--stimulus", () -> batch.stimulus(table));
        }
        for (String input : random) {
            String[] parts = input.strip().split("=", 2);
            BadInputException.from(
                    "--random " + input,
                    () -> parts.length == 1 ? batch.random(parts[0]) : batch.random(parts[0], probability(parts[1])));
        }
        batch.seeds(firstSeed, seeds != null ? seeds : files.size());
    }

    List<Path> filesRead() {
        return read;
    }

    /** Its file's name, or else its seed. */
    String name(int instance) {
        return files.isEmpty()
                ? Long.toString(firstSeed + instance)
                : String.valueOf(files.get(instance).getFileName());
    }

    int instanceNamed(String name) {
        return IntStream.range(0, seeds != null && files.isEmpty() ? seeds : files.size())
                .filter(instance -> name(instance).equals(name))
                .findFirst()
                .orElseThrow(() ->
                        new BadInputException("--replay: no instance is named " + name + ". The first is " + name(0)));
    }

    private static double probability(String text) {
        try {
            return Double.parseDouble(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("the probability is no number", e);
        }
    }

    /** By name, and without what editors and file managers leave behind. */
    private List<Path> list(Path folder, String suffix) throws IOException {
        if (Files.isRegularFile(folder)) throw new BadInputException(folder + " is a file, and not a folder of them");
        List<Path> found;
        try (Stream<Path> all = Files.list(folder)) {
            found = all.filter(file -> {
                        String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
                        return name.endsWith(suffix)
                                && !name.matches("(?s)\\..*|~\\$.*|.*~|thumbs\\.db|desktop\\.ini")
                                && !Files.isDirectory(file);
                    })
                    .sorted()
                    .toList();
        }
        if (found.isEmpty()) throw new BadInputException(folder + " has no " + (suffix + " files").strip());
        if (files.isEmpty()) files = found;
        read.addAll(found);
        return found;
    }
}
