package dev.gatun.jmh;

import dev.gatun.Device;
import dev.gatun.DeviceOptions;
import dev.gatun.pauli.Circuit;
import dev.gatun.pauli.Estimate;
import dev.gatun.pauli.PauliSum;
import dev.gatun.pauli.Placement;
import dev.gatun.pauli.Progress;
import dev.gatun.pauli.State;
import dev.gatun.pauli.Truncation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Z62 after 20 steps of IBM's 127-qubit circuit, as examples/KickedIsing.java writes it. Each row is a fresh JVM with a warm store, whose first
 * run is what {@code gatun pauli} takes. The peers' times for the GPU are those of cuPauliProp 0.2.0 on an H100.
 */
public final class PauliReport {
    private static final double KICK = 7 * Math.PI / 32;
    private static final Map<Integer, Double> CUPAULIPROP = Map.of(12, 0.85, 14, 2.81, 16, 27.5);

    private record Run(double first, double best, String result) {}

    private PauliReport() {}

    static void print(String device) throws IOException {
        Path folder = Files.createTempDirectory("gatun-pauli");
        try {
            Path qasm = writeCircuit(folder);
            int cores = Runtime.getRuntime().availableProcessors();
            run(qasm, device, cores, 12, 1);
            System.out.println("Pauli propagation, 127 qubits and 5,420 gates");
            System.out.println(
                    "cutoff  lanes  first s   best s  value           final terms  peak terms  bytes a term");
            if (device.equals("cpu") || device.equals("jvm")) printHost(qasm, device, cores);
            else printGpu(qasm, device, cores);
        } finally {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) Files.delete(file);
            }
        }
    }

    private static void printGpu(Path qasm, String device, int cores) throws IOException {
        for (int log2 = 12; log2 <= 16; log2 += 2) {
            Run run = row(qasm, device, cores, log2, log2 < 16 ? 4 : 2);
            double peer = Objects.requireNonNull(CUPAULIPROP.get(log2));
            System.out.printf(
                    "        %.1fx and %.1fx cuPauliProp's recorded %.2f s%n",
                    peer / run.first(), peer / run.best(), peer);
        }
    }

    private static void printHost(Path qasm, String device, int cores) throws IOException {
        Run one = row(qasm, device, 1, 12, 4);
        String data = System.getenv().getOrDefault("GATUN_PAULI_DATA", "");
        Path source = Path.of(data, "scan_baseline.cpp");
        if (Files.exists(source) && Baseline.isOnPath("g++")) {
            String program = qasm.resolveSibling("scan").toString();
            Subprocess.output(new ProcessBuilder(
                    "g++",
                    "-std=c++20",
                    "-O3",
                    "-march=native",
                    source.toAbsolutePath().toString(),
                    "-o",
                    program));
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
                    "        %.2fx and %.2fx scan_baseline.cpp's %.3f s, with %s and %s terms%n",
                    seconds / one.first(), seconds / one.best(), seconds, fields[0], fields[1]);
        } else {
            System.out.println(
                    "NO BASELINE: it needs g++, and GATUN_PAULI_DATA to name the folder of scan_baseline.cpp");
        }
        Run all = row(qasm, device, cores, 14, 3);
        Run alone = row(qasm, device, 1, 14, 1);
        System.out.printf(
                "        %d lanes are %.1fx and %.1fx one%n",
                cores, alone.first() / all.first(), alone.first() / all.best());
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

    private static Run row(Path qasm, String device, int lanes, int log2, int runs) throws IOException {
        Run run = run(qasm, device, lanes, log2, runs);
        System.out.printf("2^-%d   %5d  %7.3f  %7.3f  %s%n", log2, lanes, run.first(), run.best(), run.result());
        return run;
    }

    private static Run run(Path qasm, String device, int lanes, int log2, int runs) throws IOException {
        ProcessBuilder process =
                Subprocess.java(PauliReport.class.getName(), qasm.toString(), device, "" + lanes, "" + log2, "" + runs);
        process.environment()
                .put("GATUN_CACHE_DIR", qasm.resolveSibling("store").toString());
        List<String> lines = Subprocess.output(process).lines().toList();
        double[] seconds =
                lines.subList(0, runs).stream().mapToDouble(Double::parseDouble).toArray();
        return new Run(seconds[0], Arrays.stream(seconds).min().orElseThrow(), lines.getLast());
    }

    /** Takes the circuit, the device, the lanes, minus the logarithm of the cutoff, and the number of runs. */
    public static void main(String[] args) throws IOException {
        Circuit circuit = Circuit.readQasm(Path.of(args[0]));
        PauliSum observable = PauliSum.parse(circuit.qubits(), "Z62");
        Truncation policy = Truncation.cutoff(Math.scalb(1.0, -Integer.parseInt(args[3])));
        try (Device device = Device.open(args[1], DeviceOptions.defaults().withLanes(Integer.parseInt(args[2])))) {
            List<Estimate> estimates = new ArrayList<>();
            for (int run = 0; run < Integer.parseInt(args[4]); run++) {
                long start = System.nanoTime();
                estimates.add(Placement.on(device).expectation(circuit, observable, State.zero(), policy));
                System.out.println((System.nanoTime() - start) / 1e9);
            }
            Progress end = estimates.getLast().propagation();
            System.out.printf(
                    "%.12f  %11d  %10d  %12.1f%n",
                    estimates.getLast().value(),
                    end.terms(),
                    end.peakTerms(),
                    (double) device.memoryUsage().peak() / (double) end.peakTerms());
        }
    }
}
