/** Compiles the IR to x86-64 machine code. Only Gatun's own modules use it. */
@SuppressWarnings("module") // The module that it exports to is built after it.
module dev.gatun.x86 {
    requires dev.gatun.jit;
    requires static org.jspecify;

    exports dev.gatun.x86 to
            dev.gatun.runtime;
}
