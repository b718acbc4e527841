package dev.gatun.cli;

import java.io.Console;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/**
 * A progress bar. On a terminal it is redrawn in place, and erased at the end. In a file or a pipe it gets a new line at
 * each tenth, so that a log stays short.
 */
final class ProgressDisplay implements AutoCloseable {
    /** A wider line would wrap on many terminals, and could then not be redrawn. */
    private static final int WIDTH = 79;

    private static final int NOTE_WIDTH = 28;
    private static final int REDRAW_MILLIS = 100;

    private final PrintStream out;
    private final boolean terminal;
    private @Nullable ProgressBar bar;
    private long tenthsShown = -1;

    ProgressDisplay(PrintStream out, boolean terminal) {
        this.out = out;
        this.terminal = terminal;
    }

    static ProgressDisplay onStandardError() {
        return new ProgressDisplay(System.err, standardErrorIsTerminal());
    }

    void show(long done, long total, String note) {
        String plain = note.replaceAll("\\p{Cc}", " ");
        if (!terminal) {
            long tenths = total == 0 ? 10 : 10 * done / total;
            if (tenths > tenthsShown) {
                tenthsShown = tenths;
                String filled = "=".repeat(2 * (int) tenths);
                out.println(String.format(Locale.ROOT, "[%-20s] %d/%d %s", filled, done, total, plain)
                        .stripTrailing());
            }
            return;
        }
        if (bar == null) {
            bar = new ProgressBarBuilder()
                    .setTaskName("")
                    .setInitialMax(total)
                    .setStyle(ProgressBarStyle.ASCII)
                    .setUpdateIntervalMillis(REDRAW_MILLIS)
                    // Steps differ in length by orders of magnitude.
                    .hideEta()
                    .setConsumer(new DelegatingProgressBarConsumer(this::redraw, WIDTH))
                    .build();
        }
        bar.maxHint(total)
                .stepTo(done)
                .setExtraMessage(String.format("%-" + NOTE_WIDTH + "." + NOTE_WIDTH + "s", plain));
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
            bar = null;
            redraw(" ".repeat(WIDTH) + "\r");
        }
    }

    private void redraw(String line) {
        out.print("\r" + line);
        out.flush();
    }

    /** Java's console stands for standard input and output, and output is often redirected here. */
    @SuppressWarnings("SystemConsoleNull") // It is null again from JDK 25 on.
    private static boolean standardErrorIsTerminal() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString().matches("/dev/(pts/|tty).*");
        } catch (IOException | UnsupportedOperationException notLinux) {
            Console console = System.console();
            return console != null && console.isTerminal();
        }
    }
}
