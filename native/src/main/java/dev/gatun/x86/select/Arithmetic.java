package dev.gatun.x86.select;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import dev.gatun.x86.machine.Condition;
import dev.gatun.x86.machine.Opcode;
import java.util.Objects;

/** Selects the pure operations other than casts. */
final class Arithmetic {
    private final Emitter out;
    private final Values values;
    private final LaneByLane laneByLane;

    Arithmetic(Emitter out, Values values, LaneByLane laneByLane) {
        this.out = out;
        this.values = values;
        this.laneByLane = laneByLane;
    }

    int[] select(Node node) {
        Type type = node.operand(0).type();
        if (node.op() == Op.SELECT) return choice(node);
        if (type == Type.VBOOL) return logic(node);
        if (node.type() == Type.BOOL && node.op().form() == Op.Form.COMPARISON) {
            Condition holds = compare(node);
            return new int[] {out.add(Opcode.MOVZX_8, out.add(Opcode.SET).when(holds).result).result};
        }
        if (type.isFloating())
            return node.op() == Op.FMA
                    ? fused(node)
                    : each(Rules.floating(node.op(), type.isWide()), type, node.operands());
        if (type.isVector()) return vector(node, type);
        Node last = node.operand(node.arity() - 1);
        String special = isImmediate(last) ? Rules.generalByConstant(node.op()) : null;
        if (special == null) return each(Rules.general(node.op()), type, node.operands());
        return new int[] {Template.of(special, type).emit(out, type, last.immediate(), values.one(node.operand(0)))};
    }

    /** Sets the flags from a scalar boolean, and returns the condition that then says that it is true. */
    Condition test(Node condition, Block block) {
        if (condition.block() == block && condition.op().form() == Op.Form.COMPARISON) return compare(condition);
        out.add(Opcode.CMP_I, values.one(condition));
        return Condition.NE;
    }

    private Condition compare(Node comparison) {
        Node left = comparison.operand(0);
        Node right = comparison.operand(1);
        Type type = left.type();
        if (type.isFloating()) {
            out.add(
                    Opcode.CMP_I,
                    out.first(false, each(Rules.floating(comparison.op(), type.isWide()), type, left, right)[0]));
            return Condition.NE;
        }
        boolean swapped = isImmediate(left);
        int first = values.one(swapped ? right : left);
        Node second = swapped ? left : right;
        (isImmediate(second)
                        ? out.add(Opcode.CMP_I, first).with(second.immediate())
                        : out.add(Opcode.CMP, first, values.one(second)))
                .wide(type.isWide());
        return switch (comparison.op()) {
            case EQ -> Condition.E;
            case NE -> Condition.NE;
            case LT -> swapped ? Condition.G : Condition.L;
            case LE -> swapped ? Condition.GE : Condition.LE;
            default -> swapped ? Condition.A : Condition.B;
        };
    }

    private static boolean isImmediate(Node node) {
        return node.isConstant() && node.immediate() == (int) node.immediate();
    }

    private int[] vector(Node node, Type type) {
        Op op = node.op();
        Node first = node.operand(0);
        if (op == Op.DIV || op == Op.REM) return division(op, first, node.operand(1));
        if (op.form() != Op.Form.SHIFT) return each(Rules.vector(op, type.isWide()), type, node.operands());
        Node count = node.operand(1);
        if (count.isConstant()) {
            return each(Rules.vectorShiftByConstant(op, type.isWide()), type, count.immediate(), values.of(first));
        }
        int masked = out.add(Opcode.VPAND, values.one(count), out.vectorConstant(false, type.bits() - 1)).result;
        int[] counts = type.isWide() ? out.widen(Opcode.VPMOVSXDQ, masked) : new int[] {masked};
        return each(Rules.vector(op, type.isWide()), type, 0, values.of(first), counts);
    }

    private int[] division(Op op, Node dividend, Node divisor) {
        if (dividend.type().isWide()) {
            return laneByLane.apply(
                    Type.I64, lane -> out.template(Rules.general(op), Type.I64, lane), dividend, divisor);
        }
        int n = values.one(dividend);
        int d = values.one(divisor);
        int lower = out.template(Rules.QUOTIENTS, Type.VI32, n, d);
        int quotient = out.join(lower, out.template(Rules.QUOTIENTS, Type.VI32, out.half(n, 1), out.half(d, 1)));
        return new int[] {
            op == Op.DIV ? quotient : out.template("t = vpmulld c b; vpsubd a t", Type.VI32, n, d, quotient)
        };
    }

    /** The addend is overwritten, as suits a sum, unless it is a constant, as it is in a polynomial. */
    private int[] fused(Node node) {
        String rule = node.operand(2).isConstant()
                ? "vfmadd213* a b c"
                : node.operand(0).isConstant() ? "vfmadd231* c b a" : "vfmadd231* c a b";
        return each(rule, node.type(), node.operands());
    }

    /** Masks are combined in halves only if both are in halves. */
    private int[] logic(Node node) {
        Node[] operands = node.operands();
        String rule = Rules.vector(node.op(), false);
        for (int k = 0; k < operands.length && node.op() == Op.AND; k++) {
            if (operands[k].op() == Op.NOT && operands[k].block() == node.block()) {
                operands = new Node[] {operands[k].operand(0), operands[1 - k]};
                rule = "vpandn a b";
                break;
            }
        }
        boolean wide = true;
        for (Node operand : operands) wide &= values.of(operand).length == 2;
        int[][] masks = new int[operands.length][];
        for (int k = 0; k < masks.length; k++) masks[k] = values.mask(operands[k], wide);
        return each(rule, Type.VBOOL, 0, masks);
    }

    private int[] choice(Node node) {
        Type type = node.type();
        Node condition = node.operand(0);
        int[] ifTrue = values.of(node.operand(1));
        int[] ifFalse = values.of(node.operand(2));
        if (!Values.isInVectorRegister(type)) {
            Condition holds = test(condition, Objects.requireNonNull(node.block()));
            return new int[] {
                out.add(Opcode.CMOV, ifFalse[0], ifTrue[0]).when(holds).wide(type.isWide()).result
            };
        }
        int[] mask = type.isVector() ? values.mask(condition, type.isWide()) : new int[] {maskOf(condition)};
        String rule = node.operand(2).isConstant(0)
                ? "vpand a b"
                : node.operand(1).isConstant(0) ? "vpandn a c" : "vblendvps c b a";
        return each(rule, type, 0, mask, ifTrue, ifFalse);
    }

    /** A scalar boolean as a mask. */
    int maskOf(Node condition) {
        if (condition.op().form() == Op.Form.COMPARISON
                && condition.operand(0).type().isFloating()) {
            Type type = condition.operand(0).type();
            return each(Rules.floating(condition.op(), type.isWide()), type, condition.operands())[0];
        }
        return out.broadcast(false, out.add(Opcode.NEG, values.one(condition)).result);
    }

    private int[] each(String rule, Type type, Node... operands) {
        int[][] registers = new int[operands.length][];
        for (int k = 0; k < registers.length; k++) registers[k] = values.of(operands[k]);
        return each(rule, type, 0, registers);
    }

    /** Applies a rule to each half. */
    private int[] each(String rule, Type type, long count, int[]... operands) {
        Template template = Template.of(rule, type);
        int[] results = new int[operands[0].length];
        for (int half = 0; half < results.length; half++) {
            int[] registers = new int[operands.length];
            for (int k = 0; k < registers.length; k++) registers[k] = operands[k][half];
            results[half] = template.emit(out, type, count, registers);
        }
        return results;
    }
}
