package dev.gatun.runtime.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Eventually;
import dev.gatun.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TurnTest {
    private final int[] a = new int[1];
    private final int[] b = new int[1];

    @Test
    void waitersGoInTheOrderOfTheirArrival() {
        Turn first = taken(a);
        List<Integer> order = new ArrayList<>();
        List<Task> waiters = new ArrayList<>();
        for (int i = 0; i < 50; i++) {
            int id = i;
            waiters.add(waiting(() -> order.add(id), a));
        }
        first.end();
        waiters.forEach(Task::finish);
        assertEquals(IntStream.range(0, 50).boxed().toList(), order);
    }

    @Test
    void aTurnWaitsForEachOfItsArraysAndNotForItself() {
        Turn onA = taken(a), onB = taken(b);
        Task both = waiting(() -> a[0] = b[0], a, b, a);
        onA.end();
        assertFalse(both.isDone());
        b[0] = 7;
        onB.end();
        both.finish();
        assertEquals(7, a[0]);
    }

    @Test
    void anInterruptNeitherEndsTheWaitNorIsLost() {
        Turn first = taken(a);
        Task waiter = waiting(
                () -> {
                    assertEquals(1, a[0]);
                    assertTrue(Thread.interrupted());
                },
                a);
        waiter.thread().interrupt();
        Eventually.holds("the waiter has noticed", () -> !waiter.thread().isInterrupted());
        Eventually.parks(waiter.thread());
        a[0] = 1;
        first.end();
        waiter.finish();
    }

    private static Turn taken(Object... arrays) {
        Turn turn = new Turn();
        for (Object array : arrays) turn.add(array);
        turn.await();
        return turn;
    }

    private static Task waiting(Runnable inTurn, Object... arrays) {
        Task task = Task.onVirtualThread(() -> {
            Turn turn = taken(arrays);
            try {
                inTurn.run();
            } finally {
                turn.end();
            }
        });
        Eventually.parks(task.thread());
        return task;
    }
}
