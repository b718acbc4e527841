package dev.gatun.x86;

import dev.gatun.jit.flow.Verifier;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.opt.Optimiser;
import dev.gatun.x86.alloc.Allocator;
import dev.gatun.x86.encode.Layout;
import dev.gatun.x86.machine.Program;
import dev.gatun.x86.select.Selector;
import dev.gatun.x86.simd.RangeLoop;

/** Compiles a kernel for x86-64 with one of the vector instruction sets. */
public final class X86Compiler {
    private X86Compiler() {}

    /**
     * Compiles the function of one item, which is not changed, to code that runs a range of them as {@link Abi} says.
     *
     * @param slotCount how many slots the caller writes to the arena
     */
    public static Image compile(Function item, int slotCount, Isa isa) {
        Function simd = RangeLoop.around(item, isa);
        Optimiser.clean(simd);
        Optimiser.hoist(simd);
        return assemble(simd, slotCount, isa);
    }

    /** Compiles a function that is in SIMD form already, as any without checks or coordinates is. */
    static Image assemble(Function function, int slotCount, Isa isa) {
        assert Verifier.verify(function);
        Program program = Selector.select(function, Abi.slotOffset(slotCount), isa);
        Allocator.run(program);
        return new Image(Layout.encode(program), program.arenaBytes());
    }
}
