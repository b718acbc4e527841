package dev.gatun;

/**
 * Two {@code long} values that a GPU loads or stores as one access of 16 bytes, which is not atomic. In a kernel the record
 * costs nothing.
 *
 * @param x the first element
 * @param y the second element
 */
public record Long2(long x, long y) {
    /**
     * {@return two neighbouring elements}
     *
     * @param array a device array
     * @param index the index of the first element, a multiple of 2
     * @throws IllegalArgumentException if the index is no multiple of 2
     * @throws IndexOutOfBoundsException if the array lacks any of the elements
     */
    public static Long2 load(LongArray array, int index) {
        int at = Alignment.checked(index, 2);
        long last = array.get(at + 1);
        return new Long2(array.get(at), last);
    }

    /**
     * Writes two neighbouring elements, or none if it throws.
     *
     * @param array a device array
     * @param index the index of the first element, a multiple of 2
     * @throws IllegalArgumentException if the index is no multiple of 2
     * @throws IndexOutOfBoundsException if the array lacks any of the elements
     */
    public void store(LongArray array, int index) {
        int at = Alignment.checked(index, 2);
        array.set(at + 1, y);
        array.set(at, x);
    }

    /**
     * {@return two neighbouring elements}
     *
     * @param array a device array
     * @param index the index of the first element, a multiple of 2
     * @throws IllegalArgumentException if the index is no multiple of 2
     * @throws IndexOutOfBoundsException if the array lacks any of the elements
     */
    public static Long2 load(LongArray array, long index) {
        long at = Alignment.checked(index, 2);
        long last = array.get(at + 1);
        return new Long2(array.get(at), last);
    }

    /**
     * Writes two neighbouring elements, or none if it throws.
     *
     * @param array a device array
     * @param index the index of the first element, a multiple of 2
     * @throws IllegalArgumentException if the index is no multiple of 2
     * @throws IndexOutOfBoundsException if the array lacks any of the elements
     */
    public void store(LongArray array, long index) {
        long at = Alignment.checked(index, 2);
        array.set(at + 1, y);
        array.set(at, x);
    }

    /**
     * {@return two neighbouring elements}
     *
     * @param array a Java array or a shared array
     * @param index the index of the first element, a multiple of 2
     * @throws IllegalArgumentException if the index is no multiple of 2
     * @throws ArrayIndexOutOfBoundsException if the array lacks any of the elements
     */
    public static Long2 load(long[] array, int index) {
        int at = Alignment.checked(index, 2);
        long last = array[at + 1];
        return new Long2(array[at], last);
    }

    /**
     * Writes two neighbouring elements, or none if it throws.
     *
     * @param array a Java array or a shared array
     * @param index the index of the first element, a multiple of 2
     * @throws IllegalArgumentException if the index is no multiple of 2
     * @throws ArrayIndexOutOfBoundsException if the array lacks any of the elements
     */
    public void store(long[] array, int index) {
        int at = Alignment.checked(index, 2);
        array[at + 1] = y;
        array[at] = x;
    }
}
