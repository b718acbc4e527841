package dev.gatun.dispatch;

import dev.gatun.Device;
import dev.gatun.DeviceArray;
import dev.gatun.jit.ir.Digest;
import dev.gatun.runtime.tuning.CodeHash;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A computation with one or more implementations, and a reference to judge them by. It is immutable.
 *
 * {@snippet :
 * Operation saxpy = Operation.named("saxpy", ElementType.FLOAT)
 *         .takes(Float.class).reads(FloatArray.class).updates(FloatArray.class)
 *         .inputs(extents -> List.of(2f, random(extents[0]), random(extents[0])))
 *         .reference(call -> {
 *             double a = call.get(0, Float.class);
 *             float[] x = call.get(1, float[].class), y = call.get(2, float[].class);
 *             return IntStream.range(0, y.length).mapToDouble(i -> a * x[i] + y[i]).toArray();
 *         })
 *         .implementation("plain", (device, call) -> {
 *             float a = call.get(0, Float.class);
 *             FloatArray x = call.get(1, FloatArray.class), y = call.get(2, FloatArray.class);
 *             device.forEach(call.extent(0), i -> y.set(i, a * x.get(i) + y.get(i)));
 *         })
 *         .size(1 << 10).size(1 << 16).size(1 << 22)
 *         .build();
 * }
 */
public final class Operation {
    /** One way to do an operation. It is serialisable only so that its code can be found and hashed. */
    @FunctionalInterface
    public interface Implementation extends Serializable {
        /**
         * Does the work with blocking calls. The arrays may be {@linkplain Device#wrap wrapped} Java arrays, which streams
         * refuse, and they are valid only until this returns.
         *
         * @param device where to run
         * @param arguments the call, with arrays of that device
         */
        void run(Device device, Arguments arguments);
    }

    record Way(String name, BiPredicate<Device, Arguments> accepts, Implementation code) {}

    /** Stands for code that cannot be read, whose measurements then hold for this process alone. */
    private static final class Unknown {
        static final String PROCESS = UUID.randomUUID().toString();
    }

    private record Hashes(Map<String, String> byName, String whole, String key) {}

    private final String name;
    private final ElementType elementType;
    private final List<Parameter> parameters;
    private final Function<long[], List<?>> inputs;
    private final Function<Arguments, double[]> reference;
    private final List<Way> ways;
    private final List<long[]> sizes;
    private final double errorFloor;
    private volatile @Nullable Hashes hashes;

    private Operation(Builder from) {
        name = from.name;
        elementType = from.elementType;
        parameters = List.copyOf(from.parameters);
        inputs = from.require(from.inputs, "inputs");
        reference = from.require(from.reference, "reference");
        from.require(from.ways.isEmpty() ? null : from.ways, "implementation");
        from.require(from.sizes.isEmpty() ? null : from.sizes, "size");
        from.require(
                parameters.stream().filter(Parameter::written).findAny().orElse(null),
                "array that it writes or updates");
        ways = List.copyOf(from.ways);
        sizes = List.copyOf(from.sizes);
        errorFloor = from.errorFloor;
    }

    /**
     * {@return a builder of an operation}
     *
     * @param name what reports call it
     * @param elementType what sets it apart from others of that name
     * @throws IllegalArgumentException if the name is blank
     */
    public static Builder named(String name, ElementType elementType) {
        return new Builder(name, elementType);
    }

    /** {@return what reports call it} */
    public String name() {
        return name;
    }

    /** {@return the kind of number that it works on} */
    public ElementType elementType() {
        return elementType;
    }

    /** {@return the names of its implementations, in the order in which they were added} */
    public List<String> implementations() {
        return ways.stream().map(Way::name).toList();
    }

    /** {@return copies of the extents at which it is profiled} */
    public List<long[]> sizes() {
        return sizes.stream().map(long[]::clone).toList();
    }

    /**
     * {@return this operation with other sizes to profile at} Reports hold for both alike.
     *
     * @param others the extents of each size
     * @throws IllegalArgumentException as {@link Builder#size} does, or if they have another number of extents than before
     * @throws IllegalStateException if there are none
     */
    public Operation withSizes(List<long[]> others) {
        Builder copy = new Builder(name, elementType)
                .inputs(inputs)
                .reference(reference)
                .errorFloor(errorFloor);
        copy.parameters.addAll(parameters);
        copy.ways.addAll(ways);
        for (long[] extents : others) {
            requireRank(extents.length);
            copy.size(extents);
        }
        return copy.build();
    }

    /** {@return text such as {@code saxpy (float)}} */
    @Override
    public String toString() {
        return label(name, elementType);
    }

    static String label(String name, ElementType elementType) {
        return name + " (" + elementType.name().toLowerCase(Locale.ROOT) + ")";
    }

    /** What views of a report find an operation by. It is interned, so that a look-up compares no characters. */
    static String key(String label, String codeHash) {
        return (label + codeHash).intern();
    }

    String key() {
        return hashes().key();
    }

    /** A hash of all implementations and their names. */
    String codeHash() {
        return hashes().whole();
    }

    String codeHash(Way way) {
        return Objects.requireNonNull(hashes().byName().get(way.name()));
    }

    private Hashes hashes() {
        Hashes known = hashes;
        if (known == null) {
            Map<String, String> byName = new TreeMap<>();
            for (Way way : ways) {
                byte[] hash = CodeHash.of(List.of(way.code()));
                String unknown = hash != null ? "" : Unknown.PROCESS + System.identityHashCode(way.code());
                byName.put(way.name(), HexFormat.of().formatHex(hash != null ? hash : Digest.of(unknown)));
            }
            String whole = HexFormat.of().formatHex(Digest.of(byName + " " + errorFloor));
            hashes = known = new Hashes(byName, whole, key(toString(), whole));
        }
        return known;
    }

    List<Parameter> parameters() {
        return parameters;
    }

    List<Way> ways() {
        return ways;
    }

    double errorFloor() {
        return errorFloor;
    }

    Arguments inputs(long[] extents) {
        Arguments made = Arguments.of(extents, inputs.apply(extents.clone()).toArray());
        check(made);
        for (int k = 0; k < made.count(); k++) {
            if (made.value(k) instanceof DeviceArray<?>) {
                throw new IllegalArgumentException(
                        "The inputs of " + this + " must be Java arrays, and argument " + k + " is not");
            }
        }
        return made;
    }

    /** What the written arrays should hold, end to end. The arguments' arrays are Java arrays. */
    double[] expected(Arguments inJava) {
        double[] expected = reference.apply(inJava);
        long wanted = 0;
        for (int k = 0; k < parameters.size(); k++) {
            wanted += parameters.get(k).written() ? ArrayKind.length(inJava.value(k)) : 0;
        }
        if (expected.length != wanted) {
            throw new IllegalArgumentException("The reference of " + this + " gives " + expected.length
                    + " numbers, but the arrays that are written have " + wanted);
        }
        return expected;
    }

    void check(Arguments call) {
        requireRank(call.rank());
        if (call.count() != parameters.size()) {
            throw new IllegalArgumentException(
                    this + " takes " + parameters.size() + " arguments " + parameters + ", not " + call.count());
        }
        for (int k = 0; k < parameters.size(); k++) {
            if (!parameters.get(k).accepts(call.value(k))) {
                throw new IllegalArgumentException("Argument " + k + " of " + this + " must be a " + parameters.get(k)
                        + ", not a " + call.value(k).getClass().getSimpleName());
            }
        }
    }

    void requireRank(int rank) {
        if (rank != sizes.getFirst().length) {
            throw new IllegalArgumentException(
                    "A size of " + this + " has " + sizes.getFirst().length + " extents, not " + rank);
        }
    }

    /** Collects the parts of an operation. Its parameters are in the order of the calls that add them. */
    public static final class Builder {
        private final String name;
        private final ElementType elementType;
        private final List<Parameter> parameters = new ArrayList<>();
        private final List<Way> ways = new ArrayList<>();
        private final List<long[]> sizes = new ArrayList<>();
        private @Nullable Function<long[], List<?>> inputs;
        private @Nullable Function<Arguments, double[]> reference;
        private double errorFloor = Float.MIN_NORMAL;

        private Builder(String name, ElementType elementType) {
            if (name.isBlank()) {
                throw new IllegalArgumentException("An operation needs a name");
            }
            this.name = name;
            this.elementType = Objects.requireNonNull(elementType, "elementType");
        }

        /**
         * Adds an array that the operation only reads.
         *
         * @param type its class on a device, such as {@code FloatArray.class}
         * @return this builder
         */
        public Builder reads(Class<? extends DeviceArray<?>> type) {
            return add(Parameter.ofArray(type, true, false));
        }

        /**
         * Adds an array whose every element the operation writes before it reads it, so that it need not be copied in.
         *
         * @param type its class on a device
         * @return this builder
         */
        public Builder writes(Class<? extends DeviceArray<?>> type) {
            return add(Parameter.ofArray(type, false, true));
        }

        /**
         * Adds an array that the operation reads and writes, or writes in part.
         *
         * @param type its class on a device
         * @return this builder
         */
        public Builder updates(Class<? extends DeviceArray<?>> type) {
            return add(Parameter.ofArray(type, true, true));
        }

        /**
         * Adds a value that is passed on as it is.
         *
         * @param type its class, such as {@code Float.class}
         * @return this builder
         * @throws IllegalArgumentException if it is a primitive type or a class of device array
         */
        public Builder takes(Class<?> type) {
            if (type.isPrimitive() || DeviceArray.class.isAssignableFrom(type)) {
                throw new IllegalArgumentException("takes cannot add a " + type.getSimpleName()
                        + ": name a number by its box, and add an array with reads, writes or updates");
            }
            return add(new Parameter(type, null, false, false));
        }

        private Builder add(Parameter parameter) {
            parameters.add(parameter);
            return this;
        }

        /**
         * Sets how to make typical arguments for profiling.
         *
         * @param inputs gives a value for each parameter at the given extents, with Java arrays for arrays
         * @return this builder
         */
        public Builder inputs(Function<long[], List<?>> inputs) {
            this.inputs = Objects.requireNonNull(inputs, "inputs");
            return this;
        }

        /**
         * Sets the plain Java, in double precision, that errors are measured against.
         *
         * @param reference gives what the written and updated arrays should hold, end to end, and changes no argument
         * @return this builder
         */
        public Builder reference(Function<Arguments, double[]> reference) {
            this.reference = Objects.requireNonNull(reference, "reference");
            return this;
        }

        /**
         * Adds an implementation for every device and call. The first is the one to run while there is no profile.
         *
         * @param name what reports call it
         * @param implementation its code
         * @return this builder
         * @throws IllegalArgumentException if the name is blank, taken, or {@value Measurement#REFERENCE}
         */
        public Builder implementation(String name, Implementation implementation) {
            return implementation(name, (_, _) -> true, implementation);
        }

        /**
         * Adds an implementation for some devices or calls.
         *
         * @param name what reports call it
         * @param accepts whether it can run a call on a device; the call's arrays have not been moved there
         * @param implementation its code
         * @return this builder
         * @throws IllegalArgumentException if the name is blank, taken, or {@value Measurement#REFERENCE}
         */
        public Builder implementation(
                String name, BiPredicate<Device, Arguments> accepts, Implementation implementation) {
            if (name.isBlank()
                    || name.equals(Measurement.REFERENCE)
                    || ways.stream().anyMatch(way -> way.name().equals(name))) {
                throw new IllegalArgumentException("An implementation of " + this.name
                        + " needs a name of its own, which \"" + name + "\" is not");
            }
            ways.add(new Way(
                    name,
                    Objects.requireNonNull(accepts, "accepts"),
                    Objects.requireNonNull(implementation, "implementation")));
            return this;
        }

        /**
         * Adds a size to profile at.
         *
         * @param extents from one to eight, and as many as every other size has
         * @return this builder
         * @throws IllegalArgumentException if they are not, one is negative, or another size is in the same {@link SizeClass}
         */
        public Builder size(long... extents) {
            SizeClass added = SizeClass.of(extents);
            for (long[] other : sizes) {
                if (other.length != extents.length || SizeClass.of(other).equals(added)) {
                    throw new IllegalArgumentException(
                            "The sizes " + Arrays.toString(other) + " and " + Arrays.toString(extents) + " of " + name
                                    + " must have as many extents, and be in different size classes");
                }
            }
            sizes.add(extents.clone());
            return this;
        }

        /**
         * Sets the least magnitude that an error is relative to. Set it to the size of a typical result where results can
         * cancel to nearly zero. It starts as {@link Float#MIN_NORMAL}.
         *
         * @param floor finite and positive
         * @return this builder
         * @throws IllegalArgumentException if it is not
         */
        public Builder errorFloor(double floor) {
            if (!(floor > 0 && floor <= Double.MAX_VALUE)) {
                throw new IllegalArgumentException("The error floor must be finite and positive, not " + floor);
            }
            errorFloor = floor;
            return this;
        }

        /**
         * {@return the operation}
         *
         * @throws IllegalStateException if it lacks inputs, a reference, an implementation, a size or an array to write
         */
        public Operation build() {
            return new Operation(this);
        }

        private <T> T require(@Nullable T part, String what) {
            if (part == null) {
                throw new IllegalStateException("The operation " + name + " has no " + what);
            }
            return part;
        }
    }
}
