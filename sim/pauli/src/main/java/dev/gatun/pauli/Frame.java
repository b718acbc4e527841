package dev.gatun.pauli;

import dev.gatun.pauli.algebra.Tableau;
import dev.gatun.pauli.algebra.Terms;

/**
 * What is known on the host of a stored sum. All partitions have the same.
 *
 * <p>Cliffords are not applied to the stored keys. They are <em>absorbed</em> into a tableau, which takes the strings of later gates to
 * where those keys are.
 */
final class Frame {
    /** From a true string to its stored key. */
    Tableau tableau;

    /** At least the bits that any stored key has. */
    final long[] reach;

    /** No magnitude is this small. */
    double floor;

    /** How many gates the sum has been through since it was scattered. */
    long gates;

    /** The fingerprint of the terms that were scattered. */
    final long origin;

    Frame(int length, long origin) {
        this.origin = origin;
        tableau = Tableau.identity(length);
        reach = new long[length];
    }

    static Frame of(Terms terms) {
        Frame frame = new Frame(terms.length(), terms.fingerprint());
        frame.floor = Double.MAX_VALUE;
        for (int k = 0; k < terms.size(); k++) {
            frame.extend(terms.key(k));
            frame.floor = Math.min(frame.floor, Math.nextDown(Math.abs(terms.value(k))));
        }
        return frame;
    }

    Frame copy() {
        Frame copy = new Frame(reach.length, origin);
        copy.tableau = tableau.copy();
        copy.extend(reach);
        copy.floor = floor;
        copy.gates = gates;
        return copy;
    }

    /** Whether any stored key may anticommute with this one. */
    boolean reaches(long[] key) {
        for (int w = 0; w < reach.length; w++) {
            if ((key[w] & reach[w ^ 1]) != 0) return true;
        }
        return false;
    }

    void extend(long[] mask) {
        for (int w = 0; w < reach.length; w++) reach[w] |= mask[w];
    }
}
