package dev.gatun.x86;

import dev.gatun.jit.flow.Verifier;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.opt.Optimiser;
import dev.gatun.x86.alloc.Allocator;
import dev.gatun.x86.encode.Assembler;
import dev.gatun.x86.encode.Layout;
import dev.gatun.x86.encode.Lister;
import dev.gatun.x86.machine.Program;
import dev.gatun.x86.select.Selector;
import dev.gatun.x86.simd.Displacements;
import dev.gatun.x86.simd.GroupLoop;
import dev.gatun.x86.simd.RangeLoop;
import dev.gatun.x86.simd.Workspace;
import java.util.List;

/** Compiles a kernel for x86-64 with one of the vector instruction sets. */
public final class X86Compiler {
    private X86Compiler() {}

    /**
     * Compiles the function of one item, which is not changed, to code that runs a range of them as {@link Abi} says.
     *
     * @param slotCount how many slots the caller writes to the arena
     * @param quickGathers as {@link Features#gathersQuickly} says
     */
    public static Image compile(Function item, int slotCount, Isa isa, boolean quickGathers) {
        return assemble(lower(item, slotCount, isa, quickGathers), isa);
    }

    /** The code that {@link #compile} gives, as text. */
    public static List<ListingLine> list(Function item, int slotCount, Isa isa, boolean quickGathers) {
        Lister lister = new Lister(isa);
        Layout.write(lower(item, slotCount, isa, quickGathers), lister);
        return lister.lines();
    }

    /** Compiles a function that is in SIMD form already, as any without checks or coordinates is. */
    static Image assemble(Function function, int slotCount, Isa isa) {
        return assemble(program(function, Abi.slotOffset(slotCount), isa), isa);
    }

    private static Image assemble(Program program, Isa isa) {
        Assembler assembler = new Assembler(isa);
        Layout.write(program, assembler);
        return new Image(assembler.finish(program.constants()), program.arenaBytes());
    }

    private static Program lower(Function item, int slotCount, Isa isa, boolean quickGathers) {
        Workspace workspace = new Workspace(Abi.slotOffset(slotCount));
        Function simd = item.space() == Space.GRID
                ? GroupLoop.around(item, isa, workspace)
                : RangeLoop.around(item, isa, quickGathers, workspace);
        Optimiser.clean(simd);
        Displacements.extract(simd);
        Optimiser.hoist(simd);
        return program(simd, workspace.end(), isa);
    }

    private static Program program(Function function, int arenaStart, Isa isa) {
        assert Verifier.verify(function);
        Program program = Selector.select(function, arenaStart, isa);
        Allocator.run(program);
        return program;
    }
}
