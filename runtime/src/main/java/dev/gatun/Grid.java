package dev.gatun;

import dev.gatun.runtime.backend.Groups;
import org.jspecify.annotations.Nullable;

/**
 * The items of a {@linkplain Device#launch(Grid, GroupKernel) launch over groups}: how many groups there are, and how many
 * items each has, in one to three dimensions. A grid without items runs nothing.
 *
 * <p>A group may have any shape with up to {@link Device#maxGroupSize()} items, and is fastest when its size along x is a
 * multiple of {@link Device#subgroupSize()}. A kernel is compiled for each group size that it is launched with. Along each
 * dimension, the number of groups must fit an {@code int}, and for a Java kernel so must the number of items.
 */
public final class Grid {
    private final Groups groups;
    private final int dimensions;

    private Grid(int dimensions, long x, long y, long z, int sizeX, int sizeY, int sizeZ) {
        this.dimensions = dimensions;
        this.groups = new Groups(count("x", x, sizeX), count("y", y, sizeY), count("z", z, sizeZ), sizeX, sizeY, sizeZ);
        if (z > 0 && x * y > Long.MAX_VALUE / z) {
            throw new IllegalArgumentException(
                    "A grid of " + x + " x " + y + " x " + z + " has more groups than a long can count");
        }
    }

    /**
     * {@return a grid of one dimension}
     *
     * @param groups the number of groups
     * @param size the number of items in each
     * @throws IllegalArgumentException if either is negative, or the number of groups is above {@link Integer#MAX_VALUE}
     */
    public static Grid of(long groups, int size) {
        return new Grid(1, groups, 1, 1, size, 1, 1);
    }

    /**
     * {@return a grid of two dimensions}
     *
     * @param groupsX the number of groups along x
     * @param groupsY the number of groups along y
     * @param sizeX the number of items in a group along x
     * @param sizeY the number of items in a group along y
     * @throws IllegalArgumentException if a number is negative, or a dimension has more than {@link Integer#MAX_VALUE} groups
     */
    public static Grid of(long groupsX, long groupsY, int sizeX, int sizeY) {
        return new Grid(2, groupsX, groupsY, 1, sizeX, sizeY, 1);
    }

    /**
     * {@return a grid of three dimensions}
     *
     * @param groupsX the number of groups along x
     * @param groupsY the number of groups along y
     * @param groupsZ the number of groups along z
     * @param sizeX the number of items in a group along x
     * @param sizeY the number of items in a group along y
     * @param sizeZ the number of items in a group along z
     * @throws IllegalArgumentException if a number is negative, a dimension has more than {@link Integer#MAX_VALUE} groups, or there are more than {@link Long#MAX_VALUE} groups
     */
    public static Grid of(long groupsX, long groupsY, long groupsZ, int sizeX, int sizeY, int sizeZ) {
        return new Grid(3, groupsX, groupsY, groupsZ, sizeX, sizeY, sizeZ);
    }

    /**
     * {@return the smallest grid of one dimension with at least so many items} The kernel has to skip those left over.
     *
     * @param items the number of items needed
     * @param size the number of items in a group
     * @throws IllegalArgumentException if the size is not positive, or as for {@link #of(long, int)}
     */
    public static Grid covering(long items, int size) {
        return of(cover(items, size), size);
    }

    /**
     * {@return the smallest grid that covers a rectangle} The kernel has to skip the items outside it.
     *
     * @param width the number of items needed along x
     * @param height the number of items needed along y
     * @param sizeX the number of items in a group along x
     * @param sizeY the number of items in a group along y
     * @throws IllegalArgumentException if a size is not positive, or as for {@link #of(long, long, int, int)}
     */
    public static Grid covering(long width, long height, int sizeX, int sizeY) {
        return of(cover(width, sizeX), cover(height, sizeY), sizeX, sizeY);
    }

    /**
     * {@return the smallest grid that covers a box} The kernel has to skip the items outside it.
     *
     * @param width the number of items needed along x
     * @param height the number of items needed along y
     * @param depth the number of items needed along z
     * @param sizeX the number of items in a group along x
     * @param sizeY the number of items in a group along y
     * @param sizeZ the number of items in a group along z
     * @throws IllegalArgumentException if a size is not positive, or as for {@link #of(long, long, long, int, int, int)}
     */
    public static Grid covering(long width, long height, long depth, int sizeX, int sizeY, int sizeZ) {
        return of(cover(width, sizeX), cover(height, sizeY), cover(depth, sizeZ), sizeX, sizeY, sizeZ);
    }

    /** {@return the number of groups} */
    public long groupCount() {
        return groups.count();
    }

    /** {@return the number of items in a group} */
    public long groupSize() {
        return groups.size();
    }

    /** {@return whether the other is a grid with the same groups} */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Grid that && groups.equals(that.groups);
    }

    @Override
    public int hashCode() {
        return groups.hashCode();
    }

    /** {@return a description, such as {@code 4 x 2 groups of 16 x 16 items}} */
    @Override
    public String toString() {
        return describe(groups.countX(), groups.countY(), groups.countZ()) + " groups of " + describeSize() + " items";
    }

    Groups groups() {
        return groups;
    }

    /** Throws unless every position that a {@link WorkItem} gives fits an int. */
    void checkPositions() {
        long widest = Math.max(
                (long) groups.countX() * groups.sizeX(),
                Math.max((long) groups.countY() * groups.sizeY(), (long) groups.countZ() * groups.sizeZ()));
        if (widest > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "A grid of " + this + " has " + widest + " items along one dimension: the limit is "
                            + Integer.MAX_VALUE + ". Use another dimension, or let each item loop.");
        }
    }

    String describeSize() {
        return describe(groups.sizeX(), groups.sizeY(), groups.sizeZ());
    }

    private String describe(int x, int y, int z) {
        return x + (dimensions > 1 ? " x " + y : "") + (dimensions > 2 ? " x " + z : "");
    }

    private static int count(String axis, long groups, int size) {
        if (groups < 0 || size < 0) {
            throw new IllegalArgumentException("A grid cannot have " + groups + " groups of " + size + " items along "
                    + axis + ": a number is negative");
        }
        if (groups > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "A grid cannot have " + groups + " groups along " + axis + ": the limit is " + Integer.MAX_VALUE);
        }
        return (int) groups;
    }

    private static long cover(long items, int size) {
        if (items < 0 || size <= 0) {
            throw new IllegalArgumentException("Groups of " + size + " cannot cover " + items + " items");
        }
        return Math.ceilDiv(items, size);
    }
}
