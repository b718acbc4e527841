/** The raw native functions that Gatun calls. Their misuse can crash the JVM. */
@SuppressWarnings("module") // The module that it exports to is built after it.
module dev.gatun.bindings {
    requires static org.jspecify;

    exports dev.gatun.bindings to
            dev.gatun.runtime;
    exports dev.gatun.bindings.cuda;
    exports dev.gatun.bindings.libc to
            dev.gatun.runtime;
    exports dev.gatun.bindings.mpich to
            dev.gatun.runtime;
    exports dev.gatun.bindings.nvrtc;
    exports dev.gatun.bindings.openmpi to
            dev.gatun.runtime;
    exports dev.gatun.bindings.ze;
}
