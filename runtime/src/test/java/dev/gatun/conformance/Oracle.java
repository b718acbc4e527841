package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.fail;

import dev.gatun.Device;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Holds a launch on a device to what its items do when they are called in turn as plain Java.
 *
 * <p>If no item throws, every array must end with the same bits. Otherwise each item must have done all that it does on
 * the JVM, up to its fault if it has one, or nothing; and the launch must throw what one of the items that ran throws.
 * No item may touch a cell that another writes.
 */
public final class Oracle {
    /** What the device threw, or null, and whether the items change any cell on the JVM. */
    public record Outcome(Throwable thrown, boolean wrote) {}

    private record Cell(int array, int index) {}

    private final Launch reference;
    private final Cells cells;
    private final List<Object> before;
    private final List<Object> expected;
    private final Map<Integer, Throwable> faults = new LinkedHashMap<>();

    private Oracle(Launch reference) {
        this.reference = reference;
        cells = new Cells(reference.kernel());
        before = cells.read();
        for (int i = 0; i < reference.items(); i++) call(i);
        expected = cells.read();
        cells.write(before);
    }

    /** Checks a launch against itself. Its arrays end as the device left them. */
    public static Outcome check(Device device, Launch launch) {
        return check(device, launch, launch);
    }

    /** Checks a launch against a twin over equal arrays, which spares the host from reading a GPU's cell by cell. */
    public static Outcome check(Device device, Launch launch, Launch twin) {
        Oracle oracle = new Oracle(twin);
        List<List<Cell>> writes = oracle.faults.isEmpty() ? List.of() : oracle.writesOfEachItem();
        Throwable thrown = null;
        try {
            launch.onDevice().accept(device);
        } catch (Throwable e) {
            thrown = e;
        }
        List<Object> actual = new Cells(launch.kernel()).read();
        if (oracle.faults.isEmpty()) {
            if (thrown != null) fail("no item throws on the JVM, but the launch threw " + thrown, thrown);
            oracle.requireEqual(actual, Set.of());
        } else {
            oracle.requireFault(thrown, actual, writes);
        }
        return new Outcome(thrown, !Arrays.deepEquals(oracle.before.toArray(), oracle.expected.toArray()));
    }

    private void call(int item) {
        try {
            reference.item().accept(item);
        } catch (Throwable e) {
            faults.putIfAbsent(item, e);
        }
    }

    private List<List<Cell>> writesOfEachItem() {
        List<List<Cell>> writes = new ArrayList<>();
        List<Object> previous = before;
        for (int i = 0; i < reference.items(); i++) {
            call(i);
            List<Object> next = cells.read();
            writes.add(differences(previous, next));
            previous = next;
        }
        cells.write(before);
        return writes;
    }

    private void requireFault(Throwable thrown, List<Object> actual, List<List<Cell>> writes) {
        Throwable example = faults.values().iterator().next();
        if (thrown == null) fail("the launch threw nothing, but the JVM throws " + example, example);
        Set<Cell> skipped = new HashSet<>();
        boolean explained = false;
        for (int i = 0; i < writes.size(); i++) {
            List<Cell> own = writes.get(i);
            boolean untouched = own.stream().allMatch(c -> equal(before, actual, c));
            if (untouched) skipped.addAll(own);
            explained |= (own.isEmpty() || !untouched) && faults.containsKey(i) && alike(faults.get(i), thrown);
        }
        if (!explained) fail("no item that ran throws " + thrown + "; the JVM's first fault is " + example, thrown);
        requireEqual(actual, skipped);
    }

    /** The JVM words a null's message from local names, and drops every message from a hot implicit exception. */
    private static boolean alike(Throwable jvm, Throwable thrown) {
        boolean anyMessage = jvm instanceof NullPointerException || jvm.getStackTrace().length == 0;
        return jvm.getClass() == thrown.getClass()
                && (anyMessage || message(jvm).equals(message(thrown)));
    }

    /** Without what tells a segment from its twin, or the modules and loaders that end a cast's message. */
    private static String message(Throwable thrown) {
        return String.valueOf(thrown.getMessage())
                .replaceAll("heapBase: [^,]*,|address: 0x\\w+| \\(.* loader .*\\)$", "");
    }

    private void requireEqual(List<Object> actual, Set<Cell> skipped) {
        List<Cell> wrong = differences(expected, actual);
        wrong.removeAll(skipped);
        if (wrong.isEmpty()) return;
        StringBuilder message = new StringBuilder(wrong.size() + " cells differ from the JVM's");
        for (Cell cell : wrong.subList(0, Math.min(4, wrong.size()))) {
            List<String> inputs = before.stream()
                    .map(array -> cell.index < Array.getLength(array) ? show(array, cell.index) : "-")
                    .toList();
            message.append("\n  array %d [%d] is %s, not %s; at that index the arrays began as %s"
                    .formatted(
                            cell.array,
                            cell.index,
                            show(actual.get(cell.array), cell.index),
                            show(expected.get(cell.array), cell.index),
                            inputs));
        }
        fail(message.toString());
    }

    private static String show(Object array, int index) {
        Object value = Array.get(array, index);
        return value instanceof Character c ? Integer.toString(c) : value.toString();
    }

    private static boolean equal(List<Object> one, List<Object> other, Cell cell) {
        return Cells.equal(one.get(cell.array), other.get(cell.array), cell.index);
    }

    private static List<Cell> differences(List<Object> one, List<Object> other) {
        List<Cell> cells = new ArrayList<>();
        for (int k = 0; k < one.size(); k++) {
            if (Objects.deepEquals(one.get(k), other.get(k))) continue;
            for (int i = 0; i < Array.getLength(one.get(k)); i++) {
                if (!Cells.equal(one.get(k), other.get(k), i)) cells.add(new Cell(k, i));
            }
        }
        return cells;
    }
}
