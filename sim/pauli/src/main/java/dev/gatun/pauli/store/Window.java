package dev.gatun.pauli.store;

import dev.gatun.LongArray;
import dev.gatun.pauli.algebra.Action;
import dev.gatun.pauli.algebra.LinearMap;
import dev.gatun.pauli.algebra.Signed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Gates whose probes fit in one syndrome, encoded for the kernels.
 *
 * <p>A step's code is its diagonal and then each entry: the mask, its hash, its syndrome, and its amplitudes.
 */
public final class Window {
    /** The last bit of a syndrome marks a hole. */
    public static final int MOST_PROBES = 31;

    /**
     * One gate of a window.
     *
     * @param at where its code starts
     * @param shift the place of its pattern in a syndrome
     * @param active a bit for each pattern that makes a hit
     * @param firstHash the hash of the first mask
     */
    public record Step(int at, int shift, int patterns, int active, int entries, int firstHash) {
        int pattern(int syndrome) {
            return (syndrome >>> shift) & (patterns - 1);
        }

        /** 1 or 0. */
        int hit(int syndrome) {
            return (active >>> pattern(syndrome)) & 1;
        }

        /** Only a rotation has a single probe. */
        boolean rotates() {
            return patterns == 2 && entries == 1;
        }

        int hash(LongArray code, int number, int length) {
            return (int) code.get(entry(number, length) + length);
        }

        /** Where an entry's mask starts. */
        int entry(int number, int length) {
            return at + patterns + number * (length + 2 + patterns);
        }
    }

    private final LinearMap hash;
    private final int length;
    private final List<long[]> probes = new ArrayList<>();
    private final List<Step> steps = new ArrayList<>();
    private long[] code = new long[512];
    private int size;

    Window(LinearMap hash, int length) {
        this.hash = hash;
        this.length = length;
    }

    /** The longest code: every probe belongs to a gate with four of them and 15 entries. */
    static int mostCode(int length) {
        return Math.ceilDiv(MOST_PROBES, 4) * (16 + 15 * (length + 2 + 16));
    }

    public boolean hasRoomFor(Action action) {
        return probes.size() + action.probes().length <= MOST_PROBES;
    }

    /** Adds a gate, with its probes and masks as they are in the frame of the stored keys. */
    public Step add(Action action, List<long[]> framedProbes, Signed[] framedMasks) {
        int patterns = action.diagonal().length;
        int firstHash = framedMasks.length == 0 ? 0 : hash.apply(framedMasks[0].key());
        Step step = new Step(size, probes.size(), patterns, action.active(), framedMasks.length, firstHash);
        size = step.entry(framedMasks.length, length);
        if (size > code.length) code = Arrays.copyOf(code, 2 * size);
        encode(action.diagonal(), false, step.at());
        for (int e = 0; e < framedMasks.length; e++) {
            int at = step.entry(e, length);
            System.arraycopy(framedMasks[e].key(), 0, code, at, length);
            code[at + length] = e == 0 ? firstHash : hash.apply(framedMasks[e].key());
            encode(action.amplitudes()[e], framedMasks[e].negative(), at + length + 2);
        }
        probes.addAll(framedProbes);
        steps.add(step);
        return step;
    }

    /** Whether a step may have a hit, if the syndromes have only these bits. */
    public static boolean mayHit(Step step, int present) {
        return step.pattern(present) != 0 || (step.active() & 1) != 0;
    }

    /** The bits that a step may add to syndromes. The window must have been entered. */
    public int spreads(Step step) {
        int bits = 0;
        for (int e = 0; e < step.entries(); e++) bits |= (int) code[step.entry(e, length) + length + 1];
        return bits;
    }

    /** Completes the code, now that all probes are known, and returns the map from a key to its syndrome. */
    LinearMap finish() {
        LinearMap syndromes = LinearMap.ofProbes(length, probes);
        for (Step step : steps) {
            for (int e = 0; e < step.entries(); e++) {
                int at = step.entry(e, length);
                code[at + length + 1] = syndromes.apply(Arrays.copyOfRange(code, at, at + length));
            }
        }
        return syndromes;
    }

    void copyTo(LongArray target) {
        target.copyFrom(0, code, 0, size);
    }

    private void encode(double[] amplitudes, boolean negative, int at) {
        for (int k = 0; k < amplitudes.length; k++) {
            code[at + k] = Double.doubleToRawLongBits(negative ? -amplitudes[k] : amplitudes[k]);
        }
    }
}
