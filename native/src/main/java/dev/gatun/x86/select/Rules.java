package dev.gatun.x86.select;

import dev.gatun.jit.ir.Op;
import org.jspecify.annotations.Nullable;

/** The {@link Template} for each operation on general registers. */
final class Rules {
    /** idiv traps on a divisor of 0, and may on -1, so it divides by 1 in their place. */
    private static final String SAFE_DIVISION =
            "t = add_i b 1; cmp_i t 1; s = cmov.be b #1; rax = mov a; cdq; idiv s; ";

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
            case ROTATE_LEFT -> "rorx a m";
            default -> null;
        };
    }
}
