package dev.gatun.cli;

import dev.gatun.dispatch.Operation;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the values of {@code --size}, such as 4096, 1e6, 2^20, 64Ki and 1920x1080. */
final class Sizes {
    private static final Pattern POWER = Pattern.compile("(\\d{1,3})\\^(\\d{1,2})");
    /** No zero leads, so that 1,000,000 is not taken for three sizes. */
    private static final Pattern NUMBER =
            Pattern.compile("((?:[1-9][\\d_]*)(?:\\.\\d+)?(?:e\\+?\\d{1,2})?)(?:([kmg])(i)?)?");

    private Sizes() {}

    /** The extents that an operation takes the text for. One number is the product of them all. */
    static long[] parse(String text, Operation operation) {
        int rank = operation.sizes().getFirst().length;
        long[] extents = Arrays.stream(text.toLowerCase(Locale.ROOT).split("[x\u00d7]", -1))
                .mapToLong(extent -> extent(extent.strip(), text))
                .toArray();
        if (extents.length == rank) {
            return extents;
        }
        if (extents.length > 1) {
            throw new BadInputException("--size " + text + " has " + extents.length + " extents, and " + operation
                    + " takes " + rank + ". Give their product, or choose others with --operation.");
        }
        return split(extents[0], rank);
    }

    /** A number of bytes, with or without a B. */
    static long bytes(String option, String text) {
        try {
            return extent(text.strip().toLowerCase(Locale.ROOT).replaceFirst("b$", ""), text);
        } catch (BadInputException e) {
            throw new BadInputException(
                    option + " " + text + ": expected a positive number of bytes, such as 500M or 8Gi");
        }
    }

    /** Extents of about this product that are about equal. All but the last are powers of two, so a power of two splits exactly. */
    private static long[] split(long product, int rank) {
        long[] extents = new long[rank];
        long left = product;
        for (int k = 0; k < rank - 1; k++) {
            int shift = Math.ceilDiv(Long.SIZE - 1 - Long.numberOfLeadingZeros(left), rank - k);
            extents[k] = 1L << shift;
            left >>= shift;
        }
        extents[rank - 1] = left;
        return extents;
    }

    private static long extent(String extent, String text) {
        Matcher power = POWER.matcher(extent);
        Matcher number = NUMBER.matcher(extent);
        BigDecimal value = BigDecimal.ZERO;
        if (power.matches()) {
            value = new BigDecimal(power.group(1)).pow(Integer.parseInt(power.group(2)));
        } else if (number.matches()) {
            int prefix = number.group(2) == null ? 0 : "kmg".indexOf(number.group(2)) + 1;
            BigDecimal unit =
                    BigDecimal.valueOf(number.group(3) == null ? 1000 : 1024).pow(prefix);
            value = new BigDecimal(number.group(1).replace("_", "")).multiply(unit);
        }
        // In much of the world 1.000 is a thousand.
        boolean ambiguous = extent.matches("\\d+\\.\\d+");
        if (ambiguous || value.signum() == 0 || value.stripTrailingZeros().scale() > 0) {
            throw new BadInputException(
                    "--size " + text + ": a size is a positive whole number, such as 4096, 1e6, 2^20 or 64Ki,"
                            + " or extents such as 1920x1080. A comma separates two sizes.");
        }
        if (value.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
            throw new BadInputException("--size " + text + " is too large");
        }
        return value.longValueExact();
    }
}
