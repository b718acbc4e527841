package dev.gatun;

import dev.gatun.jit.ir.Element;
import dev.gatun.runtime.backend.GroupItem;

/**
 * One item of a {@linkplain Device#launch(Grid, GroupKernel) launch over groups}: where it is, and its means of working
 * with the other items of its group. It may be passed to other methods, and is valid until the kernel returns. Along a
 * dimension that the grid lacks, positions are 0 and sizes are 1.
 *
 * {@snippet :
 * device.launch(Grid.of(n / 256, 256), item -> {        // reverses each run of 256 elements
 *     float[] tile = item.sharedFloats(256);
 *     tile[item.localX()] = x.get(item.globalX());
 *     item.barrier();
 *     x.set(item.globalX(), tile[255 - item.localX()]);
 * });
 * }
 *
 * <h2 id="shared">Shared arrays</h2>
 *
 * The items of a group that reach the same {@code shared} call get the same array, which starts as zeros and lasts as long
 * as the group. A method that is called from two places makes two arrays. The call must not be in a loop, and the length
 * must be a constant or follow from captured values and the group's size. Together, a kernel's shared arrays may take
 * {@link Device#maxSharedBytes()}. An element that one item writes and another touches needs a {@link #barrier()} between
 * the two, or {@link Atomics}.
 */
public final class WorkItem {
    private final GroupItem item;

    WorkItem(GroupItem item) {
        this.item = item;
    }

    /** {@return this item's position in its group along x, from 0} */
    public int localX() {
        return local(0);
    }

    /** {@return this item's position in its group along y, from 0} */
    public int localY() {
        return local(1);
    }

    /** {@return this item's position in its group along z, from 0} */
    public int localZ() {
        return local(2);
    }

    /** {@return the position of this item's group in the grid along x, from 0} */
    public int groupX() {
        return group(0);
    }

    /** {@return the position of this item's group in the grid along y, from 0} */
    public int groupY() {
        return group(1);
    }

    /** {@return the position of this item's group in the grid along z, from 0} */
    public int groupZ() {
        return group(2);
    }

    /** {@return this item's position among all items along x: {@code groupX() * groupSizeX() + localX()}} */
    public int globalX() {
        return group(0) * size(0) + local(0);
    }

    /** {@return this item's position among all items along y: {@code groupY() * groupSizeY() + localY()}} */
    public int globalY() {
        return group(1) * size(1) + local(1);
    }

    /** {@return this item's position among all items along z: {@code groupZ() * groupSizeZ() + localZ()}} */
    public int globalZ() {
        return group(2) * size(2) + local(2);
    }

    /** {@return the number of items in a group along x, which is a constant to the compiler} */
    public int groupSizeX() {
        return size(0);
    }

    /** {@return the number of items in a group along y, which is a constant to the compiler} */
    public int groupSizeY() {
        return size(1);
    }

    /** {@return the number of items in a group along z, which is a constant to the compiler} */
    public int groupSizeZ() {
        return size(2);
    }

    /** {@return the number of groups along x} */
    public int groupCountX() {
        return groupCount(0);
    }

    /** {@return the number of groups along y} */
    public int groupCountY() {
        return groupCount(1);
    }

    /** {@return the number of groups along z} */
    public int groupCountZ() {
        return groupCount(2);
    }

    /** {@return the number of items in the grid along x} */
    public int globalSizeX() {
        return groupCount(0) * size(0);
    }

    /** {@return the number of items in the grid along y} */
    public int globalSizeY() {
        return groupCount(1) * size(1);
    }

    /** {@return the number of items in the grid along z} */
    public int globalSizeZ() {
        return groupCount(2) * size(2);
    }

    /** {@return this item's number in its group, from 0, counting along x first, then y, then z} */
    public int localIndex() {
        return local(GroupItem.IN_GROUP);
    }

    /** {@return the number of items in a group, which is a constant to the compiler} */
    public int groupSize() {
        return size(GroupItem.IN_GROUP);
    }

    /** {@return this item's subgroup} */
    public Subgroup subgroup() {
        return new Subgroup(this);
    }

    /**
     * Waits until every item of this group is at this barrier or has ended. What they wrote before it, each can read after it.
     *
     * <p>A barrier may be in a loop, a branch or another method. All items that wait must do so at the same call, reached
     * through the same calls.
     *
     * @throws IllegalStateException from a launch on {@code cpu} or {@code jvm}, if the items of a group wait at
     *     different barriers; a GPU does not check that
     */
    public void barrier() {
        item.barrier();
    }

    /**
     * {@return this group's <a href="#shared">shared array</a> of {@code float} for this call}
     *
     * @param length the number of elements, the same for all items
     * @throws NegativeArraySizeException if the length is negative
     */
    public float[] sharedFloats(int length) {
        return (float[]) item.shared(Element.FLOAT, length);
    }

    /**
     * {@return this group's <a href="#shared">shared array</a> of {@code double} for this call}
     *
     * @param length the number of elements, the same for all items
     * @throws NegativeArraySizeException if the length is negative
     */
    public double[] sharedDoubles(int length) {
        return (double[]) item.shared(Element.DOUBLE, length);
    }

    /**
     * {@return this group's <a href="#shared">shared array</a> of {@code int} for this call}
     *
     * @param length the number of elements, the same for all items
     * @throws NegativeArraySizeException if the length is negative
     */
    public int[] sharedInts(int length) {
        return (int[]) item.shared(Element.INT, length);
    }

    /**
     * {@return this group's <a href="#shared">shared array</a> of {@code long} for this call}
     *
     * @param length the number of elements, the same for all items
     * @throws NegativeArraySizeException if the length is negative
     */
    public long[] sharedLongs(int length) {
        return (long[]) item.shared(Element.LONG, length);
    }

    /**
     * {@return this group's <a href="#shared">shared array</a> of {@code short} for this call}
     *
     * @param length the number of elements, the same for all items
     * @throws NegativeArraySizeException if the length is negative
     */
    public short[] sharedShorts(int length) {
        return (short[]) item.shared(Element.SHORT, length);
    }

    /**
     * {@return this group's <a href="#shared">shared array</a> of {@code byte} for this call}
     *
     * @param length the number of elements, the same for all items
     * @throws NegativeArraySizeException if the length is negative
     */
    public byte[] sharedBytes(int length) {
        return (byte[]) item.shared(Element.BYTE, length);
    }

    /**
     * Starts to copy four floats to a shared array. Until {@link #awaitCopies} has returned for this copy, the target's elements
     * hold anything and the source's must not be written. Other items need a barrier after that.
     *
     * <p>NVIDIA's GPUs from compute capability 8.0 on go on with the kernel meanwhile, if the source's address is a multiple of 16
     * bytes. In every other case the copy is done at once.
     *
     * @param source the array to read
     * @param from the index there of the first element
     * @param target the array to write
     * @param to the index there, a multiple of 4
     * @throws IndexOutOfBoundsException if an element is outside its array
     * @throws IllegalArgumentException if {@code to} is no multiple of 4
     */
    public void copyAsync(FloatArray source, long from, float[] target, int to) {
        TensorCores.copyOrLoad(source, from, target, to, target.length, 4, k -> target[to + k] = source.get(from + k));
    }

    /**
     * Starts to copy two doubles, as {@link #copyAsync(FloatArray, long, float[], int)} does floats.
     *
     * @param source the array to read
     * @param from the index there of the first element
     * @param target the array to write
     * @param to the index there, a multiple of 2
     * @throws IndexOutOfBoundsException if an element is outside its array
     * @throws IllegalArgumentException if {@code to} is no multiple of 2
     */
    public void copyAsync(DoubleArray source, long from, double[] target, int to) {
        TensorCores.copyOrLoad(source, from, target, to, target.length, 2, k -> target[to + k] = source.get(from + k));
    }

    /**
     * Starts to copy four ints, as {@link #copyAsync(FloatArray, long, float[], int)} does floats.
     *
     * @param source the array to read
     * @param from the index there of the first element
     * @param target the array to write
     * @param to the index there, a multiple of 4
     * @throws IndexOutOfBoundsException if an element is outside its array
     * @throws IllegalArgumentException if {@code to} is no multiple of 4
     */
    public void copyAsync(IntArray source, long from, int[] target, int to) {
        TensorCores.copyOrLoad(source, from, target, to, target.length, 4, k -> target[to + k] = source.get(from + k));
    }

    /**
     * Starts to copy two longs, as {@link #copyAsync(FloatArray, long, float[], int)} does floats.
     *
     * @param source the array to read
     * @param from the index there of the first element
     * @param target the array to write
     * @param to the index there, a multiple of 2
     * @throws IndexOutOfBoundsException if an element is outside its array
     * @throws IllegalArgumentException if {@code to} is no multiple of 2
     */
    public void copyAsync(LongArray source, long from, long[] target, int to) {
        TensorCores.copyOrLoad(source, from, target, to, target.length, 2, k -> target[to + k] = source.get(from + k));
    }

    /** Makes one <em>batch</em> of the asynchronous copies that this item has started since its last, even if there are none. */
    public void commitCopies() {
        if (TensorCores.present()) {
            TensorCores.commit();
        }
    }

    /**
     * Waits until this item's {@linkplain #commitCopies batches} of copies are done, except the newest.
     *
     * @param pending how many may still be running: a constant
     * @throws IllegalArgumentException if it is negative
     */
    public void awaitCopies(int pending) {
        if (TensorCores.constant(pending) < 0) {
            throw new IllegalArgumentException(pending + " batches of copies cannot be pending");
        }
        if (TensorCores.present()) {
            TensorCores.await(pending);
        }
    }

    /**
     * {@return the group's tile of IEEE halves for this call} The rules of {@link #sharedFloats} hold, and all sizes are constants.
     *
     * @param rows a positive multiple of 16
     * @param columns a positive multiple of 64
     * @param stages how many such matrices it holds
     * @throws IllegalArgumentException if the sizes are not as described
     */
    public Tile sharedHalfTile(int rows, int columns, int stages) {
        return Tile.of(this, false, rows, columns, stages);
    }

    /**
     * {@return the group's tile of bfloat16s for this call} It is otherwise like a {@linkplain #sharedHalfTile tile of halves}.
     *
     * @param rows a positive multiple of 16
     * @param columns a positive multiple of 64
     * @param stages how many such matrices it holds
     * @throws IllegalArgumentException if the sizes are not as described
     */
    public Tile sharedBFloat16Tile(int rows, int columns, int stages) {
        return Tile.of(this, true, rows, columns, stages);
    }

    /**
     * {@return this item's part of a new matrix of zeros that the group holds} The group has a multiple of 128 items, of which each
     * holds at most 128 elements.
     *
     * @param rows a constant, and a positive multiple of half the group's size
     * @param columns a constant, and a multiple of 16 from 16 to 256
     * @throws IllegalArgumentException if the sizes are not as described
     */
    public Fragment fragment(int rows, int columns) {
        return new Fragment(this, rows, columns);
    }

    // The compiler replaces these, like barrier and the shared arrays, by operations of its own. See GroupItem.

    short[] sharedTile(int length) {
        return sharedShorts(length);
    }

    int local(int which) {
        return item.local(which);
    }

    int group(int dimension) {
        return item.group(dimension);
    }

    int groupCount(int dimension) {
        return item.groupCount(dimension);
    }

    int size(int which) {
        return item.size(which);
    }

    int members() {
        return item.members();
    }

    int vote(boolean yes) {
        return item.vote(yes);
    }

    int exchange(int value, int from) {
        return item.exchange(value, from);
    }
}
