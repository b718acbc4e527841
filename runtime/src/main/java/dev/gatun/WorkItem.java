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

    // The compiler replaces these, like barrier and the shared arrays, by operations of its own. See GroupItem.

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
