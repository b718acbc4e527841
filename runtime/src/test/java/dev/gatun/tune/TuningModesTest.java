package dev.gatun.tune;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.gatun.Device;
import dev.gatun.MemoryStore;
import dev.gatun.compile.ModeOverride;
import dev.gatun.compile.ProcessMode;
import dev.gatun.compile.Statistics;
import dev.gatun.compile.Statistics.Tuning;
import dev.gatun.compile.StatisticsCollector;
import dev.gatun.compile.StreamMode;
import dev.gatun.compile.WarmUp;
import dev.gatun.tune.Calls.Add;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a miss does under each mode, and how it is counted. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TuningModesTest {
    private final Calls calls = new Calls();
    private final Device device = new MemoryStore().open("interpreter");
    private final StatisticsCollector collector = new StatisticsCollector();

    @AfterEach
    void close() {
        device.close();
    }

    private Statistics counts() {
        return collector.reader().snapshot();
    }

    /** Each value is a kernel of its own, so that no other test has compiled it. */
    private static Tunable<Add> sweep(Integer... values) {
        return Calls.builder()
                .sweep(
                        "k",
                        List.of(values),
                        (target, call, k) -> target.forEach(
                                call.x().length(), i -> call.x().set(i, call.x().get(i) + Math.min(1, k.get()))))
                .build();
    }

    @Test
    void compileOnlyQueuesEveryCandidateAndTheSecondPassMeasures() {
        Tunable<Add> tunable = sweep(1, 2, 3);
        Add call = calls.call(device, 4);
        try (ModeOverride _ = collector.open(ProcessMode.COMPILE_ONLY)) {
            tunable.run(device, call);
            tunable.run(device, call);
        }
        assertEquals(new Tuning(1, 0, 0, 0, 0), counts().tuning());
        assertEquals(
                List.of(3L, 0L),
                List.of(counts().kernels().registered(), counts().kernels().settled()));
        assertEquals(List.of(), tunable.ranking(device, call));
        try (ModeOverride _ = collector.open(ProcessMode.COMPILE_AND_AUTOTUNE)) {
            tunable.run(device, call);
        }
        assertEquals(new Tuning(1, 1, 0, 0, 1), counts().tuning());
        assertEquals(
                List.of(3L, 3L),
                List.of(counts().kernels().registered(), counts().kernels().settled()));
        assertEquals(
                List.of(3, 0),
                List.of(tunable.ranking(device, call).size(), call.x().get(0)));
    }

    @Test
    void afterAWarmUpACallCompilesAndMeasuresNothing() {
        Tunable<Add> tunable = sweep(4, 5);
        Add call = calls.call(device, 4);
        assertEquals(
                new Tuning(1, 1, 0, 0, 1),
                WarmUp.run(() -> tunable.run(device, call)).statistics().tuning());
        try (ModeOverride _ = collector.open(ProcessMode.EXECUTE)) {
            tunable.run(device, call);
        }
        assertEquals(
                List.of(0L, 0L, 1),
                List.of(
                        counts().kernels().registered(),
                        counts().tuning().registered(),
                        call.x().get(0)));
    }

    @Test
    void aStreamThatExecutesUnderCompileOnlyRunsTheFirstCandidateOnce() {
        Tunable.Candidate<Add> copying = (target, call) -> {
            call.x().set(1, call.x().get(1) + 1);
            Calls.add(target, call);
        };
        Tunable<Add> tunable =
                Calls.builder().candidate("a", copying).candidate("b", copying).build();
        Add call = calls.call(device, 2);
        try (ModeOverride _ = collector.open(ProcessMode.COMPILE_ONLY);
                ModeOverride _ = StreamMode.EXECUTE.open(device)) {
            tunable.run(device, call);
        }
        assertArrayEquals(new int[] {1, 2}, call.x().toArray());
        assertEquals(List.of(), tunable.ranking(device, call));
    }

    @Test
    void aStreamThatDiscardsStillHasItsMissMeasured() {
        Tunable<Add> tunable = sweep(6, 7);
        Add call = calls.call(device, 2);
        try (ModeOverride _ = StreamMode.DISCARD.open(device)) {
            tunable.run(device, call);
        }
        assertEquals(
                List.of(2, 0),
                List.of(tunable.ranking(device, call).size(), call.x().get(0)));
        assertEquals(0, counts().tuning().registered());
    }

    @Test
    void aKeyCountsToTheCollectorThatGatheredIt() {
        Tunable<Add> tunable = sweep(8, 9);
        Add call = calls.call(device, 2);
        try (ModeOverride _ = collector.open(ProcessMode.COMPILE_ONLY)) {
            tunable.run(device, call);
        }
        StatisticsCollector later = new StatisticsCollector();
        try (ModeOverride _ = later.open(ProcessMode.EXECUTE)) {
            tunable.run(device, call);
        }
        assertEquals(
                List.of(new Tuning(1, 1, 0, 0, 1), new Tuning(0, 0, 0, 0, 0)),
                List.of(counts().tuning(), later.reader().snapshot().tuning()));
    }

    @Test
    void aKeyWithOneCandidateCountsNowhere() {
        Tunable<Add> single = Calls.builder()
                .candidate("only", calls.taking("only", 0))
                .candidate("never", (_, _) -> false, Calls::add)
                .build();
        for (ProcessMode mode : ProcessMode.values()) {
            try (ModeOverride _ = collector.open(mode)) {
                single.run(device, calls.call(device, 2));
            }
        }
        assertEquals(
                List.of(0L, 0, 3), List.of(counts().tuning().registered(), calls.onScratch.get(), calls.real.size()));
    }

    @Test
    void aKeyInsideACandidateCountsOnlyWhenItIsMeasured() {
        Tunable<Add> inner = sweep(10, 11);
        Tunable<Add> outer = Calls.builder()
                .candidate("plain", Calls::add)
                .candidate("nested", inner::run)
                .build();
        Add call = calls.call(device, 2);
        try (ModeOverride _ = collector.open(ProcessMode.COMPILE_ONLY)) {
            outer.run(device, call);
        }
        assertEquals(
                List.of(1L, 3L),
                List.of(counts().tuning().registered(), counts().kernels().registered()));
        try (ModeOverride _ = collector.open(ProcessMode.COMPILE_AND_AUTOTUNE)) {
            outer.run(device, call);
        }
        assertEquals(new Tuning(2, 2, 0, 0, 2), counts().tuning());
        assertEquals(
                List.of(2, 2),
                List.of(
                        outer.ranking(device, call).size(),
                        inner.ranking(device, call).size()));
    }

    @Test
    void aKeyWhoseCandidatesAllFailIsCountedAndThrowsNothingWhileDiscarding() {
        Tunable.Candidate<Add> outside =
                (target, call) -> target.forEach(1, i -> call.x().set(i - 1, 0));
        Tunable<Add> tunable =
                Calls.builder().candidate("a", outside).candidate("b", outside).build();
        try (ModeOverride _ = collector.open(ProcessMode.COMPILE_AND_AUTOTUNE)) {
            tunable.run(device, calls.call(device, 2));
        }
        assertEquals(new Tuning(1, 0, 1, 0, 0), counts().tuning());
    }

    @Test
    void aKeyIsAbandonedIfItsMeasurementThrowsOrItsDeviceCloses() {
        Tunable<Add> uncopied = Calls.builder()
                .candidate("a", Calls::add)
                .candidate("b", Calls::add)
                .scratch((_, _) -> {
                    throw new UnsupportedOperationException();
                })
                .build();
        Tunable<Add> closing = Calls.builder()
                .candidate("a", Calls::add)
                .candidate("b", (target, call) -> {
                    Thread.startVirtualThread(device::close);
                    while (true) Calls.add(target, call);
                })
                .build();
        Add call = calls.call(device, 2);
        try (ModeOverride _ = collector.open(ProcessMode.COMPILE_ONLY)) {
            sweep(12, 13).run(device, call);
        }
        try (ModeOverride _ = collector.open(ProcessMode.EXECUTE)) {
            assertThrows(UnsupportedOperationException.class, () -> uncopied.run(device, call));
            assertThrows(IllegalStateException.class, () -> closing.run(device, call));
        }
        device.close();
        assertEquals(new Tuning(3, 0, 0, 3, 0), counts().tuning());
    }

    @Test
    void withoutRoomForCopiesTheCallRunsUntunedAndNothingIsPersisted() {
        AtomicInteger attempts = new AtomicInteger();
        Tunable<Add> tunable = Calls.builder()
                .candidate("a", Calls::add)
                .candidate("b", Calls::add)
                .scratch((call, _) -> {
                    attempts.incrementAndGet();
                    return new Add(call.x().device().ints(1L << 44), 1);
                })
                .build();
        Add call = calls.call(device, 2);
        try (ModeOverride _ = collector.open(ProcessMode.EXECUTE)) {
            tunable.run(device, call);
            tunable.run(device, call);
        }
        assertEquals(
                List.of(new Tuning(1, 0, 0, 1, 0), 1, 2),
                List.of(counts().tuning(), attempts.get(), call.x().get(0)));
    }
}
