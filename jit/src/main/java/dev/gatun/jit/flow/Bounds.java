package dev.gatun.jit.flow;

import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;

/** The least and the greatest value that an int can have in any launch, as far as a few steps back show. It holds lane by lane. */
public record Bounds(long low, long high) {
    private static final Bounds ANY = new Bounds(Integer.MIN_VALUE, Integer.MAX_VALUE);
    private static final int DEPTH = 8;

    public static Bounds of(Node value) {
        return of(value, DEPTH);
    }

    /** Whether it is from 0 to {@code most}. */
    public boolean isWithin(long most) {
        return low >= 0 && high <= most;
    }

    private static Bounds of(Node value, int depth) {
        if (value.type().scalar() != Type.I32 || depth == 0) return ANY;
        return switch (value.op()) {
            case CONST -> new Bounds(value.immediate(), value.immediate());
            case INDEX, GROUP, LOCAL -> new Bounds(0, Integer.MAX_VALUE);
            case LOAD, LOAD_RUN -> of(value.element());
            case SPLAT -> of(value.operand(0), depth);
            case SELECT -> of(value.operand(1), depth - 1).or(of(value.operand(2), depth - 1));
            case ABS -> of(value.operand(0), depth - 1).magnitude();
            case ADD -> sum(value.operand(0), value.operand(1), depth - 1);
            case SUB, MUL, MIN, MAX, AND, SHL, SHR, USHR ->
                combined(value.op(), of(value.operand(0), depth - 1), of(value.operand(1), depth - 1));
            default -> ANY;
        };
    }

    /** An interpolation, a t + b (m - t) with t from 0 to m, lies between a m and b m. */
    private static Bounds sum(Node left, Node right, int depth) {
        for (int k = 0; k < 8 && left.op() == Op.MUL && right.op() == Op.MUL; k++) {
            Node first = k < 4 ? left : right;
            Node second = k < 4 ? right : left;
            Node weight = first.operand(k & 1);
            Node rest = second.operand((k >> 1) & 1);
            if (rest.op() == Op.SUB
                    && rest.operand(1) == weight
                    && rest.operand(0).isConstant()
                    && of(weight, depth).isWithin(rest.operand(0).immediate())) {
                Bounds ends = of(first.operand(~k & 1), depth).or(of(second.operand((~k >> 1) & 1), depth));
                return combined(Op.MUL, ends, of(rest.operand(0), depth));
            }
        }
        return combined(Op.ADD, of(left, depth), of(right, depth));
    }

    private static Bounds of(Element element) {
        return switch (element) {
            case BOOLEAN -> new Bounds(0, 0xff);
            case BYTE -> new Bounds(Byte.MIN_VALUE, Byte.MAX_VALUE);
            case CHAR -> new Bounds(0, Character.MAX_VALUE);
            case SHORT -> new Bounds(Short.MIN_VALUE, Short.MAX_VALUE);
            default -> ANY;
        };
    }

    private static Bounds combined(Op op, Bounds a, Bounds b) {
        boolean counted = b.low == b.high && b.isWithin(Integer.SIZE - 1);
        Bounds exact = switch (op) {
            case ADD -> new Bounds(a.low + b.low, a.high + b.high);
            case SUB -> new Bounds(a.low - b.high, a.high - b.low);
            case MUL -> a.times(b.low).or(a.times(b.high));
            case MIN -> new Bounds(Math.min(a.low, b.low), Math.min(a.high, b.high));
            case MAX -> new Bounds(Math.max(a.low, b.low), Math.max(a.high, b.high));
            case AND ->
                new Bounds(0, Math.min(a.low >= 0 ? a.high : Long.MAX_VALUE, b.low >= 0 ? b.high : Long.MAX_VALUE));
            case SHL -> counted ? a.times(1L << b.low) : ANY;
            default ->
                !counted
                        ? ANY
                        : op == Op.SHR || a.low >= 0
                                ? new Bounds(a.low >> b.low, a.high >> b.low)
                                : new Bounds(0, 0xffffffffL >> b.low);
        };
        return exact.low >= ANY.low && exact.high <= ANY.high ? exact : ANY;
    }

    private Bounds magnitude() {
        return low == ANY.low ? ANY : new Bounds(0, Math.max(-low, high));
    }

    private Bounds times(long factor) {
        return factor >= 0 ? new Bounds(low * factor, high * factor) : new Bounds(high * factor, low * factor);
    }

    private Bounds or(Bounds other) {
        return new Bounds(Math.min(low, other.low), Math.max(high, other.high));
    }
}
