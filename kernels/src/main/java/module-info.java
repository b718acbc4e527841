/** Reductions, scans, sorts, matrix products and random numbers for every device. Start with {@link dev.gatun.kernels}. */
module dev.gatun.kernels {
    requires transitive dev.gatun.runtime;
    requires static org.jspecify;

    exports dev.gatun.kernels;

    opens dev.gatun.kernels to
            dev.gatun.runtime;

    provides dev.gatun.dispatch.OperationProvider with
            dev.gatun.kernels.KernelOperations;
}
