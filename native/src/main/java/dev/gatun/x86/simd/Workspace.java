package dev.gatun.x86.simd;

import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;

/** Hands out the part of a lane's arena that the SIMD form keeps data in. It lies between the slots and the spills. */
public final class Workspace {
    private static final int ALIGNMENT = 64;

    private int end;
    private int results = -1;

    public Workspace(int start) {
        end = start;
    }

    /** Where the part that has been handed out ends. */
    public int end() {
        return end;
    }

    int reserve(int bytes) {
        int start = (end + ALIGNMENT - 1) & -ALIGNMENT;
        end = start + ((bytes + ALIGNMENT - 1) & -ALIGNMENT);
        return start;
    }

    /** Room for one vector of longs, which whoever fills it lane by lane reads at once. */
    int results(int lanes) {
        if (results < 0) results = reserve(lanes * Long.BYTES);
        return results;
    }

    static Node address(Builder b, long offset) {
        return b.op(Op.ADD, b.function().leaf(Op.ARGUMENT, Type.I64, 0), offset);
    }

    static Node load(Builder b, Element element, int offset) {
        return b.load(element, address(b, offset), b.i64(0));
    }

    static void store(Builder b, int offset, Node value) {
        b.store(Element.holding(value.type()), address(b, offset), b.i64(0), value);
    }
}
