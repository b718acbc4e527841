package dev.gatun.jit.opt;

import dev.gatun.jit.ir.Function;

/** The order of the passes. */
public final class Optimiser {
    /** Each round unrolls one level of a nest. */
    private static final int UNROLL_ROUNDS = 10;

    private Optimiser() {}

    /** What is done once for a lifted kernel, whatever its arguments. It leaves loops simple and blocks in order. */
    public static void general(Function function) {
        unroll(function);
        HoistInvariants.run(function);
        clean(function);
        LoopForm.simplify(function);
    }

    /** What is done after the checks that a launch cannot fail have been dropped. */
    public static void special(Function function) {
        clean(function);
        flatten(function);
        if (WholeSubgroups.run(function)) unroll(function);
        if (Unroll.peelInvariantAccesses(function)) clean(function);
        if (function.setting().fastMath()) Contraction.run(function);
        WatchFaults.run(function);
        HoistToHost.gather(function);
        if (Division.run(function)) HoistToHost.gather(function);
        hoist(function);
    }

    /** Folds, numbers values, and removes what is dead. */
    public static void clean(Function function) {
        Simplify.run(function);
        DeadCode.run(function);
    }

    /** Only removes what is dead, for code whose author has chosen where each value is computed. */
    public static void sweep(Function function) {
        DeadCode.run(function);
    }

    /** Moves invariants out of loops, and merges those that meet there. */
    public static void hoist(Function function) {
        HoistInvariants.run(function);
        clean(function);
    }

    private static void unroll(Function function) {
        clean(function);
        flatten(function);
        for (int round = 0; round < UNROLL_ROUNDS && Unroll.constantLoops(function); round++) {
            clean(function);
            flatten(function);
        }
    }

    private static void flatten(Function function) {
        if (IfConversion.run(function)) clean(function);
    }
}
