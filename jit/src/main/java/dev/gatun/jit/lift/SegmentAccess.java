package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * One load or store in a segment, after its checks. The IR's accesses are aligned and little-endian, so a value that is
 * not aligned goes byte by byte, and a big-endian one is turned around.
 */
final class SegmentAccess {
    /** How far a sum is taken apart to show that it is a multiple of an element's size. */
    private static final int DEPTH = 6;

    /** An emitter may take the address of an access to be a multiple of this, and a slice's own need not be. */
    private static final int BASE_ALIGNMENT = 16;

    private final Builder b;
    private final Element element;
    private final int shift;
    private final boolean swapped;
    private final boolean aligned;
    private final Node base;
    /** How many bytes after the base the slice starts. */
    private final Node start;

    private final Node offset;
    /** The offset in elements, if it is known to be a whole number of them. */
    private @Nullable Node index;

    /** The value is {@code slice + offset} bytes after the captured segment's address. */
    SegmentAccess(Builder b, ValueLayout layout, Node address, Node slice, Node offset) {
        this.b = b;
        this.element = Element.of(layout.carrier());
        this.shift = Integer.numberOfTrailingZeros(element.bytes());
        this.swapped = shift > 0 && layout.order().equals(ByteOrder.BIG_ENDIAN);
        this.aligned = layout.byteAlignment() >= element.bytes();
        this.base = b.op(Op.AND, address, -BASE_ALIGNMENT);
        this.start = b.op(Op.ADD, b.op(Op.AND, address, BASE_ALIGNMENT - 1), slice);
        this.offset = offset;
        this.index = quotient(b, offset, shift);
    }

    void knowIndex(Node elements) {
        index = elements;
    }

    /**
     * The unsigned quotient by 2^shift of a number that is evidently a multiple of that, or else null. Unlike a shift, it
     * shows that offsets such as {@code 4 * i} are consecutive elements.
     */
    static @Nullable Node quotient(Builder b, Node number, int shift) {
        return shift == 0 ? number : quotient(b, number, shift, DEPTH);
    }

    private static @Nullable Node quotient(Builder b, Node number, int shift, int depth) {
        Type type = number.type();
        if (depth == 0 || !type.isInteger() || shift >= type.bits()) return null;
        Node signed;
        if (number.isConstant()) {
            signed = Long.numberOfTrailingZeros(number.immediate()) < shift
                    ? null
                    : b.constant(type, number.immediate() >> shift);
        } else if (number.op() == Op.SHL && number.operand(1).isConstant()) {
            long left = number.operand(1).immediate() - shift;
            signed = left < 0 ? null : b.op(Op.SHL, number.operand(0), left);
        } else if (number.op() == Op.MUL) {
            Node factor = quotient(b, number.operand(1), shift, depth - 1);
            signed = factor == null ? null : b.op(Op.MUL, number.operand(0), factor);
        } else if (number.op() == Op.ADD || number.op() == Op.SUB) {
            Node first = quotient(b, number.operand(0), shift, depth - 1);
            Node second = quotient(b, number.operand(1), shift, depth - 1);
            signed = first == null || second == null ? null : b.op(number.op(), first, second);
        } else if (number.op() == Op.CONVERT && type == Type.I64) {
            Node narrow = quotient(b, number.operand(0), shift, depth - 1);
            // The quotient is unsigned, and the int that is widened is not.
            signed = narrow == null ? null : b.convert(type, withSign(b, narrow, shift, depth == DEPTH));
        } else {
            signed = null;
        }
        return signed == null ? null : b.op(Op.AND, signed, (type.isWide() ? -1L : 0xffffffffL) >>> shift);
    }

    /** A whole offset has been checked, and so is not negative. A term of one may be. */
    private static Node withSign(Builder b, Node quotient, int shift, boolean whole) {
        return whole ? quotient : b.op(Op.SHR, b.op(Op.SHL, quotient, shift), shift);
    }

    Node load() {
        if (aligned) return loadWhole();
        Block join = b.function().newBlock();
        Block otherwise = b.fork(isAligned());
        Node whole = loadWhole();
        b.block().jump(join).add(whole);
        b.moveTo(otherwise);
        Node bits = b.constant(bitsType(), 0);
        for (int k = 0; k < element.bytes(); k++) {
            Node part = b.op(Op.AND, b.load(Element.BYTE, base, byteIndex(k)), 0xff);
            bits = b.op(Op.OR, bits, b.op(Op.SHL, b.convert(bitsType(), part), 8L * k));
        }
        Node pieced = fromBits(bits);
        b.block().jump(join).add(pieced);
        b.moveTo(join);
        return join.addParameter(element.type());
    }

    void store(Node value) {
        if (aligned) {
            storeWhole(value);
            return;
        }
        Block join = b.function().newBlock();
        Block otherwise = b.fork(isAligned());
        storeWhole(value);
        b.block().jump(join);
        b.moveTo(otherwise);
        Node bits = toBits(value);
        for (int k = 0; k < element.bytes(); k++)
            b.store(Element.BYTE, base, byteIndex(k), b.convert(Type.I32, b.op(Op.USHR, bits, 8L * k)));
        b.block().jump(join);
        b.moveTo(join);
    }

    private Node loadWhole() {
        Node value = b.load(element, base, elementIndex());
        if (element == Element.BOOLEAN) return b.op(Op.MIN, value, 1);
        return swapped ? fromBits(turn(toBits(value))) : value;
    }

    private void storeWhole(Node value) {
        b.store(element, base, elementIndex(), swapped ? fromBits(turn(toBits(value))) : value);
    }

    private Node isAligned() {

        return b.op(Op.EQ, b.op(Op.AND, index != null ? start : b.op(Op.ADD, start, offset), element.bytes() - 1L), 0);
    }

    private Node elementIndex() {
        if (index != null) return b.op(Op.ADD, b.op(Op.USHR, start, shift), index);
        return b.op(Op.USHR, b.op(Op.ADD, start, offset), shift);
    }

    /** Where the value's byte {@code k} is, counted from the least significant. */
    private Node byteIndex(int k) {
        return b.op(Op.ADD, b.op(Op.ADD, start, offset), swapped ? element.bytes() - 1L - k : k);
    }

    private Node turn(Node bits) {
        Node turned = b.constant(bitsType(), 0);
        for (int k = 0; k < element.bytes(); k++) {
            Node part = b.op(Op.AND, b.op(Op.USHR, bits, 8L * k), 0xff);
            turned = b.op(Op.OR, turned, b.op(Op.SHL, part, 8L * (element.bytes() - 1 - k)));
        }
        return turned;
    }

    private Type bitsType() {
        return element.type().isWide() ? Type.I64 : Type.I32;
    }

    private Node toBits(Node value) {
        return b.bitcast(bitsType(), value);
    }

    private Node fromBits(Node bits) {
        return element == Element.SHORT ? b.op(Op.SHR, b.op(Op.SHL, bits, 16), 16) : b.bitcast(element.type(), bits);
    }
}
