package dev.gatun.collectives;

import dev.gatun.Device;
import dev.gatun.DeviceArray;
import dev.gatun.runtime.launch.Allocation;
import dev.gatun.runtime.launch.Bridge;
import dev.gatun.runtime.mpi.MpiFailure;
import dev.gatun.runtime.mpi.World;
import dev.gatun.runtime.threads.Rethrow;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The transport between processes. Two peers first tell each other what they send and expect, and then move it in chunks, since MPI counts in
 * ints. An array of {@code cpu} goes from where it is, and any other through pinned memory.
 */
final class MpiTransport implements Transport {
    /** Small enough to stay in a cache on its way through pinned memory, and large enough to hide a message's latency. */
    private static final int CHUNK_BYTES = 8 << 20;

    private static final int NOTE = 4;
    private static final long NONE = -1;

    private final World world;
    private final MemorySegment mine = Arena.global().allocate(ValueLayout.JAVA_LONG, NOTE);
    private final MemorySegment theirs = Arena.global().allocate(ValueLayout.JAVA_LONG, NOTE);
    private final Stage out = new Stage();
    private final Stage in = new Stage();

    MpiTransport(World world) {
        this.world = world;
    }

    static <T> T translating(Supplier<T> call) {
        try {
            return call.get();
        } catch (MpiFailure e) {
            throw new CollectiveException(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public long[][] allGather(long[] values) {
        return translating(() -> world.allGather(values));
    }

    /** Whatever goes wrong on one side, it sends and receives all that the peer counts on before it throws. */
    @Override
    public boolean exchange(int peer, @Nullable DeviceArray<?> send, @Nullable DeviceArray<?> receive) {
        return translating(() -> world.together(() -> {
            try {
                out.open(send);
                in.open(receive);
                return swap(peer);
            } finally {
                out.close();
                in.close();
            }
        }));
    }

    @Override
    public void close() {
        translating(() -> {
            world.finish();
            return true;
        });
    }

    private boolean swap(int peer) {
        long[] told = tell(peer, out.bytes(), out.kind(), in.bytes(), in.kind());
        boolean sends = out.bytes() != NONE && told[2] == out.bytes() && told[3] == out.kind();
        boolean receives = in.bytes() != NONE && told[0] == in.bytes() && told[1] == in.kind();
        long sent = sends ? out.bytes() : 0;
        long received = receives ? in.bytes() : 0;
        for (long at = 0; at < Math.max(sent, received); at += CHUNK_BYTES) {
            MemorySegment from = out.chunk(at, sent);
            MemorySegment to = in.chunk(at, received);
            out.copy(at, from, true);
            world.swap(peer, from, to);
            in.copy(at, to, false);
        }
        boolean spoilt = tell(peer, out.failure == null ? 0 : 1, 0, 0, 0)[0] != 0;
        for (Stage stage : List.of(out, in)) {
            if (stage.failure != null) throw Rethrow.asItIs(stage.failure);
        }
        if (!receives && in.bytes() != NONE && told[0] != NONE) {
            throw new IllegalArgumentException(
                    "Rank " + peer + " sends " + told[0] + " bytes, whose class or length is not that of " + in.array);
        }
        return receives && !spoilt;
    }

    private long[] tell(int peer, long... note) {
        mine.copyFrom(MemorySegment.ofArray(note));
        world.swap(peer, mine, theirs);
        return theirs.toArray(ValueLayout.JAVA_LONG);
    }

    /** One direction's array, for the length of an exchange. */
    private final class Stage {
        private @Nullable DeviceArray<?> array;
        private @Nullable Allocation held;
        private @Nullable Throwable failure;
        private MemorySegment direct = MemorySegment.NULL;
        private MemorySegment pinned = MemorySegment.NULL;
        private String pinnedFor = "";

        void open(@Nullable DeviceArray<?> next) {
            if (next == null) return;
            try {
                Allocation allocation =
                        Objects.requireNonNull(Bridge.types(next).allocationOf(next));
                Device device = next.device();
                allocation.checkUsable();
                if (device.name().equals("cpu") && allocation.wrapped() == null) {
                    if (!allocation.root().tryUse()) throw new IllegalStateException(next + " is closed");
                    held = allocation.root();
                    direct = World.memoryAt(allocation.address(), next.byteSize());
                } else if (!pinnedFor.equals(device.name())) {
                    pinned = device.allocatePinned(CHUNK_BYTES, Arena.ofAuto());
                    pinnedFor = device.name();
                }
                array = next;
            } catch (RuntimeException | Error e) {
                failure = e;
            }
        }

        long bytes() {
            return array == null ? NONE : array.byteSize();
        }

        long kind() {
            return array == null ? 0 : array.getClass().getName().hashCode();
        }

        MemorySegment chunk(long at, long total) {
            if (at >= total) return mine.asSlice(0, 0);
            long bytes = Math.min(CHUNK_BYTES, total - at);
            return held != null ? direct.asSlice(at, bytes) : pinned.asSlice(0, bytes);
        }

        void copy(long at, MemorySegment chunk, boolean outwards) {
            if (array == null || held != null || failure != null || chunk.byteSize() == 0) return;
            try {
                long element = array.byteSize() / array.length();
                DeviceArray<?> part = array.slice(at / element, chunk.byteSize() / element);
                if (outwards) part.copyTo(chunk);
                else part.copyFrom(chunk);
            } catch (RuntimeException | Error e) {
                failure = e;
            }
        }

        void close() {
            if (held != null) held.endUse();
            held = null;
            array = null;
            failure = null;
        }
    }
}
