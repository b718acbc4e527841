package dev.gatun.x86.select;

import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import dev.gatun.x86.machine.Address;
import dev.gatun.x86.machine.Opcode;
import java.util.Arrays;

/** Selects conversions, and moves between scalars and vectors. */
final class Casts {
    private final Emitter out;
    private final Values values;
    private final Arithmetic arithmetic;
    private final LaneByLane laneByLane;

    Casts(Emitter out, Values values, Arithmetic arithmetic, LaneByLane laneByLane) {
        this.out = out;
        this.values = values;
        this.arithmetic = arithmetic;
        this.laneByLane = laneByLane;
    }

    int[] select(Node node) {
        Node operand = node.operand(0);
        Type to = node.type();
        if (to.isVector() && node.op() == Op.BITCAST) return values.of(operand);
        if (to.isVector() && node.op() == Op.CONVERT) return convertVector(operand, to.scalar());
        int[] result = new int[Values.registerCount(to)];
        Arrays.fill(
                result,
                switch (node.op()) {
                    case CONVERT -> convertScalar(operand.type(), to, values.one(operand));
                    case MASK_BITS -> out.add(Opcode.VMOVMSKPS, values.one(operand)).result;
                    case FIRST -> out.first(to.isWide(), values.of(operand)[0]);
                    case BITCAST -> to.isFloating() ? splat(operand) : out.first(to.isWide(), values.one(operand));
                    default -> splat(operand);
                });
        return result;
    }

    private int splat(Node scalar) {
        Type type = scalar.type();
        if (type.isFloating()) return values.one(scalar);
        if (type.isBool()) return arithmetic.maskOf(scalar);
        Address home = Values.home(scalar);
        return home != null
                ? out.loaded(Values.broadcast(type), home)
                : out.broadcast(type.isWide(), values.one(scalar));
    }

    private int convertScalar(Type from, Type to, int x) {
        if (from.isInteger() && to.isInteger()) return to.isWide() ? out.add(Opcode.MOVSXD, x).result : x;
        if (to == Type.I64) {
            return out.template(
                    Rules.DOUBLE_TO_LONG, Type.I64, from.isWide() ? x : out.add(Opcode.VCVTPS2PD, x).result);
        }
        if (to == Type.I32)
            return out.first(false, out.template(from.isWide() ? Rules.DOUBLE_TO_INT : Rules.FLOAT_TO_INT, from, x));
        if (from == Type.I64 && to == Type.F32)
            return out.template("t = vcvtsi2ss #00000000 a; vbroadcastss t", from, x);
        String rule = switch (from) {
            case I32 -> to.isWide() ? "vcvtdq2pd a" : "vcvtdq2ps a";
            case I64 -> Rules.LONG_TO_DOUBLE;
            case F32 -> "vcvtps2pd a";
            default -> "t = vcvtpd2ps a; vbroadcastss t";
        };
        return out.template(rule, from, from.isInteger() ? out.broadcast(from.isWide(), x) : x);
    }

    private int[] convertVector(Node operand, Type to) {
        Type from = operand.type().scalar();
        int[] x = values.of(operand);
        if ((to == Type.I64 && from.isFloating()) || (from == Type.I64 && to == Type.F32)) {
            return laneByLane.apply(to, lane -> convertScalar(from, to, lane[0]), operand);
        }
        if (!from.isWide() && to.isWide()) {
            return out.widen(
                    from.isFloating() ? Opcode.VCVTPS2PD : to.isFloating() ? Opcode.VCVTDQ2PD : Opcode.VPMOVSXDQ, x[0]);
        }
        if (!from.isWide())
            return new int[] {out.template(from.isFloating() ? Rules.FLOAT_TO_INT : "vcvtdq2ps a", from, x)};
        if (from == Type.I64 && to == Type.I32) return new int[] {out.template(Rules.NARROW, from, x)};
        String rule = from == Type.I64 ? Rules.LONG_TO_DOUBLE : to == Type.I32 ? Rules.DOUBLE_TO_INT : "vcvtpd2ps a";
        int[] halves = {out.template(rule, from, x[0]), out.template(rule, from, x[1])};
        return to.isWide() ? halves : new int[] {out.join(halves[0], halves[1])};
    }
}
