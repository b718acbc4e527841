package dev.gatun.jit;

import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.range.Formulas;
import java.io.DataOutput;
import java.io.IOException;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A kernel's code for the launches in which certain checks cannot fail. */
public final class Variant {
    private final @Nullable Function function;
    private final Setting setting;
    private final BitSet assumed;
    final int firstDerived;
    final Formulas derived;

    Variant(@Nullable Function function, Setting setting, BitSet assumed, int firstDerived, Formulas derived) {
        this.function = function;
        this.setting = setting;
        this.assumed = assumed;
        this.firstDerived = firstDerived;
        this.derived = derived;
    }

    /** The code, with its blocks in reverse postorder. Callers must not change it. A restored variant has none. */
    public Function function() {
        return Objects.requireNonNull(function);
    }

    /** The same without the IR, as a launch needs it. */
    public Variant withoutFunction() {
        return new Variant(null, setting, assumed, firstDerived, derived);
    }

    public Setting setting() {
        return setting;
    }

    /** Writes what a launch needs beside the machine code, for {@link Kernel#restoreVariant}. */
    public void write(DataOutput out) throws IOException {
        derived.write(out);
    }

    /** The checks that were dropped. Callers must not change it. */
    public BitSet assumed() {
        return assumed;
    }

    /** How many words the parameter block has. */
    public int slotCount() {
        return firstDerived + derived.count();
    }
}
