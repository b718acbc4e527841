/** Runs Java lambdas as native code on SIMD CPUs and on GPUs. Start with {@link dev.gatun}. */
module dev.gatun.runtime {
    requires dev.gatun.bindings;
    requires dev.gatun.jit;
    requires dev.gatun.x86;
    requires static jdk.jfr;
    requires net.bytebuddy;
    requires static org.jspecify;

    exports dev.gatun;
    exports dev.gatun.bind;
    exports dev.gatun.collectives;
    exports dev.gatun.compile;
    exports dev.gatun.cuda;
    exports dev.gatun.lanes;
    exports dev.gatun.tune;
    exports dev.gatun.dispatch;
    exports dev.gatun.ze;
}
