package dev.gatun.runtime.launch;

import dev.gatun.DeviceException;
import dev.gatun.jit.Arguments;
import dev.gatun.runtime.backend.CompiledBackend;
import dev.gatun.runtime.backend.InitialiserCheck;
import dev.gatun.runtime.modes.Tallies;
import dev.gatun.runtime.store.Store;
import dev.gatun.runtime.threads.Log;
import dev.gatun.runtime.threads.Parallel;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One device's {@link Build}s: those that are queued, those that some thread is running, and those that have failed and
 * wait for a launch to throw them. A variant has at most one. Whoever needs code runs all that are queued, as one batch.
 */
public final class Builds {
    private final Inventory device;
    private final Store store;
    private final ReentrantLock lock = new ReentrantLock();
    private final Map<Specialisation, Build> builds = new HashMap<>();
    private List<Build> queue = new ArrayList<>();

    Builds(Inventory device, Store store) {
        this.device = device;
        this.store = store;
    }

    public Store store() {
        return store;
    }

    public int queued() {
        lock.lock();
        try {
            return queue.size();
        } finally {
            lock.unlock();
        }
    }

    /** Queues a variant, unless the device has it or a build of it. Returns its build, if there is one. */
    @Nullable
    Build enqueue(Specialisation wanted, @Nullable Object[] objects, CompiledBackend backend, Tallies tallies) {
        lock.lock();
        try {
            Build build = builds.get(wanted);
            if (build == null && !wanted.isOn(device)) {
                build = new Build(wanted, objects, backend, store, tallies);
                builds.put(wanted, build);
                queue.add(build);
            }
            return build;
        } finally {
            lock.unlock();
        }
    }

    /** Returns the device's code for a variant with a use begun, or throws its build's failure. The next call tries again. */
    LoadedCode require(Specialisation wanted, @Nullable Object[] objects, CompiledBackend backend, Tallies tallies) {
        while (true) {
            LoadedCode code = wanted.tryUse(device);
            if (code != null) {
                return code;
            }
            Build build = build(wanted, objects, backend, tallies);
            RuntimeException failure = build == null ? null : build.failure();
            if (failure != null) {
                forget(wanted, build);
                throw failure;
            }
        }
    }

    /** Has a variant built, if it is not loaded, and returns its build once that has ended. */
    @Nullable
    Build build(Specialisation wanted, @Nullable Object[] objects, CompiledBackend backend, Tallies tallies) {
        Build build = enqueue(wanted, objects, backend, tallies);
        if (build != null && !build.hasEnded()) {
            runQueued();
            build.awaitEnd();
        }
        return build;
    }

    /** Loads the form of a built variant that a launch with these arguments would take. */
    void prepare(Specialisation built, Arguments arguments) {
        LoadedCode code = built.tryUse(device);
        if (code == null) {
            return;
        }
        try {
            code.code().prepare(arguments.slots(code.variant()));
        } catch (DeviceException e) {
            Log.write(
                    Level.DEBUG,
                    "A form of " + built.shape().kernel().name() + " is left to its launch: " + e.getMessage());
        } finally {
            code.endUse();
        }
    }

    /** The caller has a use of the device. */
    void runQueued() {
        List<Build> batch = takeQueue();
        try {
            // Lifting may need a class whose initialiser is the caller.
            boolean alone = batch.size() < 2 || !new InitialiserCheck().allowsOtherThreads();
            int threads = alone ? 1 : Runtime.getRuntime().availableProcessors();
            Parallel.run(batch.size(), threads, k -> batch.get(k).produce());
            for (Build build : batch) {
                build.load(device);
            }
            Parallel.run(batch.size(), threads, k -> batch.get(k).store());
        } finally {
            end(batch);
        }
    }

    /** The device has closed. */
    void abandon() {
        end(takeQueue());
        lock.lock();
        try {
            builds.clear();
        } finally {
            lock.unlock();
        }
    }

    private List<Build> takeQueue() {
        lock.lock();
        try {
            List<Build> batch = queue;
            queue = new ArrayList<>();
            return batch;
        } finally {
            lock.unlock();
        }
    }

    private void end(List<Build> batch) {
        for (Build build : batch) {
            if (build.failure() == null) {
                forget(build.specialisation, build);
            }
            build.end();
        }
    }

    private void forget(Specialisation specialisation, @Nullable Build build) {
        lock.lock();
        try {
            builds.remove(specialisation, build);
        } finally {
            lock.unlock();
        }
    }
}
