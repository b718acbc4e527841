package dev.gatun;

import java.util.Objects;
import java.util.function.IntConsumer;

/**
 * The compiler's operations for a GPU that has tensor cores and asynchronous copies. It replaces each method here. Those that throw
 * are reached only where {@link #present} or {@link #canCopy} holds, which as plain Java they never do.
 */
@SuppressWarnings("DoNotCallSuggester")
final class TensorCores {
    static final int COPY_BYTES = 16;

    private TensorCores() {}

    static boolean present() {
        return false;
    }

    /** The compiler refuses a value that it does not know. */
    static int constant(int value) {
        return value;
    }

    /** Whether {@link #copy} can start at an index, and write to an array. */
    static boolean canCopy(DeviceArray<?> source, long from, Object target) {
        return false;
    }

    /** Starts to fill 16 aligned bytes of the target: with {@code count} elements, and then zeros. */
    static void copy(DeviceArray<?> source, long from, Object target, int to, int count) {
        throw new AssertionError();
    }

    static void commit() {
        throw new AssertionError();
    }

    static void await(int pending) {
        throw new AssertionError();
    }

    /** The parameters after the first are those of {@link dev.gatun.jit.ir.Product}. All items of the subgroup are here. */
    static void product(
            float[][] sums,
            short[] left,
            int leftStart,
            short[] right,
            int rightStart,
            boolean bfloat,
            int bands,
            int columns,
            int depth,
            int leftRows,
            boolean leftDepthAlongRows,
            int rightRows,
            boolean rightDepthAlongRows) {
        throw new AssertionError();
    }

    /** Copies 16 bytes, asynchronously where that can be done, and otherwise element by element. */
    static void copyOrLoad(
            DeviceArray<?> source, long from, Object target, int to, int length, int count, IntConsumer element) {
        Objects.checkFromIndexSize(from, count, source.length());
        Objects.checkFromIndexSize(Alignment.checked(to, count), count, length);
        if (canCopy(source, from, target)) {
            copy(source, from, target, to, count);
        } else {
            Unroll.times(count, element);
        }
    }
}
