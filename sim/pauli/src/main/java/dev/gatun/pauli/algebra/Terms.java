package dev.gatun.pauli.algebra;

import java.util.Arrays;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.IntStream;

/** A growing list of keys with coefficients, in two flat arrays on the host. */
public final class Terms {
    private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

    /** Runs of more terms are sorted by several threads. */
    private static final int PARALLEL = 1 << 15;

    private final int length;
    private long[] keys;
    private double[] values;
    private int size;

    /** @param length of a key */
    public Terms(int length, long capacity) {
        requireRoom(length, capacity);
        this.length = length;
        keys = new long[(int) capacity * length];
        values = new double[(int) capacity];
    }

    public int size() {
        return size;
    }

    public int length() {
        return length;
    }

    public long[] key(int index) {
        return Arrays.copyOfRange(keys, index * length, (index + 1) * length);
    }

    public double value(int index) {
        return values[index];
    }

    /** The array itself, which may be longer than its terms. */
    public long[] keys() {
        return keys;
    }

    /** The array itself, which may be longer than its terms. */
    public double[] values() {
        return values;
    }

    public void add(long[] key, double value) {
        add(key, 0, value);
    }

    public void add(long[] source, int from, double value) {
        if (size == values.length) {
            requireRoom(length, size + 1L);
            int capacity = (int) Math.min(size + size / 2 + 8L, LONGEST_ARRAY / length);
            keys = Arrays.copyOf(keys, capacity * length);
            values = Arrays.copyOf(values, capacity);
        }
        System.arraycopy(source, from, keys, size * length, length);
        values[size++] = value;
    }

    public void addAll(Terms other) {
        for (int k = 0; k < other.size; k++) add(other.keys, k * length, other.values[k]);
    }

    /** Replaces each term by its image. */
    public void map(Tableau tableau) {
        IntStream.range(0, size).parallel().forEach(k -> {
            Signed image = tableau.map(key(k));
            System.arraycopy(image.key(), 0, keys, k * length, length);
            if (image.negative()) values[k] = -values[k];
        });
    }

    /** Sorts the terms, adds those with equal keys in the order in which they came, and leaves out zeros. */
    public void canonicalise() {
        if (isCanonical()) return;
        Terms spare = new Terms(length, size);
        spare.addAll(this);
        sortFrom(spare, 0, size);
        int kept = 0;
        for (int k = 0; k < size; ) {
            int first = k;
            double sum = values[k++];
            while (k < size && compare(first, this, k) == 0) sum += values[k++];
            if (sum == 0) continue;
            take(kept, this, first);
            values[kept++] = sum;
        }
        size = kept;
    }

    /** Of the terms in their order. Checkpoints keep it. */
    public long fingerprint() {
        long hash = size;
        for (int k = 0; k < size; k++) hash = Keys.scramble(key(k), hash ^ Double.doubleToRawLongBits(values[k]));
        return hash;
    }

    /** The order of keys: word by word, unsigned. */
    public int compare(int index, Terms other, int otherIndex) {
        for (int w = 0; w < length; w++) {
            int order = Long.compareUnsigned(keys[index * length + w], other.keys[otherIndex * length + w]);
            if (order != 0) return order;
        }
        return 0;
    }

    /** The place of a key among so many sorted ones, or -1. Kernels call this. */
    public static int search(Words keys, int count, long[] key) {
        int low = 0;
        int high = count - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int order = 0;
            for (int w = 0; w < key.length; w++) {
                if (order == 0) order = Long.compareUnsigned(keys.get(middle * key.length + w), key[w]);
            }
            if (order == 0) return middle;
            if (order < 0) low = middle + 1;
            else high = middle - 1;
        }
        return -1;
    }

    private boolean isCanonical() {
        for (int k = 0; k < size; k++) {
            if (values[k] == 0 || (k > 0 && compare(k - 1, this, k) >= 0)) return false;
        }
        return true;
    }

    /** A stable merge sort of a run that both lists hold, which leaves the result here. */
    private void sortFrom(Terms spare, int from, int to) {
        if (to - from < 2) return;
        int middle = (from + to) >>> 1;
        if (to - from > PARALLEL) {
            ForkJoinTask.invokeAll(
                    ForkJoinTask.adapt(() -> spare.sortFrom(this, from, middle)),
                    ForkJoinTask.adapt(() -> spare.sortFrom(this, middle, to)));
        } else {
            spare.sortFrom(this, from, middle);
            spare.sortFrom(this, middle, to);
        }
        for (int k = from, left = from, right = middle; k < to; k++) {
            boolean fromLeft = right == to || (left < middle && spare.compare(left, spare, right) <= 0);
            take(k, spare, fromLeft ? left++ : right++);
        }
    }

    private void take(int index, Terms source, int sourceIndex) {
        for (int w = 0; w < length; w++) keys[index * length + w] = source.keys[sourceIndex * length + w];
        values[index] = source.values[sourceIndex];
    }

    private static void requireRoom(int length, long count) {
        if (count > LONGEST_ARRAY / length) {
            throw new IllegalStateException(
                    "A sum of this width on the host has at most " + LONGEST_ARRAY / length + " terms, not " + count);
        }
    }
}
