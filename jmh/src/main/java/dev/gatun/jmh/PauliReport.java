package dev.gatun.jmh;

import dev.gatun.Device;
import dev.gatun.DeviceOptions;
import dev.gatun.collectives.Communicator;
import dev.gatun.pauli.Circuit;
import dev.gatun.pauli.Direction;
import dev.gatun.pauli.PartitionStatistics;
import dev.gatun.pauli.Partitioning;
import dev.gatun.pauli.PauliSum;
import dev.gatun.pauli.Placement;
import dev.gatun.pauli.Progress;
import dev.gatun.pauli.ResidentSum;
import dev.gatun.pauli.State;
import dev.gatun.pauli.Truncation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Z62 after 20 steps of IBM's 127-qubit circuit, as examples/KickedIsing.java writes it. Each row is a fresh JVM with a warm store, whose first
 * run is what {@code gatun pauli} takes. The peers' times for the GPU are those of cuPauliProp 0.2.0 on an H100.
 */
public final class PauliReport {
    private static final double KICK = 7 * Math.PI / 32;
    private static final Map<Integer, Double> CUPAULIPROP = Map.of(12, 0.85, 14, 2.81, 16, 27.5);

    private record Run(double first, double best, String result) {}

    private final Path qasm;
    private final String device;
    private final int cores = Runtime.getRuntime().availableProcessors();

    private PauliReport(Path qasm, String device) {
        this.qasm = qasm;
        this.device = device;
    }

    static void print(String device, boolean onRanks) throws IOException {
        Path folder = Files.createTempDirectory("gatun-pauli");
        try {
            PauliReport report = new PauliReport(writeCircuit(folder), device);
            report.run(0, report.cores, 12, 1);
            System.out.println("Pauli propagation, 127 qubits and 5,420 gates");
            System.out.println(
                    "cutoff  ranks  lanes  first s   best s  value           final terms  peak terms  bytes a term");
            if (onRanks) report.printRanks();
            else if (report.isOnHost()) report.printHost();
            else report.printGpu();
        } finally {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) Files.delete(file);
            }
        }
    }

    private boolean isOnHost() {
        return device.equals("cpu") || device.equals("jvm");
    }

    private void printGpu() throws IOException {
        for (int log2 = 12; log2 <= 16; log2 += 2) {
            Run run = row(0, cores, log2, 4);
            double peer = Objects.requireNonNull(CUPAULIPROP.get(log2));
            System.out.printf(
                    "        %.1fx and %.1fx cuPauliProp's recorded %.2f s%n",
                    peer / run.first(), peer / run.best(), peer);
        }
    }

    private void printHost() throws IOException {
        Run one = row(0, 1, 12, 4);
        Path source = Path.of(System.getenv().getOrDefault("GATUN_PAULI_DATA", ""), "scan_baseline.cpp")
                .toAbsolutePath();
        if (Files.exists(source) && Baseline.isOnPath("g++")) {
            String program = qasm.resolveSibling("scan").toString();
            Subprocess.output(
                    new ProcessBuilder("g++", "-std=c++20", "-O3", "-march=native", source.toString(), "-o", program));
            String[] fields = Subprocess.output(new ProcessBuilder(
                            program,
                            source.resolveSibling("edges.csv").toString(),
                            "Z62",
                            "20",
                            "" + KICK,
                            "" + 0x1p-12))
                    .strip()
                    .split(",", -1);
            double seconds = Double.parseDouble(fields[6]);
            System.out.printf(
                    "        %.2fx and %.2fx scan_baseline.cpp's %.3f s, which gives %s with %s terms%n",
                    seconds / one.first(), seconds / one.best(), seconds, fields[0], fields[1]);
        } else {
            System.out.println(
                    "NO BASELINE: it needs g++, and GATUN_PAULI_DATA to name the folder of scan_baseline.cpp");
        }
        Run all = row(0, cores, 14, 3);
        Run alone = row(0, 1, 14, 1);
        System.out.printf(
                "        %d lanes are %.1fx one, both in their first run%n", cores, alone.first() / all.first());
    }

    private void printRanks() throws IOException {
        if (!Baseline.isOnPath("mpirun")) {
            System.out.println("NOT MEASURED: mpirun is not on the PATH");
            return;
        }
        int ranks = isOnHost() ? 4 : 2;
        int lanes = Math.max(1, cores / ranks);
        run(ranks, lanes, 12, 1);
        for (int log2 = 14; log2 <= (isOnHost() ? 14 : 16); log2 += 2) {
            Run one = row(0, cores, log2, 4);
            Run several = row(ranks, lanes, log2, 4);
            System.out.printf(
                    "        %d ranks are %.2fx and %.2fx one process%n",
                    ranks, one.first() / several.first(), one.best() / several.best());
        }
    }

    private static Path writeCircuit(Path folder) throws IOException {
        Path example = Baseline.sources()
                .toAbsolutePath()
                .resolve("../../examples/KickedIsing.java")
                .normalize();
        ProcessBuilder process = Subprocess.java(example.toString(), "1");
        process.environment().put("GATUN_DEVICE", "jvm");
        Subprocess.quietly(process.directory(folder.toFile()));
        return folder.resolve("kicked-ising.qasm");
    }

    private Run row(int ranks, int lanes, int log2, int runs) throws IOException {
        Run run = run(ranks, lanes, log2, runs);
        System.out.printf(
                "2^-%d   %5s  %5d  %7.3f  %7.3f  %s%n",
                log2, ranks == 0 ? "-" : ranks, lanes, run.first(), run.best(), run.result());
        return run;
    }

    /** @param ranks 0 for a process without MPI */
    private Run run(int ranks, int lanes, int log2, int runs) throws IOException {
        ProcessBuilder process =
                Subprocess.java(PauliReport.class.getName(), qasm.toString(), device, "" + lanes, "" + log2, "" + runs);
        if (ranks > 0) process.command().addAll(0, List.of("mpirun", "-n", "" + ranks));
        process.environment()
                .put("GATUN_CACHE_DIR", qasm.resolveSibling("store").toString());
        process.environment().putIfAbsent("OMPI_MCA_hwloc_base_binding_policy", "none");
        List<String> lines = Subprocess.output(process).lines().toList();
        double[] seconds =
                lines.subList(0, runs).stream().mapToDouble(Double::parseDouble).toArray();
        return new Run(
                seconds[0],
                Arrays.stream(seconds).min().orElseThrow(),
                String.join("\n", lines.subList(runs, lines.size())));
    }

    /** Takes the circuit, the device, the lanes, minus the logarithm of the cutoff, and the number of runs. */
    public static void main(String[] args) throws IOException {
        Circuit circuit = Circuit.readQasm(Path.of(args[0]));
        Truncation policy = Truncation.cutoff(Math.scalb(1.0, -Integer.parseInt(args[3])));
        try (Communicator ranks = Communicator.isLaunched() ? Communicator.mpi(Duration.ofMinutes(2)) : null;
                Device device = Device.open(args[1], DeviceOptions.defaults().withLanes(Integer.parseInt(args[2])))) {
            Placement placement = (ranks == null ? Placement.on(device) : Placement.across(ranks, device))
                    .withPartitioning(Partitioning.fitted(circuit, Direction.BACKWARDS));
            PauliSum observable = PauliSum.parse(circuit.qubits(), "Z62");
            StringBuilder text = new StringBuilder();
            for (int left = Integer.parseInt(args[4]); left > 0; left--) {
                if (ranks != null) ranks.allGather();
                long start = System.nanoTime();
                try (ResidentSum sum = placement.scatter(observable)) {
                    Progress end = sum.propagate(circuit, Direction.BACKWARDS, policy);
                    double value = sum.expectation(State.zero());
                    text.append((System.nanoTime() - start) / 1e9).append('\n');
                    if (left == 1)
                        text.append(describe(value, end, sum.drainStatistics().getFirst(), device, ranks));
                }
            }
            if (ranks == null || ranks.rank() == 0) System.out.print(text);
        }
    }

    /** The bytes are what the device counted, and the model is that of docs/mpi.md. */
    private static String describe(
            double value, Progress end, PartitionStatistics own, Device device, @Nullable Communicator ranks) {
        long[] mine = {
            device.memoryUsage().peak(), own.peakTerms(), own.termsTouched(), own.remoteTermsTouched(), own.bytesSent()
        };
        long[][] all = ranks == null ? new long[][] {mine} : ranks.allGather(mine);
        double peak = (double) end.peakTerms();
        StringBuilder text = new StringBuilder(String.format(
                "%.12f  %11d  %10d  %12.1f%n",
                value,
                end.terms(),
                end.peakTerms(),
                Arrays.stream(all).mapToDouble(rank -> (double) rank[0]).sum() / peak));
        for (int rank = 0; rank < all.length && ranks != null; rank++) {
            double[] its = Arrays.stream(all[rank]).asDoubleStream().toArray();
            text.append(String.format(
                    "        rank %d: %.1f%% of the terms, %.1f bytes a term, %.1f hits a term, %.1f%% of them remote, %.1f bytes sent for each%n",
                    rank,
                    100 * its[1] / peak,
                    its[0] / its[1],
                    its[2] / its[1],
                    100 * its[3] / its[2],
                    its[4] / its[3]));
        }
        return text.toString();
    }
}
