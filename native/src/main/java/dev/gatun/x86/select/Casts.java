package dev.gatun.x86.select;

import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import dev.gatun.x86.machine.Address;
import dev.gatun.x86.machine.Opcode;
import java.util.Arrays;

/** Selects conversions, and moves between scalars and vectors. */
final class Casts {
    /** The immediate 0 rounds to the nearest even number, whatever the thread's mode. */
    private static final String TO_HALF = "t = vcvtps2ph a 0; vpmovsxwd t";

    private final Emitter out;
    private final Values values;
    private final Conditions conditions;
    private final LaneByLane laneByLane;

    Casts(Emitter out, Values values, Conditions conditions, LaneByLane laneByLane) {
        this.out = out;
        this.values = values;
        this.conditions = conditions;
        this.laneByLane = laneByLane;
    }

    int[] select(Node node) {
        Node operand = node.operand(0);
        Type to = node.type();
        if (to.isVector() && node.op() == Op.BITCAST) return values.of(operand);
        if (to.isVector() && node.op() == Op.CONVERT) return convertVector(operand, to.scalar());
        // The instruction that masks an int has cleared the upper half of its register.
        boolean masked = operand.op() == Op.AND
                && operand.operand(1).isConstant()
                && operand.operand(1).immediate() >= 0;
        if (masked && node.op() == Op.CONVERT && to == Type.I64) return values.of(operand);
        int[] result = new int[Values.registerCount(to)];
        Arrays.fill(
                result,
                switch (node.op()) {
                    case CONVERT -> convertScalar(operand.type(), to, values.one(operand));
                    case MASK_BITS ->
                        out.add(out.isAvx512() ? Opcode.KMOVW_OUT : Opcode.VMOVMSKPS, values.one(operand)).result;
                    case FIRST -> first(to, values.of(operand)[0]);
                    case BITCAST -> to.isFloating() ? splat(operand) : out.first(to.isWide(), values.one(operand));
                    case TO_HALF -> toHalf(operand);
                    case FROM_HALF -> fromHalf(operand);
                    default -> splat(operand);
                });
        return result;
    }

    /** Lane 0 of a register, as a scalar. */
    private int first(Type type, int vector) {
        return type.isFloating() ? out.add(Values.broadcast(type), vector).result : out.first(type.isWide(), vector);
    }

    private int splat(Node scalar) {
        Type type = scalar.type();
        if (type.isFloating()) return values.one(scalar);
        if (type.isBool()) return conditions.maskOf(scalar);
        Address home = Values.home(scalar);
        return home != null
                ? out.loaded(Values.broadcast(type), home)
                : out.broadcast(type.isWide(), values.one(scalar));
    }

    private int toHalf(Node floats) {
        int halves = out.template(TO_HALF, Type.VF32, values.one(floats));
        return floats.type().isVector() ? halves : first(Type.I32, halves);
    }

    private int fromHalf(Node bits) {
        if (!bits.type().isVector()) return first(Type.F32, out.add(Opcode.VCVTPH2PS, splat(bits)).result);
        return out.add(Opcode.VCVTPH2PS, out.template(out.rules().packShorts(), Type.VI32, values.one(bits))).result;
    }

    private int convertScalar(Type from, Type to, int x) {
        if (from.isInteger() && to.isInteger()) return to.isWide() ? out.add(Opcode.MOVSXD, x).result : x;
        String rule = out.rules().conversion(from, to);
        if (rule == null) {
            if (from == Type.I64) return out.template(Avx2Rules.LONG_TO_FLOAT, from, x);
            return out.template(Avx2Rules.DOUBLE_TO_LONG, to, from.isWide() ? x : out.add(Opcode.VCVTPS2PD, x).result);
        }
        int converted = out.template(rule, from, from.isInteger() ? out.broadcast(from.isWide(), x) : x);
        return to.isInteger() || (from.isWide() && !to.isWide()) ? first(to, converted) : converted;
    }

    private int[] convertVector(Node operand, Type to) {
        Type from = operand.type().scalar();
        int[] x = values.of(operand);
        if (from == Type.I64 && to == Type.I32) return new int[] {out.narrow(x)};
        String rule = out.rules().conversion(from, to);
        if (rule == null) return laneByLane.apply(to, lane -> convertScalar(from, to, lane[0]), operand);
        if (!from.isWide() && to.isWide()) return out.widen(rule, x[0]);
        int[] converted = out.each(rule, from, 0, x);
        return from.isWide() == to.isWide() ? converted : new int[] {out.join(converted[0], converted[1])};
    }
}
