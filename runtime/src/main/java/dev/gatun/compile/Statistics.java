package dev.gatun.compile;

/**
 * What a {@link StatisticsCollector} had counted at one moment.
 *
 * @param kernels the kernels, each counted once for each device and variant
 * @param tuning the tuning keys
 */
public record Statistics(Kernels kernels, Tuning tuning) {
    /**
     * Each registered kernel settles as exactly one of compiled, loaded, failed and abandoned. One that is compiled or loaded
     * may afterwards be refused or stored.
     *
     * @param registered queued, or wanted by a launch while neither loaded nor queued; again on a retry
     * @param compiled made by the compiler
     * @param loaded read from the store
     * @param failed refused by the compiler
     * @param abandoned dropped unsettled, since its batch threw or its device closed
     * @param refused not accepted by the device
     * @param stored written to the store
     */
    public record Kernels(
            long registered, long compiled, long loaded, long failed, long abandoned, long refused, long stored) {
        /** {@return how many have settled} */
        public long settled() {
            return compiled + loaded + failed + abandoned;
        }
    }

    /**
     * Each registered key settles as exactly one of measured, failed and abandoned. One that is measured may afterwards be
     * persisted.
     *
     * @param registered gathered under {@link ProcessMode#COMPILE_ONLY}, or measured without that
     * @param measured given a ranking
     * @param failed without a candidate that worked
     * @param abandoned dropped unsettled, since its measurement threw or its device closed
     * @param persisted written to the store
     */
    public record Tuning(long registered, long measured, long failed, long abandoned, long persisted) {
        /** {@return how many have settled} */
        public long settled() {
            return measured + failed + abandoned;
        }
    }
}
