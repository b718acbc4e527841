package dev.gatun.jit.ir;

/** The shape of the range of items that a function runs over. Its extents are in the first slots. */
public enum Space {
    LINE(1, Type.I32),
    PLANE(2, Type.I32),
    VOLUME(3, Type.I32),
    LONG_LINE(1, Type.I64),
    /** Groups of items. The extents count groups. */
    GRID(3, Type.I32);

    /** The slots that hold width, height and depth, as longs. An extent that the space lacks is 1. */
    public static final int EXTENT_SLOTS = 3;

    private final int dimensions;
    private final Type indexType;

    Space(int dimensions, Type indexType) {
        this.dimensions = dimensions;
        this.indexType = indexType;
    }

    public int dimensions() {
        return dimensions;
    }

    public Type indexType() {
        return indexType;
    }
}
