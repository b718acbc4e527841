package dev.gatun.x86.machine;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A block of instructions. With two exits, the first is taken if the condition holds of the flags that it leaves. */
public final class MachineBlock {
    /** An edge, with a value for each parameter of its target, and later the moves that put them there. */
    public record Exit(MachineBlock source, MachineBlock target, List<Integer> arguments, List<Instruction> moves) {}

    /** The place in {@link Program#blocks}. */
    public final int number;

    public final boolean cold;
    public final List<Integer> parameters = new ArrayList<>();
    public final List<Instruction> instructions = new ArrayList<>();
    public final List<Exit> exits = new ArrayList<>();
    public final List<Exit> incoming = new ArrayList<>();
    public Condition condition = Condition.NE;
    /** The header of the innermost loop around this block, which a header is of itself. */
    public @Nullable MachineBlock loop;
    /** For a header, the last block of its loop. */
    public @Nullable MachineBlock loopEnd;

    MachineBlock(int number, boolean cold) {
        this.number = number;
        this.cold = cold;
    }

    public void exitTo(MachineBlock target, List<Integer> arguments) {
        Exit exit = new Exit(this, target, arguments, new ArrayList<>());
        exits.add(exit);
        target.incoming.add(exit);
    }
}
