package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Element;

/**
 * An array that a kernel uses.
 *
 * @param name the variable or field that it comes from, for messages
 */
public record ArrayUse(String name, Element element, Kind kind, boolean written, int addressSlot, int lengthSlot) {
    /** What the array is on the host. */
    public enum Kind {
        JAVA,
        DEVICE,
        /** A {@code MemorySegment}, whose elements are its bytes. */
        SEGMENT,
        /** A Java array that the launch's {@link Packing} makes. */
        PACKED
    }

    public boolean device() {
        return kind == Kind.DEVICE;
    }
}
