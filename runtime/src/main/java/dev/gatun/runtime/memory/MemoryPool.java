package dev.gatun.runtime.memory;

import dev.gatun.DeviceOutOfMemoryException;
import dev.gatun.MemoryUsage;
import dev.gatun.runtime.backend.Backend;
import dev.gatun.runtime.backend.Buffer;
import dev.gatun.runtime.backend.HostMemory;
import dev.gatun.runtime.threads.Log;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The memory of one open device's arrays. Its <em>peers</em> are the pools that draw on the same memory, itself included.
 *
 * <p>When that runs out, the peers give up their caches, then wait for their streams, and then have the collector find
 * the arrays that are unreachable. The host's memory does not run out in so orderly a way: the system ends the process.
 * So there the collector is also asked whenever the arrays have doubled, or gone half of the remaining way.
 */
public final class MemoryPool {
    /** What holds a pool's blocks. */
    public interface Holders {
        /** Waits for queued work, so that the closed arrays that it uses are freed. */
        void reclaim();

        /** Closes the arrays that the collector has found unreachable, and returns whether there were any. */
        boolean closeUnreachable();
    }

    /** Below this, the host's memory is not worth a look. */
    private static final long SMALL_BYTES = 64L << 20;

    /** The first collection is for this fraction of the host's memory. */
    private static final int FIRST_COLLECTION_DIVISOR = 8;

    /** Long enough for the cleaner's thread to finish freeing an array that it was the first to close. */
    private static final long GRACE_NANOS = 20_000_000;

    private static final Set<MemoryPool> OPEN = ConcurrentHashMap.newKeySet();
    private static final AtomicLong HOST_BYTES = new AtomicLong();
    private static volatile long nextCollection;

    private final Backend backend;
    private final Holders holders;
    private final boolean onHost;

    /** A monitor, which is never held across a call of the back end. */
    private final Cache cache;

    /** Keeps the back end open while a peer trims this pool. */
    private final ReentrantLock trimming = new ReentrantLock();

    // Guarded by the cache.
    private long arrays;
    private long used;
    private long peak;
    private long reserved;

    public MemoryPool(Backend backend, Holders holders, long cacheBytes) {
        this.backend = backend;
        this.holders = holders;
        this.onHost = backend.sharesHostMemory();
        this.cache = new Cache(cacheBytes);
        OPEN.add(this);
    }

    /** For memory that a back end needs itself: makes room and tries again, until the attempt gives an address. */
    public static long insist(String device, boolean onHost, long bytes, LongSupplier attempt) {
        List<MemoryPool> peers = peers(device, onHost);
        // The caller may be what a stream is waiting for, so this does not wait for streams.
        Long address = withRoom(peers, false, () -> {
            long found = attempt.getAsLong();
            return found == 0 ? null : Long.valueOf(found);
        });
        if (address == null) {
            throw peers.isEmpty()
                    ? new DeviceOutOfMemoryException(device, bytes, 0, HostMemory.capacity())
                    : outOfMemory(device, peers, bytes);
        }
        return address;
    }

    /** A block for an array, with any content unless it is to be zero. */
    public Block take(long bytes, boolean zero) {
        long size = cache.sizeFor(bytes);
        Block block;
        synchronized (cache) {
            block = cache.take(size);
        }
        boolean isZero = block == null && onHost;
        if (block == null) {
            block = allocate(bytes, size);
        }
        block.hold();
        count(1, bytes);
        try {
            if (zero && !isZero && bytes > 0) {
                block.buffer.zero(bytes);
            }
            return block;
        } catch (RuntimeException | Error e) {
            release(block, bytes);
            throw e;
        }
    }

    /** Whether a block that is in use would do for another array. */
    public boolean suits(Block block, long bytes) {
        return block.size == cache.sizeFor(bytes) && !block.isViewed();
    }

    /** Gives a block that an array holds to another as well. */
    public void share(Block block, long bytes) {
        block.hold();
        count(1, bytes);
    }

    /** What all pools have taken of the host's memory. */
    public static long hostBytes() {
        return HOST_BYTES.get();
    }

    /** Ends one array's hold. Does not throw. */
    public void release(Block block, long bytes) {
        count(-1, -bytes);
        if (!block.letGo()) {
            return;
        }
        if (!cache.accepts(block)) {
            free(block);
            return;
        }
        synchronized (cache) {
            cache.add(block);
        }
        evict(false);
    }

    /** Gives the back end all that no array holds, and has it do likewise. */
    public void trim() {
        trimming.lock();
        try {
            if (OPEN.contains(this)) {
                evict(true);
                backend.trim();
            }
        } finally {
            trimming.unlock();
        }
    }

    /** Every block has been released. The back end may close afterwards. */
    public void close() {
        trimming.lock();
        try {
            OPEN.remove(this);
            evict(true);
        } finally {
            trimming.unlock();
        }
    }

    public MemoryUsage usage() {
        long capacity = backend.capacity();
        synchronized (cache) {
            return new MemoryUsage(arrays, used, peak, cache.bytes(), reserved, capacity);
        }
    }

    private Block allocate(long bytes, long size) {
        if (onHost) {
            collectIfGrown(size);
        }
        Block block = tryAllocate(size);
        if (block != null) {
            return block;
        }
        List<MemoryPool> peers = peers(backend.name(), onHost);
        block = bytes > backend.capacity() ? null : withRoom(peers, true, () -> tryAllocate(bytes));
        if (block == null) {
            throw outOfMemory(backend.name(), peers, bytes);
        }
        return block;
    }

    private @Nullable Block tryAllocate(long size) {
        long total = HOST_BYTES.get() + size;
        Buffer buffer = onHost && total > SMALL_BYTES && total > backend.capacity() ? null : backend.allocate(size);
        if (buffer == null) {
            return null;
        }
        reserve(size);
        return new Block(buffer, size);
    }

    private void collectIfGrown(long size) {
        long held = HOST_BYTES.get();
        if (held < nextCollection / 4) {
            nextCollection = 2 * held;
        }
        if (held <= SMALL_BYTES) {
            return;
        }
        long capacity = HostMemory.likelyCapacity();
        if (held + size <= Math.max(nextCollection, capacity / FIRST_COLLECTION_DIVISOR)
                || size > HostMemory.capacity()) {
            return;
        }
        collect(peers(backend.name(), true));
        long live = HOST_BYTES.get() + size;
        if (live < capacity) {
            nextCollection = Math.min(2 * live, live + (capacity - live) / 2);
        } else if (capacity < HostMemory.capacity()) {
            // The guess was too low.
            nextCollection = 2 * live;
        }
    }

    /** Tries after each way of making room, and returns null if none helps. */
    private static <T> @Nullable T withRoom(List<MemoryPool> peers, boolean mayWait, Supplier<@Nullable T> attempt) {
        T result = afterTrimming(peers, attempt);
        if (result == null && mayWait) {
            peers.forEach(peer -> peer.holders.reclaim());
            result = afterTrimming(peers, attempt);
        }
        if (result == null) {
            collect(peers);
            result = afterTrimming(peers, attempt);
        }
        if (result == null) {
            LockSupport.parkNanos(GRACE_NANOS);
            if (mayWait) {
                peers.forEach(peer -> peer.holders.reclaim());
            }
            result = afterTrimming(peers, attempt);
        }
        return result;
    }

    private static <T> @Nullable T afterTrimming(List<MemoryPool> peers, Supplier<@Nullable T> attempt) {
        peers.forEach(MemoryPool::trim);
        return attempt.get();
    }

    private static void collect(List<MemoryPool> peers) {
        System.gc();
        for (MemoryPool peer : peers) {
            if (peer.holders.closeUnreachable()) {
                Log.write(Level.DEBUG, "Arrays on " + peer.backend.name() + " became unreachable without being closed");
            }
        }
    }

    private static List<MemoryPool> peers(String device, boolean onHost) {
        return OPEN.stream()
                .filter(pool -> onHost ? pool.onHost : pool.backend.name().equals(device))
                .toList();
    }

    private static DeviceOutOfMemoryException outOfMemory(String device, List<MemoryPool> peers, long bytes) {
        long inUse = peers.stream().mapToLong(peer -> peer.usage().used()).sum();
        return new DeviceOutOfMemoryException(
                device, bytes, inUse, peers.getFirst().backend.capacity());
    }

    private void evict(boolean all) {
        while (true) {
            Block evicted;
            synchronized (cache) {
                evicted = cache.evict(all);
            }
            if (evicted == null) {
                return;
            }
            free(evicted);
        }
    }

    private void free(Block block) {
        block.buffer.free();
        reserve(-block.size);
    }

    private void reserve(long bytes) {
        synchronized (cache) {
            reserved += bytes;
        }
        if (onHost) {
            HOST_BYTES.addAndGet(bytes);
        }
    }

    private void count(int moreArrays, long moreBytes) {
        synchronized (cache) {
            arrays += moreArrays;
            used += moreBytes;
            peak = Math.max(peak, used);
        }
    }
}
