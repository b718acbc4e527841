package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Element;

/**
 * An array that a kernel uses.
 *
 * @param name the variable or field that it comes from, for messages
 * @param device whether it is a device array and not a Java array
 */
public record ArrayUse(
        String name, Element element, boolean device, boolean written, int addressSlot, int lengthSlot) {}
