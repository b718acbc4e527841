package dev.gatun.cli;

import dev.gatun.compile.Inspector;
import dev.gatun.compile.KernelReport;
import dev.gatun.compile.Target;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "inspect",
        description =
                "Runs a program, and shows each kernel that it launches as compiled for that launch. Needs no GPU.",
        sortOptions = false,
        footer = "%nOptions end at the first of ARGS, or at --. The program's own output goes to standard error.")
final class InspectCommand implements Callable<Integer> {
    @Option(
            names = "--as",
            paramLabel = "FORM",
            description = "summary (the default: remaining checks and how arrays are accessed), ir, ptx, spirv or x86.")
    private Form form = Form.SUMMARY;

    @Option(
            names = "--target",
            paramLabel = "TARGET",
            description = "avx2, avx512, cuda or ze. The default is cuda for ptx, ze for spirv, and else avx2.")
    private @Nullable Target target;

    @Option(
            names = "--kernel",
            paramLabel = "TEXT",
            description = "Only the kernels with this in their name, or that start at this FILE.java:LINE.")
    private String wanted = "";

    @Mixin
    private Execution execution = new Execution();

    private final Set<String> launched = new LinkedHashSet<>();
    private boolean shown;

    /**
     * Moves this command's options from just after the file to before it, since picocli takes all that follows the file for
     * the program's. Any other command line is returned as it is.
     */
    static String[] withOptionsFirst(String[] line) {
        if (line.length == 0 || !line[0].equals("inspect")) {
            return line;
        }
        int file = endOfOptions(line, 1);
        if (file == line.length || line[file].startsWith("-")) {
            return line;
        }
        int end = endOfOptions(line, file + 1);
        List<String> moved = new ArrayList<>(List.of(line));
        if (end < line.length && line[end].equals("--")) {
            moved.remove(end);
        }
        moved.add(end - 1, moved.remove(file));
        return moved.toArray(String[]::new);
    }

    private static int endOfOptions(String[] line, int from) {
        int at = from;
        while (at < line.length && line[at].matches("--(as|target|kernel)(=.*)?")) {
            at += line[at].contains("=") ? 1 : 2;
        }
        return Math.min(at, line.length);
    }

    @Override
    public Integer call() throws ReflectiveOperationException, InterruptedException {
        Target chosen = form.target(target);
        PrintStream out = System.out;
        System.setOut(System.err);
        // Each report is printed at once, since the program may exit, or be too slow on this machine to wait for.
        int status = execution.run(program -> Inspector.watchAll(chosen, report -> show(report, program, out)));
        if (status == ExitCode.OK) {
            awaitOtherThreads();
            requireSomeReport();
        }
        return status;
    }

    private synchronized void show(KernelReport report, Program program, PrintStream out) {
        String start = report.start()
                .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                .orElse("");
        launched.add(start.isEmpty() ? report.name() : report.name() + " (" + start + ")");
        if (report.name().contains(wanted) || start.equals(wanted)) {
            if (shown) {
                out.println();
            }
            shown = true;
            form.lines(report, program.loader()::sourceLine).forEach(out::println);
            out.flush();
        }
    }

    private synchronized void requireSomeReport() {
        if (launched.isEmpty()) {
            throw new BadInputException("The program launched no kernel, so there is nothing to inspect.");
        }
        if (!shown) {
            throw new BadInputException("No kernel matches --kernel " + wanted + ". The program launched "
                    + String.join(", ", launched) + ".");
        }
    }

    /** Waits as the JVM would before it exits. */
    private static void awaitOtherThreads() throws InterruptedException {
        for (boolean waited = true; waited; ) {
            waited = false;
            for (Thread thread : Thread.getAllStackTraces().keySet()) {
                if (!thread.isDaemon() && !thread.equals(Thread.currentThread())) {
                    thread.join();
                    waited = true;
                }
            }
        }
    }
}
