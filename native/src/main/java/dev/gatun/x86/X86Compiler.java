package dev.gatun.x86;

import dev.gatun.jit.flow.Verifier;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.opt.Optimiser;
import dev.gatun.x86.alloc.Allocator;
import dev.gatun.x86.encode.Assembler;
import dev.gatun.x86.encode.Layout;
import dev.gatun.x86.encode.Lister;
import dev.gatun.x86.machine.Program;
import dev.gatun.x86.select.Selector;
import dev.gatun.x86.simd.RangeLoop;
import java.util.List;

/** Compiles a kernel for x86-64 with one of the vector instruction sets. */
public final class X86Compiler {
    private X86Compiler() {}

    /**
     * Compiles the function of one item, which is not changed, to code that runs a range of them as {@link Abi} says.
     *
     * @param slotCount how many slots the caller writes to the arena
     */
    public static Image compile(Function item, int slotCount, Isa isa) {
        return assemble(simdForm(item, isa), slotCount, isa);
    }

    /** The code that {@link #compile} gives, as text. */
    public static List<ListingLine> list(Function item, int slotCount, Isa isa) {
        Lister lister = new Lister(isa);
        Layout.write(program(simdForm(item, isa), slotCount, isa), lister);
        return lister.lines();
    }

    /** Compiles a function that is in SIMD form already, as any without checks or coordinates is. */
    static Image assemble(Function function, int slotCount, Isa isa) {
        Program program = program(function, slotCount, isa);
        Assembler assembler = new Assembler(isa);
        Layout.write(program, assembler);
        return new Image(assembler.finish(program.constants()), program.arenaBytes());
    }

    private static Function simdForm(Function item, Isa isa) {
        Function simd = RangeLoop.around(item, isa);
        Optimiser.clean(simd);
        Optimiser.hoist(simd);
        return simd;
    }

    private static Program program(Function function, int slotCount, Isa isa) {
        assert Verifier.verify(function);
        Program program = Selector.select(function, Abi.slotOffset(slotCount), isa);
        Allocator.run(program);
        return program;
    }
}
