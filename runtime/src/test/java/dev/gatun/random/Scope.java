package dev.gatun.random;

import dev.gatun.conformance.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * What generated code may name at one place. Besides these it may always name the item's number {@code i}, the count of
 * items {@code n}, a permutation {@code p} of the items, and the running {@code hash}.
 */
final class Scope {
    /** A variable is uniform if it is only given values that are the same for all items. */
    record Variable(String name, Primitive type, boolean assignable, boolean uniform) {}

    /** Where a buffer's elements are. Of three rows, each item uses one, and the first and the last are one array. */
    enum Storage {
        JAVA,
        DEVICE,
        ROWS,
        SEGMENT
    }

    /**
     * An array of any kind. An input has at least {@code 3 * n + 16} elements and is never written. An output has a
     * layout, which gives the index of an item's own cell 0 or 1.
     */
    record Buffer(String name, Primitive element, Storage storage, String layout) {
        boolean onDevice() {
            return storage == Storage.DEVICE;
        }

        boolean output() {
            return !layout.isEmpty();
        }

        String type() {
            String keyword = element.toString();
            return switch (storage) {
                case JAVA -> keyword + "[]";
                case DEVICE -> keyword.substring(0, 1).toUpperCase(Locale.ROOT) + keyword.substring(1) + "Array";
                case ROWS -> keyword + "[][]";
                case SEGMENT -> "MemorySegment";
            };
        }

        String length() {
            return switch (storage) {
                case JAVA -> name + ".length";
                case DEVICE -> "(int) " + name + ".length()";
                case ROWS -> name + "[1].length";
                case SEGMENT -> "(int) (" + name + ".byteSize() / " + valueLayout() + ".byteSize())";
            };
        }

        String load(String index) {
            return switch (storage) {
                case JAVA -> name + "[" + index + "]";
                case DEVICE -> name + ".get(" + index + ")";
                case ROWS -> name + "[i % 3][" + index + "]";
                case SEGMENT -> name + ".getAtIndex(" + valueLayout() + ", " + index + ")";
            };
        }

        /** A segment is written by offset, and read by index. */
        String store(String index, String value) {
            return switch (storage) {
                case JAVA, ROWS -> load(index) + " = " + value + ";";
                case DEVICE -> name + ".set(" + index + ", " + value + ");";
                case SEGMENT -> "%s.set(%s, %2$s.byteSize() * (%s), %s);".formatted(name, valueLayout(), index, value);
            };
        }

        private String valueLayout() {
            return "ValueLayout.JAVA_" + element.name();
        }
    }

    /** A generated method, which takes i, n, p, the two buffers and then its parameters. */
    record Callee(String name, Primitive result, List<Buffer> buffers, List<Primitive> parameters) {}

    /** A statement that {@code break} may name, and {@code continue} too if it is a loop. */
    record Label(String name, boolean loop) {}

    final List<Variable> variables = new ArrayList<>();
    final List<Buffer> buffers = new ArrayList<>();
    final List<Callee> callees = new ArrayList<>();
    final List<Label> labels = new ArrayList<>();

    final List<References.Reference> references = new ArrayList<>();

    /** Whether the code may use objects, and name what {@link References#SET_UP} declares. */
    boolean hasObjects;

    Scope nested() {
        Scope inner = new Scope();
        inner.hasObjects = hasObjects;
        inner.references.addAll(references);
        inner.variables.addAll(variables);
        inner.buffers.addAll(buffers);
        inner.callees.addAll(callees);
        inner.labels.addAll(labels);
        return inner;
    }

    long loopDepth() {
        return labels.stream().filter(Label::loop).count();
    }

    List<Buffer> buffers(boolean output) {
        return buffers.stream().filter(buffer -> buffer.output() == output).toList();
    }
}
