package dev.gatun;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A thread whose failure reaches the test that started it. */
public record Task(Thread thread, FutureTask<Void> outcome) {
    public static Task onPlatformThread(Runnable work) {
        return start(Thread.ofPlatform().daemon(), work);
    }

    public static Task onVirtualThread(Runnable work) {
        return start(Thread.ofVirtual(), work);
    }

    private static Task start(Thread.Builder builder, Runnable work) {
        FutureTask<Void> outcome = new FutureTask<>(work, null);
        return new Task(builder.start(outcome), outcome);
    }

    public boolean isDone() {
        return outcome.isDone();
    }

    public void finish() {
        try {
            outcome.get(5, TimeUnit.MINUTES);
        } catch (ExecutionException e) {
            throw new AssertionError("a thread failed", e.getCause());
        } catch (InterruptedException | TimeoutException e) {
            throw new AssertionError("a thread did not finish", e);
        }
    }
}
