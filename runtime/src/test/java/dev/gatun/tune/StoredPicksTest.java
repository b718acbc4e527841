package dev.gatun.tune;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.gatun.Device;
import dev.gatun.IntOp;
import dev.gatun.MemoryStore;
import dev.gatun.compile.ModeOverride;
import dev.gatun.compile.ProcessMode;
import dev.gatun.compile.Statistics.Tuning;
import dev.gatun.compile.StatisticsCollector;
import dev.gatun.conformance.SourceLoader;
import dev.gatun.runtime.tuning.CodeHash;
import dev.gatun.runtime.tuning.Ranking;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** A new class loader and a new device over one store stand for a second process. */
class StoredPicksTest {
    private static final Map<String, String> SOURCES = Map.of(
            "App", """
            import dev.gatun.*;
            import dev.gatun.tune.*;

            public class App {
                record Map(IntArray x, IntOp op) {}

                public static Object run(Device device, int length, int step) {
                    Tunable<Map> tunable = Tunable.<Map>builder("map", call -> TuningKey.ofSizes(call.x().length()).with(call.op()))
                            .candidate("plain", Candidates::plain)
                            .sweep("step", java.util.List.of(1, 2), (target, call, unused) -> Candidates.plain(target, step > 0 ? call : null))
                            .build();
                    Map call = new Map(device.ints(length), Operators.next());
                    tunable.run(device, call);
                    return tunable.ranking(device, call);
                }
            }
            """,
            "Candidates", """
            class Candidates {
                static void plain(dev.gatun.LaunchTarget target, App.Map call) {
                    target.forEach(new Host().items(call.x().length()), i -> call.x().set(i, call.op().apply(Helper.of(i))));
                }
            }
            """,
            "Host", "class Host { long items(long length) { return length - 0; } }",
            "Helper", "class Helper { static int of(int i) { return i + 100; } }",
            "Operators", "class Operators { static dev.gatun.IntOp next() { return v -> v + 200; } }",
            "Unrelated", "class Unrelated { int value = 300; }");

    private static final Tuning NOTHING = new Tuning(0, 0, 0, 0, 0);
    private static final Tuning ONCE = new Tuning(1, 1, 0, 0, 1);

    private final MemoryStore store = new MemoryStore();
    private Object ranking;

    private Tuning process(String device, int length, int step, String from, String to) throws ClassNotFoundException {
        Map<String, String> sources = new HashMap<>(SOURCES);
        sources.replaceAll((_, text) -> text.replace(from, to));
        var run = new SourceLoader(sources).method("App", "run");
        StatisticsCollector collector = new StatisticsCollector();
        try (Device open = store.open(device);
                ModeOverride _ = collector.open(ProcessMode.EXECUTE)) {
            ranking = SourceLoader.call(run, open, length, step);
        }
        return collector.reader().snapshot().tuning();
    }

    @Test
    void aSecondProcessTunesNothingUnlessTheCodeTheKeyOrTheHardwareDiffers() throws ClassNotFoundException {
        assertEquals(ONCE, process("interpreter", 10, 1, "", ""));
        Object first = ranking;
        assertEquals(NOTHING, process("interpreter", 16, 1, "300", "301"));
        assertEquals(first, ranking);
        assertEquals(ONCE, process("interpreter", 17, 1, "", ""), "another size");
        assertEquals(ONCE, process("jvm", 10, 1, "", ""), "other hardware");
        assertEquals(ONCE, process("interpreter", 10, 2, "", ""), "a captured value");
        assertEquals(ONCE, process("interpreter", 10, 1, "100", "101"), "a kernel's helper");
        assertEquals(ONCE, process("interpreter", 10, 1, "length - 0", "length - 1"), "host code");
        assertEquals(ONCE, process("interpreter", 10, 1, "200", "201"), "an operator in the key");
    }

    @Test
    void aNestedTunablesCandidatesArePartOfTheHash() {
        assertArrayEquals(CodeHash.of(List.of(around(1))), CodeHash.of(List.of(around(1))));
        assertFalse(Arrays.equals(CodeHash.of(List.of(around(1))), CodeHash.of(List.of(around(2)))));
        assertNull(CodeHash.of(List.of((Runnable) () -> {})));
    }

    private static Tunable.Candidate<Calls.Add> around(int value) {
        return Calls.builder()
                .sweep("k", List.of(value), (target, call, _) -> Calls.add(target, call))
                .build()::run;
    }

    @Test
    void theFirstFormatIsStillReadAndADamagedEntryIsAMiss() throws IOException {
        byte[] sample;
        try (InputStream in = getClass().getResourceAsStream("ranking-1.hex")) {
            sample = HexFormat.of()
                    .parseHex(new String(in.readAllBytes(), StandardCharsets.US_ASCII).replaceAll("\\s", ""));
        }
        Ranking read = Ranking.read(sample);
        assertEquals(
                List.of(Map.entry("tile=16", 1200L), Map.entry("plain", 5000L)),
                List.copyOf(read.nanos().entrySet()));
        assertEquals(Map.of("tile=64", "it threw"), read.rejected());
        assertEquals(read, Ranking.read(read.write()));
        for (int length = 0; length < sample.length; length++) assertNull(Ranking.read(Arrays.copyOf(sample, length)));
        sample[3] = 2;
        assertNull(Ranking.read(sample));
    }

    @Test
    void keysRoundSizesUpAndTellOperatorsByTheirClass() {
        assertEquals(
                "[0, 1, 2, 4, 4, 9223372036854775808, true]",
                TuningKey.ofSizes(0, 1, 2, 3, 4, Long.MAX_VALUE).with(true).toString());
        IntFunction<IntOp> adding = k -> v -> v + k;
        assertEquals(
                TuningKey.ofSizes(5).with(adding.apply(1)), TuningKey.ofSizes(8).with(adding.apply(2)));
        assertNotEquals(
                TuningKey.ofSizes(5).with(adding.apply(1)), TuningKey.ofSizes(5).with((IntOp) v -> v));
        assertNotEquals(TuningKey.ofSizes().with(5), TuningKey.ofSizes().with(6));
        assertThrows(IllegalArgumentException.class, () -> TuningKey.ofSizes(-1));
    }

    @Test
    void aBuilderRefusesWhatMakesNoTunable() {
        assertThrows(IllegalStateException.class, () -> Calls.builder().build());
        assertThrows(
                IllegalStateException.class,
                () -> Calls.builder().candidate("a", Calls::add).reference("b").build());
        assertThrows(
                IllegalArgumentException.class,
                () -> Calls.builder().candidate("a", Calls::add).candidate("a", Calls::add));
        assertThrows(IllegalArgumentException.class, () -> Calls.builder().candidate(" ", Calls::add));
        assertThrows(IllegalArgumentException.class, () -> Calls.builder().sweep("k", List.of(), (_, _, _) -> {}));
        assertThrows(IllegalArgumentException.class, () -> Calls.builder().tolerance(Double.NaN));
    }
}
