package dev.gatun;

import java.util.function.IntConsumer;

/**
 * Loops that the compiler always writes out, whatever their size. Each copy sees its counter as a constant, so the local arrays that
 * it indexes stay in registers.
 *
 * {@snippet :
 * float[] sums = new float[64];
 * Unroll.times(8, i -> Unroll.times(8, j -> sums[8 * i + j] += left[i] * right[j]));
 * }
 *
 * <p>The compiler unrolls small loops with constant bounds by itself, so this is for those that are too large for that.
 */
public final class Unroll {
    private Unroll() {}

    /**
     * Calls the body with 0, 1 and so on. In a kernel the count must be a literal, a {@link Constant} or the size of a group or
     * subgroup, or follow from those, and the body cannot make a shared array.
     *
     * @param count how many calls to make; none if it is not positive
     * @param body what to do for each number
     */
    public static void times(int count, IntConsumer body) {
        for (int k = 0; k < count; k++) {
            body.accept(k);
        }
    }
}
