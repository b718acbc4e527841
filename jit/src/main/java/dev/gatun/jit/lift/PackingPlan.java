package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Element;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a kernel reads through captured arrays of references. It grows while the kernel is lifted, and is then fixed. */
final class PackingPlan {
    /** An array that a launch makes: its place in the table of objects, and the slot of its address. */
    record Storage(int object, int slot) {}

    /** A parent comes before its children. */
    final List<Sequence> sequences = new ArrayList<>();

    final Map<Class<?>, Sequence> registers = new HashMap<>();
    final Map<Column, Storage> columns = new LinkedHashMap<>();
    /** The elements of all rows of one type lie in one array, its pool. */
    final Map<Element, Storage> pools = new EnumMap<>(Element.class);
    /** The slots for the identities of captured objects, by their places. */
    final Map<Integer, Integer> identities = new HashMap<>();
    /** Where the table of objects has the launch's {@link Packing}. */
    final int object;

    PackingPlan(int object) {
        this.object = object;
    }

    Sequence register(Class<?> type) {
        Sequence register = registers.get(type);
        if (register == null) {
            register = new Sequence(sequences.size(), "a " + type.getSimpleName());
            register.classes.add(type);
            sequences.add(register);
            registers.put(type, register);
        }
        return register;
    }

    @Nullable
    Sequence child(Sequence parent, Class<?> owner, @Nullable Field field) {
        for (Sequence each : sequences) {
            if (each.parent == parent && each.owner == owner && Objects.equals(each.field, field)) return each;
        }
        return null;
    }
}
