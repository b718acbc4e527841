package dev.gatun.x86.simd;

import dev.gatun.jit.ir.Atomic;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Region;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.ir.Type;
import dev.gatun.x86.Abi;
import java.util.List;

/** Builds the code that writes a lane's {@link FaultRecord}, and that looks for anyone's. */
final class Faults {
    private Faults() {}

    /** In a group the first fault stays, since later ones may follow from what the faulted item left undone. */
    static void record(Builder b, long site, List<Node> values) {
        boolean grouped = b.function().space() == Space.GRID;
        b.when(grouped ? b.op(Op.EQ, own(b), 0) : b.constant(Type.BOOL, 1), () -> {
            int offset = Abi.FAULT_OFFSET;
            Workspace.store(b, offset, b.i64(site + 1));
            for (Node value : values) {
                if (value.type() == Type.F32) value = b.bitcast(Type.I32, value);
                if (value.type() == Type.I32) value = b.convert(Type.I64, value);
                offset += Long.BYTES;
                Workspace.store(b, offset, value);
            }
        });
    }

    /** Lowers {@link Op#FAULTED}. */
    static Node any(Builder b) {
        Node flag = Workspace.load(b, Element.LONG, Abi.STOP_OFFSET);
        return b.op(
                Op.NE, b.op(Op.OR, own(b), b.atomic(Atomic.ACQUIRE, Element.LONG, Region.GLOBAL, flag, b.i64(0))), 0);
    }

    private static Node own(Builder b) {
        return Workspace.load(b, Element.LONG, Abi.FAULT_OFFSET);
    }
}
