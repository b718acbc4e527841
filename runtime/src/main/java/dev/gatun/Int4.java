package dev.gatun;

/**
 * Four {@code int} values that a GPU loads or stores as one access of 16 bytes, which is not atomic. In a kernel the record
 * costs nothing.
 *
 * @param x the first element
 * @param y the second element
 * @param z the third element
 * @param w the fourth element
 */
public record Int4(int x, int y, int z, int w) {
    /**
     * {@return four neighbouring elements}
     *
     * @param array a device array
     * @param index the index of the first element, a multiple of 4
     * @throws IllegalArgumentException if the index is no multiple of 4
     * @throws IndexOutOfBoundsException if the array lacks any of the elements
     */
    public static Int4 load(IntArray array, int index) {
        int at = Alignment.checked(index, 4);
        int last = array.get(at + 3);
        return new Int4(array.get(at), array.get(at + 1), array.get(at + 2), last);
    }

    /**
     * Writes four neighbouring elements, or none if it throws.
     *
     * @param array a device array
     * @param index the index of the first element, a multiple of 4
     * @throws IllegalArgumentException if the index is no multiple of 4
     * @throws IndexOutOfBoundsException if the array lacks any of the elements
     */
    public void store(IntArray array, int index) {
        int at = Alignment.checked(index, 4);
        array.set(at + 3, w);
        array.set(at, x);
        array.set(at + 1, y);
        array.set(at + 2, z);
    }

    /**
     * {@return four neighbouring elements}
     *
     * @param array a device array
     * @param index the index of the first element, a multiple of 4
     * @throws IllegalArgumentException if the index is no multiple of 4
     * @throws IndexOutOfBoundsException if the array lacks any of the elements
     */
    public static Int4 load(IntArray array, long index) {
        long at = Alignment.checked(index, 4);
        int last = array.get(at + 3);
        return new Int4(array.get(at), array.get(at + 1), array.get(at + 2), last);
    }

    /**
     * Writes four neighbouring elements, or none if it throws.
     *
     * @param array a device array
     * @param index the index of the first element, a multiple of 4
     * @throws IllegalArgumentException if the index is no multiple of 4
     * @throws IndexOutOfBoundsException if the array lacks any of the elements
     */
    public void store(IntArray array, long index) {
        long at = Alignment.checked(index, 4);
        array.set(at + 3, w);
        array.set(at, x);
        array.set(at + 1, y);
        array.set(at + 2, z);
    }

    /**
     * {@return four neighbouring elements}
     *
     * @param array a Java array or a shared array
     * @param index the index of the first element, a multiple of 4
     * @throws IllegalArgumentException if the index is no multiple of 4
     * @throws ArrayIndexOutOfBoundsException if the array lacks any of the elements
     */
    public static Int4 load(int[] array, int index) {
        int at = Alignment.checked(index, 4);
        int last = array[at + 3];
        return new Int4(array[at], array[at + 1], array[at + 2], last);
    }

    /**
     * Writes four neighbouring elements, or none if it throws.
     *
     * @param array a Java array or a shared array
     * @param index the index of the first element, a multiple of 4
     * @throws IllegalArgumentException if the index is no multiple of 4
     * @throws ArrayIndexOutOfBoundsException if the array lacks any of the elements
     */
    public void store(int[] array, int index) {
        int at = Alignment.checked(index, 4);
        array[at + 3] = w;
        array[at] = x;
        array[at + 1] = y;
        array[at + 2] = z;
    }
}
