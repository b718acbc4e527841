package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Element;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one launch reaches through captured arrays of references, as the arrays of numbers that its code reads. Its
 * methods are called in their order here. A <em>row</em> is an array of primitives that is reached in this way.
 */
public final class Packing {
    /** The launch, which must hold what it uses. An entry that is no device array is not held, and its numbers are 0. */
    public interface Claimant {
        /** Keeps a device array open. The name is the kernel's for it. */
        void hold(Object entry, String name);

        long address(Object entry);

        long length(Object entry);

        void willWrite(Object row);
    }

    /** Rows start at multiples of this many bytes, as the widest access needs. */
    private static final int ROW_ALIGNMENT = 16;

    private static final int MOST_ELEMENTS = Integer.MAX_VALUE - 8;

    private static final class Row {
        final Object array;
        final Element element;
        final int start;
        boolean written;

        Row(Object array, Element element, int start) {
            this.array = array;
            this.element = element;
            this.start = start;
        }
    }

    private final PackingPlan plan;
    private final Survey survey;
    private final @Nullable Object[] objects;
    private final IdentityHashMap<Object, Integer> identities = new IdentityHashMap<>();
    private final IdentityHashMap<Object, Row> rowOf = new IdentityHashMap<>();
    private final List<Row> rows = new ArrayList<>();
    private final long[] poolLengths = new long[Element.values().length];

    private Packing(PackingPlan plan, Survey survey, @Nullable Object[] objects) {
        this.plan = plan;
        this.survey = survey;
        this.objects = objects;
    }

    /** Finds the objects and fills the slots that depend on them. Returns null if they have another shape. */
    static @Nullable Packing of(PackingPlan plan, @Nullable Object[] objects, long[] slots) {
        Survey survey = new Survey(plan);
        for (Sequence sequence : plan.sequences) {
            if (sequence.root >= 0) survey.start(sequence, Objects.requireNonNull(objects[sequence.root]));
        }
        if (!survey.complete(false)) return null;
        Packing packing = new Packing(plan, survey, objects);
        for (Map.Entry<Integer, Integer> captured : plan.identities.entrySet())
            slots[captured.getValue()] = packing.identity(Objects.requireNonNull(objects[captured.getKey()]));
        for (Sequence sequence : plan.sequences) {
            if (sequence.lengthSlots >= 0) packing.measure(sequence, slots);
        }
        return packing;
    }

    /** Tells the launch of the device arrays and of the rows that it may write. */
    public void claim(Claimant claimant) {
        for (Column column : plan.columns.keySet()) {
            if (column.kind() != Column.Kind.DEVICE_ADDRESS) continue;
            for (Object entry : survey.of(column.sequence())) {
                if (entry != null) claimant.hold(entry, column.sequence().name);
            }
        }
        for (Row row : rows) {
            if (row.written) claimant.willWrite(row.array);
        }
    }

    /** Makes the columns and the pools. The launch must have its turn, since this reads the rows. */
    public void pack(Claimant claimant) {
        for (Map.Entry<Column, PackingPlan.Storage> column : plan.columns.entrySet())
            objects[column.getValue().object()] = fill(column.getKey(), claimant);
        for (Map.Entry<Element, PackingPlan.Storage> pool : plan.pools.entrySet())
            objects[pool.getValue().object()] = newPool(pool.getKey());
        for (Row row : rows) {
            Object pool = pool(row);
            if (row.array instanceof boolean[] flags) {
                for (int k = 0; k < flags.length; k++) ((byte[]) pool)[row.start + k] = (byte) (flags[k] ? 1 : 0);
            } else {
                System.arraycopy(row.array, 0, pool, row.start, Array.getLength(row.array));
            }
        }
    }

    /** The rows that are in pools. */
    public Set<Object> rows() {
        return Collections.unmodifiableSet(rowOf.keySet());
    }

    /** The array that has a row's copy. That of a {@code boolean[]} is a {@code byte[]}. */
    public Object poolOf(Object row) {
        return pool(Objects.requireNonNull(rowOf.get(row)));
    }

    /** Where a row's copy starts, in bytes, for a use of the row that does not come through an array of references. */
    public long share(Object array, boolean written) {
        Row row = Objects.requireNonNull(rowOf.get(array));
        row.written |= written;
        return (long) row.start * row.element.bytes();
    }

    /** Copies the rows that may have been written back from the pools. */
    public void unpack() {
        for (Row row : rows) {
            if (!row.written) continue;
            Object pool = pool(row);
            if (row.array instanceof boolean[] flags) {
                for (int k = 0; k < flags.length; k++) flags[k] = ((byte[]) pool)[row.start + k] != 0;
            } else {
                System.arraycopy(pool, row.start, row.array, 0, Array.getLength(row.array));
            }
        }
    }

    /** The object that a fault names. */
    @Nullable
    Object entry(Sequence sequence, int number) {
        return survey.of(sequence).get(number);
    }

    private void measure(Sequence sequence, long[] slots) {
        int least = Integer.MAX_VALUE;
        int greatest = 0;
        for (Object entry : survey.of(sequence)) {
            if (entry == null || !entry.getClass().isArray()) continue;
            int length = Array.getLength(entry);
            least = Math.min(least, length);
            greatest = Math.max(greatest, length);
            Boolean written = sequence.rows.get(entry.getClass());
            if (written != null) place(entry, length).written |= written;
        }
        slots[sequence.lengthSlots] = Math.min(least, greatest);
        slots[sequence.lengthSlots + 1] = greatest;
    }

    @SuppressWarnings("EnumOrdinal") // An index that never leaves this object.
    private Row place(Object array, int length) {
        Row row = rowOf.get(array);
        if (row != null) return row;
        Element element = Element.of(array.getClass().getComponentType());
        long start = poolLengths[element.ordinal()];
        int step = ROW_ALIGNMENT / element.bytes();
        poolLengths[element.ordinal()] = (start + length + step - 1) & -step;
        row = new Row(array, element, (int) start);
        rowOf.put(array, row);
        rows.add(row);
        return row;
    }

    @SuppressWarnings("EnumOrdinal") // An index that never leaves this object.
    private Object newPool(Element element) {
        long length = poolLengths[element.ordinal()];
        if (length > MOST_ELEMENTS) {
            throw new IllegalArgumentException("The " + element + "[] rows that a kernel reaches have " + length
                    + " elements in all, and the limit is " + MOST_ELEMENTS + ". Use device arrays.");
        }
        return switch (element) {
            case BOOLEAN, BYTE -> new byte[(int) length];
            case SHORT -> new short[(int) length];
            case CHAR -> new char[(int) length];
            case INT -> new int[(int) length];
            case LONG -> new long[(int) length];
            case FLOAT -> new float[(int) length];
            case DOUBLE -> new double[(int) length];
        };
    }

    private Object pool(Row row) {
        return Objects.requireNonNull(
                objects[Objects.requireNonNull(plan.pools.get(row.element)).object()]);
    }

    /** Code may read entry 0 for an object that it does not use, so a column is never empty. It holds raw bits. */
    private Object fill(Column column, Claimant claimant) {
        List<@Nullable Object> entries = survey.of(column.sequence());
        boolean wide = column.element().bytes() == Long.BYTES;
        long[] longs = new long[wide ? Math.max(1, entries.size()) : 0];
        int[] ints = new int[wide ? 0 : Math.max(1, entries.size())];
        Field field = column.field();
        Element element = field == null ? Element.INT : Element.of(field.getType());
        boolean boxed = field != null && Shape.isBoxed(field);
        for (int k = 0; k < entries.size(); k++) {
            Object entry = entries.get(k);
            long bits;
            if (entry == null) {
                bits = column.kind() == Column.Kind.CLASS
                        ? column.sequence().classes.indexOf(Sequence.NULL)
                        : 0;
            } else if (field == null) {
                bits = Survey.ABSENT.equals(entry) ? 0 : describe(column, entry, claimant);
            } else if (field.getDeclaringClass().isInstance(entry)) {
                bits = boxed ? Shape.unbox(element, entry) : Shape.number(field, element, entry);
            } else {
                bits = 0;
            }
            if (wide) longs[k] = bits;
            else ints[k] = (int) bits;
        }
        return wide ? longs : ints;
    }

    private long describe(Column column, Object entry, Claimant claimant) {
        Sequence sequence = column.sequence();
        Class<?> type = entry.getClass();
        return switch (column.kind()) {
            case CLASS -> sequence.classes.indexOf(type);
            case NUMBER -> survey.number(plan.register(type), entry);
            case IDENTITY -> identity(entry);
            case START -> start(sequence, entry);
            case LENGTH -> type.isArray() ? Array.getLength(entry) : 0;
            case DEVICE_ADDRESS -> claimant.address(entry);
            case DEVICE_LENGTH -> claimant.length(entry);
            case FIELD -> throw new AssertionError("a field's column has a field");
        };
    }

    private int start(Sequence sequence, Object entry) {
        if (entry instanceof Object[]) {
            Sequence elements = plan.child(sequence, entry.getClass(), null);
            return elements == null ? 0 : survey.number(elements, entry);
        }
        Row row = rowOf.get(entry);
        return row == null ? 0 : row.start;
    }

    private int identity(Object object) {
        Integer known = identities.putIfAbsent(object, identities.size());
        return known != null ? known : identities.size() - 1;
    }
}
