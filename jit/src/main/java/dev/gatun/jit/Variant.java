package dev.gatun.jit;

import dev.gatun.jit.ir.Function;
import dev.gatun.jit.range.Formulas;
import java.util.BitSet;

/** A kernel's code for the launches in which certain checks cannot fail. */
public final class Variant {
    private final Function function;
    private final BitSet assumed;
    final int firstDerived;
    final Formulas derived;

    Variant(Function function, BitSet assumed, int firstDerived, Formulas derived) {
        this.function = function;
        this.assumed = assumed;
        this.firstDerived = firstDerived;
        this.derived = derived;
    }

    /** The code, with its blocks in reverse postorder. Callers must not change it. */
    public Function function() {
        return function;
    }

    /** The checks that were dropped. Callers must not change it. */
    public BitSet assumed() {
        return assumed;
    }

    /** Whether the code is right for a launch with these proven checks. */
    public boolean runsWith(BitSet proven) {
        for (int k = assumed.nextSetBit(0); k >= 0; k = assumed.nextSetBit(k + 1)) {
            if (!proven.get(k)) return false;
        }
        return true;
    }

    /** How many words the parameter block has. */
    public int slotCount() {
        return firstDerived + derived.count();
    }
}
