package dev.gatun.runtime.backend;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One piece of a {@link Queue}'s work. It is reusable, and stays unchanged from when it is issued until a marker after it
 * is done.
 */
public final class Step {
    /** What a step does. */
    public enum Kind {
        KERNEL,
        /** Plain Java, on a device that the host runs. */
        JAVA,
        COPY,
        ZERO,
        FOREIGN
    }

    /** Work that the user's own code puts on the back end's native stream. */
    public interface Foreign {
        /** Queues the work, before it returns. */
        void issue(MemorySegment stream);

        /** An equal that later changes to this object do not reach, and that can be issued again and again. */
        Foreign frozen();
    }

    private final Launch launch = new Launch(0);
    private Kind kind = Kind.KERNEL;
    private long ticket;
    private @Nullable Code code;
    private @Nullable Runnable onHost;
    private @Nullable Foreign foreign;
    private boolean onCaller;
    private boolean remote;
    private long target;
    private long source;
    private long bytes;

    public void setKernel(Code code, Launch parameters) {
        kind = Kind.KERNEL;
        this.code = code;
        launch.copy(parameters);
    }

    /** With {@code onCaller}, no thread but the one that issues it may run it. */
    public void setJava(Runnable body, boolean onCaller) {
        kind = Kind.JAVA;
        onHost = body;
        this.onCaller = onCaller;
    }

    /**
     * A copy between memory that does not overlap.
     *
     * @param remote whether kernels of this device may be unable to reach either end
     * @param onHost makes the same copy and waits, for a queue that the host runs
     */
    public void setCopy(long target, long source, long bytes, boolean remote, Runnable onHost) {
        kind = Kind.COPY;
        this.target = target;
        this.source = source;
        this.bytes = bytes;
        this.remote = remote;
        this.onHost = onHost;
    }

    /** Clears new memory, which happens even after a fault. */
    public void setZero(long target, long bytes, Runnable onHost) {
        setCopy(target, 0, bytes, false, onHost);
        kind = Kind.ZERO;
    }

    public void setForeign(Foreign work) {
        kind = Kind.FOREIGN;
        foreign = work;
    }

    /** The ticket is not 0, and names this step in a fault. */
    public void setTicket(long ticket) {
        this.ticket = ticket;
    }

    /** Forgets the user's classes and objects. */
    public void clear() {
        code = null;
        onHost = null;
        foreign = null;
        onCaller = false;
        launch.forgetVariant();
    }

    public Kind kind() {
        return kind;
    }

    public long ticket() {
        return ticket;
    }

    public Code code() {
        return Objects.requireNonNull(code);
    }

    public Launch launch() {
        return launch;
    }

    public Runnable onHost() {
        return Objects.requireNonNull(onHost);
    }

    public Foreign foreign() {
        return Objects.requireNonNull(foreign);
    }

    public boolean isOnCaller() {
        return onCaller;
    }

    public boolean isRemote() {
        return remote;
    }

    public long target() {
        return target;
    }

    public long source() {
        return source;
    }

    public long bytes() {
        return bytes;
    }
}
