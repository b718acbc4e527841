package dev.gatun.jmh;

import dev.gatun.Device;
import dev.gatun.IntArray;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/** The rates of blocking copies between the host and a device array. On a GPU they stand beside the driver's own, from C. */
final class CopyReport {
    private static final int BYTES = 256 << 20;

    /** {@code driver.cpp} measures for as long. */
    private static final long MEASURED_NANOS = 500_000_000L;

    private final Optional<Timings> driver;

    private CopyReport(Optional<Timings> driver) {
        this.driver = driver;
    }

    static void print(String name) throws IOException {
        System.out.printf("Copies of %d MiB: best rates in GB/s%n", BYTES >> 20);
        CopyReport report = new CopyReport(
                name.startsWith("cuda") ? Baseline.CUDA_DRIVER.measure(name, "copies", "" + BYTES) : Optional.empty());
        System.out.printf("%-24s %10s   %-20s %10s %10s%n", "", "gatun", "peer", "rate", "speed");
        int[] sent = IntStream.range(0, BYTES / Integer.BYTES).toArray();
        int[] received = new int[sent.length];
        try (Device device = Device.open(name);
                Arena arena = Arena.ofConfined()) {
            IntArray array = device.ints(sent.length);
            MemorySegment pinned = device.allocatePinned(BYTES, arena);
            // Each copy takes what the one before it left, so one comparison checks them all.
            report.row("from a Java array", "pageable", "In", () -> array.copyFrom(sent));
            report.row("to pinned memory", "pinned", "Out", () -> array.copyTo(pinned));
            array.fill(0);
            report.row("from pinned memory", "pinned", "In", () -> array.copyFrom(pinned));
            report.row("to a Java array", "pageable", "Out", () -> array.copyTo(received));
        }
        if (!Arrays.equals(sent, received)) {
            throw new AssertionError("the copies changed the data");
        }
    }

    private void row(String label, String memory, String direction, Runnable copy) {
        long best = Long.MAX_VALUE;
        long stop = System.nanoTime() + MEASURED_NANOS;
        for (int run = 0; run < 3 || System.nanoTime() < stop; run++) {
            long start = System.nanoTime();
            copy.run();
            best = Math.min(best, System.nanoTime() - start);
        }
        double rate = (double) BYTES / best;
        String peer = driver.map(times -> BYTES / (times.of(memory + direction) * 1e6))
                .map(other -> "   %-20s %10.1f %9.2fx".formatted("driver, " + memory, other, rate / other))
                .orElse("");
        System.out.printf("%-24s %10.1f%s%n", label, rate, peer);
    }
}
