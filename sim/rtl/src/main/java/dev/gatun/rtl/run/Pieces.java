package dev.gatun.rtl.run;

import dev.gatun.rtl.graph.Word;
import dev.gatun.rtl.netlist.Netlist;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a signal's bits are in the state: runs of them, each within one aligned long of the state and one limb of the signal. */
public final class Pieces {
    /** The least aligned number of the state that has the run, the run's place in that, and its place in the signal. */
    public record Piece(int offset, int bytes, int shift, long mask, int to) {
        long get(MemorySegment state) {
            return (Element.load(state, offset, bytes) >>> shift & mask) << to;
        }

        void set(MemorySegment state, long limb) {
            Element.store(
                    state,
                    offset,
                    bytes,
                    (Element.load(state, offset, bytes) & ~(mask << shift)) | (limb >>> to & mask) << shift);
        }
    }

    private final Piece[] pieces;
    private final long[] constant;

    /** The one piece, if that is all of the signal. */
    private final @Nullable Piece only;

    /** An address counts the state's bits, or is the constant 0 or 1. */
    private Pieces(long[] addresses) {
        constant = new long[Math.max(1, Word.limbCount(addresses.length))];
        List<Piece> runs = new ArrayList<>();
        for (int at = 0; at < addresses.length; ) {
            long start = addresses[at];
            int run = 1;
            if (start <= 1) {
                constant[at / Long.SIZE] |= start << at;
            } else {
                while (at + run < addresses.length
                        && addresses[at + run] == start + run
                        && (start + run) % Long.SIZE != 0
                        && (at + run) % Long.SIZE != 0) run++;
                int bits = Byte.SIZE;
                while (start / bits != (start + run - 1) / bits) bits *= 2;
                runs.add(new Piece(
                        (int) (start / bits * bits / Byte.SIZE),
                        bits / Byte.SIZE,
                        (int) (start % bits),
                        -1L >>> -run,
                        at));
            }
            at += run;
        }
        pieces = runs.toArray(new Piece[0]);
        only = pieces.length == 1 && Long.bitCount(pieces[0].mask) == addresses.length ? pieces[0] : null;
    }

    /** Returns null if the layout lacks one of the nets. */
    public static @Nullable Pieces of(int[] bits, Layout layout) {
        long[] addresses = new long[bits.length];
        for (int k = 0; k < bits.length; k++) {
            if (bits[k] >= Netlist.FIRST_NET && layout.offsets()[bits[k]] == 0) return null;
            addresses[k] = bits[k] < Netlist.FIRST_NET
                    ? Math.max(0, bits[k])
                    : (long) layout.offsets()[bits[k]] * Byte.SIZE + layout.shifts()[bits[k]];
        }
        return new Pieces(addresses);
    }

    public static Pieces of(Element element) {
        long[] addresses = new long[element.width()];
        for (int k = 0; k < addresses.length; k++)
            addresses[k] = (long) element.offsets()[k / Long.SIZE] * Byte.SIZE + k % Long.SIZE;
        return new Pieces(addresses);
    }

    public List<Piece> pieces() {
        return List.of(pieces);
    }

    /** Whether a value has the signal's constant bits. */
    public boolean allows(long[] limbs, int width) {
        for (int limb = 0; limb < limbs.length; limb++) {
            long fixed = -1L >>> -Word.limbWidth(width, limb);
            for (Piece piece : pieces) fixed &= piece.to / Long.SIZE == limb ? ~(piece.mask << piece.to) : -1;
            if ((limbs[limb] & fixed) != constant[limb]) return false;
        }
        return true;
    }

    /** For a signal of at most 64 bits, as is {@link #set(MemorySegment, long)}. */
    public long get(MemorySegment state) {
        if (only != null) return only.get(state);
        long value = constant[0];
        for (Piece piece : pieces) value |= piece.get(state);
        return value;
    }

    public long[] limbs(MemorySegment state) {
        long[] limbs = constant.clone();
        for (Piece piece : pieces) limbs[piece.to / Long.SIZE] |= piece.get(state);
        return limbs;
    }

    public void set(MemorySegment state, long value) {
        if (only != null) only.set(state, value);
        else for (Piece piece : pieces) piece.set(state, value);
    }

    public void set(MemorySegment state, long[] limbs) {
        for (Piece piece : pieces) piece.set(state, limbs[piece.to / Long.SIZE]);
    }
}
