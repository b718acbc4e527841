package dev.gatun.rtl;

import dev.gatun.rtl.netlist.Packer;
import dev.gatun.rtl.netlist.Unpacker;
import dev.gatun.rtl.run.Element;
import dev.gatun.rtl.run.Envelope;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * A simulator's inputs, registers, memories, clocks and time, by name. It is immutable, and fits any simulator of a design that has the
 * same of those, with any number of lanes and in any later release.
 */
public final class Checkpoint {
    record Clock(String name, long period, long timeLeft, boolean high) {}

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Part(String kind, String name, int width, int length, byte[] contents) {}

    final String top;
    final List<Clock> clocks;
    private final long time;
    private final long cycles;
    private final List<Part> parts;

    Checkpoint(String top, long time, long cycles, List<Clock> clocks, List<Part> parts) {
        this.top = top;
        this.time = time;
        this.cycles = cycles;
        this.clocks = clocks;
        this.parts = parts;
    }

    /**
     * {@return the checkpoint in a file}
     *
     * @param file what {@link #save} wrote
     * @throws dev.gatun.lanes.InvalidImageException if it is damaged, or something else
     * @throws IOException if it cannot be read
     */
    public static Checkpoint load(Path file) throws IOException {
        Unpacker in = Envelope.CHECKPOINT.read(file);
        try {
            return new Checkpoint(
                    in.text(),
                    in.longNumber(),
                    in.longNumber(),
                    in.list(() -> new Clock(in.text(), in.longNumber(), in.longNumber(), in.flag())),
                    in.list(() -> new Part(in.text(), in.text(), in.number(), in.number(), in.bytes())));
        } catch (IndexOutOfBoundsException e) {
            throw (IOException)
                    Envelope.refusal(file, "its tables do not fit together").initCause(e);
        }
    }

    /**
     * Writes it to a file.
     *
     * @param file created or replaced
     * @throws IOException if it cannot be written
     */
    public void save(Path file) throws IOException {
        Packer out = new Packer().text(top).number(time).number(cycles);
        out.list(
                clocks,
                clock -> out.text(clock.name)
                        .number(clock.period)
                        .number(clock.timeLeft)
                        .flag(clock.high));
        out.list(
                parts,
                part -> out.text(part.kind)
                        .text(part.name)
                        .number(part.width)
                        .number(part.length)
                        .bytes(part.contents));
        Envelope.CHECKPOINT.write(file, out.toBytes());
    }

    /** {@return the simulator's time} */
    public long time() {
        return time;
    }

    /** {@return how many cycles the simulator had run} */
    public long cycles() {
        return cycles;
    }

    static Part part(Element element, Engine engine) {
        return new Part(
                element.kind().name(), element.name(), element.width(), element.length(), engine.contents(element));
    }

    /** The contents for each of a design's elements. Where a loop is cut is the compiler's choice, so those need not match. */
    IdentityHashMap<Element, byte[]> contentsFor(List<Element> elements) {
        Map<String, Part> unused = new HashMap<>();
        for (Part part : parts) unused.put(part.kind + " " + part.name, part);
        IdentityHashMap<Element, byte[]> contents = new IdentityHashMap<>();
        for (Element element : elements) {
            Part part = unused.remove(element.kind().name() + " " + element.name());
            boolean fits = part != null
                    && part.width == element.width()
                    && part.length == element.length()
                    && part.contents.length == element.byteSize();
            if (part != null && fits) contents.put(element, part.contents);
            else if (element.kind() != Element.Kind.LOOP)
                throw misfit((part == null ? "it lacks " : "it has another size of ") + element.name());
        }
        for (Part part : unused.values()) {
            if (!part.kind.equals(Element.Kind.LOOP.name())) throw misfit("this design lacks " + part.name);
        }
        return contents;
    }

    private IllegalArgumentException misfit(String problem) {
        return new IllegalArgumentException("The checkpoint of " + top + " is of another design: " + problem);
    }
}
