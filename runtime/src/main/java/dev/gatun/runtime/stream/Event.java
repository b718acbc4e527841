package dev.gatun.runtime.stream;

import dev.gatun.DeviceLostException;
import dev.gatun.runtime.backend.Marker;
import dev.gatun.runtime.launch.Resource;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A point in a stream. It is <em>settled</em> when its entry in the {@link Ledger} is retired, and from then on knows
 * without its marker whether the work before it faulted. Until then the ledger holds a use of it.
 */
public final class Event extends Resource {
    private final Stream stream;
    private final Marker marker;
    private final long number;
    private final CompletableFuture<@Nullable Void> outcome = new CompletableFuture<>();
    private volatile boolean awaitedByFuture;
    private volatile @Nullable Mishap failure;
    private volatile boolean settled;

    Event(Stream stream, Marker marker, long number) {
        this.stream = stream;
        this.marker = marker;
        this.number = number;
    }

    public boolean isDone() {
        if (!settled && tryJoin()) {
            try {
                if (marker.isDone()) {
                    settle();
                }
            } finally {
                endUse();
            }
        }
        return settled;
    }

    /** Waits, and throws the fault of the work before it. */
    public void await() {
        if (!settled) {
            Stream.refuseInsideKernel();
            awaitSettled();
        }
        Mishap fault = failure;
        if (fault != null) {
            throw fault.raise();
        }
    }

    /** A future of its own for each caller, which never completes on a thread that the stream needs. */
    public CompletableFuture<@Nullable Void> completion() {
        awaitedByFuture = true;
        if (settled) {
            complete();
        } else {
            stream.watch();
        }
        CompletableFuture<@Nullable Void> own = new CompletableFuture<>();
        var _ = outcome.whenComplete((_, thrown) -> {
            if (thrown == null) {
                own.complete(null);
            } else {
                own.completeExceptionally(thrown);
            }
        });
        return own;
    }

    /** Waits for both events, which are of one device. */
    public long nanosSince(Event earlier) {
        beginUse();
        try {
            earlier.beginUse();
            try {
                earlier.await();
                await();
                return marker.nanosSince(earlier.marker);
            } finally {
                earlier.endUse();
            }
        } finally {
            endUse();
        }
    }

    void awaitSettled() {
        if (!settled && tryJoin()) {
            try {
                marker.await();
                settle();
            } finally {
                endUse();
            }
        }
    }

    /**
     * Another stream is past its wait for this. That does not prove the marker done: the driver may have refused the wait, or
     * this GPU may be lost, which the other stream then inherits as a fault.
     */
    void settleForWaiter() {
        try {
            awaitSettled();
        } catch (DeviceLostException lost) {
            stream.ledger().loseThrough(number, lost);
        }
    }

    /** The marker is known to be done. */
    private void settle() {
        stream.ledger().retire(number);
    }

    void settleAs(@Nullable Mishap fault) {
        failure = fault;
        settled = true;
        if (awaitedByFuture) {
            Thread.ofVirtual()
                    .name("gatun-completion")
                    .inheritInheritableThreadLocals(false)
                    .start(this::complete);
        }
        endUse();
    }

    boolean isSettled() {
        return settled;
    }

    @Nullable
    Mishap failure() {
        return failure;
    }

    /** Needs a use. */
    Marker marker() {
        return marker;
    }

    void beginUse() {
        if (!tryUse()) {
            throw new IllegalStateException("This event of " + stream.device().deviceName() + " is closed");
        }
    }

    @Override
    protected void dispose() {
        try {
            marker.release();
        } finally {
            stream.device().remove(this);
        }
    }

    private void complete() {
        Mishap fault = failure;
        if (fault == null) {
            outcome.complete(null);
        } else {
            outcome.completeExceptionally(fault.exception());
        }
    }
}
