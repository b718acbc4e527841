package dev.gatun;

/**
 * Four {@code float} values that a GPU loads or stores as one access of 16 bytes, which is not atomic. In a kernel the record
 * costs nothing.
 *
 * @param x the first element
 * @param y the second element
 * @param z the third element
 * @param w the fourth element
 */
public record Float4(float x, float y, float z, float w) {
    /**
     * {@return four neighbouring elements}
     *
     * @param array a device array
     * @param index the index of the first element, a multiple of 4
     * @throws IllegalArgumentException if the index is no multiple of 4
     * @throws IndexOutOfBoundsException if the array lacks any of the elements
     */
    public static Float4 load(FloatArray array, int index) {
        int at = Alignment.checked(index, 4);
        float last = array.get(at + 3);
        return new Float4(array.get(at), array.get(at + 1), array.get(at + 2), last);
    }

    /**
     * Writes four neighbouring elements, or none if it throws.
     *
     * @param array a device array
     * @param index the index of the first element, a multiple of 4
     * @throws IllegalArgumentException if the index is no multiple of 4
     * @throws IndexOutOfBoundsException if the array lacks any of the elements
     */
    public void store(FloatArray array, int index) {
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
    public static Float4 load(FloatArray array, long index) {
        long at = Alignment.checked(index, 4);
        float last = array.get(at + 3);
        return new Float4(array.get(at), array.get(at + 1), array.get(at + 2), last);
    }

    /**
     * Writes four neighbouring elements, or none if it throws.
     *
     * @param array a device array
     * @param index the index of the first element, a multiple of 4
     * @throws IllegalArgumentException if the index is no multiple of 4
     * @throws IndexOutOfBoundsException if the array lacks any of the elements
     */
    public void store(FloatArray array, long index) {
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
    public static Float4 load(float[] array, int index) {
        int at = Alignment.checked(index, 4);
        float last = array[at + 3];
        return new Float4(array[at], array[at + 1], array[at + 2], last);
    }

    /**
     * Writes four neighbouring elements, or none if it throws.
     *
     * @param array a Java array or a shared array
     * @param index the index of the first element, a multiple of 4
     * @throws IllegalArgumentException if the index is no multiple of 4
     * @throws ArrayIndexOutOfBoundsException if the array lacks any of the elements
     */
    public void store(float[] array, int index) {
        int at = Alignment.checked(index, 4);
        array[at + 3] = w;
        array[at] = x;
        array[at + 1] = y;
        array[at + 2] = z;
    }
}
