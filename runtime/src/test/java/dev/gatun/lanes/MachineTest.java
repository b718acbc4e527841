package dev.gatun.lanes;

import static dev.gatun.lanes.Programs.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.TestDevices;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class MachineTest {
    private static final int WORDS = 24;

    @ParameterizedTest
    @EnumSource
    void aRoutineLoopsInEveryMode(LaneMachine.Mode mode) {
        assertEquals(20_000L * 20_001 * 40_001 / 6, Programs.sumOfSquares(Programs.squares(), 20_000, mode));
    }

    @ParameterizedTest
    @CsvSource({"2, 2, true", "3, 3, false", "8, 2, true", "8, 8, true", "40, 40, true", "8, 8, false"})
    void randomKernelsEndAsTheirSerialOrderDoes(int lanes, int threads, boolean virtual) {
        TestDevices.assumePresent("cpu");
        for (int seed = 0; seed < 5; seed++) {
            Random random = new Random(seed);
            LaneProgram program = new LaneProgram(8 * WORDS);
            List<Task> tasks = new ArrayList<>();
            List<int[]> operands = new ArrayList<>();
            for (int k = 0; k < 60; k++) {
                int[] at = random.ints(3, 0, WORDS).toArray();
                operands.add(at);
                tasks.add(program.task(
                        "t" + k,
                        random.nextInt(lanes),
                        code -> code.store(
                                Storage.LONG,
                                8 * at[0],
                                code.load(Storage.LONG, 8 * at[1])
                                        .mul(code.constant(31L))
                                        .add(code.load(Storage.LONG, 8 * at[2]))
                                        .add(at[0]))));
            }
            program.kernel("k", tasks);
            long[] expected = new long[WORDS];
            try (LaneMachine machine = program.compile()
                    .map(
                            threads,
                            virtual
                                    ? Thread.ofVirtual().factory()
                                    : Thread.ofPlatform().daemon().factory())) {
                machine.setMode(LaneMachine.Mode.PARALLEL);
                LaneMachine.Entry entry = machine.entry("k");
                for (int run = 0; run < 40; run++) {
                    assertEquals(0, entry.run());
                    for (int[] at : operands) expected[at[0]] = expected[at[1]] * 31 + expected[at[2]] + at[0];
                }
                assertArrayEquals(expected, machine.state().toArray(ValueLayout.JAVA_LONG));
                assertEquals(40, machine.parallelRuns());
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void theFirstFailureInOrderIsReportedAndItsDependentsDoNotRun(LaneMachine.Mode mode) {
        LaneProgram program = new LaneProgram(16);
        Task slow = program.task("slow", 1, code -> {
            code.repeat(
                    code.constant(20_000),
                    k -> code.store(Storage.INT, 4, code.load(Storage.INT, 4).add(k)));
            code.when(code.load(Storage.INT, 0).eq(0), () -> code.exit(7));
        });
        Task quick = program.task(
                "quick", 0, code -> code.when(code.load(Storage.INT, 0).eq(0), () -> code.exit(9)));
        Task after = program.task(
                "after",
                2,
                code -> code.store(Storage.INT, 8, code.load(Storage.INT, 4).or(code.constant(1))));
        program.kernel("k", List.of(slow, quick, after));
        try (LaneMachine machine = Programs.map(program.compile())) {
            machine.setMode(mode);
            for (int run = 0; run < 200; run++)
                assertEquals(7, machine.entry("k").run());
            assertEquals(0, machine.state().get(ValueLayout.JAVA_INT, 8));
            machine.state().set(ValueLayout.JAVA_INT, 0, 1);
            assertEquals(0, machine.entry("k").run());
            assertNotEquals(0, machine.state().get(ValueLayout.JAVA_INT, 8));
        }
    }

    @Test
    void lanesWhoseThreadsNeverStartAreRunByTheCaller() {
        TestDevices.assumePresent("cpu");
        try (LaneMachine machine =
                Programs.squares().map(2, _ -> Thread.ofVirtual().unstarted(() -> {}))) {
            machine.setMode(LaneMachine.Mode.PARALLEL);
            machine.state("n").set(ValueLayout.JAVA_LONG, 0, 5);
            machine.entry("step").run();
            assertEquals(25, machine.state("total").get(ValueLayout.JAVA_LONG, 0));
        }
    }

    @Test
    void closingEndsTheThreadsAndKeepsTheState() throws InterruptedException {
        TestDevices.assumePresent("cpu");
        List<Thread> threads = new ArrayList<>();
        LaneMachine machine = Programs.squares().map(2, work -> {
            threads.add(Thread.ofVirtual().unstarted(work));
            return threads.getLast();
        });
        machine.setMode(LaneMachine.Mode.PARALLEL);
        LaneMachine.Entry step = machine.entry("step");
        step.run();
        machine.close();
        assertFalse(threads.isEmpty());
        for (Thread thread : threads) thread.join();
        assertEquals(-1, machine.state("n").get(ValueLayout.JAVA_LONG, 0));
        assertRefused(IllegalStateException.class, step::run, "closed");
        assertRefused(IllegalArgumentException.class, () -> machine.entry("absent"), "no kernel or routine absent");
        assertRefused(IllegalArgumentException.class, () -> machine.state("absent"), "no symbol absent");
    }

    @Test
    void anInterruptCancelsCompiling() {
        Thread.currentThread().interrupt();
        try {
            assertThrows(CancellationException.class, Programs::squares);
        } finally {
            assertTrue(Thread.interrupted());
        }
    }
}
