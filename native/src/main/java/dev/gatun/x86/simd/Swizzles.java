package dev.gatun.x86.simd;

import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Semantics;
import dev.gatun.jit.ir.Setting;
import org.jspecify.annotations.Nullable;

/** Finds the shuffles that do the same within every four lanes. Those take one cycle, where one across a vector takes up to eight. */
final class Swizzles {
    private static final int DEPTH = 6;

    private Swizzles() {}

    /** The constant of the {@link Op#SWIZZLE} for a shuffle from a place, or -1 if there is none. */
    static int of(Node place, Setting setting) {
        int pattern = 0;
        for (int lane = 0; lane < setting.subgroupSize(); lane++) {
            Long from = valueIn(lane, place, setting, DEPTH);
            if (from == null || (from & (setting.subgroupSize() - 1)) / 4 != lane / 4) return -1;
            if (lane < 4) pattern |= (int) (from & 3) << (2 * lane);
            else if ((from & 3) != ((pattern >> (2 * (lane % 4))) & 3)) return -1;
        }
        return pattern;
    }

    /** Null unless the value follows from the lane's number alone. */
    private static @Nullable Long valueIn(int lane, Node node, Setting setting, int depth) {
        if (node.isConstant()) return node.immediate();
        if (node.op() == Op.LOCAL) {
            boolean isLane =
                    node.immediate() == Setting.LANE || (node.immediate() == Setting.ITEM && setting.subgroups() == 1);
            return isLane ? Long.valueOf(lane) : null;
        }
        if (depth == 0 || node.arity() == 0 || !node.op().isPure()) return null;
        long[] operands = new long[3];
        for (int k = 0; k < node.arity(); k++) {
            Long operand = valueIn(lane, node.operand(k), setting, depth - 1);
            if (operand == null) return null;
            operands[k] = operand;
        }
        return Semantics.evaluate(
                node.op(), node.type(), node.operand(0).type(), operands[0], operands[1], operands[2]);
    }
}
