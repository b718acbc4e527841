package dev.gatun.cli;

import dev.gatun.DeviceException;
import dev.gatun.collectives.CollectiveException;
import dev.gatun.collectives.Communicator;
import dev.gatun.pauli.PropagationException;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;

/**
 * Makes a command one rank of an MPI job, in which only rank 0 prints.
 *
 * <p>Until the ranks are {@linkplain #ready ready}, each can fail by itself, over a file or a device that it alone lacks. So MPI starts before
 * anything is parsed, and a rank that ends early sends what it would have printed.
 */
final class Ranks {
    static final Ranks ALONE = new Ranks(null);

    private static final String TIMEOUT = "GATUN_MPI_TIMEOUT";
    private static final String READY = "";

    private final @Nullable Communicator communicator;
    private final PrintStream err = System.err;
    private final ByteArrayOutputStream unsaid = new ByteArrayOutputStream();
    private boolean met;

    private Ranks(@Nullable Communicator communicator) {
        this.communicator = communicator;
    }

    /** Returns the exit status. */
    static int run(ToIntFunction<Ranks> command) {
        String seconds = System.getenv().getOrDefault(TIMEOUT, "600").strip();
        if (!seconds.matches("[1-9]\\d{0,8}")) {
            System.err.println(TIMEOUT + " must be a whole number of seconds above 0");
            return ExitCode.USAGE;
        }
        PrintStream err = System.err;
        try (Communicator communicator = Communicator.mpi(Duration.ofSeconds(Long.parseLong(seconds)))) {
            return new Ranks(communicator).execute(command);
        } catch (CollectiveException e) {
            err.println(e.getMessage());
            return ExitCode.SOFTWARE;
        }
    }

    @Nullable
    Communicator communicator() {
        return communicator;
    }

    boolean isFirst() {
        return communicator == null || communicator.rank() == 0;
    }

    /** Waits for all ranks to have their inputs and devices, and throws if one has ended instead. */
    void ready() {
        if (communicator == null) return;
        met = true;
        List<String> reports = collect(List.of(READY));
        for (int rank = 0; rank < reports.size(); rank++) {
            if (!reports.get(rank).equals(READY))
                throw new BadInputException("Rank " + rank + ": " + reports.get(rank));
        }
    }

    /** Every rank's texts, in order of rank. Under MPI each has one. */
    List<String> collect(List<String> texts) {
        if (communicator == null) return texts;
        return Arrays.stream(communicator.allGather(
                        texts.getFirst().chars().asLongStream().toArray()))
                .map(letters -> new String(
                        Arrays.stream(letters).mapToInt(Math::toIntExact).toArray(), 0, letters.length))
                .toList();
    }

    /** Lets this rank print a failure that rank 0 may know nothing of. The library's own reach all ranks. */
    void speakIfAlone(Throwable failure) {
        boolean shared = failure instanceof PropagationException
                ? !(failure.getCause() instanceof CollectiveException)
                : failure instanceof BadInputException
                        || failure instanceof IllegalArgumentException
                        || failure instanceof DeviceException;
        if (met && !shared) System.setErr(err);
    }

    private int execute(ToIntFunction<Ranks> command) {
        if (!isFirst()) {
            System.setOut(new PrintStream(OutputStream.nullOutputStream()));
            System.setErr(new PrintStream(unsaid, true, StandardCharsets.UTF_8));
        }
        try {
            return command.applyAsInt(this);
        } finally {
            System.setErr(err);
            if (!met)
                collect(List.of(unsaid.toString(StandardCharsets.UTF_8)
                        .lines()
                        .findFirst()
                        .filter(line -> !line.isEmpty())
                        .orElse("it has ended")));
        }
    }
}
