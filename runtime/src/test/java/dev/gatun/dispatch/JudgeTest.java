package dev.gatun.dispatch;

import static dev.gatun.dispatch.Examples.SCALE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Device;
import dev.gatun.FloatArray;
import dev.gatun.TestDevices;
import dev.gatun.compile.ProcessMode;
import dev.gatun.compile.StatisticsCollector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class JudgeTest {
    private static final AtomicInteger RUNS = new AtomicInteger();

    private final Device jvm = Device.open("jvm");

    @AfterEach
    void close() {
        jvm.close();
    }

    private static List<String> errors(ProfileReport report) {
        return report.measurements().stream()
                .map(m -> m.sizeClass() + " " + m.device() + " " + m.implementation() + " " + m.error())
                .toList();
    }

    static List<String> otherDevices() {
        return TestDevices.real().stream().filter(name -> !name.equals("jvm")).toList();
    }

    @ParameterizedTest(name = "on {0}", allowZeroInvocations = true)
    @MethodSource("otherDevices")
    void eachSizeDeviceAndImplementationHasAnEntryEvenUnderADiscardingMode(String name) {
        try (Device other = TestDevices.open(name);
                var _ = new StatisticsCollector().open(ProcessMode.COMPILE_ONLY)) {
            List<Judge.Progress> steps = new ArrayList<>();
            ProfileReport report = Judge.on(List.of(jvm, other))
                    .withProgress(steps::add)
                    .profile(List.of(SCALE.withSizes(List.of(new long[] {20}, new long[] {300}))));
            List<String> expected = new ArrayList<>();
            for (String size : List.of("2^4 ", "2^8 ")) {
                expected.add(size + "reference reference 0.0");
                for (String device : List.of("jvm", name)) {
                    expected.addAll(List.of(size + device + " exact 0.0", size + device + " rough 0.125"));
                }
            }
            assertEquals(expected, errors(report));
            assertEquals(
                    2,
                    report.measurements().stream()
                            .skip(1)
                            .limit(4)
                            .map(Measurement::codeHash)
                            .distinct()
                            .count());
            assertEquals(List.of(DeviceProfile.of(jvm), DeviceProfile.of(other)), report.devices());
            assertTrue(DeviceProfile.probe().containsAll(report.devices()));
            assertEquals(8, report.links().size());
            assertEquals(
                    List.of(0, 1, 2, 3, 4),
                    steps.stream().map(Judge.Progress::done).toList());
            assertEquals(4, steps.getLast().total());
            assertEquals(0, other.memoryUsage().used());
        }
    }

    @Test
    void theLargestLoanIsForLargeProfilesWithRoomInTheHeap() {
        List<Operation> large = List.of(SCALE, SCALE.withSizes(List.of(new long[] {20}, new long[] {1 << 22})));
        assertEquals(128 << 20, LinkProbe.sizesFor(large, 1 << 30).getLast());
        assertEquals(32 << 20, LinkProbe.sizesFor(large, 512 << 20).getLast());
        assertEquals(32 << 20, LinkProbe.sizesFor(List.of(SCALE), 1 << 30).getLast());
    }

    @Test
    void aRehearsalComesFirstAtTheLeastSizeAndLeavesNoTrace() {
        List<String> steps = new ArrayList<>();
        Set<String> rehearsed = new HashSet<>();
        Operation operation = Examples.scale()
                .size(4)
                .implementation("throws", (_, _) -> {
                    throw new IllegalStateException("no");
                })
                .implementation("notes", (device, call) -> {
                    if (steps.size() == 1) {
                        rehearsed.add(call.extent(0) + " "
                                + call.get(1, FloatArray.class).get(0));
                    }
                    Examples.scaled(1).run(device, call);
                })
                .build();
        Judge judge = Judge.on(List.of(jvm));
        ProfileReport report = judge.withRehearsal(Duration.ofMillis(5))
                .withProgress(progress -> steps.add(progress.done() + "/" + progress.total()))
                .profile(List.of(operation));
        assertEquals(Set.of("4 2.0"), rehearsed);
        assertEquals("4/4", steps.getLast());
        assertEquals(2, report.failures().size());
        assertEquals(errors(judge.profile(List.of(operation))), errors(report));
        assertEquals(0, jvm.memoryUsage().used());
        assertThrows(IllegalArgumentException.class, () -> judge.withRehearsal(Duration.ofNanos(-1)));
    }

    @Test
    void anImplementationRunsTenTimesOnItsInputsAndOneThatThrowsIsNoted() {
        RUNS.set(0);
        Operation operation = Examples.scale()
                .implementation("throws", (_, _) -> {
                    throw new IllegalStateException("no");
                })
                .implementation("declines", (_, _) -> false, (_, _) -> RUNS.addAndGet(100))
                .implementation("counts", (device, call) -> {
                    RUNS.addAndGet(call.get(1, FloatArray.class).get(0) == 2 ? 1 : 1000);
                    Examples.scaled(1).run(device, call);
                })
                .build();
        ProfileReport report = Judge.on(List.of(jvm)).profile(List.of(operation));
        assertEquals(3 + 7, RUNS.get());
        assertEquals(List.of("2^4 reference reference 0.0", "2^4 jvm counts 0.0"), errors(report));
        assertEquals(
                List.of(new Failure(
                        "scale",
                        ElementType.FLOAT,
                        List.of(20L),
                        "jvm",
                        "throws",
                        "java.lang.IllegalStateException: no")),
                report.failures());
    }

    @Test
    void theTimeIsTheMedianOfTheRunsAfterTheWarmUps() {
        long pause = 5_000_000;
        AtomicInteger run = new AtomicInteger();
        Runnable lastFourAreSlow = () -> {
            long end = System.nanoTime() + (run.getAndIncrement() >= 3 + 3 ? pause : 0);
            while (System.nanoTime() < end) Thread.onSpinWait();
        };
        assertTrue(Judge.median(() -> {}, lastFourAreSlow, Judge.WARM_UPS) >= (double) pause);
    }

    @Test
    void aNanWhereTheReferenceHasOneIsNoError() {
        double infinity = Double.POSITIVE_INFINITY;
        assertEquals(0, Judge.error(Double.NaN, Double.NaN, 1));
        assertEquals(0, Judge.error(infinity, infinity, 1));
        assertEquals(infinity, Judge.error(Double.NaN, 1, 1));
        assertEquals(infinity, Judge.error(1, Double.NaN, 1));
        assertEquals(infinity, Judge.error(1, infinity, 1));
        assertEquals(0.25, Judge.error(-5, -4, 1));
        assertEquals(0.25, Judge.error(0.5, 0, 2));
    }

    @Test
    void anOperationThatIsMalformedSaysHow() {
        assertEquals(
                "The operation scale has no implementation",
                assertThrows(IllegalStateException.class, Examples.scale()::build)
                        .getMessage());
        assertThrows(IllegalArgumentException.class, () -> Examples.scale().size(31));
        assertThrows(IllegalArgumentException.class, () -> Examples.scale().size(64, 64));
        assertThrows(IllegalArgumentException.class, () -> Examples.scale().takes(float.class));
        assertThrows(
                IllegalArgumentException.class, () -> Examples.scale().implementation("reference", Examples.scaled(1)));
        assertThrows(IllegalArgumentException.class, () -> Judge.on(List.of(jvm, jvm)));
        assertThrows(
                IllegalArgumentException.class, () -> Judge.on(List.of(jvm)).profile(List.of(SCALE, SCALE)));
        Operation shortOfNumbers = Examples.scale()
                .reference(_ -> new double[3])
                .implementation("exact", Examples.scaled(1))
                .build();
        assertEquals(
                "The reference of scale (float) gives 3 numbers, but the arrays that are written have 20",
                assertThrows(
                                IllegalArgumentException.class,
                                () -> Judge.on(List.of(jvm)).profile(List.of(shortOfNumbers)))
                        .getMessage());
    }
}
