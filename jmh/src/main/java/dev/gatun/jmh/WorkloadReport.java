package dev.gatun.jmh;

import java.io.IOException;
import java.util.Locale;
import java.util.Optional;

/** The six workloads: Gatun beside the parallel stream and the device's native baseline. */
final class WorkloadReport {
    private WorkloadReport() {}

    static void print(String device) throws IOException {
        boolean gpu = device.startsWith("cuda");
        String scale = gpu ? "16" : "1";
        Baseline baseline = gpu ? Baseline.CUDA_WORKLOADS : Baseline.ISPC_WORKLOADS;
        System.out.printf(
                "Workloads at scale %s: best times in ms; a ratio above 1 means that Gatun is faster%n", scale);
        Optional<Timings> peer = baseline.measure(device, scale);
        String output = Subprocess.output(Subprocess.java("Workloads", device, scale));
        System.out.print(
                table(Timings.parse(output, "gatun"), Timings.parse(output, "stream"), baseline.compiler(), peer));
    }

    static String table(Timings gatun, Timings stream, String peerName, Optional<Timings> peer) {
        StringBuilder table = new StringBuilder(row("", "gatun", "stream", peerName, "vs stream", "vs " + peerName));
        gatun.byWorkload()
                .forEach((workload, time) -> table.append(row(
                        workload,
                        millis(time),
                        millis(stream.of(workload)),
                        peer.map(times -> millis(times.of(workload))).orElse("-"),
                        ratio(stream.of(workload) / time),
                        peer.map(times -> ratio(times.of(workload) / time)).orElse("-"))));
        String overPeer = peer.map(times -> ratio(gatun.speedOver(times))).orElse("-");
        return table + row("geometric mean", "", "", "", ratio(gatun.speedOver(stream)), overPeer);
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
