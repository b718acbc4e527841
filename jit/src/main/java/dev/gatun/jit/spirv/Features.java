package dev.gatun.jit.spirv;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Position;
import dev.gatun.jit.ir.Type;
import dev.gatun.jit.lift.Refusal;

/**
 * What a device can do, of all that Level Zero leaves optional.
 *
 * @param subnormalFloats whether float arithmetic keeps subnormal numbers
 * @param roundedDivision whether a build flag makes float division and square root correctly rounded
 * @param subgroups whether the device has subgroups of the function's size
 * @param parameterBytes the most that a kernel's parameters may take
 */
public record Features(
        boolean doubles,
        boolean longAtomics,
        boolean subnormalFloats,
        boolean roundedDivision,
        boolean subgroups,
        int parameterBytes) {
    /** A device that lacks nothing. */
    public static final Features ALL = new Features(true, true, true, true, true, 2048);

    /** The names of those that it has. */
    public String summary() {
        return ((doubles ? "fp64 " : "")
                        + (longAtomics ? "atomic64 " : "")
                        + (subnormalFloats ? "denorm " : "")
                        + (roundedDivision ? "rounded " : "")
                        + (subgroups ? "subgroups" : ""))
                .strip();
    }

    /** Throws a {@link Refusal} for the first operation that the device cannot do as Java does. */
    void check(Function function, String device) {
        for (Block block : function.blocks()) {
            for (Node node : block.nodes()) {
                Position position =
                        node.position() == null ? null : node.position().inUserCode();
                if (!doubles && computes(node, Type.F64)) {
                    throw Refusal.of(
                            position,
                            "compute with double on " + device + ", which has no double precision",
                            "Use float, with the suffix f on constants, and FloatMath in place of Math. Or run it on another device.");
                }
                if (!longAtomics
                        && node.op() == Op.ATOMIC
                        && node.element().type().isWide()) {
                    throw Refusal.of(
                            position,
                            "use an atomic " + node.element() + " on " + device + ", which has no 64-bit atomics",
                            "Use an int or a float, or run it on another device.");
                }
                if (!subnormalFloats && !function.setting().fastMath() && computes(node, Type.F32)) {
                    throw Refusal.of(
                            position,
                            "compute with float on " + device + ", which flushes subnormal floats to zero",
                            "Allow that with KernelOption.FAST_MATH, or run it on another device.");
                }
            }
        }
    }

    /** Whether the node does more with a number of the type than to move its bits. */
    private static boolean computes(Node node, Type type) {
        if (node.op() == Op.ATOMIC) return node.type() == type && node.atomic().op() != null;
        if (!node.op().isPure() || node.op() == Op.SELECT || node.op() == Op.BITCAST) return false;
        return node.type() == type || node.operand(0).type() == type;
    }
}
