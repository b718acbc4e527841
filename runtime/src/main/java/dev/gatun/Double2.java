package dev.gatun;

/**
 * Two {@code double} values that a GPU loads or stores as one access of 16 bytes, which is not atomic. In a kernel the record
 * costs nothing.
 *
 * @param x the first element
 * @param y the second element
 */
public record Double2(double x, double y) {
    /**
     * {@return two neighbouring elements}
     *
     * @param array a device array
     * @param index the index of the first element, a multiple of 2
     * @throws IllegalArgumentException if the index is no multiple of 2
     * @throws IndexOutOfBoundsException if the array lacks any of the elements
     */
    public static Double2 load(DoubleArray array, int index) {
        int at = Alignment.checked(index, 2);
        double last = array.get(at + 1);
        return new Double2(array.get(at), last);
    }

    /**
     * Writes two neighbouring elements, or none if it throws.
     *
     * @param array a device array
     * @param index the index of the first element, a multiple of 2
     * @throws IllegalArgumentException if the index is no multiple of 2
     * @throws IndexOutOfBoundsException if the array lacks any of the elements
     */
    public void store(DoubleArray array, int index) {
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
    public static Double2 load(DoubleArray array, long index) {
        long at = Alignment.checked(index, 2);
        double last = array.get(at + 1);
        return new Double2(array.get(at), last);
    }

    /**
     * Writes two neighbouring elements, or none if it throws.
     *
     * @param array a device array
     * @param index the index of the first element, a multiple of 2
     * @throws IllegalArgumentException if the index is no multiple of 2
     * @throws IndexOutOfBoundsException if the array lacks any of the elements
     */
    public void store(DoubleArray array, long index) {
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
    public static Double2 load(double[] array, int index) {
        int at = Alignment.checked(index, 2);
        double last = array[at + 1];
        return new Double2(array[at], last);
    }

    /**
     * Writes two neighbouring elements, or none if it throws.
     *
     * @param array a Java array or a shared array
     * @param index the index of the first element, a multiple of 2
     * @throws IllegalArgumentException if the index is no multiple of 2
     * @throws ArrayIndexOutOfBoundsException if the array lacks any of the elements
     */
    public void store(double[] array, int index) {
        int at = Alignment.checked(index, 2);
        array[at + 1] = y;
        array[at] = x;
    }
}
