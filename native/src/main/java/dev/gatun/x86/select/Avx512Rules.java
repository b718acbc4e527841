package dev.gatun.x86.select;

import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import org.jspecify.annotations.Nullable;

/** The rules for AVX-512, where a mask has a bit for each lane. Those past the eight lanes of a half mean nothing. */
final class Avx512Rules extends VectorRules {
    // x86 gives the least integer for whatever is out of range. Java saturates, and gives 0 for a NaN.
    private static final String FLOAT_TO_INT =
            "r = vcmpps_k a a 7; t = vcvttps2dq a {r}; o = vcmpps_k a #4f000000 13; vblendmps t #7fffffff {o}";
    private static final String DOUBLE_TO_INT = "r = vcmppd_k a a 7; t = vminpd a #41dfffffffc00000 {r}; vcvttpd2dq t";
    private static final String DOUBLE_TO_LONG = "r = vcmppd_k a a 7; t = vcvttpd2qq a {r}; "
            + "o = vcmppd_k a #43e0000000000000 13; vblendmpd t #7fffffffffffffff {o}";

    @Override
    String integer(Op op, boolean wide) {
        return switch (op) {
            case ROTATE_LEFT -> "vprolv* a b";
            case LEADING_ZEROS -> "vplzcnt* a";
            default -> super.integer(op, wide);
        };
    }

    @Override
    String shiftByConstant(Op op, boolean wide) {
        return op == Op.ROTATE_LEFT ? "vprol* a n" : super.shiftByConstant(op, wide);
    }

    @Override
    @Nullable
    String conversion(Type from, Type to) {
        if (from == Type.I64) return to.isWide() ? "vcvtqq2pd a" : "vcvtqq2ps a";
        if (from == Type.I32 || to.isFloating()) return super.conversion(from, to);
        if (to == Type.I32) return from.isWide() ? DOUBLE_TO_INT : FLOAT_TO_INT;
        return from.isWide() ? DOUBLE_TO_LONG : "a = vcvtps2pd a; " + DOUBLE_TO_LONG;
    }

    /** The table 248 is that of a | (b & c). */
    @Override
    String evenAndOdd() {
        return "vpternlogq e o #ffffffff00000000 248";
    }

    @Override
    String signs(String operand) {
        return "vpsraq " + operand + " 63";
    }

    @Override
    String nanWhereUnordered() {
        return "u = vcmp*_k a b 3; vblendm* x " + ONES + " {u}";
    }

    @Override
    String comparison(Op op, Type type) {
        return (type.isFloating() ? "vcmp*_k" : op == Op.BELOW ? "vpcmpu*" : "vpcmp*") + " a b n";
    }

    @Override
    String logic(Op op) {
        return op == Op.NOT ? "knotw a" : "k" + op + "w a b";
    }

    @Override
    String without() {
        return "kandnw a b";
    }

    @Override
    String choice(boolean wide, boolean firstIsZero, boolean secondIsZero) {
        String letters = wide ? "pd" : "ps";
        return secondIsZero ? "vmovu" + letters + " b {a}" : "vblendm" + letters + " c b {a}";
    }

    @Override
    String packShorts() {
        return "vpmovdw a";
    }
}
