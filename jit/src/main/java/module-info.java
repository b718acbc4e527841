/** The IR, the bytecode lifter, the optimiser, and the PTX and SPIR-V emitters. Only Gatun's own modules use it. */
@SuppressWarnings("module") // The modules that it exports to are built after it.
module dev.gatun.jit {
    requires org.objectweb.asm;
    requires org.objectweb.asm.tree;
    requires static org.jspecify;

    exports dev.gatun.jit to
            dev.gatun.runtime;
    exports dev.gatun.jit.flow to
            dev.gatun.runtime,
            dev.gatun.x86;
    exports dev.gatun.jit.ir to
            dev.gatun.runtime,
            dev.gatun.x86;
    exports dev.gatun.jit.lift to
            dev.gatun.runtime,
            dev.gatun.x86;
    exports dev.gatun.jit.math to
            dev.gatun.runtime;
    exports dev.gatun.jit.opt to
            dev.gatun.runtime,
            dev.gatun.x86;
    exports dev.gatun.jit.ptx to
            dev.gatun.runtime;
    exports dev.gatun.jit.range to
            dev.gatun.x86;
    exports dev.gatun.jit.spirv to
            dev.gatun.runtime;
}
