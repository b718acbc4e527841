package dev.gatun.jit.ir;

/**
 * What a launch fixes of its kernel's code, apart from the captured values.
 *
 * <p>The items of a group are numbered x + sizeX * (y + sizeY * z), and a subgroup is a run of those numbers. Outside
 * {@link Space#GRID} every size is 1.
 *
 * @param subgroupSize a power of two up to 32
 * @param tensorCores whether the device has {@link Op#PRODUCT} and {@link Op#COPY}
 * @param fastMath whether floating results may differ from Java's
 * @param unchecked whether indexes are trusted
 */
public record Setting(
        Space space,
        int sizeX,
        int sizeY,
        int sizeZ,
        int subgroupSize,
        boolean tensorCores,
        boolean fastMath,
        boolean unchecked) {
    /** The {@link Op#LOCAL} that is the item's number in its group. Those below it are its coordinates there. */
    public static final int ITEM = 3;

    /** The {@link Op#LOCAL} that is the item's place in its subgroup. */
    public static final int LANE = 4;

    /** The {@link Op#LOCAL} that is the subgroup's number in its group. */
    public static final int SUBGROUP = 5;

    /** No groups, Java's arithmetic, and every check. */
    public static Setting of(Space space) {
        return new Setting(space, 1, 1, 1, 1, false, false, false);
    }

    /** The same launch on a device with the given subgroups and perhaps tensor cores, which only a grid has. */
    public Setting withSubgroups(int size, boolean tensorCores) {
        return space == Space.GRID
                ? new Setting(space, sizeX, sizeY, sizeZ, size, tensorCores, fastMath, unchecked)
                : this;
    }

    /** As {@code equals}, without the cost of linking that at start-up. */
    public boolean isSame(Setting other) {
        return other.has(space, sizeX, sizeY, sizeZ, fastMath, unchecked)
                && subgroupSize == other.subgroupSize
                && tensorCores == other.tensorCores;
    }

    /** Whether it has these components, whatever its subgroups are. */
    public boolean has(Space space, int sizeX, int sizeY, int sizeZ, boolean fastMath, boolean unchecked) {
        boolean sized = this.sizeX == sizeX && this.sizeY == sizeY && this.sizeZ == sizeZ;
        return sized && this.space == space && this.fastMath == fastMath && this.unchecked == unchecked;
    }

    /** How many items a group has. */
    public int items() {
        return sizeX * sizeY * sizeZ;
    }

    /** How many subgroups a group has. The last may lack items. */
    public int subgroups() {
        return Math.ceilDiv(items(), subgroupSize);
    }

    /** The bit mask of a subgroup that lacks no item. */
    public int allMembers() {
        return -1 >>> (Integer.SIZE - subgroupSize);
    }

    /** {@code LOCAL.k} is the item's number divided by this, modulo {@link #extent}. */
    public int divisor(int k) {
        return switch (k) {
            case 1 -> sizeX;
            case 2 -> sizeX * sizeY;
            case SUBGROUP -> subgroupSize;
            default -> 1;
        };
    }

    /** How many values {@code LOCAL.k} can have. */
    public int extent(int k) {
        return switch (k) {
            case 0 -> sizeX;
            case 1 -> sizeY;
            case 2 -> sizeZ;
            case LANE -> subgroupSize;
            case SUBGROUP -> subgroups();
            default -> items();
        };
    }

    /** Whether {@code LOCAL.k} needs its modulus, since the quotient can reach it. */
    public boolean wraps(int k) {
        return divisor(k) * extent(k) < items();
    }
}
