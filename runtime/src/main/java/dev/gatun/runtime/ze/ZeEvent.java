package dev.gatun.runtime.ze;

import dev.gatun.runtime.gpu.GpuEvent;
import dev.gatun.runtime.ze.Signals.Signal;
import java.lang.foreign.ValueLayout;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An event that stands for a new {@link Signal} each time that it is recorded. */
final class ZeEvent implements GpuEvent {
    private final ZeContext context;
    private final boolean timed;
    private volatile @Nullable Signal signal;

    ZeEvent(ZeContext context, boolean timed) {
        this.context = context;
        this.timed = timed;
    }

    boolean isTimed() {
        return timed;
    }

    /** It has been recorded. */
    Signal signal() {
        return Objects.requireNonNull(signal);
    }

    /** Takes the caller's hold over. */
    void standFor(@Nullable Signal next) {
        Signal old = signal;
        signal = next;
        if (old != null) {
            old.release();
        }
    }

    @Override
    public boolean hasPassed() {
        return signal().hasPassed();
    }

    @Override
    public void await() {
        signal().await();
    }

    /** The clock may have as few as 32 bits, so a difference in the upper half of its range is negative. */
    @Override
    public long nanosSince(GpuEvent earlier) {
        long mask = context.hardware().timerMask();
        long ticks = (ticks() - ((ZeEvent) earlier).ticks()) & mask;
        return Math.round((double) (ticks > mask >>> 1 ? ticks | ~mask : ticks)
                * context.hardware().nanosPerTick());
    }

    @Override
    public void destroy() {
        standFor(null);
    }

    private long ticks() {
        return signal().timestamp.get(ValueLayout.JAVA_LONG, 0);
    }
}
