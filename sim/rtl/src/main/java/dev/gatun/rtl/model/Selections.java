package dev.gatun.rtl.model;

import dev.gatun.rtl.graph.Graph;
import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Word;
import dev.gatun.rtl.graph.Words;
import dev.gatun.rtl.netlist.Cell;
import dev.gatun.rtl.netlist.Netlist;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Multiplexers with many arms. A {@code $pmux} whose selects compare one <em>subject</em> with distinct constants was a {@code case}
 * statement. It becomes a table if its arms are constants, and a binary search if it has very many.
 */
final class Selections {
    private static final int MAX_TABLE_BITS = 12;
    private static final int LEAST_TABLE_ARMS = 6;
    private static final int MAX_LINEAR_ARMS = 16;

    /** The arm that each value of the subject selects. */
    private final class Labels {
        final TreeMap<Long, Integer> arms = new TreeMap<>();
        int @Nullable [] subject;

        /** Returns false unless the select is a comparison of the subject with new constants. */
        boolean add(int select, int arm, boolean mayBeSeveral) {
            Cell cell = order.driver(select);
            if (cell == null
                    || !cell.has("A")
                    || !cell.has("Y")
                    || cell.bits("Y")[0] != select
                    || cell.flag("A_SIGNED")) return false;
            return switch (cell.type()) {
                case "$logic_not" -> add(cell.bits("A"), new int[0], arm);
                case "$eq" -> add(cell.bits("A"), cell.bits("B"), arm);
                case "$reduce_or", "$reduce_bool" ->
                    mayBeSeveral && Arrays.stream(cell.bits("A")).allMatch(bit -> add(bit, arm, false));
                default -> false;
            };
        }

        private boolean add(int[] compared, int[] constant, int arm) {
            if (subject == null) subject = compared;
            if (!Arrays.equals(subject, compared) || compared.length >= Long.SIZE || constant.length > compared.length)
                return false;
            long value = 0;
            for (int k = 0; k < constant.length; k++) {
                if (constant[k] >= Netlist.FIRST_NET) return false;
                if (constant[k] == Netlist.ONE) value |= 1L << k;
            }
            return arms.putIfAbsent(value, arm) == null;
        }
    }

    private final Graph g;
    private final Words w;
    private final Nets nets;
    private final LogicOrder order;

    Selections(Graph graph, Nets nets, LogicOrder order) {
        g = graph;
        w = new Words(graph);
        this.nets = nets;
        this.order = order;
    }

    /** Of several selects that are set, the highest wins, as the first of the source's arms does. */
    Word parallel(Cell cell) {
        int width = cell.bits("Y").length;
        int[] selects = cell.bits("S");
        Word otherwise = nets.word(cell.bits("A", width));
        List<Word> arms = new ArrayList<>();
        List<Node> conditions = new ArrayList<>();
        Labels labels = new Labels();
        boolean exclusive = true;
        for (int k = 0; k < selects.length; k++) {
            arms.add(nets.word(cell.part("B", k, width)));
            conditions.add(nets.bit(selects[k]));
            exclusive = exclusive && labels.add(selects[k], k, true);
        }
        if (!exclusive || labels.subject == null) {
            for (int k = 0; k < selects.length; k++) otherwise = w.mux(conditions.get(k), arms.get(k), otherwise);
            return otherwise;
        }
        Node subject = w.low(nets.word(labels.subject));
        Word fallback = otherwise;
        return Word.of(width, limb -> {
            List<Node> values = arms.stream().map(arm -> arm.limb(limb)).toList();
            Node rest = fallback.limb(limb);
            if (values.size() >= LEAST_TABLE_ARMS
                    && subject.width() <= MAX_TABLE_BITS
                    && rest.isConstant()
                    && values.stream().allMatch(Node::isConstant)) {
                long[] table = new long[1 << subject.width()];
                Arrays.setAll(
                        table,
                        k -> labels.arms.containsKey((long) k)
                                ? values.get(labels.arms.getOrDefault((long) k, 0))
                                        .value()
                                : rest.value());
                return g.lookUp(table, subject);
            }
            return values.size() <= MAX_LINEAR_ARMS
                    ? g.oneOf(conditions, values, rest)
                    : search(subject, List.copyOf(labels.arms.entrySet()), values, rest);
        });
    }

    /** The part of some bits that an index names. */
    Word indexed(int[] parts, int[] index, int width) {
        Node at = w.low(nets.word(index));
        List<Word> level = new ArrayList<>();
        for (int from = 0; from < parts.length; from += width)
            level.add(nets.word(Arrays.copyOfRange(parts, from, from + width)));
        if (level.size() >= LEAST_TABLE_ARMS && Arrays.stream(parts).allMatch(bit -> bit < Netlist.FIRST_NET)) {
            return Word.of(
                    width,
                    limb -> g.lookUp(
                            level.stream()
                                    .mapToLong(part -> part.limb(limb).value())
                                    .toArray(),
                            at));
        }
        for (int bit = 0; bit < index.length; bit++) {
            for (int k = 0; k < 1 << (index.length - 1 - bit); k++)
                level.set(k, w.mux(nets.bit(index[bit]), level.get(2 * k + 1), level.get(2 * k)));
        }
        return level.getFirst();
    }

    private Node search(Node subject, List<Map.Entry<Long, Integer>> labels, List<Node> values, Node otherwise) {
        if (labels.size() <= 4) {
            return g.oneOf(
                    labels.stream()
                            .map(label -> g.eq(subject, g.constant(label.getKey())))
                            .toList(),
                    labels.stream().map(label -> values.get(label.getValue())).toList(),
                    otherwise);
        }
        int middle = labels.size() / 2;
        return g.mux(
                g.less(subject, g.constant(labels.get(middle).getKey())),
                search(subject, labels.subList(0, middle), values, otherwise),
                search(subject, labels.subList(middle, labels.size()), values, otherwise));
    }
}
