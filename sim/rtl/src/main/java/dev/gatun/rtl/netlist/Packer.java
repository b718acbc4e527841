package dev.gatun.rtl.netlist;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Writes the numbers, texts and lists of which the simulator's stored formats consist. docs/formats.md has their encoding. */
public final class Packer {
    private final Map<String, Integer> texts = new HashMap<>();
    private byte[] bytes = new byte[256];
    private int size;

    public Packer number(long value) {
        reserve(10);
        long rest = value << 1 ^ value >> 63;
        for (; rest >>> 7 != 0; rest >>>= 7) bytes[size++] = (byte) (rest | 0x80);
        bytes[size++] = (byte) rest;
        return this;
    }

    public Packer flag(boolean value) {
        return number(value ? 1 : 0);
    }

    public Packer bytes(byte[] content) {
        number(content.length).reserve(content.length);
        System.arraycopy(content, 0, bytes, size, content.length);
        size += content.length;
        return this;
    }

    public Packer text(String text) {
        Integer known = texts.putIfAbsent(text, texts.size());
        return known != null ? number(known) : number(-1).bytes(text.getBytes(StandardCharsets.UTF_8));
    }

    public Packer numbers(int[] values) {
        number(values.length);
        for (int k = 0; k < values.length; k++) number((long) values[k] - (k == 0 ? 0 : values[k - 1]));
        return this;
    }

    public <T> Packer list(Collection<T> elements, Consumer<T> writer) {
        number(elements.size());
        elements.forEach(writer);
        return this;
    }

    public byte[] toBytes() {
        return Arrays.copyOf(bytes, size);
    }

    private void reserve(int more) {
        int needed = Math.addExact(size, more);
        if (needed > bytes.length) bytes = Arrays.copyOf(bytes, Math.max(needed, size + size / 2));
    }
}
