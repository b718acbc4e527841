package dev.gatun.runtime.jvm;

import dev.gatun.IndexKernel;
import dev.gatun.IndexKernel2D;
import dev.gatun.IndexKernel3D;
import dev.gatun.LongIndexKernel;
import dev.gatun.jit.ir.Space;
import dev.gatun.runtime.backend.InitialiserCheck;
import dev.gatun.runtime.backend.KernelScope;
import dev.gatun.runtime.lanes.Job;
import dev.gatun.runtime.lanes.Lanes;
import dev.gatun.runtime.lanes.Pace;
import dev.gatun.runtime.lanes.Work;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Calls a kernel object for each item of a range, for one caller at a time. */
final class ItemLoop implements Work {
    /** Nothing bounds an item's time here, so a launch starts with no more than a compiled one would: one vector. */
    private static final int FIRST_ITEMS = 16;

    static final ClassValue<Pace> PACES = new ClassValue<>() {
        @Override
        protected Pace computeValue(Class<?> type) {
            return new Pace();
        }
    };

    private final Job job;
    private final Failure failure = new Failure();
    private @Nullable Object body;
    private @Nullable InitialiserCheck initialisers;
    private boolean spread;
    private Space space = Space.LINE;
    private long width;
    private long height;

    ItemLoop(Lanes lanes) {
        job = new Job(lanes, this, 1);
    }

    void launch(Object body, Space space, long width, long height, long depth, InitialiserCheck initialisers) {
        this.initialisers = initialisers;
        this.spread = false;
        this.body = body;
        this.space = space;
        this.width = width;
        this.height = height;
        try {
            job.run(width * height * depth, PACES.get(body.getClass()), FIRST_ITEMS);
            failure.rethrow();
            if (spread) {
                initialisers.settle();
            }
        } finally {
            this.body = null;
        }
    }

    @Override
    public boolean maySpread() {
        spread = spread || Objects.requireNonNull(initialisers).allowsOtherThreads();
        return spread;
    }

    @Override
    public boolean run(int lane, long begin, long end) {
        Object kernel = Objects.requireNonNull(body);
        KernelScope.Watch outer = KernelScope.enter(failure);
        try {
            switch (space) {
                case LINE -> runLine((IndexKernel) kernel, (int) begin, (int) end);
                case LONG_LINE -> runLongLine((LongIndexKernel) kernel, begin, end);
                case PLANE, VOLUME -> runRows(kernel, begin, end);
                case GRID -> throw new IllegalArgumentException("Groups need a GroupLaunch");
            }
        } catch (Throwable thrown) {
            failure.record(thrown);
            return false;
        } finally {
            KernelScope.exit(outer);
        }
        return true;
    }

    private static void runLine(IndexKernel kernel, int begin, int end) {
        for (int i = begin; i < end; i++) {
            kernel.run(i);
        }
    }

    private static void runLongLine(LongIndexKernel kernel, long begin, long end) {
        for (long i = begin; i < end; i++) {
            kernel.run(i);
        }
    }

    private void runRows(Object kernel, long begin, long end) {
        long item = begin;
        while (item < end) {
            long row = item / width;
            int from = (int) (item - row * width);
            int to = from + (int) Math.min(width - from, end - item);
            if (space == Space.PLANE) {
                runRow((IndexKernel2D) kernel, from, to, (int) row);
            } else {
                runRow((IndexKernel3D) kernel, from, to, (int) (row % height), (int) (row / height));
            }
            item += to - from;
        }
    }

    private static void runRow(IndexKernel2D kernel, int from, int to, int y) {
        for (int x = from; x < to; x++) {
            kernel.run(x, y);
        }
    }

    private static void runRow(IndexKernel3D kernel, int from, int to, int y, int z) {
        for (int x = from; x < to; x++) {
            kernel.run(x, y, z);
        }
    }
}
