package dev.gatun.pauli.store;

import dev.gatun.IntArray;
import dev.gatun.LongArray;
import dev.gatun.pauli.algebra.LinearMap;
import org.jspecify.annotations.Nullable;

/** Launches the kernels of gates on a store. Each method queues its work, and {@link Launches#end} tells how it went. */
public final class Stepper {
    private final Store store;
    private final Launches launches;
    private final LongArray code;
    private final IntArray tables;
    private final Filter filter;
    private final double scale;
    private @Nullable Marks indexed;

    /**
     * Takes its arrays from the store's memory.
     *
     * @param filter what each gate applies to its hits
     * @param exponent that of a power of two above every magnitude that can be dropped
     */
    public Stepper(Store store, Filter filter, int exponent) {
        int length = store.length();
        this.store = store;
        this.launches = store.launches();
        this.filter = filter;
        this.scale = Math.scalb(1.0, -exponent);
        code = store.memory().longs(Window.mostCode(length));
        tables = store.memory().ints(LinearMap.mostInts(length));
    }

    /** Makes a window the current one. No launch may be queued. */
    public void enter(Window window) {
        LinearMap syndromes = window.finish();
        window.copyTo(code);
        tables.copyFrom(0, syndromes.tables(), 0, syndromes.tables().length);
        indexed = null;
    }

    /** Whether the syndromes are those of the current window. */
    @SuppressWarnings("ReferenceEquality") // The marks of moved terms are another object.
    public boolean isIndexed() {
        return indexed == store.marks();
    }

    public void index() {
        Index kernel = new Index(store.terms(), store.marks(), tables, launches.line(0));
        launches.launch(store.terms().count(), item -> kernel.run(item));
        indexed = store.marks();
    }

    public void begin(int lines) {
        launches.begin(lines);
    }

    public void select(Window.Step step, int line, boolean findsMost) {
        Select kernel = new Select(store.terms(), store.marks(), step, launches.line(line), findsMost);
        launches.launch(store.terms().count(), item -> kernel.run(item));
    }

    public void merge(Window.Step step, int line) {
        int buckets = store.terms().count();
        int pairing = step.firstHash() & (buckets - 1);
        if (step.rotates() && pairing != 0 && filter instanceof Filter.Cutoff plain)
            rotate(step, line, plain.cutoff(), pairing);
        else merge(step, line, null, 0, buckets);
    }

    /** Merges the range of buckets that the parcels are for. */
    public void merge(Window.Step step, Parcels inbox, int firstBucket) {
        merge(step, 0, inbox, firstBucket, inbox.buckets());
    }

    public void pack(Window.Step step, int entry, Parcels outbox, int firstBucket) {
        Pack kernel = new Pack(store.terms(), store.marks(), code, step, entry, outbox, firstBucket);
        launches.launch(outbox.buckets(), item -> kernel.run(item));
    }

    /** Takes back the gate that was selected last, however much of it was merged, and waits for that. */
    public void undo() {
        Undo kernel = new Undo(store.terms(), store.marks());
        launches.launch(store.terms().count(), item -> kernel.run(item));
        launches.await();
        indexed = null;
    }

    /** Applies a filter to all terms, and waits for that. See {@link Sweep}. */
    public Outcome sweep(Filter sweeping, double magnitude) {
        Sweep kernel = new Sweep(store.terms(), store.marks(), sweeping, scale, magnitude, launches.begin(1));
        launches.launch(store.terms().count(), item -> kernel.run(item));
        return launches.end(1).getFirst();
    }

    private void rotate(Window.Step step, int line, double cutoff, int pairing) {
        Rotate kernel =
                new Rotate(store.terms(), store.marks(), code, step, cutoff, scale, launches.line(line), pairing);
        launches.launch(store.terms().count() / 2, item -> kernel.run(item));
    }

    private void merge(Window.Step step, int line, @Nullable Parcels inbox, int first, int buckets) {
        Merge kernel =
                new Merge(store.terms(), store.marks(), code, step, filter, scale, launches.line(line), inbox, first);
        launches.launch(buckets, item -> kernel.run(item));
    }
}
