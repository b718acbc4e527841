package dev.gatun.rtl.run;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The formats into which Yosys turns those of {@code $display}. Each field in braces takes the next bits of the arguments. */
public final class Format {
    private static final Pattern PART = Pattern.compile(
            "\\{\\{|}}|\\{(?<size>[0-9]{1,8}):(?<justify>[<>=])(?<padding>[0 ])(?<width>[0-9]{0,6})(?<base>[bodhHcUtr])"
                    + "(?<sign>[-+ ]?)(?<prefix>#?)_?(?<signed>[su]?)}|[{}]");

    private Format() {}

    /** Throws {@link IllegalArgumentException} unless it can be rendered with so many bits. */
    public static void check(String format, int bits) {
        long needed = 0;
        for (Matcher part = PART.matcher(format); part.find(); ) {
            if (part.group().length() == 1) throw new IllegalArgumentException(format.strip());
            needed += part.group("size") == null ? 0 : Integer.parseInt(part.group("size"));
        }
        if (needed > bits) throw new IllegalArgumentException("it needs more arguments");
    }

    public static String render(String format, Planes arguments, long time) {
        StringBuilder text = new StringBuilder();
        Matcher part = PART.matcher(format);
        int taken = 0;
        while (part.find()) {
            part.appendReplacement(text, "");
            if (part.group("size") == null) {
                text.append(part.group().charAt(0));
                continue;
            }
            int size = Integer.parseInt(part.group("size"));
            Planes field = arguments.slice(taken, size);
            taken += size;
            BigInteger value = field.twoState();
            boolean negative =
                    part.group("signed").equals("s") && field.isKnown() && size > 0 && value.testBit(size - 1);
            String sign = negative ? "-" : part.group("sign").replace("-", "");
            String prefix = part.group("prefix").isEmpty()
                    ? ""
                    : "0" + part.group("base").replace('h', 'x').replace('H', 'X');
            String base = part.group("base");
            String digits = field.isKnown() || base.matches("[cUtr]")
                    ? digits(base, negative ? BigInteger.ONE.shiftLeft(size).subtract(value) : value, time)
                    : field.digits(base.equals("d") ? size : base.equals("b") ? 1 : base.equals("o") ? 3 : 4, size)
                            .replaceFirst("^0+", "");
            text.append(padded(part, sign + prefix, digits));
        }
        return part.appendTail(text).toString();
    }

    private static String digits(String base, BigInteger value, long time) {
        return switch (base) {
            case "b" -> value.toString(2);
            case "o" -> value.toString(8);
            case "h" -> value.toString(16);
            case "H" -> value.toString(16).toUpperCase(Locale.ROOT);
            case "c" -> new String(value.toByteArray(), StandardCharsets.UTF_8).replace("\0", "");
            case "U" -> Character.isValidCodePoint(value.intValue()) ? Character.toString(value.intValue()) : "?";
            case "t", "r" -> Long.toString(time);
            default -> value.toString();
        };
    }

    private static String padded(Matcher part, String head, String digits) {
        int width = part.group("width").isEmpty() ? 0 : Integer.parseInt(part.group("width"));
        String padding = part.group("padding").repeat(Math.max(0, width - head.length() - digits.length()));
        return switch (part.group("justify")) {
            case "<" -> head + digits + padding;
            case "=" -> head + padding + digits;
            default -> padding + head + digits;
        };
    }
}
