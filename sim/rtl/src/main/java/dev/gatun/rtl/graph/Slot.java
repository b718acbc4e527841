package dev.gatun.rtl.graph;

/** A number of up to 64 bits in the state, or an array of them. The bits above its width are always zero. */
public final class Slot {
    private final int width;
    private final int length;
    private int offset = -1;

    public Slot(int width, int length) {
        this.width = width;
        this.length = length;
    }

    public int width() {
        return width;
    }

    public int length() {
        return length;
    }

    public boolean isPlaced() {
        return offset >= 0;
    }

    public int offset() {
        return offset;
    }

    public Slot placeAt(int offset) {
        this.offset = offset;
        return this;
    }
}
