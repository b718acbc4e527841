package dev.gatun.tune;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Device;
import dev.gatun.DeviceStream;
import dev.gatun.FloatArray;
import dev.gatun.Grid;
import dev.gatun.IntArray;
import dev.gatun.MemoryStore;
import dev.gatun.Recording;
import dev.gatun.compile.ModeOverride;
import dev.gatun.compile.ProcessMode;
import dev.gatun.compile.StatisticsCollector;
import dev.gatun.tune.Calls.Add;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass(name = "on {0}", allowZeroInvocations = true)
@MethodSource("dev.gatun.TestDevices#real")
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TunableTest {
    private final Calls calls = new Calls();
    private final String name;
    private Device device;

    TunableTest(String name) {
        this.name = name;
    }

    @BeforeEach
    void open() {
        device = new MemoryStore().open(name);
    }

    @AfterEach
    void close() {
        if (device != null) device.close();
    }

    @Test
    void theFastestRunsAndTheCallersDataChangesOnce() {
        Tunable<Add> tunable = calls.slowAndFast();
        Add call = calls.call(device, 100);
        assertEquals(List.of(), tunable.ranking(device, call));
        long used = device.memoryUsage().used();
        tunable.run(device, call);
        assertEquals(List.of("fast", "slow"), Calls.names(tunable.ranking(device, call)));
        assertTrue(tunable.ranking(device, call).getLast().time().toMillis() >= 30);
        assertEquals(1, call.x().get(99));
        assertEquals(used, device.memoryUsage().used());

        int measured = calls.onScratch.get();
        tunable.run(device, calls.call(device, 65));
        tunable.run(device, calls.call(device, 128));
        assertEquals(measured, calls.onScratch.get());
        tunable.run(device, calls.call(device, 129));
        assertTrue(calls.onScratch.get() > measured);
        assertEquals(Collections.nCopies(4, "fast"), calls.real);
    }

    @Test
    void withoutMeasuringTheFirstRunsUntilThereIsARanking() {
        Tunable<Add> tunable = calls.slowAndFast();
        Add call = calls.call(device, 8);
        tunable.runWithoutMeasuring(device, call);
        assertEquals(0, calls.onScratch.get());
        tunable.run(device, call);
        tunable.runWithoutMeasuring(device, call);
        assertEquals(List.of("slow", "fast", "fast"), calls.real);
    }

    @Test
    void eachCallTakesTheBestCandidateThatAcceptsIt() {
        Tunable<Add> tunable = Calls.builder()
                .candidate(
                        "odd",
                        (_, call) -> call.x().length() % 2 == 1 && call.x().length() != 35,
                        calls.taking("odd", 0))
                .candidate("even", (_, call) -> call.x().length() % 2 == 0, calls.taking("even", 40))
                .candidate("whole", (_, call) -> call.x().length() % 32 == 0, calls.taking("whole", 0))
                .build();
        for (int length : new int[] {48, 64, 48, 33, 64}) tunable.run(device, calls.call(device, length));
        assertEquals(List.of("even", "whole", "even", "odd", "whole"), calls.real);
        String message = assertThrows(IllegalArgumentException.class, () -> tunable.run(device, calls.call(device, 35)))
                .getMessage();
        assertTrue(message.startsWith("No candidate of add accepts"), message);
    }

    @Test
    void aCandidateThatIsWrongOrThrowsNeverRunsOnTheCallersData() {
        Tunable<Add> tunable = Calls.builder()
                .candidate(
                        "wrong",
                        (target, call) -> Calls.add(target, new Add(call.x().slice(0, 9), 1)))
                .candidate("faults", (target, call) -> Calls.add(target, new Add(call.x(), 1 / (call.amount() - 1))))
                .candidate(
                        "faults later",
                        (target, call) -> target.forEach(11, i -> call.x().set(i, 1)))
                .candidate("right", calls.taking("right", 5))
                .reference("right")
                .build();
        Add call = calls.call(device, 10);
        tunable.run(device, call);
        assertEquals(List.of("right"), Calls.names(tunable.ranking(device, call)));
        Map<String, String> rejected = tunable.rejected(device, call);
        assertTrue(rejected.get("wrong").contains("not that of right: element 9"), rejected.toString());
        assertTrue(
                rejected.get("faults").contains("ArithmeticException")
                        && rejected.get("faults later").contains("Index 10"),
                rejected.toString());
        assertEquals(10, Arrays.stream(call.x().toArray()).sum());
    }

    @Test
    void ifAllThrowTheReferencesExceptionIsThrownAndTheNextCallTriesAgain() {
        Tunable.Candidate<Add> divide =
                (target, call) -> target.forEach(1, i -> call.x().set(i, 6 / call.amount()));
        Tunable<Add> tunable =
                Calls.builder().candidate("a", divide).candidate("b", divide).build();
        IntArray x = device.ints(1);
        assertEquals(
                1,
                assertThrows(ArithmeticException.class, () -> tunable.run(device, new Add(x, 0)))
                        .getSuppressed()
                        .length);
        tunable.run(device, new Add(x, 2));
        assertEquals(
                List.of(3, 2),
                List.of(x.get(0), tunable.ranking(device, new Add(x, 2)).size()));
    }

    @Test
    void floatingOutputsMayDifferByTheToleranceAndNaNEqualsNaN() {
        Tunable.Sweep<FloatArray, Float> shift =
                (target, x, by) -> target.forEach(1, i -> x.set(i, x.get(i) + by.get()));
        FloatArray x = device.floats(new float[] {0, -100, Float.NaN, Float.POSITIVE_INFINITY});
        List<Float> shifts = List.of(0f, 0.09f, 0.11f, Float.NaN);
        Tunable<FloatArray> exact = Tunable.<FloatArray>builder("exact", _ -> TuningKey.ofSizes())
                .sweep("by", shifts, shift)
                .build();
        Tunable<FloatArray> near = Tunable.<FloatArray>builder("near", _ -> TuningKey.ofSizes())
                .sweep("by", shifts, shift)
                .tolerance(1e-3)
                .build();
        exact.run(device, x);
        near.run(device, x);
        assertEquals(
                Set.of("by=0.09", "by=0.11", "by=NaN"),
                exact.rejected(device, x).keySet());
        assertEquals(Set.of("by=0.11", "by=NaN"), near.rejected(device, x).keySet());
    }

    private record Mix(IntArray in, IntArray spare, IntArray out) {}

    @Test
    void aScratchFunctionSaysWhatIsCopiedAndWhatIsCompared() {
        Mix call = new Mix(device.ints(new int[] {5}), device.ints(1), device.ints(new int[] {2}));
        Tunable<Mix> tunable = Tunable.<Mix>builder("mix", _ -> TuningKey.ofSizes())
                .sweep("junk", List.of(1, 2), (target, mix, junk) -> {
                    assertSame(call.in(), mix.in());
                    target.forEach(1, i -> {
                        mix.spare().set(i, junk.get());
                        mix.out().set(i, mix.out().get(i) * mix.in().get(i));
                    });
                })
                .scratch((mix, scratch) -> new Mix(mix.in(), scratch.workspace(mix.spare()), scratch.output(mix.out())))
                .build();
        tunable.run(device, call);
        assertEquals(
                List.of(2, 10),
                List.of(tunable.ranking(device, call).size(), call.out().get(0)));
    }

    @Test
    void anArrayThatIsPassedTwiceStaysOneArray() {
        Tunable.Candidate<Mix> same = (_, mix) -> assertSame(mix.in(), mix.out());
        Tunable<Mix> tunable = Tunable.<Mix>builder("mix", _ -> TuningKey.ofSizes())
                .candidate("a", same)
                .candidate("b", same)
                .build();
        IntArray x = device.ints(0);
        tunable.run(device, new Mix(x, null, x));
        assertEquals(2, tunable.ranking(device, new Mix(x, null, x)).size());
    }

    @Test
    void argumentsThatCouldHideAnArrayAreRefused() {
        Tunable<List<IntArray>> tunable = Tunable.<List<IntArray>>builder("list", _ -> TuningKey.ofSizes())
                .candidate("a", (_, _) -> {})
                .candidate("b", (_, _) -> {})
                .build();
        String message = assertThrows(IllegalArgumentException.class, () -> tunable.run(device, List.of()))
                .getMessage();
        assertTrue(message.contains("scratch function"), message);
    }

    @Test
    void aSweepOfGroupSizesLeavesOutWhatTheDeviceOrTheConditionRefuses() {
        Tunable.GroupSweep<Add> body =
                (target, call, size) -> target.launch(Grid.covering(call.x().length(), size), item -> {
                    if (item.globalX() < call.x().length()) call.x().set(item.globalX(), item.globalX());
                });
        Tunable<Add> tunable = Calls.builder()
                .sweepGroupSize("g", List.of(8, 64, 48, 2048), (_, _, size) -> size != 48, body)
                .build();
        Add call = calls.call(device, 100);
        tunable.run(device, call);
        assertEquals(Set.of("g=8", "g=64"), Set.copyOf(Calls.names(tunable.ranking(device, call))));
        assertEquals(99, call.x().get(99));
        assertEquals(
                List.of("g=256", "g=32", "g=64", "g=128", "g=512", "g=1024"),
                Calls.builder().sweepGroupSize("g", body).build().candidates());
    }

    @Test
    void onAStreamItMeasuresWhatEarlierWorkWroteAndInARecordingItRecordsTheWinner() {
        Tunable.Candidate<Add> invert = (target, call) ->
                target.forEach(1, i -> call.x().set(i, 1_000_000 / call.x().get(i)));
        Tunable<Add> tunable =
                Calls.builder().candidate("a", invert).candidate("b", invert).build();
        Add call = calls.call(device, 1), other = calls.call(device, 4);
        try (DeviceStream stream = device.newStream()) {
            stream.forEach(200_000, _ -> call.x().atomicAdd(0, 1));
            tunable.run(stream, call);
            Recording recording = device.record(into -> calls.slowAndFast().run(into, other));
            assertEquals(
                    List.of(List.of("fast"), 0), List.of(calls.real, other.x().get(0)));
            stream.replay(recording);
            stream.sync();
        }
        assertEquals(List.of(5, 1), List.of(call.x().get(0), other.x().get(0)));
    }

    @Test
    void threadsThatMissTogetherMeasureOnce() throws Exception {
        Tunable<Add> tunable = calls.slowAndFast();
        StatisticsCollector collector = new StatisticsCollector();
        try (ModeOverride _ = collector.open(ProcessMode.EXECUTE);
                var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Callable<Integer> task = () -> {
                Add call = calls.call(device, 10);
                tunable.run(device, call);
                return call.x().get(0);
            };
            for (var result : threads.invokeAll(Collections.nCopies(6, task))) assertEquals(1, result.get());
        }
        assertEquals(Collections.nCopies(6, "fast"), calls.real);
        assertEquals(1, collector.reader().snapshot().tuning().registered());
    }

    @Test
    void aCandidateMayCallItsOwnTunable() {
        AtomicReference<Tunable<Add>> self = new AtomicReference<>();
        self.set(Tunable.<Add>builder("halves", _ -> TuningKey.ofSizes())
                .candidate("whole", Calls::add)
                .candidate("split", (_, call) -> call.x().length() == 4, (target, call) -> {
                    self.get().run(target, new Add(call.x().slice(0, 2), 1));
                    self.get().run(target, new Add(call.x().slice(2, 2), 1));
                })
                .candidate("again", Calls::add)
                .build());
        Add call = calls.call(device, 4);
        self.get().run(device, call);
        assertArrayEquals(new int[] {1, 1, 1, 1}, call.x().toArray());
        assertEquals(3, self.get().ranking(device, call).size());
    }
}
