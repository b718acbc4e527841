package dev.gatun.rtl.model;

import dev.gatun.rtl.graph.Graph;
import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Word;
import dev.gatun.rtl.netlist.Netlist;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Each net's value, as a bit of some node. A net that nothing drives is 0, as are x and z. */
final class Nets {
    private final Graph g;
    private final @Nullable Node[] nodes;
    private final byte[] places;

    Nets(Graph graph, int netCount) {
        g = graph;
        nodes = new Node[netCount];
        places = new byte[netCount];
        nodes[Netlist.ONE] = g.one;
    }

    /** Cuts bits short, or extends them with zeros or with the highest. */
    static int[] resized(int[] bits, int width, boolean signed) {
        if (bits.length == width) return bits;
        int[] resized = Arrays.copyOf(bits, width);
        if (signed && bits.length > 0 && width > bits.length)
            Arrays.fill(resized, bits.length, width, bits[bits.length - 1]);
        return resized;
    }

    void define(int[] bits, Word value) {
        for (int k = 0; k < bits.length; k++) {
            if (bits[k] < Netlist.FIRST_NET) continue;
            nodes[bits[k]] = value.limb(k / Long.SIZE);
            places[bits[k]] = (byte) (k % Long.SIZE);
        }
    }

    Node bit(int bit) {
        return g.slice(nodeOf(bit), placeOf(bit), 1);
    }

    /** Whether the bit equals a level. */
    Node is(int bit, boolean level) {
        return level ? bit(bit) : g.not(bit(bit));
    }

    /** Rebuilds the slices, concatenations and sign extensions that a netlist has only as runs of bits. */
    Word word(int[] bits) {
        Word.Joiner joiner = new Word.Joiner(g);
        for (int at = 0; at < bits.length; ) {
            int limit = Math.min(bits.length - at, Long.SIZE - at % Long.SIZE);
            Node source = nodeOf(bits[at]);
            int from = placeOf(bits[at]);
            int run = 1;
            while (run < limit && nodeOf(bits[at + run]) == source && placeOf(bits[at + run]) == from + run) run++;
            int end = run;
            while (end < limit && bits[at + end] == bits[at + run - 1]) end++;
            if (end == run) joiner.add(source, from, run);
            else joiner.add(g.extend(g.slice(source, from, run), run, end), 0, end);
            at += end;
        }
        return joiner.word();
    }

    private Node nodeOf(int bit) {
        Node node = bit < 0 ? null : nodes[bit];
        return node == null ? g.zero : node;
    }

    private int placeOf(int bit) {
        return bit < 0 ? 0 : places[bit];
    }
}
