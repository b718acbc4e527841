package dev.gatun.random;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.gatun.Device;
import dev.gatun.TestDevices;
import dev.gatun.conformance.Concurrently;
import dev.gatun.conformance.DeviceSuite;
import dev.gatun.conformance.SourceLoader;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;

/**
 * Compares random group kernels with a {@code jvm} device of the same subgroup size. The properties {@code
 * gatun.test.seed} and {@code gatun.test.kernels} choose them, as for {@link RandomKernelTest}.
 */
@Timeout(value = 1200, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RandomGroupTest extends DeviceSuite {
    private static final int BATCH = 10;
    private static final int LAUNCHES = 2;

    @TestFactory
    Stream<DynamicTest> randomGroupKernelsAgreeWithTheJvm() {
        long first = Long.getLong("gatun.test.seed", 0);
        boolean interpreted = TestDevices.isInterpreted(deviceName);
        int count = Integer.getInteger(
                "gatun.test.kernels", (interpreted ? 20 : 80) * (FULL ? 10 : 1) / TestDevices.thinning(deviceName));
        return Concurrently.run(IntStream.iterate(0, k -> k < count, k -> k + BATCH)
                .mapToObj(k -> batch(first + k, first + Math.min(k + BATCH, count) - 1)));
    }

    private DynamicTest batch(long first, long last) {
        return DynamicTest.dynamicTest("seeds " + first + " to " + last + " on " + deviceName, () -> {
            Map<String, String> sources = new LinkedHashMap<>();
            for (long seed = first; seed <= last; seed++)
                sources.put(GroupSource.className(seed), GroupSource.of(seed));
            SourceLoader loader = new SourceLoader(sources);
            try (Device jvm = TestDevices.jvmLike(device)) {
                assertAll(LongStream.rangeClosed(first, last).mapToObj(seed -> () -> check(loader, jvm, seed)));
            }
        });
    }

    /** After a fault, nothing says which items ran. */
    private static Object[] outcome(Method run, Inputs inputs) {
        try {
            return (Object[]) SourceLoader.call(run, inputs);
        } catch (IllegalStateException e) {
            if (!GroupStatements.FAULT.isInstance(e.getCause().getCause())) throw e;
            return new Object[] {GroupStatements.FAULT};
        }
    }

    private void check(SourceLoader loader, Device jvm, long seed) throws ClassNotFoundException, IOException {
        var run = loader.method(GroupSource.className(seed), "run");
        for (int k = 0; k < LAUNCHES; k++) {
            try (Inputs inputs = new Inputs(device, seed * LAUNCHES + k);
                    Inputs twin = new Inputs(jvm, seed * LAUNCHES + k)) {
                assertArrayEquals(outcome(run, twin), outcome(run, inputs));
            } catch (AssertionError | IllegalStateException e) {
                Throwable cause =
                        e instanceof IllegalStateException ? e.getCause().getCause() : e;
                Path file = Files.createTempDirectory("gatun-random").resolve(GroupSource.className(seed) + ".java");
                Files.writeString(file, GroupSource.of(seed));
                throw new AssertionError("""
                        seed %d on %s, launch %d: %s
                        The source is %s. Run it alone with -Dgatun.test.seed=%1$d -Dgatun.test.kernels=1
                        """.formatted(seed, deviceName, k, cause, file), cause);
            }
        }
    }
}
