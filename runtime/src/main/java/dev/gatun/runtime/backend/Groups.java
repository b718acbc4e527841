package dev.gatun.runtime.backend;

/** How many groups a launch has along each dimension, and how many items each has. No number is negative. */
public record Groups(int countX, int countY, int countZ, int sizeX, int sizeY, int sizeZ) {
    /** The most items in a group, on every device whose hardware has no lower limit. */
    public static final int MAX_SIZE = 1024;

    public long count() {
        return (long) countX * countY * countZ;
    }

    /** The number of items in a group, or {@link Long#MAX_VALUE} if that is more. */
    public long size() {
        long layer = (long) sizeX * sizeY;
        return sizeZ > 0 && layer > Long.MAX_VALUE / sizeZ ? Long.MAX_VALUE : layer * sizeZ;
    }
}
