package dev.gatun.dispatch;

import java.util.List;

/**
 * An implementation that threw while the {@link Judge} ran it, or whose arguments did not fit the device. It cannot win at
 * that size.
 *
 * @param operation the operation's name
 * @param elementType its element type
 * @param extents the size that was tried
 * @param device the device's name
 * @param implementation the implementation's name
 * @param message what was thrown
 */
public record Failure(
        String operation,
        ElementType elementType,
        List<Long> extents,
        String device,
        String implementation,
        String message) {
    /** Copies the extents. */
    public Failure {
        extents = List.copyOf(extents);
    }
}
