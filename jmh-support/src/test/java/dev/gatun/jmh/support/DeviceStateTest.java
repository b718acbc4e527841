package dev.gatun.jmh.support;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.IntArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DeviceStateTest {
    private final DeviceState state = new DeviceState();

    @AfterEach
    void close() {
        state.close();
    }

    private void open() {
        state.deviceName = "jvm";
        state.open();
    }

    @Test
    void runReturnsWhenTheWorkHasRun() {
        open();
        IntArray out = state.device().ints(100_000);
        state.run(stream -> stream.forEach(out.length(), i -> out.set(i, i)));
        assertArrayEquals(IntStream.range(0, 100_000).toArray(), out.toArray());
    }

    @Test
    void aFaultOfWorkThatWasOnlyQueuedIsThrownWhenTheIterationEnds() {
        open();
        IntArray out = state.device().ints(1);
        state.stream().forEach(2, i -> out.set(i, i));
        assertThrows(IndexOutOfBoundsException.class, state::drain);
    }

    @Test
    void theEndOfATrialClosesTheArrays() {
        open();
        IntArray out = state.device().ints(1);
        state.close();
        assertThrows(IllegalStateException.class, out::toArray);
    }

    @Test
    void aStateThatJmhHasNotOpenedSaysSo() {
        String message =
                assertThrows(IllegalStateException.class, state::device).getMessage();
        assertTrue(message.contains("take it as a parameter"), message);
    }
}
