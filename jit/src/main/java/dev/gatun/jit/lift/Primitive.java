package dev.gatun.jit.lift;

/** A method of the public API that stands for one operation. The rest of that API is lifted as any Java is. */
public enum Primitive {
    /** {@code int (int k)}, for a constant k: {@link Op#LOCAL}. */
    LOCAL,
    /** {@code int (int dimension)}, for a constant dimension: the group's coordinate. */
    GROUP,
    /** {@code int (int dimension)}, for a constant dimension: the grid's extent in groups. */
    GROUP_COUNT,
    /** {@code int (int k)}, for a constant k: {@link Setting#extent}. */
    SIZE,
    MEMBERS,
    BALLOT,
    SHUFFLE,
    BARRIER,
    /** {@code T[] (int length)}: a shared array. */
    SHARED,
    /** The same at a multiple of {@link dev.gatun.jit.ir.Product#TILE_ALIGNMENT}. */
    SHARED_TILE,
    FENCE,
    /** {@code static void (int count, IntConsumer body)}: a copy of the body for each number below a constant. */
    UNROLL,
    /** {@code static boolean ()}: {@link Setting#tensorCores}. */
    HAS_TENSOR_CORES,
    /** {@code static int (int)}: the argument, which must be a constant. */
    CONSTANT,
    /** {@code static boolean (device array, long index, array)}: whether {@link #COPY} can take these. */
    CAN_COPY,
    /** {@code static void (device array, long index, shared array, int index, int elements)}: {@link Op#COPY}. */
    COPY,
    COMMIT,
    AWAIT,
    /** {@code static void (float[][] sums, ...)}: {@link Op#PRODUCT}, with shared arrays for its addresses. */
    PRODUCT,
    /** {@code T (index)} of a device array. */
    LOAD,
    /** {@code void (index, T)} of a device array. */
    STORE,
    // The rest take an array, an index and the values of the Atomic of the same name.
    ADD,
    MIN,
    MAX,
    AND,
    OR,
    XOR,
    EXCHANGE,
    COMPARE_EXCHANGE,
    ACQUIRE,
    RELEASE
}
