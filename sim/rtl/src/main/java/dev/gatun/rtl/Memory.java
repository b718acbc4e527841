package dev.gatun.rtl;

import dev.gatun.rtl.run.Element;
import dev.gatun.rtl.run.Limbs;
import dev.gatun.rtl.run.MemoryFile;
import dev.gatun.rtl.run.Planes;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A memory of one {@link Simulator}. Its addresses are those of its declaration, and one outside them is an {@link
 * IndexOutOfBoundsException}. Values are as a {@link Signal}'s, and a load that fails changes nothing.
 */
public final class Memory {
    private final Simulator simulator;
    private final Element element;

    /** With four states, the bits that are 0 or 1. */
    private final @Nullable Element known;

    Memory(Simulator simulator, Element element, @Nullable Element known) {
        this.known = known;
        this.simulator = simulator;
        this.element = element;
    }

    /** {@return its hierarchical name} */
    public String name() {
        return element.name();
    }

    /** {@return the bits of a word} */
    public int width() {
        return element.width();
    }

    /** {@return the number of words} */
    public int size() {
        return element.length();
    }

    /** {@return the lowest address} */
    public int firstAddress() {
        return element.first();
    }

    /**
     * {@return a word of at most 64 bits}
     *
     * @param address its address
     */
    public long get(int address) {
        if (width() > Long.SIZE)
            throw new IllegalStateException(this + " has words of " + width() + " bits; use getBig");
        return known == null
                ? element.get(simulator.current(false), index(address), 0)
                : getBig(address).longValue();
    }

    /**
     * {@return a word of any width}
     *
     * @param address its address
     */
    public BigInteger getBig(int address) {
        return word(index(address)).number(width(), this + "[" + address + "]");
    }

    /**
     * {@return a word as {@link Signal#getBits} gives it}
     *
     * @param address its address
     */
    public String getBits(int address) {
        return word(index(address)).digits(1, width());
    }

    /**
     * Overwrites a word as {@link Signal#setBits} does.
     *
     * @param address its address
     * @param bits its digits
     */
    public void setBits(int address, String bits) {
        Planes word = Planes.ofBits(bits, width(), this);
        if (known == null) word.requireKnown(this);
        put(index(address), word);
    }

    /**
     * Overwrites a word.
     *
     * @param address its address
     * @param value its value
     */
    public void set(int address, long value) {
        load(address, new long[] {value});
    }

    /**
     * Overwrites a word of any width.
     *
     * @param address its address
     * @param value its value
     */
    public void set(int address, BigInteger value) {
        put(index(address), Limbs.of(value, width(), this));
    }

    /**
     * Overwrites consecutive words.
     *
     * @param address that of the first
     * @param words their values
     */
    public void load(int address, long[] words) {
        if (words.length == 0) return;
        index(address + words.length - 1L);
        int first = index(address);
        for (long word : words) Limbs.requireFit(word, width(), this);
        MemorySegment state = simulator.changing();
        for (int k = 0; k < words.length; k++) {
            for (int limb = 0; limb < element.offsets().length; limb++) {
                element.set(state, first + k, limb, limb == 0 ? words[k] : words[k] >> 63);
                if (known != null) known.set(state, first + k, limb, -1);
            }
        }
    }

    /**
     * Overwrites words from a file, as {@code $readmemh} does.
     *
     * @param file hexadecimal words, with comments and {@code @address}
     * @throws DesignException for what is no word or address of this memory, with its line
     * @throws IOException if the file cannot be read
     */
    public void loadHex(Path file) throws IOException {
        for (MemoryFile.Entry word : MemoryFile.read(file, element))
            put(word.index(), known == null ? Planes.known(word.bits().twoState()) : word.bits());
    }

    /** {@return all words, which have at most 64 bits, from the first address on} */
    public long[] dump() {
        long[] words = new long[size()];
        Arrays.setAll(words, k -> get(firstAddress() + k));
        return words;
    }

    /**
     * Writes all words as {@link #loadHex} reads them, one to a line. A digit that is partly unknown becomes x or z as a whole.
     *
     * @param file created or replaced
     * @throws IOException if it cannot be written
     */
    public void dumpHex(Path file) throws IOException {
        MemoryFile.write(file, element, this::word);
    }

    /** {@return its name} */
    @Override
    public String toString() {
        return name();
    }

    Element element() {
        return element;
    }

    void put(int index, long[] limbs) {
        for (int limb = 0; limb < limbs.length; limb++) {
            element.set(simulator.changing(), index, limb, limbs[limb]);
            if (known != null) known.set(simulator.changing(), index, limb, -1);
        }
    }

    private void put(int index, Planes word) {
        put(index, Limbs.of(word.value(), width(), this));
        long[] unknown = Limbs.of(word.unknown(), width(), this);
        for (int limb = 0; known != null && limb < unknown.length; limb++)
            known.set(simulator.changing(), index, limb, ~unknown[limb]);
    }

    private Planes word(int index) {
        return new Planes(
                number(element, index),
                known == null ? BigInteger.ZERO : number(known, index).xor(Planes.ones(width())));
    }

    private BigInteger number(Element plane, int index) {
        MemorySegment state = simulator.current(false);
        long[] limbs = new long[plane.offsets().length];
        Arrays.setAll(limbs, limb -> plane.get(state, index, limb));
        return Limbs.toNumber(limbs);
    }

    private int index(long address) {
        if (address < firstAddress() || address - firstAddress() >= size()) {
            throw new IndexOutOfBoundsException(this + " has no address " + address + ", only " + firstAddress()
                    + " to " + (firstAddress() + size() - 1));
        }
        return (int) (address - firstAddress());
    }
}
