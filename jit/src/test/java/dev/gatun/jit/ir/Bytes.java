package dev.gatun.jit.ir;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Memory whose addresses start at 0. */
public final class Bytes implements Memory {
    public final ByteBuffer buffer;

    public Bytes(int size) {
        buffer = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public long load(Element element, long address) {
        long bits = 0;
        for (int k = element.bytes() - 1; k >= 0; k--) bits = (bits << 8) | (buffer.get((int) address + k) & 0xff);
        return bits;
    }

    @Override
    public void store(Element element, long address, long bits) {
        for (int k = 0; k < element.bytes(); k++) buffer.put((int) address + k, (byte) (bits >> (8 * k)));
    }
}
