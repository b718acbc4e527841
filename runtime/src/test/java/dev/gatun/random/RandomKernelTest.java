package dev.gatun.random;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Device;
import dev.gatun.MemoryStore;
import dev.gatun.TestDevices;
import dev.gatun.compile.ModeOverride;
import dev.gatun.compile.ProcessMode;
import dev.gatun.compile.Statistics;
import dev.gatun.compile.StatisticsCollector;
import dev.gatun.conformance.Concurrently;
import dev.gatun.conformance.DeviceSuite;
import dev.gatun.conformance.Launch;
import dev.gatun.conformance.Oracle;
import dev.gatun.conformance.SourceLoader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Compares random kernels with the JVM. The kernels have the seeds from {@code gatun.test.seed} on, and {@code
 * gatun.test.kernels} says how many there are.
 */
class RandomKernelTest extends DeviceSuite {
    /** Kernels for each run of javac, which is slow to start. */
    private static final int BATCH = 10;

    /** Each kernel runs again with other sizes and values, which may prove other checks. */
    private static final int LAUNCHES = 2;

    @TestFactory
    Stream<DynamicTest> randomKernelsAgreeWithTheJvm() {
        long first = Long.getLong("gatun.test.seed", 0);
        int count = Integer.getInteger(
                "gatun.test.kernels",
                !FULL ? 200 / TestDevices.thinning(deviceName) : deviceName.startsWith("cpu") ? 5000 : 1000);
        return Concurrently.run(IntStream.iterate(0, k -> k < count, k -> k + BATCH)
                .mapToObj(k -> batch(first + k, first + Math.min(k + BATCH, count) - 1)));
    }

    /** The second loader's kernels come from the first's plans, and are lifted again only to explain their faults. */
    @Test
    void randomKernelsFromTheStoreAgreeToo() throws Exception {
        // The interpreter's other names differ only in what they compile for.
        String name = TestDevices.isInterpreted(deviceName) ? "interpreter" : deviceName.replaceAll("-.*", "");
        long first = Long.getLong("gatun.test.seed", 0) + 10L * deviceName.length();
        Map<String, String> sources = new LinkedHashMap<>();
        for (long seed = first; seed < first + (FULL ? 300 : BATCH); seed++)
            sources.put(KernelSource.className(seed), KernelSource.of(seed));
        MemoryStore store = new MemoryStore();
        StatisticsCollector collector = new StatisticsCollector();
        for (StatisticsCollector counting : List.of(new StatisticsCollector(), collector)) {
            SourceLoader loader = new SourceLoader(sources);
            try (Device stored = store.open(name);
                    Device jvm = Device.open("jvm");
                    ModeOverride _ = counting.open(ProcessMode.EXECUTE)) {
                for (long seed = first; seed < first + sources.size(); seed++) check(stored, loader, jvm, seed);
            }
        }
        Statistics.Kernels counts = collector.reader().snapshot().kernels();
        assertTrue(counts.loaded() > 0);
        assertEquals(new Statistics.Kernels(counts.loaded(), 0, counts.loaded(), 0, 0, 0, 0), counts);
    }

    private DynamicTest batch(long first, long last) {
        return DynamicTest.dynamicTest("seeds " + first + " to " + last + " on " + deviceName, () -> {
            Map<String, String> sources = new LinkedHashMap<>();
            for (long seed = first; seed <= last; seed++)
                sources.put(KernelSource.className(seed), KernelSource.of(seed));
            SourceLoader loader = new SourceLoader(sources);
            try (Device jvm = Device.open("jvm")) {
                assertAll(LongStream.rangeClosed(first, last).mapToObj(seed -> () -> check(device, loader, jvm, seed)));
            }
        });
    }

    private void check(Device device, SourceLoader loader, Device jvm, long seed)
            throws ClassNotFoundException, IOException {
        var factory = loader.method(KernelSource.className(seed), "launch");
        for (int k = 0; k < LAUNCHES; k++) {
            try (Inputs inputs = new Inputs(device, seed * LAUNCHES + k);
                    Inputs twin = new Inputs(jvm, seed * LAUNCHES + k)) {
                Launch launch = (Launch) SourceLoader.call(factory, inputs);
                try {
                    Oracle.check(device, launch, (Launch) SourceLoader.call(factory, twin));
                } catch (AssertionError e) {
                    Path file =
                            Files.createTempDirectory("gatun-random").resolve(KernelSource.className(seed) + ".java");
                    Files.writeString(file, KernelSource.of(seed));
                    throw new AssertionError("""
                            seed %d on %s, launch %d with %s: %s
                            The source is %s. Run it alone with -Dgatun.test.seed=%1$d -Dgatun.test.kernels=1
                            """.formatted(seed, deviceName, k, inputs, e.getMessage(), file), e);
                }
            }
        }
    }
}
