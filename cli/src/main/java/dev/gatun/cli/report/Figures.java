package dev.gatun.cli.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/** Numbers as people read them, the same in every locale. */
final class Figures {
    private static final MathContext DIGITS = new MathContext(3);
    private static final List<String> TIME_UNITS = List.of("ns", "us", "ms", "s");
    private static final List<String> PREFIXES = List.of("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei");

    private Figures() {}

    /** To three digits, without trailing zeros. */
    static String number(double value) {
        return Double.isFinite(value) ? plain(new BigDecimal(value, DIGITS)) : String.valueOf(value);
    }

    static String time(double nanos) {
        BigDecimal value = new BigDecimal(nanos, DIGITS);
        int unit = 0;
        for (; unit < TIME_UNITS.size() - 1 && value.doubleValue() >= 1000; unit++) {
            value = value.movePointLeft(3);
        }
        return plain(value) + " " + TIME_UNITS.get(unit);
    }

    static String error(double relative) {
        if (relative == 0) {
            return "0";
        }
        return Double.isFinite(relative) ? String.format(Locale.ROOT, "%.1e", relative) : "infinite";
    }

    /** Two to the power of {@code log2}, such as 64Ki. */
    static String power(int log2) {
        return log2 / 10 < PREFIXES.size() ? (1 << log2 % 10) + PREFIXES.get(log2 / 10) : "2^" + log2;
    }

    private static String plain(BigDecimal value) {
        return value.stripTrailingZeros().toPlainString();
    }
}
