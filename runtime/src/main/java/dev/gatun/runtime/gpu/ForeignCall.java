package dev.gatun.runtime.gpu;

import dev.gatun.DeviceArray;
import dev.gatun.Grid;
import dev.gatun.LaunchTarget;
import dev.gatun.runtime.backend.Groups;
import dev.gatun.runtime.backend.Step;
import dev.gatun.runtime.launch.Order;
import dev.gatun.runtime.launch.Sink;
import dev.gatun.runtime.threads.Pool;
import dev.gatun.runtime.trace.Trace;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One launch of a foreign kernel. A stub takes one from its {@link Site}, stores each argument, and launches it. Storing
 * holds nothing, so a call that an exception interrupts is simply dropped.
 */
public final class ForeignCall implements Step.Foreign {
    /** A pointer in the block of arguments, and the name that messages give it. */
    public record Pointer(int offset, String name) {}

    /** A function with one layout of its arguments, and the idle calls for that. */
    public static final class Site {
        private final ForeignKernel function;
        private final List<Integer> offsets;
        private final int bytes;
        private final Pointer[] pointers;
        private final Pool<ForeignCall> idle = new Pool<>();

        /** The block has so many bytes, and each parameter's argument starts at its offset. */
        public Site(ForeignKernel function, List<Integer> offsets, int bytes, List<Pointer> pointers) {
            this.function = function;
            this.offsets = List.copyOf(offsets);
            this.bytes = bytes;
            this.pointers = pointers.toArray(new Pointer[0]);
        }

        public ForeignCall begin() {
            ForeignCall call = idle.take();
            return call != null ? call : new ForeignCall(this);
        }

        @Override
        public String toString() {
            return function.toString();
        }
    }

    private static final int ALIGNMENT = 16;

    private final Site site;
    private final Gpu gpu;
    private final MemorySegment block;

    /** The address of each argument in the block, as the driver takes them. */
    private final MemorySegment list;

    /** What each pointer points to: a device array, a segment, or null. */
    private final @Nullable Object[] memories;

    /** For a launch that waits, and so is on no stream. */
    private final Order own = new Order();

    private LaunchTarget target;
    private @Nullable Groups groups;
    private int sharedBytes;

    private ForeignCall(Site site) {
        this.site = site;
        gpu = site.function.gpu();
        target = gpu.device();
        memories = new Object[site.pointers.length];
        int listBytes = Math.ceilDiv(site.offsets.size() * Long.BYTES, ALIGNMENT) * ALIGNMENT;
        MemorySegment memory = Arena.ofAuto().allocate((long) listBytes + site.bytes, ALIGNMENT);
        block = memory.asSlice(listBytes);
        list = site.offsets.isEmpty() ? MemorySegment.NULL : memory;
        for (int k = 0; k < site.offsets.size(); k++) {
            list.setAtIndex(ValueLayout.JAVA_LONG, k, block.address() + site.offsets.get(k));
        }
    }

    public void setTarget(LaunchTarget target) {
        this.target = target;
    }

    public void setGrid(Grid grid) {
        groups = gpu.types().groupsOf(Objects.requireNonNull(grid, "grid"));
    }

    public void setSharedBytes(int bytes) {
        sharedBytes = bytes;
    }

    public void setPointer(int index, @Nullable Object memory) {
        memories[index] = memory;
    }

    public MemorySegment block() {
        return block;
    }

    /** Queues the kernel, or runs it and waits, and gives this object back. */
    public void launch() {
        try {
            Trace.Launch event = Trace.launch();
            Groups grid = Objects.requireNonNull(groups);
            Sink sink = gpu.sinkOf(target);
            site.function.check(grid, sharedBytes, list);
            Order order = sink == null ? own : sink.begin();
            try {
                order.hold(site.function.use());
                for (int k = 0; k < memories.length; k++) {
                    Pointer pointer = site.pointers[k];
                    block.set(ValueLayout.JAVA_LONG, pointer.offset, hold(order, memories[k], pointer.name));
                }
            } catch (Throwable thrown) {
                Gpu.discard(sink, order);
                throw thrown;
            }
            if (grid.count() == 0 || grid.size() == 0) {
                Gpu.discard(sink, order);
            } else {
                gpu.submit(sink, order, this);
                if (event != null) {
                    Trace.Mode mode = sink == null ? Trace.Mode.BLOCKING : sink.mode();
                    event.finish(
                            gpu.device().name(),
                            site.function.symbol().name(),
                            grid.count() * grid.size(),
                            (int) grid.size(),
                            mode);
                }
            }
        } finally {
            Arrays.fill(memories, null);
            target = gpu.device();
            site.idle.give(this);
        }
    }

    private long hold(Order order, @Nullable Object memory, String name) {
        if (memory instanceof DeviceArray<?> array) {
            return gpu.hold(order, array, name);
        }
        return memory == null ? 0 : gpu.hold(order, (MemorySegment) memory, name);
    }

    @Override
    public void issue(MemorySegment stream) {
        site.function.queue(Objects.requireNonNull(groups), sharedBytes, list, stream);
    }

    @Override
    public Step.Foreign frozen() {
        ForeignCall copy = new ForeignCall(site);
        copy.block.copyFrom(block);
        copy.groups = groups;
        copy.sharedBytes = sharedBytes;
        return copy;
    }
}
