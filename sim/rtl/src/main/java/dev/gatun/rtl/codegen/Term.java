package dev.gatun.rtl.codegen;

import dev.gatun.lanes.Value;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A node's value in a task's code: an int if the node has at most 32 bits, and else a long. The forms that no one uses are dropped.
 *
 * @param raw may have anything above the node's width
 * @param clean has zeros there
 * @param comparison makes a condition anew where a branch needs it, so that it never has to be a number
 */
record Term(Value raw, Value clean, @Nullable Supplier<Value> comparison) {
    static Term of(Value clean) {
        return new Term(clean, clean, null);
    }

    static Term masked(Value raw, int width) {
        return new Term(raw, raw.and(-1L >>> -width), null);
    }

    static Term comparing(Supplier<Value> comparison) {
        Value number = comparison.get().toInt();
        return new Term(number, number, comparison);
    }

    /** Extends an int with zeros, or cuts a long short. */
    static Value sized(Value value, boolean wide) {
        return wide ? value.toUnsignedLong() : value.toInt();
    }

    Value clean(boolean wide) {
        return sized(clean, wide);
    }

    /** For a node of one bit. */
    Value holds() {
        return comparison != null ? comparison.get() : clean.eq(0).not();
    }
}
