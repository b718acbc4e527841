package dev.gatun.tune;

import dev.gatun.Constant;
import dev.gatun.Device;
import dev.gatun.LaunchTarget;
import dev.gatun.runtime.tuning.Copies;
import dev.gatun.runtime.tuning.Definition;
import dev.gatun.runtime.tuning.Definition.Entrant;
import dev.gatun.runtime.tuning.Tuner;
import java.io.Serializable;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An operation with several <em>candidates</em> that give the same result, of which each call runs the fastest. It is
 * thread-safe, serves any number of devices, and is usually a constant.
 *
 * <h2>Measuring</h2>
 *
 * The first call for a key on a device waits for its stream's earlier work, and measures the candidates that accept its
 * arguments, if there are two or more. They run on a stream of the tuner's and on scratch copies, so the caller's arrays change
 * exactly once. One that throws, or whose output is not the reference's, is rejected and logged. If the reference does not
 * accept the arguments or throws, the first candidate that works stands in for it. The rest are timed in turn by the device's
 * clock, 3 to 10 times, and drop out at 1.5 times the leader's time.
 *
 * <p>Each call then takes the fastest candidate that accepts its own arguments. Those that did not accept the measured
 * arguments come last, so a key should tell apart what a fast candidate needs, such as a size's divisibility.
 *
 * <p>Under {@link dev.gatun.compile.ProcessMode#COMPILE_ONLY} a call without a ranking only queues the candidates' kernels. One
 * device measures one key at a time, and a candidate may call other tunables.
 *
 * <h2>Storing</h2>
 *
 * A ranking is stored under the key, the hardware, and a hash of the candidates: of the values that they capture, and of every
 * class that their host code and kernels reach. The interfaces are {@link Serializable} only so that the JDK tells which method
 * a lambda calls. Code that comes in through the arguments, such as an operator, belongs in the key.
 *
 * @param <A> the arguments of a call, usually a record
 */
public final class Tunable<A> {
    /**
     * One way of doing the operation.
     *
     * @param <A> the arguments
     */
    @FunctionalInterface
    public interface Candidate<A> extends Serializable {
        /**
         * Launches the work. It may make and close arrays, and must change nothing but the arguments' device arrays.
         *
         * @param target where all launches go: the caller's device or stream, or the tuner's stream
         * @param arguments the caller's, or scratch copies
         */
        void run(LaunchTarget target, A arguments);
    }

    /**
     * A candidate for each of some values.
     *
     * @param <A> the arguments
     * @param <V> the type of the values
     */
    @FunctionalInterface
    public interface Sweep<A, V> extends Serializable {
        /**
         * Launches the work, as a {@link Candidate} does.
         *
         * @param target where all launches go
         * @param arguments the caller's, or scratch copies
         * @param value for the kernels to capture, which compiles it into them
         */
        void run(LaunchTarget target, A arguments, Constant<V> value);
    }

    /**
     * A candidate for each of some sizes of group.
     *
     * @param <A> the arguments
     */
    @FunctionalInterface
    public interface GroupSweep<A> extends Serializable {
        /**
         * Launches the work, as a {@link Candidate} does.
         *
         * @param target where all launches go
         * @param arguments the caller's, or scratch copies
         * @param groupSize the number of items in a group
         */
        void run(LaunchTarget target, A arguments, int groupSize);
    }

    /**
     * Says which calls a candidate can do. Every call asks, so it should be quick.
     *
     * @param <A> the arguments
     */
    @FunctionalInterface
    public interface Condition<A> extends Serializable {
        /**
         * {@return whether the candidate is right for this call}
         *
         * @param device where it would run
         * @param arguments the caller's
         */
        boolean accepts(Device device, A arguments);
    }

    /**
     * Says which calls a sweep can do with a value.
     *
     * @param <A> the arguments
     * @param <V> the type of the values
     */
    @FunctionalInterface
    public interface SweepCondition<A, V> extends Serializable {
        /**
         * {@return whether the candidate for the value is right for this call}
         *
         * @param device where it would run
         * @param arguments the caller's
         * @param value one of the sweep's
         */
        boolean accepts(Device device, A arguments, V value);
    }

    /**
     * A candidate's place in a ranking.
     *
     * @param candidate its name
     * @param time the median of its samples
     */
    public record Timing(String candidate, Duration time) {}

    private final Function<? super A, TuningKey> key;
    private final Tuner<A> tuner;

    private Tunable(Function<? super A, TuningKey> key, Definition<A> definition) {
        this.key = key;
        this.tuner = new Tuner<>(definition);
    }

    /**
     * {@return a builder without candidates}
     *
     * @param <A> the arguments of a call
     * @param name for logs and for listings of the store
     * @param key gives each call's key
     * @throws IllegalArgumentException if the name is blank or longer than 200 characters
     */
    public static <A> Builder<A> builder(String name, Function<? super A, TuningKey> key) {
        return new Builder<>(name, key);
    }

    /** {@return its name} */
    public String name() {
        return tuner.definition().name();
    }

    /** {@return the candidates' names, in the order in which they were added} */
    public List<String> candidates() {
        return tuner.definition().candidates().stream().map(Entrant::name).toList();
    }

    /**
     * Runs the fastest candidate that accepts the arguments, after measuring if this device has no ranking for their key. If
     * every candidate throws then, this throws what the reference did, and the next call measures again. If the device has no
     * room for the scratch copies, the key stays untuned while the device is open.
     *
     * @param target the device, for a call that waits, or one of its streams
     * @param arguments those of the operation
     * @throws IllegalArgumentException if no candidate accepts the arguments, or they cannot be copied
     * @throws IllegalStateException if the device, the stream or an array is closed
     */
    public void run(LaunchTarget target, A arguments) {
        tuner.run(target, key.apply(arguments).key(), arguments, true);
    }

    /**
     * Runs the fastest candidate if the device or the store has a ranking, and otherwise the first that accepts the arguments.
     *
     * @param target the device, for a call that waits, or one of its streams
     * @param arguments those of the operation
     * @throws IllegalArgumentException if no candidate accepts the arguments
     */
    public void runWithoutMeasuring(LaunchTarget target, A arguments) {
        tuner.run(target, key.apply(arguments).key(), arguments, false);
    }

    /**
     * {@return the candidates that were measured for the key of these arguments, the fastest first, or none} It measures nothing.
     *
     * @param device where they ran
     * @param arguments those of a call
     */
    public List<Timing> ranking(Device device, A arguments) {
        return tuner.ranking(device, key.apply(arguments).key()).nanos().entrySet().stream()
                .map(each -> new Timing(each.getKey(), Duration.ofNanos(each.getValue())))
                .toList();
    }

    /**
     * {@return for each candidate that was rejected for the key of these arguments, the reason} It measures nothing.
     *
     * @param device where they ran
     * @param arguments those of a call
     */
    public Map<String, String> rejected(Device device, A arguments) {
        return Collections.unmodifiableMap(
                tuner.ranking(device, key.apply(arguments).key()).rejected());
    }

    /** {@return its name} */
    @Override
    public String toString() {
        return name();
    }

    /**
     * Collects the candidates of a {@link Tunable}. Until a key is measured, an earlier one is preferred to a later one. Each
     * method that adds candidates throws {@link IllegalArgumentException} for a name that is blank, longer than 200 characters or
     * taken.
     *
     * @param <A> the arguments of a call
     */
    public static final class Builder<A> {
        private static final int LONGEST_NAME = 200;
        private static final List<Integer> GROUP_SIZES = List.of(256, 32, 64, 128, 512, 1024);

        private final String name;
        private final Function<? super A, TuningKey> key;
        private final Map<String, Entrant<A>> candidates = new LinkedHashMap<>();
        private @Nullable String reference;
        private @Nullable BiFunction<A, Copies, A> scratch;
        private double tolerance;
        private boolean onRequest;

        private Builder(String name, Function<? super A, TuningKey> key) {
            this.name = checked(name);
            this.key = Objects.requireNonNull(key, "key");
        }

        /**
         * Adds a candidate that accepts every call.
         *
         * @param name its name
         * @param body what it does
         * @return this builder
         */
        public Builder<A> candidate(String name, Candidate<A> body) {
            return candidate(name, (_, _) -> true, body);
        }

        /**
         * Adds a candidate for some calls.
         *
         * @param name its name
         * @param condition which calls
         * @param body what it does
         * @return this builder
         */
        public Builder<A> candidate(String name, Condition<A> condition, Candidate<A> body) {
            return add(name, condition::accepts, body::run, List.of(condition, body));
        }

        /**
         * Adds a candidate for each value, named as in {@code tile=16}. A record as the value sweeps several constants at once.
         *
         * @param <V> the type of the values
         * @param name what the value is
         * @param values at least one
         * @param body what each does
         * @return this builder
         */
        public <V> Builder<A> sweep(String name, List<V> values, Sweep<A, V> body) {
            return sweep(name, values, (_, _, _) -> true, body);
        }

        /**
         * Adds a candidate for each value, each for some calls.
         *
         * @param <V> the type of the values
         * @param name what the value is
         * @param values at least one
         * @param condition which calls a value suits
         * @param body what each does
         * @return this builder
         */
        public <V> Builder<A> sweep(String name, List<V> values, SweepCondition<A, V> condition, Sweep<A, V> body) {
            for (V value : notEmpty(name, values)) {
                Constant<V> constant = Constant.of(value);
                add(
                        name + "=" + value,
                        (device, arguments) -> condition.accepts(device, arguments, value),
                        (target, arguments) -> body.run(target, arguments, constant),
                        List.of(condition, body, value));
            }
            return this;
        }

        /**
         * Adds a candidate for each power of two from 32 to 1,024, with 256 first, named as in {@code groups=256}.
         *
         * @param name the start of their names
         * @param body what each does
         * @return this builder
         */
        public Builder<A> sweepGroupSize(String name, GroupSweep<A> body) {
            return sweepGroupSize(name, GROUP_SIZES, (_, _, _) -> true, body);
        }

        /**
         * Adds a candidate for each size of group, each for some calls, and for no device whose groups are smaller.
         *
         * @param name the start of their names
         * @param sizes at least one, all positive
         * @param condition which calls a size suits
         * @param body what each does
         * @return this builder
         */
        public Builder<A> sweepGroupSize(
                String name, List<Integer> sizes, SweepCondition<A, Integer> condition, GroupSweep<A> body) {
            for (Integer size : notEmpty(name, sizes)) {
                if (size <= 0) {
                    throw new IllegalArgumentException("A group of " + name + " cannot have " + size + " items");
                }
                add(
                        name + "=" + size,
                        (device, arguments) ->
                                size <= device.maxGroupSize() && condition.accepts(device, arguments, size),
                        (target, arguments) -> body.run(target, arguments, size),
                        List.of(condition, body, size));
            }
            return this;
        }

        /**
         * Names the candidate whose output counts as right, which is otherwise the first.
         *
         * @param name that of a candidate
         * @return this builder
         */
        public Builder<A> reference(String name) {
            reference = Objects.requireNonNull(name, "name");
            return this;
        }

        /**
         * Says how to make the arguments to measure on. Without this, the arguments are a device array or a record, and every
         * device array in it is copied and compared; what its lambdas and constants hold is not.
         *
         * {@snippet :
         * .scratch((call, scratch) -> new Product(call.a(), call.b(), scratch.output(call.c())))
         * }
         *
         * @param copier returns arguments in which <em>every</em> array that a candidate writes comes from the {@link Scratch}
         * @return this builder
         */
        public Builder<A> scratch(BiFunction<A, Scratch, A> copier) {
            Objects.requireNonNull(copier, "copier");
            scratch = (arguments, copies) -> copier.apply(arguments, new Scratch(copies));
            return this;
        }

        /**
         * Lets floating-point outputs differ from the reference's, as sums in another order do. Without this they must be equal.
         * Integers always must, and a NaN equals only a NaN.
         *
         * @param relative the most that an element may differ, as a share of the largest finite magnitude in the reference's array
         * @return this builder
         * @throws IllegalArgumentException if it is negative or not finite
         */
        public Builder<A> tolerance(double relative) {
            if (relative < 0 || !Double.isFinite(relative)) {
                throw new IllegalArgumentException("The tolerance of " + name + " cannot be " + relative);
            }
            tolerance = relative;
            return this;
        }

        /**
         * Spares ordinary calls the time and memory of measuring, as a library should. A call then measures only while the {@link
         * dev.gatun.compile.ProcessMode} discards launches, as in a warm-up, or when a {@link dev.gatun.dispatch.Judge} makes it.
         * Any other is like {@link Tunable#runWithoutMeasuring}.
         *
         * @return this builder
         */
        public Builder<A> measureOnRequest() {
            onRequest = true;
            return this;
        }

        /**
         * {@return the tunable}
         *
         * @throws IllegalStateException if there is no candidate, or none has the reference's name
         */
        public Tunable<A> build() {
            List<Entrant<A>> all = List.copyOf(candidates.values());
            if (all.isEmpty()) {
                throw new IllegalStateException("The tunable " + name + " has no candidate");
            }
            Entrant<A> right = reference == null ? all.getFirst() : candidates.get(reference);
            if (right == null) {
                throw new IllegalStateException("The reference " + reference + " is none of " + candidates.keySet());
            }
            return new Tunable<>(key, new Definition<>(name, all, right, scratch, tolerance, onRequest));
        }

        private Builder<A> add(
                String name, BiPredicate<Device, A> accepts, BiConsumer<LaunchTarget, A> body, List<?> code) {
            if (candidates.putIfAbsent(checked(name), new Entrant<>(name, accepts, body, code)) != null) {
                throw new IllegalArgumentException("The tunable " + this.name + " has two candidates named " + name);
            }
            return this;
        }

        private static <V> List<V> notEmpty(String name, List<V> values) {
            if (values.isEmpty()) {
                throw new IllegalArgumentException("The sweep " + name + " has no values");
            }
            return values;
        }

        private static String checked(String name) {
            if (name.isBlank() || name.length() > LONGEST_NAME) {
                throw new IllegalArgumentException(
                        "A name must have 1 to " + LONGEST_NAME + " characters, unlike \"" + name + "\"");
            }
            return name;
        }
    }
}
