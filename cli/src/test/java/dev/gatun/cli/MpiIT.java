package dev.gatun.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code gatun pauli} under Debian's two MPIs, with their ranks talking over loopback. */
@Timeout(value = 240, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MpiIT {
    private static final List<String> ISING = List.of("kicked-ising.qasm", "--observable", "Z62", "--quiet");

    /** One folder, so that the kernels are compiled once. */
    @TempDir
    static Path folder;

    @BeforeAll
    static void writeCircuit() throws IOException {
        Outcome.ofGatun(
                        folder,
                        "jvm",
                        "run",
                        Outcome.ROOT.resolve("examples/KickedIsing.java").toString(),
                        "1")
                .lines();
        Files.writeString(
                folder.resolve("other.qasm"), Files.readString(folder.resolve("kicked-ising.qasm")) + "t q[5];");
    }

    /** Ranks that get the usual arguments and these. */
    private static List<String> ranks(int count, String... more) {
        return ranks(count, Stream.concat(ISING.stream(), Stream.of(more)).toList());
    }

    private static List<String> ranks(int count, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of("-n", "" + count));
        command.addAll(Outcome.gatun("pauli"));
        command.addAll(arguments);
        return command;
    }

    private static Outcome run(String mpi, List<String> first, List<String> rest, String timeout) {
        Path launcher = Path.of("/usr/bin/mpirun." + mpi);
        assumeTrue(Files.exists(launcher), "needs " + launcher);
        String options = mpi.equals("mpich")
                ? "-iface lo -genv MPIR_CVAR_NOLOCAL 1 -genv UCX_TLS tcp,self -genv UCX_NET_DEVICES lo"
                : "--allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 --mca btl tcp,self --mca btl_tcp_if_include lo"
                        + " --mca oob_tcp_if_include lo --mca odls_base_sigkill_timeout 0";
        ProcessBuilder job = new ProcessBuilder(launcher.toString());
        job.command().addAll(List.of(options.split(" ", -1)));
        job.command().addAll(first);
        if (!rest.isEmpty()) job.command().add(":");
        job.command().addAll(rest);
        return Outcome.of(job, folder, Map.of("GATUN_DEVICE", "cpu", "GATUN_MPI_TIMEOUT", timeout));
    }

    private static Outcome run(String mpi, List<String> first, List<String> rest) {
        return run(mpi, first, rest, "120");
    }

    private static void assertEnds(Outcome outcome, int status, String message) {
        assertEquals(status, outcome.status(), outcome::toString);
        assertEquals(
                1, Pattern.compile(message).matcher(outcome.err()).results().count(), outcome::toString);
        assertFalse(outcome.err().contains("\tat "), outcome::toString);
    }

    @ParameterizedTest
    @CsvSource({"openmpi, 1", "openmpi, 2", "openmpi, 4", "mpich, 1", "mpich, 2", "mpich, 4"})
    void ranksGiveThePublishedRowsAndOnlyTheFirstPrints(String mpi, int count) {
        Outcome outcome = run(mpi, ranks(count, "--sweep", "2^-8,2^-10,2^-12", "--statistics"), List.of());
        assertEquals(
                List.of(
                        "2^-8 0.520968403928 363 1838",
                        "2^-10 0.395887579771 8046 17659",
                        "2^-12 0.246415020524 138220 204728"),
                outcome.lines().stream()
                        .skip(1)
                        .map(line -> String.join(" ", Arrays.copyOf(line.split(" +", -1), 4)))
                        .toList());
        List<Long> peaks = Pattern.compile("at most ([\\d,]+) terms")
                .matcher(outcome.err())
                .results()
                .map(match -> Long.valueOf(match.group(1).replace(",", "")))
                .toList();
        assertEquals(3 * count, peaks.size(), outcome::toString);
        assertTrue(Collections.max(peaks) <= 1.4 * 204_728 / count, peaks::toString);
    }

    @Test
    void ranksThatCannotWorkTogetherEndWithOneMessage() {
        List<String> other = List.of("other.qasm", "--observable", "Z62", "--quiet");
        assertEnds(run("openmpi", ranks(1), ranks(1, other)), 2, "Ranks 0 and 1 have different circuits");
        assertEnds(
                run("mpich", ranks(1), ranks(1, List.of("absent.qasm", "--observable", "Z0"))),
                2,
                "Rank 1: absent.qasm: there is no such file");
        assertEnds(run("mpich", ranks(3), List.of()), 2, "must be a power of two .* The nearest are 2 and 4");
    }

    @Test
    void aRankOutOfMemoryEndsTheJob() {
        Outcome outcome =
                run("openmpi", ranks(1, "--cutoff", "2^-12"), ranks(1, "--cutoff", "2^-12", "--memory-limit", "3M"));
        assertEnds(outcome, 1, "Rank 1 ran out of memory after gate \\d+ of 5420");
    }

    @ParameterizedTest
    @CsvSource({"openmpi, KILL, 1, signal 9", "mpich, STOP, 4, waited 8.0 s for"})
    void aRankThatIsLostEndsTheJobAndOtherRanksResumeIt(String mpi, String signal, int later, String message)
            throws Exception {
        Path checkpoints = folder.resolve(signal);
        String[] options = {
            "--cutoff",
            "2^-12",
            "--checkpoint",
            checkpoints.toString(),
            "--checkpoint-every",
            "700",
            "--resume",
            "--json"
        };
        assumeTrue(Files.exists(Path.of("/usr/bin/mpirun." + mpi)), "needs mpirun." + mpi);
        CompletableFuture<Outcome> job = CompletableFuture.supplyAsync(
                () -> run(mpi, ranks(2, options), List.of(), signal.equals("STOP") ? "8" : "120"),
                Thread::startVirtualThread);
        while (!Files.exists(checkpoints.resolve("checkpoint")) && !job.isDone()) Thread.sleep(2);
        ProcessHandle victim = ProcessHandle.current()
                .descendants()
                .filter(process -> process.info().command().orElse("").endsWith("/java"))
                .findFirst()
                .orElseThrow(() -> new AssertionError(job.join()));
        assertEquals(
                0,
                new ProcessBuilder("sh", "-c", "kill -" + signal + " " + victim.pid())
                        .start()
                        .waitFor());
        Outcome lost = job.join();
        assertTrue(lost.status() != 0 && lost.err().contains(message), lost::toString);

        Outcome resumed = run(mpi, ranks(later, options), List.of());
        assertTrue(resumed.err().matches("Resuming after gate \\d+00 of 5420\n"), resumed::toString);
        assertTrue(
                resumed.lines()
                        .getFirst()
                        .matches(
                                "\\{\"expectation\":0.246415020523689\\d*,\"finalTerms\":138220,\"peakTerms\":204728,.*"),
                resumed::toString);
    }
}
