package dev.gatun.lanes;

import static dev.gatun.lanes.Programs.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
    private static Task copy(LaneProgram program, int lane, int from, int to) {
        return program.task(
                from + " to " + to, lane, code -> code.store(Storage.INT, to, code.load(Storage.INT, from)));
    }

    private static List<List<Schedule.Wait>> waits(LaneProgram program, Task... tasks) {
        program.kernel("k", List.of(tasks));
        return program.compile().schedule("k").steps().stream()
                .map(Schedule.Step::waits)
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"4, 8, true", "8, 0, true", "8, 4, true", "7, 12, true", "8, 12, false", "0, 8, false"})
    void aTaskWaitsOnlyIfOneOfTheTwoWritesAByteThatTheOtherTouches(int from, int to, boolean waits) {
        LaneProgram program = new LaneProgram(16);
        assertEquals(
                waits ? List.of(new Schedule.Wait(0, 1)) : List.of(),
                waits(program, copy(program, 0, 0, 4), copy(program, 1, from, to))
                        .getLast());
    }

    @Test
    void aWaitThatAnotherImpliesIsDropped() {
        LaneProgram program = new LaneProgram(32);
        assertEquals(
                List.of(List.of(), List.of(new Schedule.Wait(0, 1)), List.of(new Schedule.Wait(1, 1)), List.of()),
                waits(
                        program,
                        copy(program, 0, 0, 4),
                        copy(program, 1, 4, 8),
                        copy(program, 2, 8, 0),
                        copy(program, 2, 4, 12)));
    }

    @Test
    void aLoadThatIsDroppedCausesNoWait() {
        LaneProgram program = new LaneProgram(16);
        Task idle = program.task(
                "idle",
                1,
                code -> code.store(Storage.INT, 8, code.load(Storage.INT, 4).and(0)));
        assertEquals(List.of(), waits(program, copy(program, 0, 0, 4), idle).getLast());
    }

    @ParameterizedTest
    @CsvSource({
        "2, 0, 1, is in an unknown lane",
        "1, 2, 1, waits for an unknown lane",
        "0, 0, 1, waits for its own lane",
        "1, 0, 0, waits for no task",
        "1, 0, 2, waits for a task that is not listed before it"
    })
    void aScheduleThatCouldHangIsRefused(int lane, int other, int count, String problem) {
        List<Schedule.Step> steps = List.of(
                new Schedule.Step("a", 0, List.of()),
                new Schedule.Step("b", lane, List.of(new Schedule.Wait(other, count))),
                new Schedule.Step("c", 0, List.of()));
        assertRefused(IllegalArgumentException.class, () -> new Schedule(2, steps), "the task b " + problem);
    }

    @Test
    void aProgramRefusesWhatItCannotHold() {
        LaneProgram program = new LaneProgram(8);
        program.kernel("k", List.of());
        Task foreign = copy(new LaneProgram(8), 0, 0, 4);
        assertRefused(
                IllegalArgumentException.class, () -> new LaneProgram(LaneProgram.MAX_STATE_BYTES + 1), "the limit is");
        assertRefused(IllegalArgumentException.class, () -> copy(program, LaneProgram.MAX_LANES, 0, 4), "at most 256");
        assertRefused(IllegalArgumentException.class, () -> program.symbol("s", 4, 5), "does not lie in the state");
        assertRefused(IllegalArgumentException.class, () -> program.kernel("j", List.of(foreign)), "another program");
        assertRefused(IllegalArgumentException.class, () -> program.routine("k", _ -> {}), "already");
        assertRefused(
                IllegalArgumentException.class, () -> program.routine("r", steps -> steps.run("j")), "no kernel j");
        assertRefused(
                IllegalArgumentException.class,
                () -> program.routine("r", steps -> steps.ifSet(8, () -> {})),
                "The flag at 8");
    }
}
