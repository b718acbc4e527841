package dev.gatun.runtime.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gatun.bindings.MpiLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * This process's rank of MPI_COMM_WORLD. Every operation is started without blocking and then polled, so that it can time out.
 *
 * <p>After a timeout or an error the world is <em>broken</em>: that call may still be pending, so MPI is not called again, except to abort the job.
 */
public final class World {
    /** A gather starts with a round of this many longs from each rank: its count, and its numbers if they fit. */
    private static final int HEAD = 48;

    /** In place of a count. */
    private static final long LEAVING = -1;

    /** Large messages move only while they are polled, so a wait sleeps only once it has lasted this long. */
    private static final long BUSY_NANOS = 20_000_000;

    private static final long LONGEST_SLEEP_NANOS = 2_000_000;
    private static final AtomicBoolean STARTED = new AtomicBoolean();

    private final MpiThread thread;
    private final Abi abi;
    private final Duration timeout;
    private final Arena memory = Arena.global();
    private final MemorySegment number = memory.allocate(JAVA_INT);
    private final MemorySegment scratch = memory.allocate(Abi.SCRATCH_BYTES, Long.BYTES);
    private final MemorySegment outgoing = memory.allocate(JAVA_LONG);
    private final MemorySegment incoming = memory.allocate(JAVA_LONG);
    private final MemorySegment head = memory.allocate(JAVA_LONG, HEAD);
    private final MemorySegment heads;
    private final int rank;
    private final int size;
    private volatile boolean broken;

    /** Why no more calls can be made. */
    private @Nullable String ended;

    private World(MpiThread thread, Duration timeout) {
        this.thread = thread;
        this.timeout = timeout;
        abi = new Abi();
        check(abi.initialised(number));
        if (number.get(JAVA_INT, 0) != 0)
            throw new MpiFailure("Other code has initialised MPI, so Gatun cannot call it from a thread of its own");
        check(Signals.keptAround(() -> abi.initialise(number)));
        check(abi.returnErrors());
        check(abi.rank(number));
        rank = number.get(JAVA_INT, 0);
        check(abi.size(number));
        size = number.get(JAVA_INT, 0);
        heads = memory.allocate(JAVA_LONG, (long) HEAD * size);
    }

    public static World start(Job job, Duration timeout) {
        if (!System.getProperty("os.name").startsWith("Linux")) throw new MpiFailure("Gatun uses MPI only on Linux");
        if (STARTED.getAndSet(true)) throw new IllegalStateException("MPI can be started only once in a process");
        MpiThread thread = new MpiThread();
        return thread.call(() -> {
            Optional<String> problem = Signals.keptAround(() -> MpiLibrary.load(job.libraries(), job.folders()));
            if (problem.isPresent())
                throw new MpiFailure("MPI cannot start: " + problem.get() + ". GATUN_MPI can name the library's file.");
            World world = new World(thread, timeout);
            if (job.size() != 0 && job.size() != world.size) {
                throw new MpiFailure("The launcher started " + job.size() + " ranks, but the MPI library sees "
                        + world.size + ". Set GATUN_MPI to the file of the library that belongs to this launcher.");
            }
            return world;
        });
    }

    /** Memory at an address, which the caller keeps alive. */
    public static MemorySegment memoryAt(long address, long bytes) {
        return MemorySegment.ofAddress(address).reinterpret(bytes);
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return size;
    }

    public long[][] allGather(long[] values) {
        return thread.call(() -> {
            requireGoing();
            boolean fits = values.length < HEAD;
            if (fits) MemorySegment.copy(values, 0, head, JAVA_LONG, Long.BYTES, values.length);
            gatherHeads(values.length, timeout);
            long[][] all = new long[size][];
            long total = 0;
            for (int peer = 0; peer < size; peer++) {
                if (count(peer) == LEAVING) ended = "Rank " + peer + " left while rank " + rank + " waited for it";
                requireGoing();
                if (count(peer) >= HEAD) total += count(peer) * Long.BYTES;
                else
                    all[peer] = heads.asSlice((peer * (long) HEAD + 1) * Long.BYTES, count(peer) * Long.BYTES)
                            .toArray(JAVA_LONG);
            }
            if (total > Integer.MAX_VALUE)
                throw new IllegalArgumentException("The ranks' numbers take 2 GiB or more together");
            if (total > 0) gatherBodies(fits ? new long[0] : values, total, all);
            return all;
        });
    }

    /** Runs code that makes several calls on MPI's own thread, which saves handing each over. */
    public <T> T together(Supplier<T> calls) {
        return thread.call(calls);
    }

    /** Sends one piece of memory while it receives another. Each has under 2 GiB, and may be empty. */
    public void swap(int peer, MemorySegment from, MemorySegment to) {
        thread.call(() -> {
            requireGoing();
            check(abi.receive(to, peer, incoming));
            check(abi.send(from, peer, outgoing));
            await(incoming, peer, timeout);
            await(outgoing, peer, timeout);
            return true;
        });
    }

    /** Waits for all ranks, without a timeout, since another may have much left to do alone. If broken, it ends the job instead. */
    public void finish() {
        thread.call(() -> {
            try {
                if (ended == null) gatherHeads(LEAVING, Duration.ofDays(365));
            } finally {
                if (broken) abi.abort();
            }
            ended = "MPI is finalised";
            return Signals.keptAround(abi::finish);
        });
    }

    private long count(int peer) {
        return heads.getAtIndex(JAVA_LONG, peer * (long) HEAD);
    }

    private void gatherHeads(long count, Duration patience) {
        head.set(JAVA_LONG, 0, count);
        check(abi.gather(head, heads, incoming));
        await(incoming, -1, patience);
    }

    /** Fills in the ranks whose numbers did not fit in their heads. */
    private void gatherBodies(long[] values, long total, long[][] all) {
        Arena arena = Arena.ofConfined();
        try {
            int[] counts = new int[size];
            int[] starts = new int[size];
            for (int peer = 0, at = 0; peer < size; at += counts[peer++]) {
                counts[peer] = count(peer) < HEAD ? 0 : (int) count(peer) * Long.BYTES;
                starts[peer] = at;
            }
            MemorySegment bodies = arena.allocate(total, Long.BYTES);
            check(abi.gather(
                    arena.allocateFrom(JAVA_LONG, values),
                    bodies,
                    arena.allocateFrom(JAVA_INT, counts),
                    arena.allocateFrom(JAVA_INT, starts),
                    incoming));
            await(incoming, -1, timeout);
            for (int peer = 0; peer < size; peer++) {
                if (counts[peer] > 0)
                    all[peer] = bodies.asSlice(starts[peer], counts[peer]).toArray(JAVA_LONG);
            }
        } finally {
            if (!broken) arena.close();
        }
    }

    /** @param peer -1 for all */
    @SuppressWarnings("ThreadPriorityCheck") // With more ranks than cores, the one that is waited for needs this core.
    private void await(MemorySegment request, int peer, Duration patience) {
        for (long start = System.nanoTime(); ; ) {
            check(abi.test(request, number, scratch));
            if (number.get(JAVA_INT, 0) != 0) return;
            long waited = System.nanoTime() - start;
            if (waited < BUSY_NANOS) {
                Thread.yield();
            } else if (Duration.ofNanos(waited).compareTo(patience) < 0) {
                LockSupport.parkNanos(Math.min(waited / 1000, LONGEST_SLEEP_NANOS));
            } else {
                throw breakWith("Rank " + rank + " waited " + patience.toMillis() / 1e3 + " s for "
                        + (peer < 0 ? "the other ranks" : "rank " + peer)
                        + ". One has stopped, or is slower than the timeout allows.");
            }
        }
    }

    private void check(int code) {
        if (code == 0) return;
        String text = abi.describe(code, scratch, number) == 0 ? scratch.getString(0) : "code " + code;
        throw breakWith("MPI failed on rank " + rank + ": " + text);
    }

    private MpiFailure breakWith(String message) {
        broken = true;
        ended = message;
        return new MpiFailure(message);
    }

    private void requireGoing() {
        if (ended != null) throw new MpiFailure(ended);
    }
}
