package dev.gatun;

/**
 * Checks the index of a 16-byte access, and returns it in a form whose low bits the compiler knows to be zero.
 *
 * <p>The access then touches its last element first. If that is in the array, so are the others.
 */
final class Alignment {
    private Alignment() {}

    static int checked(int index, int count) {
        if ((index & (count - 1)) != 0) {
            throw new IllegalArgumentException("Index " + index + " of a 16-byte access is no multiple of " + count);
        }
        return index & -count;
    }

    static long checked(long index, int count) {
        if ((index & (count - 1)) != 0) {
            throw new IllegalArgumentException("Index " + index + " of a 16-byte access is no multiple of " + count);
        }
        return index & -count;
    }
}
