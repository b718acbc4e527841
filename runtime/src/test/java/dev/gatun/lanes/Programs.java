package dev.gatun.lanes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.TestDevices;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.function.Executable;

/** Small programs for the tests. */
final class Programs {
    private Programs() {}

    static LaneMachine map(LaneImage image) {
        TestDevices.assumePresent("cpu");
        return image.map();
    }

    /** The kernel {@code k}, of the one task {@code t}. */
    static LaneImage single(int stateBytes, Consumer<TaskBuilder> body) {
        LaneProgram program = new LaneProgram(stateBytes);
        program.kernel("k", List.of(program.task("t", 0, body)));
        return program.compile();
    }

    /** The routine {@code sum} adds the squares of the numbers from {@code n} down to 1 to {@code total}, in two lanes. */
    static LaneImage squares() {
        LaneProgram program = new LaneProgram(32);
        program.symbol("n", 0, 8);
        program.symbol("total", 16, 8);
        program.symbol("more", 24, 1);
        Task square = program.task("square", 1, code -> {
            Value n = code.load(Storage.LONG, 0);
            code.store(Storage.LONG, 8, n.mul(n));
        });
        Task add = program.task("add", 0, code -> {
            code.store(Storage.LONG, 16, code.load(Storage.LONG, 16).add(code.load(Storage.LONG, 8)));
            Value n = code.load(Storage.LONG, 0).add(-1);
            code.store(Storage.LONG, 0, n);
            code.store(Storage.UNSIGNED_BYTE, 24, n.eq(0).not().toInt());
        });
        program.kernel("step", List.of(square, add));
        program.routine("sum", steps -> steps.whileSet(24, () -> steps.run("step")));
        return program.compile();
    }

    static long sumOfSquares(LaneImage squares, long n, LaneMachine.Mode mode) {
        try (LaneMachine machine = map(squares)) {
            machine.setMode(mode);
            machine.state("n").set(ValueLayout.JAVA_LONG, 0, n);
            machine.state("more").fill((byte) 1);
            assertEquals(0, machine.entry("sum").run());
            return machine.state("total").get(ValueLayout.JAVA_LONG, 0);
        }
    }

    static void assertRefused(Class<? extends Throwable> type, Executable work, String part) {
        String message = assertThrows(type, work).getMessage();
        assertTrue(message.contains(part), () -> part + " is not in: " + message);
    }
}
