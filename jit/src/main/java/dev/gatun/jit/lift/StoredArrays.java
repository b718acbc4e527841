package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Region;
import dev.gatun.jit.ir.Type;
import java.util.List;

/** Makes the arrays that a kernel keeps in memory of its own: shared ones, and local ones too long for registers. */
final class StoredArrays {
    /** All local arrays of an item together. A GPU sets this much aside for each of its resident threads. */
    private static final int MOST_PRIVATE_BYTES = 32 << 10;

    private final Lifter lifter;

    StoredArrays(Lifter lifter) {
        this.lifter = lifter;
    }

    Value shared(CallPath path, Class<?> type, Node length, int alignment) {
        Builder b = lifter.builder();
        lifter.check(b.op(Op.LE, b.i32(0), length), FaultSite.Builtin.NEGATIVE_LENGTH, length);
        Layout.Stored layout = new Layout.Stored(type, Region.SHARED);
        Node elements = b.convert(Type.I64, b.op(Op.MAX, length, 0));
        return make(
                path,
                layout,
                b.ordered(
                        Op.SHARE,
                        alignment,
                        b.op(Op.MUL, elements, layout.element().bytes())),
                length);
    }

    /** Each place in the code has its own memory, which it clears whenever it makes an array. */
    Value local(CallPath path, Class<?> type, int length) {
        Builder b = lifter.builder();
        Layout.Stored layout = new Layout.Stored(type, Region.PRIVATE);
        Element element = layout.element();
        long start = b.function().privateBytes();
        long end = start + Math.ceilDiv((long) length * element.bytes(), Long.BYTES) * Long.BYTES;
        if (end > MOST_PRIVATE_BYTES) {
            throw lifter.refuse(
                    "create local arrays of " + end + " bytes in all: the limit is " + MOST_PRIVATE_BYTES,
                    "Capture an array that has a part for each item.");
        }
        b.function().setPrivateBytes((int) end);
        Node zero = b.constant(element.type(), 0);
        b.repeat(b.i32(length), k -> b.access(Op.STORE, Type.VOID, element, Region.PRIVATE, b.i64(start), k, zero));
        return make(path, layout, b.i64(start), b.i32(length));
    }

    private Value make(CallPath path, Layout.Stored layout, Node address, Node length) {
        return lifter.locals().make(path, layout, List.of(new Value.Scalar(address), new Value.Scalar(length)));
    }

    Node address(Target array) {
        return lifter.number(lifter.heap().fields(array).get(0));
    }

    Node length(Target array) {
        return lifter.number(lifter.heap().fields(array).get(1));
    }
}
