package dev.gatun.runtime.launch;

import dev.gatun.runtime.backend.Backend;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The arrays and code of one device that have not been disposed of. The back end closes after the last of them, so each
 * may rely on it to the end.
 */
final class Inventory {
    private final Backend backend;
    private final ReentrantLock lock = new ReentrantLock();
    private final Set<Resource> live = new HashSet<>();
    private final Set<Claims> watchers = new HashSet<>();
    private final Semaphore backendClosed = new Semaphore(0);
    private boolean closing;

    Inventory(Backend backend) {
        this.backend = backend;
    }

    String deviceName() {
        return backend.name();
    }

    /** The caller holds a use of the device, so this never comes after {@link #closeAll}. */
    void add(Resource resource) {
        lock.lock();
        try {
            live.add(resource);
        } finally {
            lock.unlock();
        }
    }

    /** The last step of a resource's disposal. */
    void remove(Resource resource) {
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
            backend.close();
        } finally {
            backendClosed.release();
        }
    }
}
