/** The raw native functions that Gatun calls. Their misuse can crash the JVM. */
module dev.gatun.bindings {
    requires static org.jspecify;

    exports dev.gatun.bindings;
    exports dev.gatun.bindings.cuda;
    exports dev.gatun.bindings.libc;
    exports dev.gatun.bindings.mpich;
    exports dev.gatun.bindings.nvrtc;
    exports dev.gatun.bindings.openmpi;
    exports dev.gatun.bindings.ze;
}
