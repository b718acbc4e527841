package dev.gatun.pauli.store;

/** How many buckets there are, as a power of two, and how many terms each has room for. */
record Layout(int bits, int capacity) {
    /** {@link Select} reads so many slots at once. */
    private static final int RUN = Long.SIZE;

    /** Up to here storage doubles. Beyond, it grows by a quarter, since the old and the new exist together for a moment. */
    static final long SMALL_PLACES = 1 << 15;

    /** A layout with some room to spare, in at least 2^bits buckets, if so many would hold this many terms in the fullest. */
    static Layout around(int bits, double fullest) {
        double wanted = Math.max(RUN, fullest * (Math.scalb(fullest, bits) < SMALL_PLACES ? 2 : 1.25));
        return wanted <= Buckets.MOST_CAPACITY
                ? new Layout(bits, Math.ceilDiv((int) wanted, RUN) * RUN)
                : around(bits + 1, fullest / 2 + 0.7 * Math.sqrt(fullest));
    }

    /** A layout for so many terms, in at least 2^bits buckets. The counts of buckets vary as Poisson's do. */
    static Layout holding(long terms, int bits) {
        double mean = Math.scalb((double) terms, -bits);
        return around(bits, mean + (bits == 0 ? 0 : 3 * Math.sqrt(mean)));
    }
}
