package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Element;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/**
 * An array that a launch makes, with one number for each entry of a sequence. Entries that have no such number get zero.
 *
 * @param field the field, for the kind {@link Kind#FIELD}
 */
record Column(Sequence sequence, Kind kind, @Nullable Field field) {
    enum Kind {
        FIELD,
        /** The place of the entry's class among the sequence's classes. */
        CLASS,
        /** The entry's number in the register of its class. */
        NUMBER,
        /** Equal for entries that are one object. */
        IDENTITY,
        /** Where an array's elements start: in the pool of their type, or in the sequence of the elements. */
        START,
        LENGTH,
        DEVICE_ADDRESS,
        DEVICE_LENGTH
    }

    /** Narrow fields are widened, since not every processor can gather them. */
    Element element() {
        if (field != null) return Element.holding(Element.of(field.getType()).type());
        return kind == Kind.DEVICE_ADDRESS || kind == Kind.DEVICE_LENGTH ? Element.LONG : Element.INT;
    }
}
