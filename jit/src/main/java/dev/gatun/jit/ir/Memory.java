package dev.gatun.jit.ir;

/** The memory behind an {@link Interpreter}. Only the low {@code element.bytes()} bytes of a value count. */
public interface Memory {
    long load(Element element, long address);

    void store(Element element, long address, long bits);
}
