package dev.gatun.runtime.backend;

import dev.gatun.jit.Variant;
import dev.gatun.jit.ir.Setting;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a back end needs to run a kernel once. The launch path fills it, and reuses it for later launches. */
public final class Launch {
    private static final long[] NO_SLOTS = {};

    private final @Nullable MemorySegment[] inPlaceArrays;
    private final int[] inPlaceSlots;
    private int inPlaceCount;
    private @Nullable Variant variant;
    private long[] slots = NO_SLOTS;
    private long width;
    private long height;
    private long depth;
    private long itemCost;
    private int sharedBytes;

    public Launch(int arrayUses) {
        inPlaceArrays = new MemorySegment[arrayUses];
        inPlaceSlots = new int[arrayUses];
    }

    /** In a grid, the extents count groups, and so do {@link #items} and {@link #itemCost}. */
    public void setRange(long width, long height, long depth, long itemCost, int sharedBytes) {
        this.sharedBytes = sharedBytes;
        this.width = width;
        this.height = height;
        this.depth = depth;
        this.itemCost = itemCost;
    }

    public void setParameters(Variant variant, long[] slots) {
        this.variant = variant;
        this.slots = slots;
    }

    /** Makes this an equal of a launch that has no array in place, with a parameter block of its own. */
    void copy(Launch other) {
        setRange(other.width, other.height, other.depth, other.itemCost, other.sharedBytes);
        variant = other.variant;
        int count = other.variant().slotCount();
        if (slots.length < count) {
            slots = new long[count];
        }
        System.arraycopy(other.slots, 0, slots, 0, count);
    }

    void forgetVariant() {
        variant = null;
    }

    /** Asks the back end to put a heap array's address, which only a downcall can know, into a slot. */
    public void addInPlace(MemorySegment array, int addressSlot) {
        inPlaceArrays[inPlaceCount] = array;
        inPlaceSlots[inPlaceCount++] = addressSlot;
    }

    /** Forgets the user's arrays. */
    public void clear() {
        Arrays.fill(inPlaceArrays, 0, inPlaceCount, null);
        inPlaceCount = 0;
    }

    public Variant variant() {
        return Objects.requireNonNull(variant);
    }

    /** The first {@code variant().slotCount()} words are the parameter block. */
    public long[] slots() {
        return slots;
    }

    public long width() {
        return width;
    }

    public long height() {
        return height;
    }

    public long depth() {
        return depth;
    }

    public long items() {
        return width * height * depth;
    }

    /** At most this many cycles go into one vector of items; {@link Long#MAX_VALUE} if there is no bound. */
    public long itemCost() {
        return itemCost;
    }

    public Setting setting() {
        return variant().setting();
    }

    /** The shared memory of each group. */
    public int sharedBytes() {
        return sharedBytes;
    }

    public int inPlaceCount() {
        return inPlaceCount;
    }

    public MemorySegment inPlaceArray(int index) {
        return Objects.requireNonNull(inPlaceArrays[index]);
    }

    public int inPlaceSlot(int index) {
        return inPlaceSlots[index];
    }
}
