package dev.gatun.x86.simd;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Region;
import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.ir.Type;
import dev.gatun.x86.Abi;

/**
 * Moves shared and private memory into the lane's arena. The private arrays of a vector's items are interleaved, so that
 * the lanes' elements at one index are neighbours. Only across barriers does each vector need memory of its own.
 */
final class OwnMemory {
    private OwnMemory() {}

    /** Afterwards no access is private, and those that are shared have addresses like any other. */
    static void place(Function item, Workspace workspace, int width) {
        if (item.sharedBytes() == 0 && item.privateBytes() == 0 && item.space() != Space.GRID) return;
        int shared = workspace.reserve(
                item.sharedBytes() == Function.SIZED_AT_LAUNCH ? Abi.SHARED_BYTES : item.sharedBytes());
        int vectorBytes = item.privateBytes() * width;
        boolean kept = item.has(Op.BARRIER);
        int own = workspace.reserve(vectorBytes * (kept ? item.setting().subgroups() : 1));
        Builder b = new Builder(item);
        for (Block block : item.blocks()) {
            b.moveTo(block);
            for (Node node : block.takeNodes()) {
                if (!node.op().accessesMemory() || node.region() == Region.GLOBAL) {
                    block.append(node);
                    continue;
                }
                b.at(node.position());
                Node[] operands = node.operands();
                if (node.region() == Region.SHARED) {
                    operands[0] = b.op(Op.ADD, Workspace.address(b, shared), operands[0]);
                    node.replaceWith(b.like(node, operands));
                    continue;
                }
                Node vector = kept ? b.op(Op.MUL, b.local(Setting.SUBGROUP), vectorBytes) : b.i32(0);
                Node start = b.op(Op.ADD, Workspace.address(b, own), b.op(Op.MUL, operands[0], width));
                operands[0] = b.op(Op.ADD, start, b.convert(Type.I64, vector));
                operands[1] =
                        b.op(Op.ADD, b.op(Op.MUL, operands[1], width), item.leaf(Op.LOCAL, Type.I32, Setting.LANE));
                node.replaceWith(b.access(node.op(), node.type(), node.element(), operands));
            }
        }
    }
}
