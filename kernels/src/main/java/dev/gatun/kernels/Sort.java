package dev.gatun.kernels;

import dev.gatun.Constant;
import dev.gatun.DeviceArray;
import dev.gatun.IntArray;
import dev.gatun.LaunchTarget;
import dev.gatun.tune.Tunable;
import dev.gatun.tune.TuningKey;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A stable radix sort, a byte at a time from the least significant. Its passes go to and fro between the arrays and scratch copies. */
record Sort<K, V>(Column<K> keys, @Nullable Column<V> values) {
    static final int RADIX = 256;

    static final List<SweepPass.Size> SIZES = List.of(
            new SweepPass.Size(256, 32),
            new SweepPass.Size(512, 16),
            new SweepPass.Size(384, 20),
            new SweepPass.Size(256, 16));

    private static final Tunable<Sort<?, ?>> TUNABLE = Tunable.<Sort<?, ?>>builder(
                    "sort",
                    call -> TuningKey.ofSizes(call.keys.length(), call.bytes()).with(call.keys.array()))
            .sweep(
                    "one sweep",
                    SIZES,
                    (device, call, size) -> device.isGpu() && size.fits(device, call.bytes()),
                    (target, call, size) -> call.inSweeps(target, size.get()))
            .sweep(
                    "chunks",
                    List.of(1 << 15, 1 << 14, 1 << 13),
                    (device, _, size) -> Hardware.of(device) == Hardware.JVM ? size == 1 << 15 : !device.isGpu(),
                    (target, call, size) -> call.inChunks(target, size))
            .measureOnRequest()
            .build();

    /** One pass from this sort's arrays to another's. */
    private interface Pass<K, V> {
        void run(Sort<K, V> from, Sort<K, V> to, int pass);
    }

    static void run(LaunchTarget target, DeviceArray<?> keys, @Nullable DeviceArray<?> values) {
        Require.usable(target, keys);
        Require.countable(keys, "sort");
        if (values != null) {
            Require.usable(target, values);
            Require.length(values, keys.length(), "The values");
            Require.apart(values, keys);
        }
        Sort<?, ?> sort = new Sort<>(Column.ofNumbers(keys), values == null ? null : Column.ofNumbers(values));
        if (keys.length() > 1) TUNABLE.run(target, sort);
    }

    static <K> int digit(Kind<K> kind, K key, int pass) {
        long rank = kind.rank(key);
        return (kind.bytes() == Long.BYTES ? (int) (rank >>> (pass * Byte.SIZE)) : (int) rank >>> (pass * Byte.SIZE))
                & (RADIX - 1);
    }

    /** The size of a key with its value. */
    int bytes() {
        return keys.kind().bytes() + (values == null ? 0 : values.kind().bytes());
    }

    int length() {
        return (int) keys.length();
    }

    void inSweeps(LaunchTarget target, SweepPass.Size given) {
        Kind<K> kind = keys.kind();
        SweepPass.Size size = given.of(bytes());
        try (IntArray counts = target.scratch(IntArray.class, (long) kind.bytes() * RADIX);
                IntArray states = target.scratch(IntArray.class, SweepPass.words(size, length()))) {
            new Histogram<>(keys, (key, pass) -> pass * RADIX + digit(kind, key, pass), kind.bytes(), counts)
                    .run(target);
            withCopy(
                    target,
                    other -> eachPass(
                            other,
                            (from, to, pass) -> new SweepPass<>(from, to, pass, states).run(target, counts, size)));
        }
    }

    /** The size of a candidate is for 32 bits. */
    void inChunks(LaunchTarget target, Constant<Integer> given) {
        Constant<Integer> size = Constant.of(Integer.highestOneBit(given.get() * Integer.BYTES / bytes()));
        try (IntArray places = target.scratch(IntArray.class, (long) Math.ceilDiv(length(), size.get()) * RADIX);
                IntArray idle = target.scratch(IntArray.class, 1)) {
            target.forEach(1, _ -> idle.set(0, 0));
            withCopy(target, other -> {
                if (length() >= Buckets.LEAST_KEYS)
                    new Buckets<>(new ChunkPass<>(this, other, keys.kind().bytes() - 1, places, size, idle))
                            .run(target);
                eachPass(other, (from, to, pass) -> new ChunkPass<>(from, to, pass, places, size, idle).run(target));
            });
        }
    }

    private void eachPass(Sort<K, V> other, Pass<K, V> work) {
        for (int pass = 0; pass < keys.kind().bytes(); pass += 2) {
            work.run(this, other, pass);
            work.run(other, this, pass + 1);
        }
    }

    private void withCopy(LaunchTarget target, Consumer<Sort<K, V>> work) {
        try (Column<K> otherKeys = Column.scratch(target, keys.kind(), length());
                Column<V> otherValues = values == null ? null : Column.scratch(target, values.kind(), length())) {
            work.accept(new Sort<>(otherKeys, otherValues));
        }
    }
}
