package dev.gatun.rtl.netlist;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** Reads what a {@link Packer} wrote. Anything else may cause an {@link IndexOutOfBoundsException}, but never a huge allocation. */
public final class Unpacker {
    private final List<String> texts = new ArrayList<>();
    private final byte[] bytes;
    private int at;

    public Unpacker(byte[] bytes) {
        this.bytes = bytes;
    }

    public long longNumber() {
        long value = 0;
        int shift = 0;
        do {
            value |= (bytes[at] & 0x7fL) << shift;
            shift += 7;
        } while (bytes[at++] < 0);
        return value >>> 1 ^ -(value & 1);
    }

    public boolean hasMore() {
        return at < bytes.length;
    }

    public int number() {
        return (int) longNumber();
    }

    public boolean flag() {
        return number() != 0;
    }

    /** The number of things that follow, each of at least a byte. */
    public int length() {
        int length = number();
        return Objects.checkIndex(length, bytes.length - at + 1);
    }

    public byte[] bytes() {
        int length = length();
        at += length;
        return Arrays.copyOfRange(bytes, at - length, at);
    }

    public String text() {
        int known = number();
        if (known >= 0) return texts.get(known);
        texts.add(new String(bytes(), StandardCharsets.UTF_8));
        return texts.getLast();
    }

    public int[] numbers() {
        int[] values = new int[length()];
        for (int k = 0; k < values.length; k++) values[k] = number() + (k == 0 ? 0 : values[k - 1]);
        return values;
    }

    public List<String> texts() {
        List<String> elements = new ArrayList<>();
        for (int k = length(); k > 0; k--) elements.add(text());
        return elements;
    }

    public <T> List<T> list(Supplier<T> reader) {
        List<T> elements = new ArrayList<>();
        for (int k = length(); k > 0; k--) elements.add(reader.get());
        return elements;
    }
}
