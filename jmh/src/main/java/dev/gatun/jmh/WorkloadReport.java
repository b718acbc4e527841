package dev.gatun.jmh;

import dev.gatun.Device;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The six workloads: Gatun beside the parallel stream and the device's native baseline. */
final class WorkloadReport {
    private WorkloadReport() {}

    static void print(String device) throws IOException {
        boolean gpu = device.startsWith("cuda");
        String scale = gpu ? "16" : "1";
        Baseline baseline =
                gpu ? Baseline.CUDA_WORKLOADS : usesAvx512(device) ? Baseline.ISPC_AVX512 : Baseline.ISPC_AVX2;
        System.out.printf(
                "Workloads at scale %s: best times in ms; a ratio above 1 means that Gatun is faster%n", scale);
        Optional<Timings> peer = baseline.measure(device, scale);
        String output = Subprocess.output(Subprocess.java("Workloads", device, scale));
        Timings single = gpu
                ? new Timings(Map.of())
                : Timings.parse(
                        Subprocess.output(Subprocess.java(SingleOptions.class.getName(), device, scale)), "gatun");
        System.out.print(table(
                Timings.parse(output, "gatun"), single, Timings.parse(output, "stream"), baseline.compiler(), peer));
        if (!gpu)
            System.out.println(
                    "ISPC's options is in single precision, so the mean against it takes the row with FloatMath.");
    }

    /** The six of {@link OtherWorkloads}, whose results must have the baseline's checksums. */
    static void printOthers(String device) throws IOException {
        boolean gpu = device.startsWith("cuda");
        String scale = gpu ? "16" : "1";
        Baseline baseline = gpu
                ? Baseline.CUDA_OTHERS
                : usesAvx512(device) ? Baseline.ISPC_OTHERS_AVX512 : Baseline.ISPC_OTHERS_AVX2;
        System.out.printf("Other workloads at scale %s: best times in ms%n", scale);
        Optional<String> peer = baseline.output(device, scale);
        String output = Subprocess.output(Subprocess.java(OtherWorkloads.class.getName(), device, scale));
        if (peer.isPresent() && !checksums(peer.get()).equals(checksums(output)))
            throw new IOException("The results differ:\n" + output + peer.get());
        System.out.print(table(
                Timings.parse(output, "gatun"),
                new Timings(Map.of()),
                Timings.parse(output, "stream"),
                baseline.compiler(),
                peer.isEmpty() ? Optional.empty() : Optional.of(Timings.parse(peer.get(), baseline.compiler()))));
    }

    private static List<String> checksums(String output) {
        return output.lines().map(line -> line.replaceFirst(" .* sum ", " ")).toList();
    }

    private static boolean usesAvx512(String name) {
        try (Device device = Device.open(name)) {
            return device.info().description().contains("AVX-512");
        }
    }

    /** {@code single} has Gatun's times for the workloads that the peer computes in single precision, and the stream does not. */
    static String table(Timings gatun, Timings single, Timings stream, String peerName, Optional<Timings> peer) {
        StringBuilder table = new StringBuilder(row("", "gatun", "stream", peerName, "vs stream", "vs " + peerName));
        Map<String, Double> likePeer = new LinkedHashMap<>(gatun.byWorkload());
        likePeer.putAll(single.byWorkload());
        gatun.byWorkload().forEach((workload, time) -> {
            Optional<Double> peerTime = peer.map(times -> times.of(workload));
            table.append(row(workload, time, Optional.of(stream.of(workload)), peerTime));
            if (single.byWorkload().containsKey(workload)) {
                table.append(row("  FloatMath", single.of(workload), Optional.empty(), peerTime));
            }
        });
        String overPeer =
                peer.map(times -> ratio(new Timings(likePeer).speedOver(times))).orElse("-");
        return table + row("geometric mean", "", "", "", ratio(gatun.speedOver(stream)), overPeer);
    }

    private static String row(String name, double time, Optional<Double> stream, Optional<Double> peer) {
        return row(
                name,
                millis(time),
                stream.map(WorkloadReport::millis).orElse("-"),
                peer.map(WorkloadReport::millis).orElse("-"),
                stream.map(other -> ratio(other / time)).orElse("-"),
                peer.map(other -> ratio(other / time)).orElse("-"));
    }

    private static String row(
            String name, String gatun, String stream, String peer, String overStream, String overPeer) {
        return "%-15s %10s %10s %10s %10s %10s%n".formatted(name, gatun, stream, peer, overStream, overPeer);
    }

    private static String millis(double time) {
        return String.format(Locale.ROOT, "%.3f", time);
    }

    private static String ratio(double ratio) {
        return String.format(Locale.ROOT, "%.2fx", ratio);
    }
}
