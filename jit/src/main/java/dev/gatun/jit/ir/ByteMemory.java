package dev.gatun.jit.ir;

import java.util.Arrays;

/** Little-endian memory from address 0 on. An access outside it throws. */
final class ByteMemory implements Memory {
    private final byte[] bytes;

    ByteMemory(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Memory that is not zero, as a device's would not be. */
    ByteMemory(int size) {
        this(new byte[size]);
        Arrays.fill(bytes, (byte) 0x5a);
    }

    @Override
    public long load(Element element, long address) {
        long bits = 0;
        for (int k = element.bytes() - 1; k >= 0; k--)
            bits = (bits << 8) | (bytes[Math.toIntExact(address + k)] & 0xff);
        return bits;
    }

    @Override
    public void store(Element element, long address, long bits) {
        for (int k = 0; k < element.bytes(); k++) bytes[Math.toIntExact(address + k)] = (byte) (bits >> (8 * k));
    }
}
