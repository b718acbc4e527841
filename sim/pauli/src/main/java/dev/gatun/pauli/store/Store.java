package dev.gatun.pauli.store;

import dev.gatun.Constant;
import dev.gatun.Device;
import dev.gatun.IntArray;
import dev.gatun.LongArray;
import dev.gatun.pauli.algebra.LinearMap;
import dev.gatun.pauli.algebra.Terms;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Owns one partition's buckets: fills them, moves them to another layout, and reads them back. */
public final class Store implements AutoCloseable {
    /** Any fixed seed does, but partitions must share it. */
    private static final long HASH_SEED = 0x67_61_74_75_6eL;

    /** Terms go between host and device in pieces of this many buckets. */
    private static final int PIECE = 256;

    private final Launches launches;
    private final Memory memory;
    private final Constant<Integer> length;
    private final LinearMap hash;
    private final IntArray hashTables;
    private Buckets terms;
    private @Nullable Marks marks;
    private long size;

    /** Takes the length of a key, and the number of partitions on this machine. */
    public Store(Device device, int length, int sharers) {
        this.length = Constant.of(length);
        memory = new Memory(device, sharers);
        hash = LinearMap.random(length, HASH_SEED);
        try {
            hashTables = memory.ints(hash.tables().length);
            hashTables.copyFrom(hash.tables());
            terms = allocate(Layout.holding(0, 0));
            launches = new Launches(device, memory);
        } catch (RuntimeException | Error e) {
            memory.freeAll();
            throw e;
        }
    }

    public Memory memory() {
        return memory;
    }

    public Launches launches() {
        return launches;
    }

    public long size() {
        return size;
    }

    /** The length of a key. */
    public int length() {
        return length.get();
    }

    public int bits() {
        return terms.bits();
    }

    public long places() {
        return terms.places();
    }

    public Window newWindow() {
        return new Window(hash, length.get());
    }

    /** Takes note of a gate or a sweep that stands. */
    public void commit(Outcome outcome) {
        size += outcome.terms();
    }

    /** Replaces the terms by those that a source gives in pieces, with different keys and no zeros. It is asked again if they did not fit. */
    public void load(long expected, Consumer<Consumer<Terms>> source) {
        long[] count = {0};
        replace(Layout.holding(expected, 0), target -> {
            int[] lacked = {0};
            count[0] = 0;
            source.accept(piece -> {
                count[0] += piece.size();
                lacked[0] = Math.max(lacked[0], upload(piece, target));
            });
            return lacked[0];
        });
        size = count[0];
    }

    /** Makes room for a gate that lacked it. What a gate with several entries lacks is an overestimate. */
    public void grow(int lacked) {
        move(Layout.around(terms.bits(), Math.min(lacked, 2 * terms.capacity())));
    }

    /** The terms for each thousand places. */
    public long fill() {
        return 1000 * size / terms.places();
    }

    /** Grows before any bucket is full. */
    public void growEarly() {
        move(Layout.around(terms.bits(), 0.96 * terms.capacity()));
    }

    /** Splits the buckets until there are 2^bits or more. */
    public void split(int bits) {
        move(Layout.holding(size, bits));
    }

    /** Whether the buckets would be mostly empty even with so many terms. */
    public boolean isTooLargeFor(long count) {
        return terms.places() > 2 * Layout.SMALL_PLACES && terms.places() > 8 * count;
    }

    public void shrink(long count) {
        move(Layout.holding(count, 0));
    }

    /** Adds the terms to a list. */
    public void copyTo(Terms target) {
        for (int piece = 0; piece < pieces(); piece++) target.addAll(piece(piece));
    }

    public int pieces() {
        return Math.ceilDiv(terms.count(), PIECE);
    }

    /** Some of the terms. It needs no device memory. */
    public Terms piece(int number) {
        int[] extents = new int[Math.min(PIECE, terms.count())];
        double[] values = new double[extents.length * terms.capacity()];
        long[] keys = new long[values.length * length.get()];
        int first = number * PIECE;
        terms.extents().copyTo(first, extents, 0, extents.length);
        terms.values().copyTo(terms.start(first), values, 0, values.length);
        terms.keys().copyTo(terms.start(first) * length.get(), keys, 0, keys.length);
        Terms piece = new Terms(length.get(), values.length);
        for (int bucket = 0; bucket < extents.length; bucket++) {
            int start = bucket * terms.capacity();
            for (int k = start; k < start + extents[bucket]; k++) {
                if (values[k] != 0) piece.add(keys, k * length.get(), values[k]);
            }
        }
        return piece;
    }

    /** Sums the readings, or their squares, after scaling them by 2^-exponent. */
    public Outcome measure(Meter meter, int exponent, boolean squares) {
        Measure kernel = new Measure(terms, meter, Math.scalb(1.0, -exponent), squares, launches.begin(1));
        launches.launch(terms.count(), item -> kernel.run(item));
        return launches.end(1).getFirst();
    }

    public long[] histogram(Filter filter, Rank rank) {
        return memory.briefly(() -> {
            Histogram kernel = new Histogram(terms, filter, rank, memory.copyOf(new long[Rank.BINS], Rank.BINS));
            launches.launch(Math.min(terms.count(), Histogram.MOST_GROUPS), item -> kernel.run(item));
            launches.await();
            return kernel.bins().toArray();
        });
    }

    /**
     * A rule for the kernels. One that is more than a cutoff takes an array.
     *
     * @param frame as in {@link Filter.Program}
     */
    public Filter filter(Rule rule, @Nullable LongArray frame) {
        return rule instanceof Rule.Cutoff plain ? new Filter.Cutoff(plain.cutoff()) : program(rule, frame);
    }

    /** The same as a program, whatever the rule, so that all rules share a kernel. */
    public Filter program(Rule rule, @Nullable LongArray frame) {
        List<long[]> tests = new ArrayList<>();
        int first = rule.encode(tests, Filter.Program.KEEP, Filter.Program.DROP);
        long[] code = tests.stream().flatMapToLong(Arrays::stream).toArray();
        return new Filter.Program(memory.copyOf(code, code.length), first, frame);
    }

    @Override
    public void close() {
        try {
            launches.close();
        } finally {
            memory.freeAll();
        }
    }

    Buckets terms() {
        return terms;
    }

    /** They are other marks, with nothing in them, once the terms have moved. */
    Marks marks() {
        if (marks == null) {
            marks = memory.lasting(() -> new Marks(
                    memory.ints(terms.places()),
                    memory.ints(terms.count()),
                    memory.longs(2 * terms.places()),
                    memory.ints(4L * terms.count())));
        }
        return marks;
    }

    private void move(Layout layout) {
        replace(layout, target -> insert(terms, target, target.bits() == terms.bits()));
    }

    /** The old buckets go only once the new ones are full. The filling returns the capacity that it lacked, or 0. */
    private void replace(Layout first, Function<Buckets, Integer> filling) {
        if (marks != null) memory.free(marks.syndromes(), marks.present(), marks.list(), marks.counts());
        marks = null;
        for (Layout layout = first; ; ) {
            Buckets spare = allocate(layout);
            try {
                int lacked = filling.apply(spare);
                if (lacked == 0) {
                    Buckets filled = spare;
                    spare = terms;
                    terms = filled;
                    return;
                }
                layout = Layout.around(layout.bits(), lacked);
            } finally {
                free(spare);
            }
        }
    }

    private int upload(Terms source, Buckets target) {
        int capacity = Math.clamp(source.size(), 1, Buckets.MOST_CAPACITY);
        int[] extents = new int[source.size() > capacity * PIECE / 8 ? PIECE : 1];
        Buckets piece = allocate(new Layout(Integer.numberOfTrailingZeros(extents.length), capacity));
        int lacked = 0;
        try {
            for (int from = 0; from < source.size(); from += (int) piece.places()) {
                int count = (int) Math.min(piece.places(), source.size() - from);
                for (int k = 0; k < extents.length; k++)
                    extents[k] = Math.clamp(count - (long) k * capacity, 0, capacity);
                piece.keys().copyFrom(0, source.keys(), from * length.get(), count * length.get());
                piece.values().copyFrom(0, source.values(), from, count);
                piece.extents().copyFrom(extents);
                lacked = Math.max(lacked, insert(piece, target, false));
            }
        } finally {
            free(piece);
        }
        return lacked;
    }

    private void free(Buckets buckets) {
        memory.free(buckets.keys(), buckets.values(), buckets.extents());
    }

    private int insert(Buckets from, Buckets to, boolean stays) {
        Insert kernel = new Insert(from, to, stays, hashTables, launches.begin(1));
        launches.launch(from.count(), item -> kernel.run(item));
        return launches.end(1).getFirst().lacked();
    }

    private Buckets allocate(Layout layout) {
        long places = (long) layout.capacity() << layout.bits();
        return memory.lasting(() -> {
            Buckets buckets = new Buckets(
                    length,
                    memory.longs(places * length.get()),
                    memory.doubles(places),
                    memory.ints(1 << layout.bits()),
                    layout.bits(),
                    layout.capacity());
            buckets.extents().copyFrom(new int[buckets.count()]);
            return buckets;
        });
    }
}
