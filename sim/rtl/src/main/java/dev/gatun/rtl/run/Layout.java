package dev.gatun.rtl.run;

import dev.gatun.rtl.netlist.Packer;
import dev.gatun.rtl.netlist.Unpacker;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Where a compiled design has what. Only the build that wrote it reads it.
 *
 * @param offsets for each net the byte of the state that has it, or 0 if none does
 * @param shifts for each net its bit in that byte
 * @param stored the nets that are inputs or registers, and so need no computing
 * @param sharedBytes how much of the state's start is the same whichever wires the host can read
 * @param clocks the inputs that may be meant as clocks
 * @param alone those that have an entry of their own
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Layout(
        int[] offsets,
        byte[] shifts,
        BitSet stored,
        int sharedBytes,
        List<Element> elements,
        List<Effect> effects,
        List<String> clocks,
        List<String> alone) {

    byte[] toBytes() {
        Packer out = new Packer()
                .numbers(offsets)
                .bytes(shifts)
                .bytes(stored.toByteArray())
                .number(sharedBytes);
        out.list(
                elements,
                each -> out.text(each.kind().name())
                        .text(each.name())
                        .text(each.place())
                        .number(each.width())
                        .number(each.length())
                        .number(each.first())
                        .numbers(each.offsets())
                        .bytes(each.known().toByteArray())
                        .bytes(each.ones().toByteArray()));
        out.list(
                effects,
                each -> out.flag(each.asserts())
                        .text(each.name())
                        .text(each.place())
                        .text(each.format())
                        .number(each.flag())
                        .number(each.width())
                        .numbers(each.offsets()));
        return out.list(clocks, out::text).list(alone, out::text).toBytes();
    }

    static Layout of(byte[] bytes) {
        Unpacker in = new Unpacker(bytes);
        return new Layout(
                in.numbers(),
                in.bytes(),
                BitSet.valueOf(in.bytes()),
                in.number(),
                elements(in),
                effects(in),
                in.texts(),
                in.texts());
    }

    private static List<Element> elements(Unpacker in) {
        List<Element> elements = new ArrayList<>();
        for (int k = in.length(); k > 0; k--) {
            elements.add(new Element(
                    Element.Kind.valueOf(in.text()),
                    in.text(),
                    in.text(),
                    in.number(),
                    in.number(),
                    in.number(),
                    in.numbers(),
                    BitSet.valueOf(in.bytes()),
                    BitSet.valueOf(in.bytes())));
        }
        return elements;
    }

    private static List<Effect> effects(Unpacker in) {
        List<Effect> effects = new ArrayList<>();
        for (int k = in.length(); k > 0; k--)
            effects.add(new Effect(in.flag(), in.text(), in.text(), in.text(), in.number(), in.number(), in.numbers()));
        return effects;
    }
}
