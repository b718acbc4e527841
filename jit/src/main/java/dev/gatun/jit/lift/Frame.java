package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The abstract state of one method: its local variables and its operand stack. */
final class Frame {
    /** The locals, then the stack. A long or double takes one place on the stack, and leaves a gap among the locals. */
    private final List<@Nullable Value> places = new ArrayList<>();

    private final int localCount;

    Frame(int localCount) {
        this.localCount = localCount;
        for (int k = 0; k < localCount; k++) places.add(null);
    }

    Frame copy() {
        Frame copy = new Frame(localCount);
        copy.places.clear();
        copy.places.addAll(places);

        return copy;
    }

    int size() {
        return places.size();
    }

    int localCount() {
        return localCount;
    }

    @Nullable
    Value find(int place) {
        return places.get(place);
    }

    Value get(int place) {
        return Objects.requireNonNull(places.get(place));
    }

    void set(int place, @Nullable Value value) {
        places.set(place, value);
    }

    void push(Value value) {
        places.add(value);
    }

    void push(Node node) {
        push(new Value.Scalar(node));
    }

    Value pop() {
        return Objects.requireNonNull(places.removeLast());
    }

    /** Pops values, and returns them in the order in which they were pushed. */
    List<Value> pop(int count) {
        List<Value> values = new ArrayList<>();
        for (int k = 0; k < count; k++) values.addFirst(pop());
        return values;
    }

    /** Pops the values that make up the given number of the JVM's words. */
    List<Value> popWords(int words) {
        List<Value> values = new ArrayList<>();
        for (int left = words; left > 0; left -= values.getFirst().isWide() ? 2 : 1) values.addFirst(pop());
        return values;
    }

    void pushAll(List<Value> values) {
        places.addAll(values);
    }

    void replace(Value old, Value value) {
        for (int k = 0; k < places.size(); k++) {
            if (old.equals(places.get(k))) places.set(k, value);
        }
    }
}
