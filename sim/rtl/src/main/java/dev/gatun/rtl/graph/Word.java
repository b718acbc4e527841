package dev.gatun.rtl.graph;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** A value of any width, in <em>limbs</em> of 64 bits from the lowest up. */
public record Word(int width, List<Node> limbs) {
    public static int limbCount(int width) {
        return Math.ceilDiv(width, Long.SIZE);
    }

    public static int limbWidth(int width, int limb) {
        return Math.min(Long.SIZE, width - limb * Long.SIZE);
    }

    public static Word of(int width, IntFunction<Node> limb) {
        Node[] limbs = new Node[limbCount(width)];
        for (int k = 0; k < limbs.length; k++) limbs[k] = limb.apply(k);
        return new Word(width, List.of(limbs));
    }

    public Node limb(int k) {
        return limbs.get(k);
    }

    public int limbWidth(int k) {
        return limbWidth(width, k);
    }

    /** Joins bits into a word, from the lowest up. */
    public static final class Joiner {
        private final Graph graph;
        private final List<Node> limbs = new ArrayList<>();
        private Bits limb;
        private int width;

        public Joiner(Graph graph) {
            this.graph = graph;
            limb = new Bits(graph);
        }

        public Joiner add(Node x, int from, int count) {
            for (int done = 0; done < count; ) {
                int piece = Math.min(count - done, Long.SIZE - width % Long.SIZE);
                limb.put(x, from + done, piece, width % Long.SIZE);
                done += piece;
                width += piece;
                if (width % Long.SIZE == 0) {
                    limbs.add(limb.node());
                    limb = new Bits(graph);
                }
            }
            return this;
        }

        /** Bits past the word's width are zeros. */
        public Joiner add(Word word, int from, int count) {
            for (int at = from; at < from + count; ) {
                int piece = Math.min(from + count - at, Long.SIZE - at % Long.SIZE);
                add(at < word.width ? word.limb(at / Long.SIZE) : graph.zero, at % Long.SIZE, piece);
                at += piece;
            }
            return this;
        }

        public Word word() {
            if (width % Long.SIZE != 0) limbs.add(limb.node());
            return new Word(width, limbs);
        }
    }
}
