package dev.gatun.runtime.gpu;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves Java arrays to and from the device through pinned memory, on one stream.
 *
 * <p>The memory has two <em>halves</em>. Pieces are packed into the current half, and the device's copy of each is queued
 * at once. When that half is full, an event marks the end of its copies and the other half takes over, after its own
 * event has passed. So the host copies to or from one half while the device works on the other, and small arrays need no
 * event at all. A downloaded piece reaches its Java array when its half is emptied.
 */
final class Staging {
    /** The size of the memory that a channel starts with, for both halves. */
    static final int SMALL_BYTES = 128 << 10;

    /** The memory for longer copies. A half takes the bus some 50 microseconds, which hides the calls. */
    private static final int MEDIUM_BYTES = 4 << 20;

    /** The memory for copies of at least twice its size. A half lasts long enough to hide the waking of lanes too. */
    private static final int LARGE_BYTES = 16 << 20;

    private static final int PIECE_ALIGNMENT = 256;

    /** A piece that is on its way from the device. Reused, so that a download allocates nothing. */
    private static final class Arrival {
        @Nullable
        Object array;

        long arrayOffset;
        long offset;
        long bytes;
    }

    private static final class Half {
        final List<Arrival> arrivals = new ArrayList<>();
        int expected;
        MemorySegment memory = MemorySegment.NULL;
        long used;

        @Nullable
        GpuEvent event;

        boolean eventQueued;

        void expect(Object array, long arrayOffset, long bytes) {
            if (expected == arrivals.size()) {
                arrivals.add(new Arrival());
            }
            Arrival arrival = arrivals.get(expected++);
            arrival.array = array;
            arrival.arrayOffset = arrayOffset;
            arrival.offset = used;
            arrival.bytes = bytes;
        }

        /** The device must have finished with this half. */
        void empty(HostCopy copier) {
            for (int i = 0; i < expected; i++) {
                Arrival arrival = arrivals.get(i);
                if (arrival.array != null) {
                    copier.copy(arrival.array, arrival.arrayOffset, memory, arrival.offset, arrival.bytes, false);
                    arrival.array = null;
                }
            }
            expected = 0;
            used = 0;
            eventQueued = false;
        }
    }

    private final GpuContext context;
    private final GpuStream stream;
    private final HostCopy copier;
    private Half current = new Half();
    private Half other = new Half();
    private @Nullable MemorySegment large;

    /** The caller owns the stream and the small memory. */
    Staging(GpuContext context, GpuStream stream, MemorySegment small, HostCopy copier) {
        this.copier = copier;
        this.context = context;
        this.stream = stream;
        split(small);
    }

    /** The array has been read when this returns. */
    void upload(Object array, long arrayOffset, long bytes, long address) {
        transfer(array, arrayOffset, bytes, address, true);
    }

    /** The array is complete after {@link #finish}. */
    void download(long address, Object array, long arrayOffset, long bytes) {
        transfer(array, arrayOffset, bytes, address, false);
    }

    /** Waits for everything on the stream, and delivers the downloads. */
    void finish() {
        stream.await();
        other.empty(copier);
        current.empty(copier);
    }

    /** The stream must be idle. */
    void destroy() {
        if (current.event != null) {
            current.event.destroy();
        }
        if (other.event != null) {
            other.event.destroy();
        }
        if (large != null) {
            context.freePinned(large);
        }
    }

    private void grow(int bytes) {
        finish();
        MemorySegment old = large;
        large = context.allocatePinned(bytes);
        split(large);
        if (old != null) {
            context.freePinned(old);
        }
    }

    private void transfer(Object array, long arrayOffset, long bytes, long address, boolean toDevice) {
        int wanted = bytes >= 2 * LARGE_BYTES ? LARGE_BYTES : bytes > SMALL_BYTES ? MEDIUM_BYTES : SMALL_BYTES;
        if (wanted > 2 * current.memory.byteSize()) {
            grow(wanted);
        }
        long done = 0;
        while (done < bytes) {
            if (current.used == current.memory.byteSize()) {
                swap();
            }
            // All but an array's last piece are multiples of the alignment, so none splits an element.
            long piece = Math.min(bytes - done, current.memory.byteSize() - current.used);
            long pinned = current.memory.address() + current.used;
            if (toDevice) {
                copier.copy(array, arrayOffset + done, current.memory, current.used, piece, true);
                stream.copy(address + done, pinned, piece);
            } else {
                stream.copy(pinned, address + done, piece);
                current.expect(array, arrayOffset + done, piece);
            }
            current.used += (piece + PIECE_ALIGNMENT - 1) & -PIECE_ALIGNMENT;
            done += piece;
        }
    }

    private void swap() {
        Half full = current;
        if (full.event == null) {
            full.event = context.newEvent(false);
        }
        stream.record(full.event);
        full.eventQueued = true;
        current = other;
        other = full;
        if (current.eventQueued && current.event != null) {
            current.event.await();
        }
        current.empty(copier);
    }

    private void split(MemorySegment memory) {
        long half = memory.byteSize() / 2;
        current.memory = memory.asSlice(0, half);
        other.memory = memory.asSlice(half, half);
    }
}
