package dev.gatun.runtime.schedule;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

/** Time here is made up. */
class ChoiceTest {
    private static final long SERIAL = 10_000;

    private final Choice choice = new Choice();
    private long now;

    /** Runs for twenty seconds, and returns the mean time of a run against a serial one. */
    private double cost(long parallel) {
        long start = now;
        long runs = 0;
        for (; now - start < 20_000_000_000L; runs++) {
            boolean timed = !choice.isSettled(now);
            long took = timed && choice.isParallel() ? parallel : SERIAL;
            if (timed) choice.record(now, now + took);
            now += took;
        }
        return (double) (now - start) / (double) (runs * SERIAL);
    }

    @Test
    void theChoiceFollowsTheMachinesLoad() {
        assertEquals(0.3, cost(3_000), 0.01);
        assertEquals(1.0, cost(50_000), 0.02);
        assertEquals(0.3, cost(3_000), 0.04);
    }

    @Test
    void aGainOfUnderFivePercentIsNotTaken() {
        assertEquals(1.0, cost(9_600), 0.001);
    }

    @Test
    void trialsCostLittleEvenIfEachParallelRunLosesATimeSlice() {
        assertEquals(1.0, cost(20_000_000), 0.1);
    }
}
