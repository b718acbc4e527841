package dev.gatun.rtl.batch;

import dev.gatun.rtl.DesignException;
import dev.gatun.rtl.graph.Graph;
import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Op;
import dev.gatun.rtl.graph.Slot;
import dev.gatun.rtl.graph.Word;
import dev.gatun.rtl.model.Lowering;
import dev.gatun.rtl.model.Model;
import dev.gatun.rtl.model.Update;
import dev.gatun.rtl.netlist.Netlist;
import dev.gatun.rtl.run.Element;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The part of a model that a batch's probes depend on, and where it lies among an instance's ints. A slot of over 32 bits takes two, with the low
 * one first. Registers come first, then memories, then the outputs.
 */
public final class Plan {
    /** One bit of a slot. */
    record Place(Slot slot, int bit) {}

    final Model model;
    final Probes probes;
    final List<Place> clocks = new ArrayList<>();
    final Node stop;
    final List<Node> outputs = new ArrayList<>();
    final List<Slot> registers = new ArrayList<>();

    /** Null unless a cycle is one round for each edge of this. */
    final Model.@Nullable Trigger direct;

    private final Map<Slot, Integer> words = new HashMap<>();
    private final IdentityHashMap<long[], Integer> tableStarts = new IdentityHashMap<>();
    private final List<long[]> tables = new ArrayList<>();
    private final Map<Integer, Slot> byOffset = new HashMap<>();
    private final List<Element> elements;
    private final int firstOutput;
    private int tableWords;
    private int size;

    public Plan(Netlist netlist, Probes probes) {
        this.probes = probes;
        model = Lowering.of(netlist, false);
        for (int net : probes.clocks()) clocks.add(placeOf(net));
        Graph g = model.graph;
        Word watched = model.word(probes.stop());
        Node equal = probes.stop().length == 0 ? g.zero : g.one;
        for (int k = 0; k < watched.limbs().size(); k++) {
            equal = g.and(
                    equal, g.eq(watched.limb(k), g.constant(probes.stopValue()[k] & Graph.mask(watched.limbWidth(k)))));
        }
        stop = equal;
        for (int[] nets : probes.outputs()) outputs.addAll(model.word(nets).limbs());
        boolean alone = clocks.size() == 1
                && model.watched.isEmpty()
                && model.clocks.size() == 1
                && clocks.getFirst().slot().width() == 1;
        direct = alone ? model.clocks.get(g.state(clocks.getFirst().slot())) : null;
        Set<Slot> live = live();
        for (Slot slot : live) {
            if (slot.length() == 1) registers.add(slot);
        }
        registers.forEach(this::allot);
        model.arrays.stream().filter(live::contains).forEach(this::allot);
        firstOutput = size;
        size += 2 * outputs.size();
        elements = placeElements();
    }

    static int wordsOf(int width) {
        return width > Integer.SIZE ? 2 : 1;
    }

    /** The ints of an instance. */
    public int size() {
        return size;
    }

    public List<Model.Assertion> assertions() {
        return model.assertions;
    }

    public Element element(Element.Kind kind, String name) {
        return elements.stream()
                .filter(each -> each.kind() == kind && each.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    int firstOutput() {
        return firstOutput;
    }

    boolean has(Slot slot) {
        return words.containsKey(slot);
    }

    int wordOf(Slot slot) {
        return Objects.requireNonNull(words.get(slot));
    }

    /** A slot for each limb. */
    List<Slot> slotsOf(Element element) {
        return Arrays.stream(element.offsets())
                .mapToObj(offset -> Objects.requireNonNull(byOffset.get(offset)))
                .toList();
    }

    int startOf(Node lookUp) {
        return Objects.requireNonNull(tableStarts.get(lookUp.table()));
    }

    /** Each element takes two ints. */
    int[] tables() {
        int[] all = new int[Math.max(1, tableWords)];
        int at = 0;
        for (long[] table : tables) {
            for (long element : table) at = put(all, at, element, 2);
        }
        return all;
    }

    /** The ints of an instance before it starts. */
    int[] initial() {
        int[] ints = new int[size];
        for (Element element : elements) {
            List<Slot> slots = element.ones().isEmpty() ? List.of() : slotsOf(element);
            for (int limb = 0; limb < slots.size(); limb++) {
                Slot slot = slots.get(limb);
                for (int index = 0, at = has(slot) ? wordOf(slot) : -1; at >= 0 && index < element.length(); index++) {
                    at = put(ints, at, element.initial(index, limb), wordsOf(slot.width()));
                }
            }
        }
        return ints;
    }

    static int put(int[] ints, int at, long value, int count) {
        for (int k = 0; k < count; k++) ints[at + k] = (int) (value >>> (Integer.SIZE * k));
        return at + count;
    }

    private Place placeOf(int net) {
        for (Model.Home home : model.homes) {
            for (int k = 0; k < home.nets().length; k++) {
                if (home.nets()[k] == net) return new Place(home.slots().get(k / Long.SIZE), k % Long.SIZE);
            }
        }
        throw new IllegalStateException("The net " + net + " is no input");
    }

    private void allot(Slot slot) {
        long end = size + (long) slot.length() * wordsOf(slot.width());
        if (end > 1 << 28)
            throw new DesignException("An instance takes more than 1 GiB in a batch, which is the limit");
        words.put(slot, size);
        size = (int) end;
    }

    /** Elements name their slots by offset, so each gets one of its own. */
    private List<Element> placeElements() {
        List<Slot> all = new ArrayList<>(model.common);
        all.addAll(model.arrays);
        model.homes.forEach(home -> all.addAll(home.slots()));
        for (Slot slot : all) {
            if (!slot.isPlaced()) byOffset.put(slot.placeAt(byOffset.size()).offset(), slot);
        }
        return model.elements.stream().map(Supplier::get).toList();
    }

    /** The slots that the probes, the assertions and the rounds read, directly or by way of others. */
    private Set<Slot> live() {
        Map<Slot, List<Node>> sources = new HashMap<>();
        List<Update> updates = new ArrayList<>(direct == null ? model.detection : List.of());
        for (Model.Block block : model.blocks) {
            if (block.writes().isEmpty()) updates.addAll(block.updates());
            for (int k = 0; k < block.writes().size(); k++) {
                for (Slot array : block.writes().get(k).arrays()) {
                    sources.computeIfAbsent(array, _ -> new ArrayList<>())
                            .addAll(block.updates().get(k).roots());
                }
            }
        }
        for (Update update : updates) {
            for (Update.Assign assign : Routine.assignments(update)) {
                List<Node> nodes = sources.computeIfAbsent(assign.slot(), _ -> new ArrayList<>());
                nodes.add(assign.value());
                nodes.addAll(Routine.conditions(update));
            }
        }
        Deque<Node> stack = new ArrayDeque<>(outputs);
        stack.add(stop);
        for (Model.Assertion assertion : model.assertions) stack.add(model.graph.state(assertion.flag()));
        if (direct == null) stack.addAll(List.of(model.graph.state(model.pending), model.graph.state(model.rounds)));
        Set<Slot> live = new LinkedHashSet<>();
        for (BitSet seen = new BitSet(); !stack.isEmpty(); ) {
            Node node = stack.pop();
            if (seen.get(node.id())) continue;
            seen.set(node.id());
            for (int k = 0; k < node.arity(); k++) stack.push(node.operand(k));
            if (node.op() == Op.TABLE && tableStarts.putIfAbsent(node.table(), tableWords) == null) {
                tables.add(node.table());
                tableWords += 2 * node.table().length;
            }
            if ((node.op() == Op.STATE || node.op() == Op.READ) && live.add(node.slot())) {
                stack.addAll(sources.getOrDefault(node.slot(), List.of()));
            }
        }
        if (direct != null) {
            live.removeAll(Arrays.asList(direct.flags));
            live.remove(clocks.getFirst().slot());
        }
        return live;
    }
}
