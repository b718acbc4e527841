package dev.gatun.x86;

/** The instruction sets that kernels are compiled for, from the narrowest to the widest. */
public enum Isa {
    AVX2("AVX2", 8),
    AVX512("AVX-512", 16);

    private final String title;
    private final int lanes;

    Isa(String title, int lanes) {
        this.title = title;
        this.lanes = lanes;
    }

    /** How many items run at once. A range whose ends are multiples of this needs no masks. */
    public int lanes() {
        return lanes;
    }

    /** The size of a vector register. */
    public int vectorBytes() {
        return lanes * Integer.BYTES;
    }

    @Override
    public String toString() {
        return title;
    }
}
