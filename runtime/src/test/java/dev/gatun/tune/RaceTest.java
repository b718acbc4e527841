package dev.gatun.tune;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.gatun.runtime.tuning.Race;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

class RaceTest {
    private final List<String> runs = new ArrayList<>();

    private Map<String, Long> race(Map<String, IntUnaryOperator> timeOfRun) {
        return Race.run(List.copyOf(new TreeMap<>(timeOfRun).keySet()), name -> {
            runs.add(name);
            return timeOfRun.get(name).applyAsInt(Collections.frequency(runs, name));
        });
    }

    @Test
    void closeRunnersGetTenSamplesInTurnAndOneFarBehindThree() {
        Map<String, Long> result = race(Map.of("a", _ -> 150, "b", _ -> 151, "c", _ -> 100));
        assertEquals("abc".repeat(3) + "ac".repeat(7), String.join("", runs));
        assertEquals(
                List.of(Map.entry("c", 100L), Map.entry("a", 150L), Map.entry("b", 151L)),
                List.copyOf(result.entrySet()));
    }

    @Test
    void aClearWinnerAndLongRunsEndItAfterThreeRounds() {
        race(Map.of("a", _ -> 100, "b", _ -> 200));
        race(Map.of("c", _ -> 200_000_000, "d", _ -> 200_000_001));
        assertEquals("ababab" + "cdcdcd", String.join("", runs));
    }

    @Test
    void oneDisturbedSampleChangesNothing() {
        assertEquals(
                Map.of("a", 100L, "b", 120L),
                race(Map.of("a", run -> run == 2 ? 9999 : 100, "b", run -> run == 1 ? 1 : 120)));
    }

    @Test
    void aRunnerThatFailsIsOut() {
        assertEquals(Map.of("b", 120L), race(Map.of("a", run -> run == 4 ? -1 : 100, "b", _ -> 120)));
    }
}
