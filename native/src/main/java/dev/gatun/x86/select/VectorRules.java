package dev.gatun.x86.select;

import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import dev.gatun.x86.Isa;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Template} for each operation on vector registers. A rule works on one register, and is repeated for each
 * half. Those that both instruction sets share are here.
 */
abstract sealed class VectorRules permits Avx2Rules, Avx512Rules {
    static final String ONES = "#ffffffff";
    static final String ZERO = "#00000000";
    static final String LOW_HALF = "#00000000ffffffff";

    /** Half a vector of quotients of ints. Doubles hold them exactly, and x86's answer for 2^31 is the one that Java wraps to. */
    static final String QUOTIENTS = "x = vcvtdq2pd a; y = vcvtdq2pd b; t = vdivpd x y; vcvttpd2dq t";

    /** Leaves in h the high half of the unsigned product, from four 32-bit ones. */
    private static final String UNSIGNED_HIGH = "x = vpsrlq a 32; y = vpsrlq b 32; t = vpmuludq a b; t = vpsrlq t 32; "
            + "u = vpmuludq x b; u = vpaddq u t; t = vpand u " + LOW_HALF + "; v = vpmuludq a y; v = vpaddq v t; "
            + "h = vpmuludq x y; u = vpsrlq u 32; h = vpaddq h u; v = vpsrlq v 32; h = vpaddq h v; ";

    /** Sums neighbouring bits until each byte holds its own count. */
    private static final String BYTE_COUNTS = "t = vpsrld a 1; t = vpand t #55555555; x = vpsubd a t; "
            + "t = vpsrld x 2; t = vpand t #33333333; x = vpand x #33333333; x = vpaddd x t; "
            + "t = vpsrld x 4; x = vpaddd x t; x = vpand x #0f0f0f0f; ";

    static VectorRules of(Isa isa) {
        return switch (isa) {
            case AVX2 -> new Avx2Rules();
            case AVX512 -> new Avx512Rules();
        };
    }

    /** The immediate with which a comparison instruction tests a relation. Flipping its bit 2 negates the relation. */
    static int predicate(Op op) {
        return switch (op) {
            case EQ -> 0;
            case LT, BELOW -> 1;
            case LE -> 2;
            case NE -> 4;
            default -> throw new IllegalArgumentException(op + " is not a comparison");
        };
    }

    static String sign(boolean wide) {
        return wide ? "#8000000000000000" : "#80000000";
    }

    String floating(Op op, boolean wide) {
        return switch (op) {
            case ADD, SUB, MUL, DIV -> "v" + op + "* a b";
            case SQRT -> "vsqrt* a";
            case RINT -> "vround* a 8";
            case FLOOR -> "vround* a 9";
            case CEIL -> "vround* a 10";
            case NEG -> "vpxor a " + sign(wide);
            case ABS -> "vpand a " + (wide ? "#7fffffffffffffff" : "#7fffffff");
            // x86 returns its second operand for a NaN or for two zeros, so both orders are combined.
            case MIN -> "x = vmin* a b; y = vmin* b a; vpor x y";
            case MAX -> "x = vmax* a b; y = vmax* b a; x = vpand x y; " + nanWhereUnordered();
            default -> throw new IllegalArgumentException("no rule for floating " + op);
        };
    }

    /** A shift's count has been masked and has the width of the lanes. */
    String integer(Op op, boolean wide) {
        return switch (op) {
            case AND, OR, XOR -> "vp" + op + " a b";
            case ADD, SUB -> "vp" + op + "* a b";
            case MUL -> "vpmull* a b";
            case MUL_HIGH -> wide ? longMulHigh() : highProduct(false);
            case MIN, MAX -> "vp" + op + "s* a b";
            case ABS -> "vpabs* a";
            case SHL -> "vpsllv* a b";
            case USHR -> "vpsrlv* a b";
            case SHR -> "vpsrav* a b";
            case BIT_COUNT -> BYTE_COUNTS + (wide ? "vpsadbw x " + ZERO : "x = vpmulld x #01010101; vpsrld x 24");
            case ADD_SHORTS -> "vpaddw a b";
            case SUB_SHORTS -> "vpsubw a b";
            case MUL_SHORTS -> "vpmullw a b";
            case MUL_HIGH_SHORTS -> "vpmulhuw a b";
            case MIN_SHORTS -> "vpminsw a b";
            case MAX_SHORTS -> "vpmaxsw a b";
            case PERMUTE -> "vpermd b a";
            default -> throw new IllegalArgumentException("no rule for vector " + op);
        };
    }

    String shiftByConstant(Op op, boolean wide) {
        return switch (op) {
            case SHL -> "vpsll* a n";
            case USHR -> "vpsrl* a n";
            case SHR -> "vpsra* a n";
            default -> throw new IllegalArgumentException("no rule for vector " + op);
        };
    }

    /**
     * The rule that converts a register of one scalar type to another, if there is one. Where only one of the types is
     * wide, the other's lanes are the lower half of their register.
     */
    @Nullable
    String conversion(Type from, Type to) {
        if (from == Type.I32) return to == Type.I64 ? "vpmovsxdq a" : to.isWide() ? "vcvtdq2pd a" : "vcvtdq2ps a";
        return to.isWide() ? "vcvtps2pd a" : "vcvtpd2ps a";
    }

    /** The signed high product of ints, of which the second may be the same in all lanes. */
    final String highProduct(boolean uniform) {
        return "e = vpmuldq a b; x = vpsrlq a 32; "
                + (uniform ? "o = vpmuldq x b; " : "y = vpsrlq b 32; o = vpmuldq x y; ") + "e = vpsrlq e 32; "
                + evenAndOdd();
    }

    /** Gives the even ints of e, whose others are zero, and the odd ones of o. */
    abstract String evenAndOdd();

    /** The signed high product of longs: the unsigned one, less each factor where the other is negative. */
    private String longMulHigh() {
        return UNSIGNED_HIGH + "t = " + signs("a") + "; t = vpand t b; h = vpsubq h t; t = " + signs("b")
                + "; t = vpand t a; vpsubq h t";
    }

    /** An instruction that gives all ones for each negative long of an operand. */
    abstract String signs(String operand);

    /** Gives x, but a NaN where a or b is one. */
    abstract String nanWhereUnordered();

    /** Gives a mask. Where an instruction takes the relation as an immediate, it is n. */
    abstract String comparison(Op op, Type type);

    /** AND, OR, XOR or NOT of masks. */
    abstract String logic(Op op);

    /** The lanes of the mask b that are not in a. */
    abstract String without();

    /** Gives b where the mask a holds and c elsewhere. It may use that one of the two is known to be zero. */
    abstract String choice(boolean wide, boolean firstIsZero, boolean secondIsZero);

    /** The low 16 bits of each lane, side by side in the lower half of a register. */
    abstract String packShorts();
}
