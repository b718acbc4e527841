package dev.gatun.dispatch;

import java.util.List;

/**
 * What the {@link Judge} found for one implementation of an operation, on one device and at one size.
 *
 * @param operation the operation's name
 * @param elementType its element type
 * @param extents the size that was run
 * @param device the name of one of the report's {@linkplain ProfileReport#devices devices}, or {@link #REFERENCE}
 * @param implementation the implementation's name, or {@link #REFERENCE}
 * @param codeHash a hash of the implementation's code, in hexadecimal
 * @param nanos the median time of a blocking call whose arguments are on the device
 * @param error the largest relative error of an output; infinite if it has a NaN or an infinity that the reference has not
 */
public record Measurement(
        String operation,
        ElementType elementType,
        List<Long> extents,
        String device,
        String implementation,
        String codeHash,
        double nanos,
        double error) {
    /** The device and the implementation in a measurement of an operation's reference. */
    public static final String REFERENCE = "reference";

    /**
     * Checks the numbers.
     *
     * @throws IllegalArgumentException if the extents are no size, the time is not finite and positive, or the error is negative
     */
    public Measurement {
        extents = List.copyOf(extents);
        SizeClass.pack(unboxed(extents));
        if (!(nanos > 0 && nanos <= Double.MAX_VALUE && error >= 0)) {
            throw new IllegalArgumentException("No measurement has the time " + nanos + " ns and the error " + error);
        }
    }

    /** {@return the class of its extents} */
    public SizeClass sizeClass() {
        return SizeClass.of(unboxed(extents));
    }

    /** {@return whether it is of the operation's reference} */
    public boolean isReference() {
        return implementation.equals(REFERENCE);
    }

    private static long[] unboxed(List<Long> extents) {
        return extents.stream().mapToLong(Long::longValue).toArray();
    }
}
