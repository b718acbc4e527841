package dev.gatun.jit;

import dev.gatun.jit.flow.Verifier;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Copier;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.lift.ArrayUse;
import dev.gatun.jit.lift.FaultSite;
import dev.gatun.jit.lift.Intrinsics;
import dev.gatun.jit.lift.Lifted;
import dev.gatun.jit.lift.Lifter;
import dev.gatun.jit.lift.Refusal;
import dev.gatun.jit.lift.SharedMemory;
import dev.gatun.jit.opt.HoistToHost;
import dev.gatun.jit.opt.Optimiser;
import dev.gatun.jit.range.Formulas;
import dev.gatun.jit.range.RangeProgram;
import java.lang.reflect.AccessibleObject;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A lambda, lifted and optimised for one shape of captured values: the classes of the objects that it reads, and which
 * of them are null. It is immutable, and holds no captured object.
 */
public final class Kernel {
    private final Lifted lifted;
    private final RangeProgram ranges;

    private final @Nullable Formulas sharedBytes;

    private Kernel(Lifted lifted) {
        this.lifted = lifted;
        boolean shares = lifted.function().has(Op.SHARE);
        if (shares) SharedMemory.refuseLoops(lifted.function());
        Optimiser.general(lifted.function());
        sharedBytes = shares ? SharedMemory.place(lifted.function()) : null;
        if (shares) Optimiser.general(lifted.function());
        assert Verifier.verify(lifted.function());
        ranges = RangeProgram.of(lifted.function());
    }

    /**
     * Lifts the one abstract method of {@code kernelInterface}, as {@code body} implements it.
     *
     * @param opener calls {@code trySetAccessible} from the module to which users open their packages
     * @throws Refusal if the code is outside the kernel language, or its bytecode cannot be had
     */
    public static Kernel lift(
            Object body,
            Class<?> kernelInterface,
            Setting setting,
            Intrinsics intrinsics,
            Predicate<AccessibleObject> opener) {
        Kernel kernel = new Kernel(Lifter.lift(body, kernelInterface, setting, intrinsics, opener, Set.of()));
        Set<Object> inMemory = kernel.lifted.indexed().stillChosenFrom(kernel.lifted.function());
        if (inMemory.isEmpty()) return kernel;
        try {
            return new Kernel(Lifter.lift(body, kernelInterface, setting, intrinsics, opener, inMemory));
        } catch (Refusal _) {
            // An array in memory cannot do all that one in registers can.
            return kernel;
        }
    }

    public String name() {
        return lifted.function().name();
    }

    public Setting setting() {
        return lifted.function().setting();
    }

    /** The arrays that the code uses. Two of them may be the same array in a launch. */
    public List<ArrayUse> arrays() {
        return lifted.shape().arrays();
    }

    /** The classes that this keeps from being unloaded. */
    public Set<Class<?>> classes() {
        return lifted.classes();
    }

    /** What the check with this immediate stands for. */
    public FaultSite site(int number) {
        return lifted.faults().get(number);
    }

    public Arguments newArguments() {
        return new Arguments(lifted, ranges.newRun(), sharedBytes);
    }

    /** As {@link Arguments#explain}, for a launch whose arguments have gone on to another. */
    public Throwable explain(long[] faultRecord, @Nullable Object[] objects) {
        return lifted.faults().get((int) faultRecord[0] - 1).explain(faultRecord, objects);
    }

    /** The code without the given checks, which are numbered as in {@link Arguments#proven}. */
    public Variant specialise(BitSet assumed) {
        Function function = Copier.copy(lifted.function());
        int check = 0;
        for (Block block : function.blocks()) {
            for (Node node : block.takeNodes()) {
                if (node.op() != Op.CHECK || !assumed.get(check++)) block.append(node);
            }
        }
        Optimiser.special(function);
        int firstDerived = lifted.shape().slotCount();
        Formulas derived = HoistToHost.run(function, firstDerived);
        assert Verifier.verify(function);
        return new Variant(function, (BitSet) assumed.clone(), firstDerived, derived);
    }
}
