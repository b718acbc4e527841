package dev.gatun.x86.select;

import dev.gatun.jit.ir.Op;
import org.jspecify.annotations.Nullable;

/** The {@link Template} for each operation. Those on vectors work on one register, and are repeated for each half. */
final class Rules {
    private static final String ONES = "#ffffffff";
    private static final String ZERO = "#00000000";
    private static final String LOW_HALF = "#00000000ffffffff";

    /** idiv traps on a divisor of 0, and may on -1, so it divides by 1 in their place. */
    private static final String SAFE_DIVISION =
            "t = add_i b 1; cmp_i t 1; s = cmov.be b #1; rax = mov a; cdq; idiv s; ";

    /** The exponent of the float that an int converts to, after clearing a bit so that it cannot round up. */
    private static final String LEADING_ZEROS = "t = vpsrld a 8; t = vpandn t a; t = vcvtdq2ps t; t = vpsrld t 23; "
            + "t = vpsubusw #0000009e t; z = vpminsd t #00000020";

    /** Sums neighbouring bits until each byte holds its own count. */
    private static final String BYTE_COUNTS = "t = vpsrld a 1; t = vpand t #55555555; x = vpsubd a t; "
            + "t = vpsrld x 2; t = vpand t #33333333; x = vpand x #33333333; x = vpaddd x t; "
            + "t = vpsrld x 4; x = vpaddd x t; x = vpand x #0f0f0f0f; ";

    /** The unsigned product from four 32-bit ones, less each factor where the other is negative. */
    private static final String LONG_MUL_HIGH = "x = vpsrlq a 32; y = vpsrlq b 32; t = vpmuludq a b; t = vpsrlq t 32; "
            + "u = vpmuludq x b; u = vpaddq u t; t = vpand u " + LOW_HALF + "; v = vpmuludq a y; v = vpaddq v t; "
            + "h = vpmuludq x y; u = vpsrlq u 32; h = vpaddq h u; v = vpsrlq v 32; h = vpaddq h v; "
            + "t = vpcmpgtq " + ZERO + " a; t = vpand t b; h = vpsubq h t; t = vpcmpgtq " + ZERO
            + " b; t = vpand t a; vpsubq h t";

    /** Plants each half of a long in the significand of a double, so that only the final sum rounds. */
    static final String LONG_TO_DOUBLE = "l = vpblendd a #4330000000000000 170; h = vpsrlq a 32; "
            + "h = vpxor h #4530000080000000; h = vsubpd h #4530000080100000; vaddpd h l";

    // x86 gives the least integer for whatever is out of range. Java saturates, and gives 0 for a NaN.
    static final String FLOAT_TO_INT =
            "t = vcvttps2dq a; o = vcmpps a #4f000000 13; t = vpxor t o; r = vcmpps a a 7; vpand t r";
    static final String DOUBLE_TO_INT = "r = vcmppd a a 7; t = vpand a r; t = vminpd t #41dfffffffc00000; vcvttpd2dq t";
    static final String DOUBLE_TO_LONG =
            "t = vcvttsd2si a; o = vcmppd a #43e0000000000000 13; o = vmovq_out o; t = xor t o; "
                    + "r = vcmppd a a 7; r = vmovq_out r; and t r";

    /** Four quotients of ints. Doubles hold them exactly, and x86's answer for 2^31 is the one that Java wraps to. */
    static final String QUOTIENTS = "x = vcvtdq2pd a; y = vcvtdq2pd b; t = vdivpd x y; vcvttpd2dq t";

    /** The low 32 bits of the lanes of two halves. */
    static final String NARROW = "t = vshufps a b 136; vpermq t 216";

    static final String PACK_BYTES = "t = vpshufb a #0c080400; h = vextracti128 t 1; vpunpckldq t h";
    static final String PACK_SHORTS = "t = vpshufb a #0d0c090805040100; vpermq t 8";

    private Rules() {}

    /** The rule for integers or booleans in general registers. */
    static String general(Op op) {
        return switch (op) {
            case ADD, SUB, AND, OR, XOR -> op + " a b";
            case NOT -> "xor_i a 1";
            case MUL -> "imul a b";
            case MUL_HIGH -> "rax = mov a; imul_double b; mov rdx";
            case DIV -> "p = imul a b; " + SAFE_DIVISION + "q = mov rax; cmp_i t 1; cmov.be q p";
            case REM -> SAFE_DIVISION + "mov rdx";
            case MIN -> "cmp a b; cmov.g a b";
            case MAX -> "cmp a b; cmov.l a b";
            case ABS -> "t = neg a; cmp_i a 0; cmov.l a t";
            case SHL -> "shlx a b";
            case SHR -> "sarx a b";
            case USHR -> "shrx a b";
            case ROTATE_LEFT -> "l = shlx a b; t = neg b; r = shrx a t; or l r";
            case LEADING_ZEROS -> "lzcnt a";
            case BIT_COUNT -> "popcnt a";
            default -> throw new IllegalArgumentException("no rule for " + op);
        };
    }

    /** The rule for a general register and a constant that fits 32 bits, if there is a special one. */
    static @Nullable String generalByConstant(Op op) {
        return switch (op) {
            case ADD, AND, OR, XOR, SHL -> op + "_i a n";
            case MUL -> "imul_i a n";
            case SHR -> "sar_i a n";
            case USHR -> "shr_i a n";
            case ROTATE_LEFT -> "rol_i a n";
            default -> null;
        };
    }

    static String floating(Op op, boolean wide) {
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
            case MAX -> "x = vmax* a b; y = vmax* b a; x = vpand x y; u = vcmp* a b 3; vpor x u";
            case EQ -> "vcmp* a b 0";
            case LT -> "vcmp* a b 1";
            case LE -> "vcmp* a b 2";
            case NE -> "vcmp* a b 4";
            default -> throw new IllegalArgumentException("no rule for floating " + op);
        };
    }

    /** The rule for a vector of integers or a mask. A shift's count has been masked and has the width of the lanes. */
    static String vector(Op op, boolean wide) {
        return switch (op) {
            case AND, OR, XOR -> "vp" + op + " a b";
            case NOT -> "vpxor a " + ONES;
            case ADD, SUB -> "vp" + op + "* a b";
            case MUL ->
                wide
                        ? "x = vpsrlq a 32; x = vpmuludq x b; y = vpsrlq b 32; y = vpmuludq y a; x = vpaddq x y; x = vpsllq x 32; t = vpmuludq a b; vpaddq t x"
                        : "vpmulld a b";
            case MUL_HIGH ->
                wide
                        ? LONG_MUL_HIGH
                        : "e = vpmuldq a b; x = vpsrlq a 32; y = vpsrlq b 32; o = vpmuldq x y; e = vpsrlq e 32; vpblendd e o 170";
            case MIN -> wide ? "t = vpcmpgtq a b; vblendvpd a b t" : "vpminsd a b";
            case MAX -> wide ? "t = vpcmpgtq a b; vblendvpd b a t" : "vpmaxsd a b";
            case ABS -> wide ? "t = vpsubq " + ZERO + " a; vblendvpd a t a" : "vpabsd a";
            case SHL -> "vpsllv* a b";
            case USHR -> "vpsrlv* a b";
            case SHR -> wide ? arithmeticShift("vpsrlvq t b") : "vpsravd a b";
            case ROTATE_LEFT ->
                "l = vpsllv* a b; t = vpsub* " + (wide ? "#0000000000000040" : "#00000020")
                        + " b; r = vpsrlv* a t; vpor l r";
            case LEADING_ZEROS ->
                LEADING_ZEROS
                        + (wide
                                ? "; h = vpsrlq z 32; e = vpcmpeqq h #0000000000000020; l = vpand z " + LOW_HALF
                                        + "; l = vpand l e; vpaddq h l"
                                : "");
            case BIT_COUNT -> BYTE_COUNTS + (wide ? "vpsadbw x " + ZERO : "x = vpmulld x #01010101; vpsrld x 24");
            case EQ -> "vpcmpeq* a b";
            case NE -> "t = vpcmpeq* a b; vpxor t " + ONES;
            case LT -> "vpcmpgt* b a";
            case LE -> "t = vpcmpgt* a b; vpxor t " + ONES;
            case BELOW -> "x = vpxor a " + sign(wide) + "; y = vpxor b " + sign(wide) + "; vpcmpgt* y x";
            default -> throw new IllegalArgumentException("no rule for vector " + op);
        };
    }

    static String vectorShiftByConstant(Op op, boolean wide) {
        return switch (op) {
            case SHL -> "vpsll* a n";
            case USHR -> "vpsrl* a n";
            case SHR -> wide ? arithmeticShift("vpsrlq t n") : "vpsrad a n";
            default -> "l = vpsll* a n; r = vpsrl* a m; vpor l r";
        };
    }

    /** AVX2 has no arithmetic shift of longs: a negative one is complemented before and after a logical shift. */
    private static String arithmeticShift(String logical) {
        return "s = vpcmpgtq " + ZERO + " a; t = vpxor a s; t = " + logical + "; vpxor t s";
    }

    private static String sign(boolean wide) {
        return wide ? "#8000000000000000" : "#80000000";
    }
}
