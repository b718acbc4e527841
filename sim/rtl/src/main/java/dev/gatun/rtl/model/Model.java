package dev.gatun.rtl.model;

import dev.gatun.rtl.graph.Graph;
import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Slot;
import dev.gatun.rtl.graph.Word;
import dev.gatun.rtl.run.Control;
import dev.gatun.rtl.run.Effect;
import dev.gatun.rtl.run.Element;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A design as updates of a state. Combinational values are not in the state: each update has the expressions that it needs.
 *
 * <p>Settling goes in <em>rounds</em>. A round first <em>detects</em>: it compares each clock and reset with its last value, and sets
 * a flag for each edge. If there is any, the <em>blocks</em> under those flags run together, on the old state, and another round
 * follows. Latches and the nets that cut a loop are stored while detecting, and no edge counts until those nets are stable.
 */
public final class Model {
    /**
     * Updates that must be in one task.
     *
     * @param path the instance and cell that they come from
     * @param writes what is done to a memory after all the task's updates
     */
    public record Block(String path, List<Update> updates, List<Write> writes, boolean prints) {}

    /** If the flag is set, clears it and writes to the arrays, one for each limb. Without masks, all bits are written. */
    public record Write(Slot flag, Slot index, List<Slot> arrays, List<Slot> data, List<Slot> masks) {}

    /** A signal whose edges matter, with its last value and a flag for each kind of edge that does. */
    public static final class Trigger {
        public final Slot last = new Slot(1, 1);
        public final @Nullable Slot[] flags = new Slot[2];
    }

    /** Where some nets are in the state: bit k of the slots, which have 64 each but for the last. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    public record Home(int[] nets, List<Slot> slots, boolean settable) {}

    /** The flag is set when it fails. */
    public record Assertion(Slot flag, String name, String place) {}

    public final Graph graph = new Graph();
    public final Slot mode = new Slot(2, 1).placeAt(Control.MODE);
    public final Slot pending = new Slot(1, 1).placeAt(Control.PENDING);
    public final Slot rounds = new Slot(Integer.SIZE, 1).placeAt(Control.ROUNDS);
    public final Slot effectFlag = new Slot(1, 1).placeAt(Control.EFFECTS);

    /** The slots that no block writes, in the order of their making. */
    public final List<Slot> common = new ArrayList<>();

    public final List<Slot> arrays = new ArrayList<>();
    public final List<Update> detection = new ArrayList<>();
    public final List<Block> blocks = new ArrayList<>();

    /** These store the nets that the host may read, and that are not in the state anyway. */
    public final List<Block> observation = new ArrayList<>();

    public final Map<Node, Trigger> clocks = new LinkedHashMap<>();

    /** All that detecting reads of the design, apart from the clocks. */
    public final List<Node> watched = new ArrayList<>();

    public final List<Home> homes = new ArrayList<>();

    public final Set<Slot> inputs = new HashSet<>();

    /** The inputs of one bit, by their ports' names. */
    public final Map<String, Slot> inputBits = new LinkedHashMap<>();

    /** These can be made once the slots have their offsets. */
    public final List<Supplier<Element>> elements = new ArrayList<>();

    public final List<Supplier<Effect>> effects = new ArrayList<>();

    public final List<Assertion> assertions = new ArrayList<>();

    /** After so many rounds, the design is taken to oscillate. */
    public int maxRounds = 1000;

    final Nets nets;

    Model(int netCount) {
        nets = new Nets(graph, netCount);
    }

    /** What some nets are, given the state. */
    public Word word(int[] bits) {
        return nets.word(bits);
    }

    static List<Slot> slots(int width, int length) {
        List<Slot> slots = new ArrayList<>();
        for (int k = 0; k < Word.limbCount(width); k++) slots.add(new Slot(Word.limbWidth(width, k), length));
        return slots;
    }

    static int[] offsets(List<Slot> slots) {
        int[] offsets = new int[slots.size()];
        for (int k = 0; k < offsets.length; k++) offsets[k] = slots.get(k).offset();
        return offsets;
    }

    List<Slot> commonSlots(int width) {
        List<Slot> slots = slots(width, 1);
        common.addAll(slots);
        return slots;
    }

    Word read(List<Slot> slots, int width) {
        return Word.of(width, k -> graph.state(slots.get(k)));
    }

    static List<Update.Assign> assign(List<Slot> slots, Word value) {
        List<Update.Assign> assignments = new ArrayList<>();
        for (int k = 0; k < slots.size(); k++) assignments.add(new Update.Assign(slots.get(k), value.limb(k)));
        return assignments;
    }
}
