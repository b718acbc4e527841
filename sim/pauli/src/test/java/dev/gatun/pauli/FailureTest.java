package dev.gatun.pauli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Device;
import dev.gatun.DeviceException;
import dev.gatun.DeviceOutOfMemoryException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a failure leaves: a single partition resumes, several are poisoned, and nobody waits for ever. */
@Timeout(value = 280, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FailureTest {
    private static final Circuit CIRCUIT =
            new RandomCircuit(5, 7, 127).add(90, true).build();
    private static final PauliSum START = start();
    private static final Set<Phase> REMOTE = EnumSet.of(Phase.PACK, Phase.EXCHANGE);

    @TempDir
    Path folder;

    static Stream<Object[]> settings() {
        return Devices.usual().stream()
                .filter(device ->
                        Devices.FULL || !device.equals("jvm") || Devices.usual().size() == 1)
                .flatMap(device -> Stream.of(Truncation.cutoff(1e-4), Truncation.top(3000))
                        .map(policy -> new Object[] {device, policy}));
    }

    @ParameterizedTest(name = "{0}, {1}")
    @MethodSource("settings")
    void onePartitionHoldsTheLastCompleteGateAndResumes(String device, Truncation policy) {
        Placement placement = Placement.on(Devices.get(device));
        try (ResidentSum sum = placement.scatter(START)) {
            Progress expected = sum.propagate(CIRCUIT, Direction.BACKWARDS, saving(policy));
            PauliSum result = sum.gather();
            PartitionStatistics clean = sum.drainStatistics().getFirst();
            for (Phase phase : EnumSet.complementOf(EnumSet.copyOf(REMOTE))) {
                assertTrue(clean.count(phase) > 0, phase::toString);
                for (long nth : new TreeSet<>(List.of(1L, (clean.count(phase) + 1) / 2, clean.count(phase)))) {
                    sum.scatter(START);
                    DeviceException fault = new DeviceException("injected");
                    PropagationException thrown = assertThrows(
                            PropagationException.class,
                            () -> sum.propagate(CIRCUIT, Direction.BACKWARDS, failing(policy, 0, phase, nth, fault)));
                    assertSame(fault, thrown.getCause());
                    assertTrue(thrown.isResumable());
                    assertHolds(sum, thrown.progress(), policy);
                    Progress end = sum.resume(PropagationOptions.of(policy));
                    assertEquals(result, sum.gather(), phase + " " + nth);
                    assertEquals(
                            List.of(expected.terms(), expected.peakTerms()), List.of(end.terms(), end.peakTerms()));
                    assertEquals(expected.droppedNorm(), end.droppedNorm(), 1e-12);
                }
            }
        }
    }

    @ParameterizedTest(name = "{0}, {1}")
    @MethodSource("settings")
    void severalPartitionsArePoisonedUntilTheyAreScatteredAgain(String device, Truncation policy) {
        try (ResidentSum sum = Devices.placement(Devices.get(device), 4).scatter(START)) {
            sum.propagate(CIRCUIT, Direction.BACKWARDS, saving(policy));
            PauliSum result = sum.gather();
            for (PartitionStatistics clean : sum.drainStatistics()) {
                for (Phase phase : Phase.values()) {
                    long count = clean.count(phase);
                    assertTrue(count > 0, phase::toString);
                    long nth = List.of(1L, count / 3 + 1, count / 2 + 1, count)
                            .get((clean.rank() + phase.name().length()) % 4);
                    sum.scatter(START);
                    DeviceException fault = new DeviceException("injected");
                    PropagationException thrown = assertThrows(
                            PropagationException.class,
                            () -> sum.propagate(
                                    CIRCUIT, Direction.BACKWARDS, failing(policy, clean.rank(), phase, nth, fault)));
                    assertSame(fault, thrown.getCause());
                    assertEquals(clean.rank(), thrown.rank());
                    assertFalse(thrown.isResumable());
                    for (Executable use : List.<Executable>of(
                            sum::gather,
                            sum::norm,
                            () -> sum.propagate(CIRCUIT, Direction.FORWARDS, policy),
                            () -> sum.resume(PropagationOptions.defaults()))) {
                        String message =
                                assertThrows(PoisonedSumException.class, use).getMessage();
                        assertTrue(
                                message.contains("partition " + clean.rank() + " failed after gate "
                                        + thrown.progress().gatesApplied()),
                                message);
                    }
                }
            }
            sum.scatter(START);
            sum.propagate(CIRCUIT, Direction.BACKWARDS, policy);
            assertEquals(result, sum.gather());
        }
    }

    @Test
    void theLowestFailingRanksErrorIsThrown() {
        try (ResidentSum sum = Devices.placement(Devices.one(), 4).scatter(START)) {
            PropagationOptions options = PropagationOptions.defaults().withProbe((rank, phase) -> {
                if (rank >= 2 && phase == Phase.PACK) throw new OutOfMemoryError("rank " + rank);
            });
            Throwable thrown = assertThrows(
                    PropagationException.class, () -> sum.propagate(CIRCUIT, Direction.BACKWARDS, options));
            assertEquals("rank 2", thrown.getCause().getMessage());
        }
    }

    @ParameterizedTest
    @MethodSource("dev.gatun.pauli.Devices#usual")
    void runningOutOfMemorySaysHowFarItGotAndLosesNothing(String name) {
        Device device = Devices.get(name);
        Truncation policy = Truncation.cutoff(1e-4);
        PauliSum result = Placement.on(device).propagate(CIRCUIT, START, Direction.BACKWARDS, policy);
        long before = device.memoryUsage().used();
        try (ResidentSum sum = Placement.on(device).scatter(START)) {
            int stops = 0;
            for (long limit = 100_000; ; limit += 60_000, stops++) {
                PropagationOptions options = PropagationOptions.of(policy).withMemoryLimit(limit);
                try {
                    if (stops == 0) sum.propagate(CIRCUIT, Direction.BACKWARDS, options);
                    else sum.resume(options);
                    break;
                } catch (PropagationOutOfMemoryException e) {
                    assertInstanceOf(DeviceOutOfMemoryException.class, e.getCause());
                    assertTrue(
                            e.getMessage()
                                    .contains(
                                            "after gate " + e.progress().gatesApplied() + " of 90, with " + sum.size()),
                            e.getMessage());
                    assertHolds(sum, e.progress(), policy);
                }
            }
            assertTrue(stops > 3, "" + stops);
            assertEquals(result, sum.gather());
            assertThrows(IllegalStateException.class, () -> sum.resume(PropagationOptions.defaults()));
        }
        assertEquals(before, device.memoryUsage().used());
    }

    @Test
    void anInterruptOrAListenerStopsSeveralPartitionsAtOneGate() {
        Truncation policy = Truncation.cutoff(1e-4);
        try (ResidentSum sum = Devices.placement(Devices.one(), 4).scatter(START)) {
            Thread.currentThread().interrupt();
            PropagationException thrown =
                    assertThrows(PropagationException.class, () -> sum.propagate(CIRCUIT, Direction.BACKWARDS, policy));
            assertTrue(Thread.interrupted());
            assertInstanceOf(InterruptedException.class, thrown.getCause());
            assertHolds(sum, thrown.progress(), policy);
            thrown = assertThrows(
                    PropagationException.class,
                    () -> sum.resume(PropagationOptions.of(policy).withProgress(_ -> sum.norm())));
            assertInstanceOf(IllegalStateException.class, thrown.getCause());
            assertHolds(sum, thrown.progress(), policy);
            assertHolds(sum, sum.resume(PropagationOptions.of(policy)), policy);
        }
    }

    @Test
    void aDeviceThatClosesUnderARunEndsIt() {
        Device device = Device.open("jvm");
        try (ResidentSum sum = Placement.on(Devices.one(), device).scatter(START)) {
            PropagationOptions closing = PropagationOptions.defaults().withProgress(_ -> device.close());
            assertEquals(
                    1,
                    assertThrows(PropagationException.class, () -> sum.propagate(CIRCUIT, Direction.BACKWARDS, closing))
                            .rank());
            assertThrows(IllegalStateException.class, sum::gather);
        }
    }

    private static void assertHolds(ResidentSum sum, Progress progress, Truncation policy) {
        int done = progress.gatesApplied();
        PauliSum expected = done == 0
                ? START
                : Placement.on(Devices.one())
                        .propagate(CIRCUIT.slice(90 - done, 90), START, Direction.BACKWARDS, policy);
        assertEquals(expected, sum.gather(), progress::toString);
        assertEquals(expected.size(), progress.terms());
    }

    private PropagationOptions saving(Truncation policy) {
        return PropagationOptions.of(policy).withCheckpoints(folder, 50);
    }

    private PropagationOptions failing(Truncation policy, int victim, Phase when, long nth, RuntimeException fault) {
        AtomicLong seen = new AtomicLong();
        return saving(policy).withProbe((rank, phase) -> {
            if (rank == victim && phase == when && seen.incrementAndGet() == nth) throw fault;
        });
    }

    /** It has a term for the first gate's truncation to drop. */
    private static PauliSum start() {
        RandomCircuit same = new RandomCircuit(5, 7, 127);
        return PauliSum.builder(127)
                .add(1, same.string("XYZIZYX"))
                .add(0.7, same.string("ZIIXIIY"))
                .add(1e-6, same.string("IIIIIIZ"))
                .build();
    }
}
