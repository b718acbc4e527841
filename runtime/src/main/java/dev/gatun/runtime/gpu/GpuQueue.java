package dev.gatun.runtime.gpu;

import dev.gatun.jit.ir.FaultRecord;
import dev.gatun.runtime.backend.Marker;
import dev.gatun.runtime.backend.Queue;
import dev.gatun.runtime.backend.Step;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A queue on a driver's stream.
 *
 * <p>The queue is <em>at risk</em> while a kernel that has checks left has not been seen to end well. Work that is issued then
 * is <em>guarded</em>: a kernel skips itself after a fault, and a copy is made by one of the {@link CopyKernels}. Foreign work,
 * a copy that a kernel cannot make, and a graph without guards are <em>blind</em>, and are held back until the host knows.
 * Most kernels' checks are proven at launch, so most queues are never at risk.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // One thread at a time issues.
final class GpuQueue implements Queue {
    private final GpuContext context;
    private final KernelStream kernels;
    private final Markers markers;
    private final CopyKernels copies;

    /** How many kernels or graphs that can fault have been issued, and how many of those have ended. */
    private volatile long risks;

    private final AtomicLong passed = new AtomicLong();
    private final Marker end = new End();

    GpuQueue(GpuContext context, KernelStream kernels, Markers markers, CopyKernels copies) {
        this.context = context;
        this.kernels = kernels;
        this.markers = markers;
        this.copies = copies;
    }

    @Override
    public void issue(Step step) {
        if (isBlind(step) && !awaitSafety()) {
            return;
        }
        queue(step, isAtRisk(), stream());
        if (canFault(step)) {
            risks++;
        }
    }

    /** One graph, unless blind work follows a kernel that can fault. Then the host has to look in between. */
    @Override
    public Replay prepare(List<Step> steps) {
        if (!context.hasGraphs()) {
            return Queue.super.prepare(steps);
        }
        boolean guarded = steps.stream().anyMatch(GpuQueue::canFault);
        Graphs graphs = new Graphs();
        try {
            int start = 0;
            boolean risky = false;
            for (int k = 0; k <= steps.size(); k++) {
                if (k > start && (k == steps.size() || (risky && isBlind(steps.get(k))))) {
                    graphs.add(steps.subList(start, k), guarded, risky);
                    start = k;
                    risky = false;
                }
                risky |= k < steps.size() && canFault(steps.get(k));
            }
            return graphs;
        } catch (RuntimeException | Error e) {
            graphs.release();
            throw e;
        }
    }

    @Override
    public Marker mark(boolean timed) {
        return markers.record(this, risks, timed);
    }

    /** Waiting for the stream itself saves the device an event. A virtual thread polls, and might never find it idle. */
    @Override
    public Marker markToWait() {
        return Thread.currentThread().isVirtual() ? mark(false) : end;
    }

    @Override
    public boolean canWaitFor(Marker marker) {
        return marker instanceof Markers.Event event && event.isKin(context);
    }

    @Override
    public void waitFor(Marker marker) {
        stream().waitFor(((Markers.Event) marker).handle());
    }

    @Override
    public @Nullable Fault fault() {
        if (!kernels.hasFault()) {
            return null;
        }
        long[] record = new long[FaultRecord.WORDS];
        return new Fault(kernels.readFault(record), record, null);
    }

    @Override
    public void clearFault() {
        kernels.clearFault();
    }

    @Override
    public MemorySegment handle() {
        return stream().handle();
    }

    GpuStream stream() {
        return kernels.stream();
    }

    @Override
    public void close() {
        kernels.destroy();
    }

    void passed(long count) {
        passed.accumulateAndGet(count, Math::max);
    }

    private boolean isAtRisk() {
        return risks > passed.get() || kernels.hasFault();
    }

    /** Returns false if a kernel has faulted. */
    private boolean awaitSafety() {
        if (risks > passed.get()) {
            stream().await();
            passed(risks);
        }
        return !kernels.hasFault();
    }

    private void queue(Step step, boolean guarded, GpuStream stream) {
        switch (step.kind()) {
            case KERNEL ->
                kernels.launch((GpuCode) step.code(), step.launch(), KernelStream.tag(step.ticket(), guarded), stream);
            case COPY -> {
                if (guarded && !step.isRemote()) {
                    copies.queue(step, kernels, stream);
                } else {
                    stream.copy(step.target(), step.source(), step.bytes());
                }
            }
            case ZERO -> {
                if (step.bytes() > 0) {
                    stream.zeroFill(step.target(), step.bytes());
                }
            }
            case FOREIGN -> stream.issue(step.foreign());
            case JAVA -> throw new IllegalArgumentException("a GPU cannot run plain Java");
        }
    }

    private static boolean canFault(Step step) {
        return step.kind() == Step.Kind.KERNEL && ((GpuCode) step.code()).canFault();
    }

    private static boolean isBlind(Step step) {
        return step.kind() == Step.Kind.FOREIGN || (step.kind() == Step.Kind.COPY && step.isRemote());
    }

    /** Stands for all that has been queued when someone waits for it. */
    private final class End implements Marker {
        @Override
        public void await() {
            long before = risks;
            stream().await();
            passed(before);
        }

        @Override
        public boolean isDone() {
            return false;
        }

        @Override
        public long nanosSince(Marker earlier) {
            throw new IllegalStateException("this marker is not timed");
        }

        @Override
        public void release() {}
    }

    private final class Graphs implements Replay {
        /** A graph is blind if it has anything that would run after an earlier fault. */
        private record Graph(GpuContext.Graph handle, boolean blind, boolean risky) {}

        private final List<Graph> parts = new ArrayList<>();

        void add(List<Step> steps, boolean guarded, boolean risky) {
            boolean blind = false;
            for (Step step : steps) {
                blind |= isBlind(step) || !guarded;
                // Loading a module is no work for a capture to see.
                if (step.kind() == Step.Kind.KERNEL) {
                    step.code().prepare(step.launch().slots());
                } else if (step.kind() == Step.Kind.COPY && guarded) {
                    copies.load(step);
                }
            }
            GpuContext.Graph graph = context.capture(stream -> steps.forEach(step -> queue(step, guarded, stream)));
            parts.add(new Graph(graph, blind, risky));
        }

        @Override
        public void issue() {
            for (int k = 0; k < parts.size(); k++) {
                Graph graph = parts.get(k);
                if (graph.blind() && !awaitSafety()) {
                    return;
                }
                graph.handle().queue(stream());
                if (graph.risky()) {
                    risks++;
                }
            }
        }

        @Override
        public void release() {
            parts.forEach(graph -> graph.handle().destroy());
        }
    }
}
