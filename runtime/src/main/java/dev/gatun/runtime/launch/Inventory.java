package dev.gatun.runtime.launch;

import dev.gatun.runtime.backend.Backend;
import dev.gatun.runtime.backend.KernelScope;
import dev.gatun.runtime.memory.MemoryPool;
import dev.gatun.runtime.stream.Stream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The arrays and code of one device that have not been disposed of. The back end closes after the last of them, so each
 * may rely on it to the end.
 */
public final class Inventory implements MemoryPool.Holders {
    private final Backend backend;
    private final ReentrantLock lock = new ReentrantLock();
    private final Set<Resource> live = new HashSet<>();
    private final Set<Stream> streams = ConcurrentHashMap.newKeySet();
    private final Set<Claims> watchers = new HashSet<>();
    private final Semaphore backendClosed = new Semaphore(0);
    private final MemoryPool pool;
    private final Set<Allocation> closedInUse = ConcurrentHashMap.newKeySet();
    private boolean closing;

    Inventory(Backend backend, long cacheBytes) {
        this.backend = backend;
        this.pool = new MemoryPool(backend, this, cacheBytes);
    }

    MemoryPool pool() {
        return pool;
    }

    /** The closed arrays whose memory is still in use, and has not been given to another. */
    Set<Allocation> closedInUse() {
        return closedInUse;
    }

    void onDeferredClose(Allocation allocation) {
        closedInUse.add(allocation);
        if (allocation.usesIfClosed() == 0) {
            closedInUse.remove(allocation);
        }
        onDeferredClose();
    }

    @Override
    public boolean closeUnreachable() {
        List<Allocation> abandoned = new ArrayList<>();
        lock.lock();
        try {
            for (Resource resource : live) {
                if (resource instanceof Allocation allocation && allocation.isAbandoned() && !allocation.isClosed()) {
                    abandoned.add(allocation);
                }
            }
        } finally {
            lock.unlock();
        }
        abandoned.forEach(Allocation::close);
        return !abandoned.isEmpty();
    }

    public String deviceName() {
        return backend.name();
    }

    /** The caller holds a use of the device or of something here, so the back end is still open. */
    public void add(Resource resource) {
        boolean late;
        lock.lock();
        try {
            live.add(resource);
            late = closing;
        } finally {
            lock.unlock();
        }
        if (resource instanceof Stream stream) {
            streams.add(stream);
        }
        if (late) {
            resource.close();
        }
    }

    /** Something was closed while in use, perhaps by work that has run and that no stream has retired. */
    public void onDeferredClose() {
        for (Stream stream : streams) {
            stream.retireSoon();
        }
    }

    /** Waits for the work of all streams, so that the closed arrays that it holds are freed. */
    @Override
    public void reclaim() {
        if (!KernelScope.isInside()) {
            streams.forEach(Stream::reclaim);
        }
    }

    /** The last step of a resource's disposal. */
    public void remove(Resource resource) {
        if (resource instanceof Stream) {
            streams.remove(resource);
        } else if (resource instanceof Allocation) {
            closedInUse.remove(resource);
        }
        boolean last;
        lock.lock();
        try {
            last = live.remove(resource) && closing && live.isEmpty();
        } finally {
            lock.unlock();
        }
        if (last) {
            closeBackend();
        }
    }

    void closeAll() {
        List<Resource> remaining;
        lock.lock();
        try {
            closing = true;
            remaining = new ArrayList<>(live);
        } finally {
            lock.unlock();
        }
        if (remaining.isEmpty()) {
            closeBackend();
        }
        for (Resource resource : remaining) {
            resource.close();
        }
    }

    /** Outlasts interrupts. */
    void awaitBackendClosed() {
        backendClosed.acquireUninterruptibly();
        backendClosed.release();
    }

    /** From now on, each array that is closed is first added to the claims of a launch that cannot list its arrays. */
    void watch(Claims claims) {
        lock.lock();
        try {
            watchers.add(claims);
        } finally {
            lock.unlock();
        }
    }

    void unwatch(Claims claims) {
        lock.lock();
        try {
            watchers.remove(claims);
        } finally {
            lock.unlock();
        }
    }

    void beforeClosing(Allocation allocation) {
        lock.lock();
        try {
            for (Claims claims : watchers) {
                claims.holdIfOpen(allocation);
            }
        } finally {
            lock.unlock();
        }
    }

    private void closeBackend() {
        try {
            pool.close();
            backend.close();
        } finally {
            backendClosed.release();
        }
    }
}
