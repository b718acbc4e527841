package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Node;

/** A method on numbers that is lifted as IR of its own, in place of its bytecode. */
interface Intrinsic {
    Node lift(Builder b, Node[] operands);
}
