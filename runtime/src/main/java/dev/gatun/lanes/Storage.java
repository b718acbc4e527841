package dev.gatun.lanes;

import dev.gatun.jit.ir.Element;

/** How a number lies in the state. It is little-endian, and need not be aligned. */
public enum Storage {
    /** One byte, loaded as an int from 0 to 255. A store keeps the low bits. */
    UNSIGNED_BYTE(Element.BOOLEAN),
    /** Two bytes, loaded as an int from 0 to 65,535. A store keeps the low bits. */
    UNSIGNED_SHORT(Element.CHAR),
    /** An int. */
    INT(Element.INT),
    /** A long. */
    LONG(Element.LONG),
    /** A double. */
    DOUBLE(Element.DOUBLE);

    final Element element;

    Storage(Element element) {
        this.element = element;
    }

    /** {@return how many bytes one number takes} */
    public int bytes() {
        return element.bytes();
    }
}
