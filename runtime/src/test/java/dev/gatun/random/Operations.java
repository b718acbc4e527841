package dev.gatun.random;

import dev.gatun.conformance.Primitive;
import java.util.List;
import java.util.stream.Stream;

/**
 * The operations that expressions are made of, as templates by result type. None can throw or show the sign or payload
 * of a NaN.
 *
 * <p>A hole is {@code #} and a letter: a type's descriptor (L is long), T for the result's type, X for one numeric type
 * throughout the template, N for any numeric type, W for a type that is promoted to int, U for a uniform value of the
 * result's type, and K for a constant divisor.
 */
final class Operations {
    private static final List<String> BOOLEAN = rows("""
            #X < #X; #X <= #X; #X > #X; #X >= #X; #X == #X; #X != #X; #N < #N; #N >= #N; #I < #I; !(#F <= #F)
            (#I & 1) == 0; (#I & 3) != 0; (#L & 6) == 2; #I % 3 == 0; #N > 0; (#I & 7) == (#I & 7)
            !#Z; #Z && #Z; #Z || #Z; #Z && #Z; #Z || #Z; #Z & #Z; #Z | #Z; #Z ^ #Z; #Z == #Z; #Z ? #Z : #Z
            Float.isNaN(#F); Double.isFinite(#D); Float.isInfinite(#F); Integer.compareUnsigned(#I, #I) < 0
            """);

    private static final List<String> NARROW = rows("(#R) #N; (#R) #I; (#R) (#T + #T); (#R) (#T >>> #I); #Z ? #T : #T");

    private static final List<String> NUMERIC = rows("""
            #T + #T; #T - #T; #T * #T; #T + #T; #T - #T; #T * #T; -#T; #T + #W; #W * #T; (#R) #N; (#R) #N; (#R) #N
            #Z ? #T : #T; #Z ? #T : #T; Math.min(#T, #T); Math.max(#T, #T); Math.abs(#T); #T * #U + #U
            switch (#I & 3) { case 0 -> #T@ case 2, 3 -> #T@ default -> #T@ }
            """);

    private static final List<String> INTEGRAL = rows("""
            #T & #T; #T | #T; #T ^ #T; #T ^ #T; ~#T; #T << #I; #T >> #I; #T >>> #I; #T << #L; #T >> #K; #T >>> #K
            #T << #K; #T / (#T | 1); #T % (#T | 1); #T / #K; #T % #K; #T / (#U | 1); #T % (#U | 1); #T & 0xff; #T & 15
            Math.floorDiv(#T, #K); Math.floorMod(#T, #T | 1); Math.ceilDiv(#T, #U | 1); Math.ceilMod(#T, #K)
            #B.rotateLeft(#T, #I); #B.rotateRight(#T, #K); #B.reverse(#T); #B.reverseBytes(#T); #B.highestOneBit(#T)
            #B.lowestOneBit(#T); #B.divideUnsigned(#T, #T | 1); #B.remainderUnsigned(#T, #K)
            """);

    private static final List<String> INT = rows("""
            #W + #W; #W - #W; #W & #W; #Z ? 1 : 0; Integer.bitCount(#I); Long.bitCount(#L); Integer.signum(#I)
            Integer.numberOfLeadingZeros(#I); Long.numberOfLeadingZeros(#L); Integer.numberOfTrailingZeros(#I)
            Long.numberOfTrailingZeros(#L); Long.compare(#L, #L); Float.compare(#F, #F); Double.compare(#D, #D)
            Math.round(#F); Math.getExponent(#F); Math.getExponent(#D); Float.floatToIntBits(#F); Long.hashCode(#L)
            Math.clamp(#L, -100, 1000); Short.toUnsignedInt(#S); Integer.compress(#I, #I); Long.compareUnsigned(#L, #L)
            """);

    private static final List<String> LONG = rows("""
            (long) #I * #I; #L + #I; Integer.toUnsignedLong(#I); Math.multiplyHigh(#L, #L); Math.round(#D)
            Math.unsignedMultiplyHigh(#L, #L); Double.doubleToLongBits(#D); Math.addExact((long) #I, #I)
            """);

    private static final List<String> FLOATING = rows("""
            #T / #T; #T / #K; #T % #T; #T % #K; #T * #T + #T; #T - #T * #T; Math.fma(#T, #T, #T); Math.signum(#T)
            Math.copySign(#T, #Z ? -1f : 1f); Math.copySign(#T, (#R) #I); Math.ulp(#T); Math.nextUp(#T)
            Math.nextDown(#T); Math.scalb(#T, #I % 40); Math.clamp(#T, -2.5f, 100f); (#R) Math.sqrt(Math.abs(#T))
            (#R) Math.floor(#T); (#R) Math.ceil(#T); (#R) Math.rint(#T); (#R) (#I & 1023) / 8; #T + #L
            """);

    private static final List<String> FLOAT =
            rows("(float) #D; Float.intBitsToFloat(#I); Float.float16ToFloat(Float.floatToFloat16(#F))");

    private static final List<String> DOUBLE =
            rows("#F * #D; Double.longBitsToDouble(#L); Math.sqrt(#D); Math.toRadians(#D)");

    private Operations() {}

    /** A template in which #R, the result's keyword, and #B before a dot, its box, are filled in. */
    static String pick(Dice dice, Primitive type) {
        List<List<String>> tables = switch (type) {
            case BOOLEAN -> List.of(BOOLEAN);
            case BYTE, SHORT, CHAR -> List.of(NARROW);
            case INT -> List.of(NUMERIC, NUMERIC, INTEGRAL, INTEGRAL, INT);
            case LONG -> List.of(NUMERIC, NUMERIC, INTEGRAL, INTEGRAL, LONG);
            case FLOAT -> List.of(NUMERIC, NUMERIC, NUMERIC, FLOATING, FLOATING, FLOAT);
            case DOUBLE -> List.of(NUMERIC, NUMERIC, NUMERIC, FLOATING, FLOATING, DOUBLE);
        };
        return dice.pick(dice.pick(tables))
                .replace("#R", type.toString())
                .replace("#B.", type == Primitive.INT ? "Integer." : "Long.");
    }

    /** Semicolons and line ends part the rows, so @ stands for a semicolon inside one. */
    static List<String> rows(String table) {
        return Stream.of(table.strip().split("[;\n]"))
                .map(row -> row.strip().replace('@', ';'))
                .toList();
    }
}
