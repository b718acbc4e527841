package dev.gatun.jit.spirv;

import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Semantics;
import dev.gatun.jit.ir.Type;
import dev.gatun.jit.spirv.Assembly.Section;
import dev.gatun.jit.spirv.Operand.Literal;
import dev.gatun.jit.spirv.Operand.Ref;
import dev.gatun.jit.spirv.Operand.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The instructions for each pure operation, and where they differ from Java's meaning, what makes up the difference. */
final class Arithmetic {
    private static final Map<Op, Opcode> ON_BOOLEANS = Map.of(
            Op.AND, Opcode.LOGICAL_AND,
            Op.OR, Opcode.LOGICAL_OR,
            Op.XOR, Opcode.LOGICAL_NOT_EQUAL,
            Op.NOT, Opcode.LOGICAL_NOT);

    private static final Map<Op, Opcode> ON_INTEGERS = Map.ofEntries(
            Map.entry(Op.ADD, Opcode.I_ADD),
            Map.entry(Op.SUB, Opcode.I_SUB),
            Map.entry(Op.MUL, Opcode.I_MUL),
            Map.entry(Op.AND, Opcode.BITWISE_AND),
            Map.entry(Op.OR, Opcode.BITWISE_OR),
            Map.entry(Op.XOR, Opcode.BITWISE_XOR),
            Map.entry(Op.BIT_COUNT, Opcode.BIT_COUNT),
            Map.entry(Op.EQ, Opcode.I_EQUAL),
            Map.entry(Op.NE, Opcode.I_NOT_EQUAL),
            Map.entry(Op.LT, Opcode.S_LESS_THAN),
            Map.entry(Op.LE, Opcode.S_LESS_THAN_EQUAL),
            Map.entry(Op.BELOW, Opcode.U_LESS_THAN));

    private static final Map<Op, Opcode> ON_FLOATS = Map.of(
            Op.ADD, Opcode.F_ADD,
            Op.SUB, Opcode.F_SUB,
            Op.MUL, Opcode.F_MUL,
            Op.DIV, Opcode.F_DIV,
            Op.NEG, Opcode.F_NEGATE,
            Op.EQ, Opcode.F_ORD_EQUAL,
            Op.NE, Opcode.F_UNORD_NOT_EQUAL,
            Op.LT, Opcode.F_ORD_LESS_THAN,
            Op.LE, Opcode.F_ORD_LESS_THAN_EQUAL);

    /** The functions of the set {@code OpenCL.std} that mean what an operation does. */
    private static final Map<Op, Literal> IN_LIBRARY = Map.of(
            Op.CEIL, function(12, "ceil"),
            Op.ABS, function(23, "fabs"),
            Op.FLOOR, function(25, "floor"),
            Op.FMA, function(26, "fma"),
            Op.RINT, function(53, "rint"),
            Op.SQRT, function(61, "sqrt"),
            Op.LEADING_ZEROS, function(151, "clz"),
            Op.ROTATE_LEFT, function(161, "rotate"));

    private static final Literal UNSIGNED_HIGH = function(203, "u_mul_hi");
    private static final Literal LOAD_HALF = function(173, "vload_half");
    private static final Literal STORE_HALF = function(176, "vstore_half_r");

    private final Assembly out;
    private final Leaves leaves;
    private final Ref library;
    private @Nullable Ref half;

    Arithmetic(Assembly out, Leaves leaves) {
        this.leaves = leaves;
        this.out = out;
        library = out.named("std");
        out.add(Section.IMPORTS, Opcode.EXT_INST_IMPORT, null, library, new Text("OpenCL.std"));
    }

    private static Literal function(int number, String name) {
        return new Literal(number, false, name);
    }

    Ref write(Node node, Ref[] operands) {
        Op op = node.op();
        Type type = node.operand(0).type();
        Ref x = operands[0];
        return switch (op) {
            case SELECT -> out.compute(Opcode.SELECT, out.type(node.type()), operands);
            case BITCAST -> out.bitcast(node.type(), type, x);
            case CONVERT -> convert(node.type(), type, x);
            case TO_HALF -> toHalf(x);
            case FROM_HALF -> fromHalf(x);
            case MIN, MAX ->
                type.isFloating() ? floatingExtreme(op, type, x, operands[1]) : extreme(op, type, x, operands[1]);
            case SHL -> out.compute(Opcode.SHIFT_LEFT_LOGICAL, out.type(type), x, count(node, operands[1]));
            case SHR ->
                node.operand(1).isConstant(type.bits() - 1)
                        ? sign(type, x)
                        : out.compute(Opcode.SHIFT_RIGHT_ARITHMETIC, out.type(type), x, count(node, operands[1]));
            case MUL_HIGH -> highProduct(type, x, operands[1]);
            case USHR -> out.compute(Opcode.SHIFT_RIGHT_LOGICAL, out.type(type), x, count(node, operands[1]));
            case ROTATE_LEFT -> plain(op, type, x, count(node, operands[1]));
            case ABS -> type.isFloating() ? plain(op, type, x) : extreme(Op.MAX, type, x, negated(type, x));
            case DIV, REM -> type.isFloating() ? plain(op, type, operands) : divide(node, x, operands[1]);
            default -> plain(op, type, operands);
        };
    }

    /** An operation that one instruction does, on operands of a type. */
    private Ref plain(Op op, Type type, Ref... operands) {
        Ref result = out.type(op.form() == Op.Form.COMPARISON ? Type.BOOL : type);
        Opcode opcode = (type.isBool() ? ON_BOOLEANS : type.isFloating() ? ON_FLOATS : ON_INTEGERS).get(op);
        if (opcode != null) return out.compute(opcode, result, operands);
        Literal function = IN_LIBRARY.get(op);
        if (function == null) throw new IllegalArgumentException("SPIR-V has no " + op + " on " + type);
        return call(function, result, operands);
    }

    private Ref call(Literal function, Ref result, Operand... arguments) {
        List<Operand> operands = new ArrayList<>(List.of(library, function));
        Collections.addAll(operands, arguments);
        return out.compute(Opcode.EXT_INST, result, operands.toArray(new Operand[0]));
    }

    private Ref select(Type type, Ref condition, Ref ifTrue, Ref ifFalse) {
        return out.compute(Opcode.SELECT, out.type(type), condition, ifTrue, ifFalse);
    }

    private Ref negated(Type type, Ref x) {
        return plain(Op.SUB, type, out.constant(type, 0), x);
    }

    /** Intel's compiler takes {@code -x >> 31} for {@code x > 0 ? -1 : 0}, which is wrong for the least value. */
    private Ref sign(Type type, Ref x) {
        return out.compute(Opcode.SHIFT_RIGHT_ARITHMETIC, out.type(type), x, leaves.hiddenTopShift(type));
    }

    /** Intel's {@code s_mul_hi} has the fault that {@link #sign} avoids, so the unsigned product is corrected here. */
    private Ref highProduct(Type type, Ref x, Ref y) {
        Ref excess = plain(Op.ADD, type, plain(Op.AND, type, sign(type, x), y), plain(Op.AND, type, sign(type, y), x));
        return plain(Op.SUB, type, call(UNSIGNED_HIGH, out.type(type), x, y), excess);
    }

    private Ref isNaN(Type type, Ref x) {
        return plain(Op.NE, type, x, x);
    }

    /** SPIR-V leaves a shift by the width or more undefined, where Java takes the count's low bits. */
    private Ref count(Node shift, Ref count) {
        Type type = shift.type();
        if (shift.operand(1).isConstant())
            return out.constant(type, shift.operand(1).immediate() & (type.bits() - 1));
        return convert(type, Type.I32, plain(Op.AND, Type.I32, count, out.i32(type.bits() - 1)));
    }

    /** A divisor of 0, or of -1 under the least value, is undefined behaviour, even where the result is not used. */
    private Ref divide(Node node, Ref x, Ref y) {
        Type type = node.type();
        Opcode opcode = node.op() == Op.DIV ? Opcode.S_DIV : Opcode.S_REM;
        Node divisor = node.operand(1);
        if (divisor.isConstant() && !divisor.isConstant(0) && !divisor.isConstant(-1))
            return out.compute(opcode, out.type(type), x, y);
        Ref one = out.constant(type, 1);
        Ref unsafe = plain(Op.BELOW, type, plain(Op.ADD, type, y, one), out.constant(type, 2));
        Ref result = out.compute(opcode, out.type(type), x, select(type, unsafe, one, y));
        return node.op() == Op.DIV ? select(type, unsafe, negated(type, x), result) : result;
    }

    private Ref extreme(Op op, Type type, Ref x, Ref y) {
        return select(type, op == Op.MIN ? plain(Op.LT, type, x, y) : plain(Op.LT, type, y, x), x, y);
    }

    /** OpenCL's own pass over a NaN, and do not order the zeros. */
    private Ref floatingExtreme(Op op, Type type, Ref x, Ref y) {
        Type bits = type.isWide() ? Type.I64 : Type.I32;
        Ref joined = plain(op == Op.MIN ? Op.OR : Op.AND, bits, out.bitcast(bits, type, x), out.bitcast(bits, type, y));
        Ref ordered = select(type, plain(Op.EQ, type, x, y), out.bitcast(type, bits, joined), extreme(op, type, x, y));
        return select(type, isNaN(type, x), x, ordered);
    }

    Ref convert(Type to, Type from, Ref x) {
        if (to == from) return x;
        if (from.isInteger())
            return out.compute(to.isInteger() ? Opcode.S_CONVERT : Opcode.CONVERT_S_TO_F, out.type(to), x);
        if (to.isFloating()) return out.compute(Opcode.F_CONVERT, out.type(to), x);
        // SPIR-V is given only numbers in range. Both limits are powers of two, which every floating type holds.
        long least = -1L << (to.bits() - 1);
        Ref low = out.constant(from, Semantics.bits(from, (double) least));
        Ref above = plain(Op.LE, from, out.constant(from, Semantics.bits(from, -(double) least)), x);
        Ref clamped = select(from, plain(Op.LT, from, x, low), low, x);
        Ref safe = select(from, plain(Op.OR, Type.BOOL, above, isNaN(from, x)), out.constant(from, 0), clamped);
        return select(to, above, out.constant(to, ~least), out.compute(Opcode.CONVERT_F_TO_S, out.type(to), safe));
    }

    /** A half's bits are an ordinary short, so a NaN gets those that the JVM gives {@code Float.NaN}. */
    private Ref toHalf(Ref x) {
        call(STORE_HALF, out.type(Type.VOID), x, out.constant(Type.I64, 0), halfPointer(), Keyword.RTE);
        Ref bits = out.compute(
                Opcode.S_CONVERT, out.type(Type.I32), out.compute(Opcode.LOAD, out.integer(16), halfVariable()));
        return select(Type.I32, isNaN(Type.F32, x), out.i32(0x7e00), bits);
    }

    private Ref fromHalf(Ref x) {
        out.run(Opcode.STORE, halfVariable(), out.compute(Opcode.U_CONVERT, out.integer(16), x));
        return call(LOAD_HALF, out.type(Type.F32), out.constant(Type.I64, 0), halfPointer());
    }

    /** Every device converts halves in memory, but only some have them as values. */
    private Ref halfVariable() {
        if (half == null) half = out.variable(out.integer(16));
        return half;
    }

    private Ref halfPointer() {
        return out.compute(Opcode.BITCAST, out.pointer(Keyword.FUNCTION, out.floating(16)), halfVariable());
    }
}
