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

    /**
     * A Java or device array. An input has at least {@code 3 * n + 16} elements and is never written. An output has a
     * layout, which gives the index of an item's own cell 0 or 1.
     */
    record Buffer(String name, Primitive element, boolean onDevice, String layout) {
        boolean output() {
            return !layout.isEmpty();
        }

        String type() {
            String keyword = element.toString();
            if (!onDevice) return keyword + "[]";
            return keyword.substring(0, 1).toUpperCase(Locale.ROOT) + keyword.substring(1) + "Array";
        }

        String length() {
            return onDevice ? "(int) " + name + ".length()" : name + ".length";
        }

        String load(String index) {
            return onDevice ? name + ".get(" + index + ")" : name + "[" + index + "]";
        }

        String store(String index, String value) {
            return onDevice ? name + ".set(" + index + ", " + value + ");" : load(index) + " = " + value + ";";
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

    Scope nested() {
        Scope inner = new Scope();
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
