package dev.gatun.cli;

import dev.gatun.compile.CompileStore;
import dev.gatun.compile.CompileStore.Entry;
import dev.gatun.compile.CompileStore.State;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "cache",
        description = "Manages the store of compiled kernels and tuners' picks.",
        footer =
                "%nThe store is in GATUN_CACHE_DIR, or else in the user's cache folder. GATUN_CACHE_LIMIT caps its size.")
final class CacheCommand {
    private interface Action<T> {
        T on(CompileStore store) throws IOException;
    }

    @Command(name = "list", description = "Lists the entries, and sums them up.")
    void list() {
        List<Entry> entries = new ArrayList<>(attempt(CompileStore::list));
        entries.sort(
                Comparator.comparing(Entry::state).thenComparing(Entry::name).thenComparing(Entry::kind));
        if (!entries.isEmpty()) {
            row("KIND", "BYTES", "LAST USED", "STATE", "NAME");
        }
        for (Entry entry : entries) {
            String name = entry.name().isEmpty() ? String.valueOf(entry.file().getFileName()) : entry.name();
            row(
                    printable(entry.kind().isEmpty() ? "?" : entry.kind()),
                    Long.toString(entry.bytes()),
                    entry.lastUsed().truncatedTo(ChronoUnit.MINUTES).toString(),
                    entry.state().name().toLowerCase(Locale.ROOT).replace('_', ' '),
                    printable(entry.target().isEmpty() ? name : name + " (" + entry.target() + ")"));
        }
        long bytes = entries.stream().mapToLong(Entry::bytes).sum();
        String room = attempt(store -> store.limit() + " bytes, in " + store.folder());
        System.out.println(count(entries.size()) + ", " + bytes + " of " + room);
    }

    @Command(name = "verify", description = "Checks every entry, and exits with 1 if any is damaged.")
    int verify() {
        List<Entry> entries = attempt(CompileStore::list);
        List<Entry> damaged = inState(entries, State.DAMAGED);
        damaged.forEach(entry -> System.out.println(printable(entry.file() + ": " + entry.damage())));
        System.out.println(count(entries.size()) + ": "
                + inState(entries, State.USABLE).size() + " usable, "
                + inState(entries, State.OTHER_BUILD).size() + " of another build, " + damaged.size() + " damaged");
        if (damaged.isEmpty()) {
            return ExitCode.OK;
        }
        System.err.println("Damaged entries are never used. gatun cache clear --unusable removes them.");
        return ExitCode.SOFTWARE;
    }

    @Command(name = "clear", description = "Removes the entries, and no other file.")
    void clear(
            @Option(names = "--unusable", description = "Only those that are damaged or of another build.")
                    boolean unusable) {
        System.out.println("Removed " + count(attempt(store -> unusable ? store.clearUnusable() : store.clear())));
    }

    @Command(
            name = "export",
            description = "Writes the usable entries to one bundle, for a machine with the same hardware.")
    void export(@Parameters(paramLabel = "FILE", description = "A new file, or an earlier bundle.") Path file) {
        System.out.println("Wrote " + count(attempt(store -> store.exportTo(file))) + " to " + file);
    }

    @Command(name = "import", description = "Adds a bundle's entries. They are machine code, so trust its source.")
    void importBundle(@Parameters(paramLabel = "FILE", description = "A file from gatun cache export.") Path file) {
        CompileStore.Import result = attempt(store -> store.importFrom(file));
        System.out.println("Imported " + count(result.imported()));
        if (!result.otherBuild().isEmpty()) {
            System.err.println("Left out " + count(result.otherBuild().size())
                    + " of another build of Gatun. These will be compiled or tuned again:");
            result.otherBuild().stream()
                    .distinct()
                    .sorted()
                    .forEach(name -> System.err.println("  " + printable(name)));
        }
    }

    private static <T> T attempt(Action<T> action) {
        try {
            return action.on(CompileStore.standard()
                    .orElseThrow(() -> new BadInputException("There is no store. Set GATUN_CACHE_DIR to a folder.")));
        } catch (AccessDeniedException e) {
            throw new BadInputException(e.getFile() + ": permission denied");
        } catch (IOException | IllegalArgumentException e) {
            throw new BadInputException(String.valueOf(e.getMessage()));
        }
    }

    private static List<Entry> inState(List<Entry> entries, State state) {
        return entries.stream().filter(entry -> entry.state() == state).toList();
    }

    private static void row(String kind, String bytes, String used, String state, String name) {
        System.out.printf("%-5s %10s  %-20s  %-11s  %s%n", kind, bytes, used, state, name);
    }

    private static String count(int entries) {
        return entries + (entries == 1 ? " entry" : " entries");
    }

    /** A name from a bundle must not steer the terminal. */
    private static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}]", "?");
    }
}
