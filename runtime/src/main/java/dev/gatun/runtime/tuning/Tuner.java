package dev.gatun.runtime.tuning;

import dev.gatun.Device;
import dev.gatun.DeviceEvent;
import dev.gatun.DeviceOutOfMemoryException;
import dev.gatun.DeviceStream;
import dev.gatun.LaunchTarget;
import dev.gatun.compile.LaunchMode;
import dev.gatun.compile.ProcessMode;
import dev.gatun.jit.ir.Digest;
import dev.gatun.runtime.backend.KernelScope;
import dev.gatun.runtime.launch.Bridge;
import dev.gatun.runtime.launch.Launcher;
import dev.gatun.runtime.modes.ProcessScope;
import dev.gatun.runtime.modes.Tallies;
import dev.gatun.runtime.modes.Tallies.Count;
import dev.gatun.runtime.store.Store;
import dev.gatun.runtime.threads.Log;
import dev.gatun.runtime.threads.Rethrow;
import dev.gatun.runtime.tuning.Definition.Entrant;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One tunable's rankings on every device, and what it does when it lacks one. */
public final class Tuner<A> implements CodeHash.Composite {
    /** A ranking, with the candidates in the order in which calls ask them: those that were not measured come last. */
    private record Pick<A>(Ranking ranking, List<Entrant<A>> order) {}

    /** The state of one key on one device. */
    private static final class Slot<A> {
        volatile @Nullable Pick<A> pick;
        volatile boolean sought;

        // Guarded by the bench's turn.
        boolean gathered;
        boolean busy;
    }

    private record OnDevice<A>(Launcher launcher, Map<Key, Slot<A>> slots) {}

    private final Definition<A> tunable;
    private final Map<Launcher, OnDevice<A>> devices = new ConcurrentHashMap<>();
    private volatile @Nullable OnDevice<A> last;
    private volatile byte @Nullable [] codeHash;

    public Tuner(Definition<A> tunable) {
        this.tunable = tunable;
    }

    public Definition<A> definition() {
        return tunable;
    }

    @Override
    public List<?> parts() {
        return tunable.parts();
    }

    public void run(LaunchTarget target, Key key, A arguments, boolean mayMeasure) {
        Device device = target.device();
        Slot<A> slot = slot(device, key);
        Pick<A> pick = slot.pick;
        if (pick == null) {
            pick = miss(target, key, slot, arguments, mayMeasure);
        }
        List<Entrant<A>> order = pick == null ? tunable.candidates() : pick.order;
        for (int k = 0; k < order.size(); k++) {
            if (order.get(k).accepts().test(device, arguments)) {
                order.get(k).body().accept(target, arguments);
                return;
            }
        }
        Map<String, String> rejected = pick == null ? Map.of() : pick.ranking.rejected();
        throw new IllegalArgumentException("No candidate of " + tunable.name() + " accepts these arguments on " + device
                + (rejected.isEmpty() ? "" : ", unless one that was rejected: " + rejected));
    }

    /** From memory or the store. */
    public Ranking ranking(Device device, Key key) {
        Pick<A> pick = known(device, key, slot(device, key));
        return pick == null ? Ranking.NONE : pick.ranking;
    }

    private Slot<A> slot(Device device, Key key) {
        Launcher launcher = Bridge.launcherOf(device);
        OnDevice<A> state = last;
        if (state == null || !state.launcher.equals(launcher)) {
            state = devices.get(launcher);
            if (state == null) {
                devices.keySet().removeIf(other -> !other.isOpen());
                state = devices.computeIfAbsent(launcher, _ -> new OnDevice<>(launcher, new ConcurrentHashMap<>()));
            }
            last = state;
        }
        Slot<A> slot = state.slots.get(key);
        return slot != null ? slot : state.slots.computeIfAbsent(key.kept(), _ -> new Slot<>());
    }

    /** Returns null if this call is to take the first candidate that accepts it. */
    private @Nullable Pick<A> miss(LaunchTarget target, Key key, Slot<A> slot, A arguments, boolean mayMeasure) {
        Device device = target.device();
        Pick<A> stored = known(device, key, slot);
        if (stored != null || !mayMeasure || (tunable.onRequest() && !Request.isOpen())) {
            return stored;
        }
        List<Entrant<A>> candidates = tunable.accepting(device, arguments);
        // A kernel on jvm cannot wait for a stream.
        if (candidates.size() < 2 || KernelScope.isInside()) {
            return null;
        }
        ProcessScope scope = ProcessScope.current();
        awaitEarlierWork(target);
        Bench bench = Bench.of(Bridge.launcherOf(device));
        if (!bench.awaitTurn()) {
            return null;
        }
        try {
            // A candidate may call its own tunable for a smaller problem with the same key.
            if (slot.pick == null && !slot.busy) {
                slot.busy = true;
                try {
                    boolean onlyGather = Trial.enclosing() == Trial.Phase.GATHERING
                            || (scope != null && scope.mode() == ProcessMode.COMPILE_ONLY);
                    Miss miss =
                            new Miss(target, key, slot, arguments, candidates, bench, ProcessScope.talliesOf(scope));
                    if (onlyGather) {
                        miss.gather();
                    } else {
                        miss.measure();
                    }
                } finally {
                    slot.busy = false;
                }
            }
            return slot.pick;
        } finally {
            bench.endTurn();
        }
    }

    /** The arguments may be what earlier work on the caller's stream writes. */
    private static void awaitEarlierWork(LaunchTarget target) {
        if (target instanceof DeviceStream stream && Bridge.modesOf(stream) != null) {
            try (DeviceEvent event = stream.recordEvent()) {
                event.await();
            }
        }
    }

    /** Asks the store once. */
    private @Nullable Pick<A> known(Device device, Key key, Slot<A> slot) {
        if (!slot.sought && tunable.candidates().size() > 1) {
            byte[] storeKey = storeKey(device, key);
            byte[] entry = storeKey == null ? null : store(device).read(Store.Kind.PICK, storeKey);
            Ranking ranking = entry == null ? null : Ranking.read(entry);
            if (ranking != null && slot.pick == null) {
                slot.pick = pickOf(ranking);
            }
            slot.sought = true;
        }
        return slot.pick;
    }

    private Pick<A> pickOf(Ranking ranking) {
        List<String> ranked = List.copyOf(ranking.nanos().keySet());
        List<Entrant<A>> order = new ArrayList<>(tunable.candidates());
        order.removeIf(candidate -> ranking.rejected().containsKey(candidate.name()));
        order.sort(Comparator.comparingInt(
                candidate -> ranked.contains(candidate.name()) ? ranked.indexOf(candidate.name()) : ranked.size()));
        return new Pick<>(ranking, order);
    }

    /** Null if nothing can be stored. */
    private byte @Nullable [] storeKey(Device device, Key key) {
        if (store(device).equals(Store.NONE)) {
            return null;
        }
        byte[] code = codeHash;
        if (code == null) {
            code = Objects.requireNonNullElse(CodeHash.of(tunable.parts()), new byte[0]);
            codeHash = code;
        }
        byte[] own = code.length == 0 ? null : key.digest();
        if (own == null) {
            Log.write(
                    Level.DEBUG,
                    "The picks of " + tunable.name() + " for " + key
                            + " are not stored, since some of the code cannot be read");
            return null;
        }
        return Digest.of(code, own, Digest.of(DeviceIdentity.of(device).toString()));
    }

    private static Store store(Device device) {
        return Bridge.launcherOf(device).builds().store();
    }

    /** One call that has found no ranking, and has the turn. */
    private final class Miss {
        private final LaunchTarget target;
        private final Device device;
        private final Key key;
        private final Slot<A> slot;
        private final A arguments;
        private final List<Entrant<A>> candidates;
        private final Bench bench;
        private final Tallies tallies;

        Miss(
                LaunchTarget target,
                Key key,
                Slot<A> slot,
                A arguments,
                List<Entrant<A>> candidates,
                Bench bench,
                Tallies tallies) {
            this.target = target;
            this.device = target.device();
            this.key = key;
            this.slot = slot;
            this.arguments = arguments;
            this.candidates = candidates;
            this.bench = bench;
            this.tallies = tallies;
        }

        /** A key inside another's candidate is not counted, since that candidate may never be measured with it. */
        void gather() {
            if (!slot.gathered) {
                try (Trial<A> trial = new Trial<>(tunable, device, candidates, arguments)) {
                    trial.gather();
                } catch (DeviceOutOfMemoryException e) {
                    Log.write(Level.DEBUG, "There is no room to gather the kernels of " + tunable.name(), e);
                }
                slot.gathered = true;
            }
            if (Trial.enclosing() == null) {
                bench.register(slot, tallies);
            }
        }

        void measure() {
            Tallies.Item gathered = bench.take(slot);
            Tallies.Item item = gathered != null ? gathered : tallies.register(Count.KEY_REGISTERED);
            Ranking ranking;
            List<Throwable> failures;
            try (Trial<A> trial = new Trial<>(tunable, device, candidates, arguments)) {
                if (!slot.gathered) {
                    trial.gather();
                    slot.gathered = true;
                }
                Bridge.launcherOf(device).compileQueued();
                ranking = trial.measure();
                failures = List.copyOf(trial.failures());
            } catch (DeviceOutOfMemoryException e) {
                item.abandon(Count.KEY_ABANDONED);
                slot.pick = pickOf(Ranking.NONE);
                Log.write(
                        Level.WARNING,
                        tunable.name() + " is not tuned for " + key + ": " + device
                                + " has no room for copies of the arguments",
                        e);
                return;
            } catch (RuntimeException | Error e) {
                item.abandon(Count.KEY_ABANDONED);
                throw e;
            }
            if (ranking.nanos().isEmpty()) {
                item.settle(Count.KEY_FAILED);
                throwUnlessDiscarded(failures);
                return;
            }
            slot.pick = pickOf(ranking);
            item.settle(Count.KEY_MEASURED);
            // Memory may be short only now.
            if (failures.stream().noneMatch(DeviceOutOfMemoryException.class::isInstance)) {
                persist(ranking, item);
            }
        }

        private void persist(Ranking ranking, Tallies.Item item) {
            byte[] storeKey = storeKey(device, key);
            if (storeKey != null
                    && store(device)
                            .write(
                                    Store.Kind.PICK,
                                    storeKey,
                                    tunable.name() + " " + key,
                                    DeviceIdentity.of(device).hardware(),
                                    ranking.write())) {
                item.afterwards(Count.KEY_PERSISTED);
            }
        }

        /** Throws what the reference did, as a call without a tuner would have. */
        private void throwUnlessDiscarded(List<Throwable> failures) {
            if (LaunchMode.of(target) != LaunchMode.EXECUTE) {
                return;
            }
            Throwable first = failures.getFirst();
            failures.stream().filter(other -> !other.equals(first)).forEach(first::addSuppressed);
            throw Rethrow.asItIs(first);
        }
    }
}
