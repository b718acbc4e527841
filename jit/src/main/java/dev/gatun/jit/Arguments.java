package dev.gatun.jit;

import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.lift.ArrayUse;
import dev.gatun.jit.lift.Packing;
import dev.gatun.jit.lift.Shape;
import dev.gatun.jit.range.Formulas;
import dev.gatun.jit.range.RangeProgram;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The values of one launch of a kernel. It serves one launch at a time, in the order of its methods here, and allocates
 * nothing once it has met each variant.
 */
public final class Arguments {
    private final Shape shape;
    private final int vectors;
    private final RangeProgram.Run ranges;
    private final @Nullable Object[] objects;
    private long[] slots;
    private long[] scratch = {};

    private final @Nullable Formulas sharedFormula;
    private final long[] shared = new long[1];

    Arguments(Shape shape, Setting setting, RangeProgram.Run ranges, @Nullable Formulas sharedFormula) {
        this.sharedFormula = sharedFormula;
        if (sharedFormula != null) scratch = new long[sharedFormula.scratchWords()];
        vectors = setting.subgroups();
        this.shape = shape;
        this.ranges = ranges;
        objects = new Object[shape.objectCount()];
        slots = new long[shape.slotCount()];
    }

    /** Reads the captured values, fields and statics as they are now. Returns false if they have another shape. */
    public boolean read(Object body) {
        if (shape.read(body, objects, slots)) return true;
        clear();
        return false;
    }

    /** What the kernel reaches through arrays of references, or null if it reads none. */
    public @Nullable Packing packing() {
        return shape.packing(objects);
    }

    /** The array or segment for {@code arrays().get(k)} of the kernel. A packed one exists once it has been packed. */
    public Object array(int k) {
        return Objects.requireNonNull(objects[shape.objectOfArray(k)]);
    }

    /** Says where the kernel finds array {@code k}. */
    public void bind(int k, long address, long length) {
        ArrayUse use = shape.arrays().get(k);
        slots[use.lengthSlot()] = length;
        slots[use.addressSlot()] = address;
    }

    /** Changes the address of array {@code k}. */
    public void move(int k, long address) {
        slots[shape.arrays().get(k).addressSlot()] = address;
    }

    /** Works out {@link #proven}, {@link #itemCost} and {@link #sharedBytes}. An extent that the kernel's space lacks is 1. */
    public void analyse(long width, long height, long depth) {
        slots[0] = width;
        slots[1] = height;
        slots[2] = depth;
        ranges.evaluate(slots);
        if (sharedFormula != null) sharedFormula.evaluate(slots, scratch, shared, 0);
    }

    /** How much shared memory each group needs. */
    public long sharedBytes() {
        return shared[0];
    }

    /** The checks that cannot fail in this launch. Callers must not keep or change it. */
    public BitSet proven() {
        return ranges.proven();
    }

    /** Roughly the most cycles that one vector of items, or in a grid one group, can take, or {@link Long#MAX_VALUE} if nothing bounds them. */
    public long itemCost() {

        return Math.min(ranges.cost(), Long.MAX_VALUE >> 10) == ranges.cost()
                ? ranges.cost() * vectors
                : Long.MAX_VALUE;
    }

    /** The parameter block for a variant, in the first {@link Variant#slotCount} words. */
    public long[] slots(Variant variant) {
        if (slots.length < variant.slotCount()) slots = Arrays.copyOf(slots, variant.slotCount());
        if (scratch.length < variant.derived.scratchWords()) scratch = new long[variant.derived.scratchWords()];
        variant.derived.evaluate(slots, scratch, slots, variant.firstDerived);
        return slots;
    }

    /** The objects that were read, the body first. Callers must not keep or change it. */
    public @Nullable Object[] objects() {
        return objects;
    }

    /** Lets go of the captured objects. */
    public void clear() {
        Arrays.fill(objects, null);
    }
}
