package dev.gatun;

import dev.gatun.Shuffles.Pattern;
import dev.gatun.runtime.backend.GroupItem;

/**
 * A run of items of one group, consecutive in {@link WorkItem#localIndex()}, that exchange values without memory or a
 * barrier: a warp on a GPU, and the lanes of a vector on {@code cpu}. Its {@linkplain #size() size} depends on the device.
 *
 * {@snippet :
 * device.launch(Grid.covering(n, 256), item -> {
 *     Subgroup subgroup = item.subgroup();
 *     float sum = subgroup.sum(item.globalX() < n ? x.get(item.globalX()) : 0);
 *     if (subgroup.index() == 0) {
 *         total.atomicAdd(0, sum);
 *     }
 * });
 * }
 *
 * <p>Every method but {@link #size()}, {@link #index()}, {@link #id()} and {@link #count()} is an <em>operation</em> of
 * the subgroup's <em>members</em>: those of its items that exist, have not ended and are not waiting at a barrier. A
 * group's last subgroup may be short of items. All members must come to the same call, through the same calls
 * and in the same round of any loop; a launch that sees otherwise throws {@link IllegalStateException}. So in a branch that
 * only some items take, an operation is right only if the others return or wait at a barrier before they come to another.
 *
 * <p>A reduction gives every member the same result. The order in which floating-point values are added depends only on
 * which items are members and on the size.
 */
public final class Subgroup {
    private final WorkItem item;

    Subgroup(WorkItem item) {
        this.item = item;
    }

    /** {@return the number of items in a full subgroup, a power of two up to 32, which is a constant to the compiler} */
    public int size() {
        return item.size(GroupItem.IN_SUBGROUP);
    }

    /** {@return this item's position in its subgroup, from 0} */
    public int index() {
        return item.local(GroupItem.IN_SUBGROUP);
    }

    /** {@return this subgroup's position in its group, from 0} */
    public int id() {
        return item.local(GroupItem.SUBGROUP);
    }

    /** {@return the number of subgroups in a group} */
    public int count() {
        return (item.groupSize() + size() - 1) / size();
    }

    /**
     * {@return a mask with bit {@code i} set if the item at index {@code i} is a member whose condition holds}
     *
     * @param condition this item's condition
     */
    public int ballot(boolean condition) {
        return item.vote(condition);
    }

    /**
     * {@return whether the condition holds for some member}
     *
     * @param condition this item's condition
     */
    public boolean any(boolean condition) {
        return item.vote(condition) != 0;
    }

    /**
     * {@return whether the condition holds for every member}
     *
     * @param condition this item's condition
     */
    public boolean all(boolean condition) {
        return item.vote(!condition) == 0;
    }

    /**
     * {@return the value of the item at an index, or this item's own if that is no member}
     *
     * @param value this item's value
     * @param from the {@link #index()} to read from
     */
    public int shuffle(int value, int from) {
        return item.exchange(value, Shuffles.source(item, from));
    }

    /**
     * {@return the value of the item at an index, or this item's own if that is no member}
     *
     * @param value this item's value
     * @param from the {@link #index()} to read from
     */
    public long shuffle(long value, int from) {
        return Shuffles.exchange(item, value, Shuffles.source(item, from));
    }

    /**
     * {@return the value of the item at an index, or this item's own if that is no member}
     *
     * @param value this item's value
     * @param from the {@link #index()} to read from
     */
    public float shuffle(float value, int from) {
        return Float.intBitsToFloat(shuffle(Float.floatToRawIntBits(value), from));
    }

    /**
     * {@return the value of the item at an index, or this item's own if that is no member}
     *
     * @param value this item's value
     * @param from the {@link #index()} to read from
     */
    public double shuffle(double value, int from) {
        return Double.longBitsToDouble(shuffle(Double.doubleToRawLongBits(value), from));
    }

    /**
     * {@return the value of the item at {@code index() - distance}, or this item's own if that is no member}
     *
     * @param value this item's value
     * @param distance how far below this item to read
     */
    public int shuffleUp(int value, int distance) {
        return shuffle(value, index() - distance);
    }

    /**
     * {@return the value of the item at {@code index() - distance}, or this item's own if that is no member}
     *
     * @param value this item's value
     * @param distance how far below this item to read
     */
    public long shuffleUp(long value, int distance) {
        return shuffle(value, index() - distance);
    }

    /**
     * {@return the value of the item at {@code index() - distance}, or this item's own if that is no member}
     *
     * @param value this item's value
     * @param distance how far below this item to read
     */
    public float shuffleUp(float value, int distance) {
        return shuffle(value, index() - distance);
    }

    /**
     * {@return the value of the item at {@code index() - distance}, or this item's own if that is no member}
     *
     * @param value this item's value
     * @param distance how far below this item to read
     */
    public double shuffleUp(double value, int distance) {
        return shuffle(value, index() - distance);
    }

    /**
     * {@return the value of the item at {@code index() + distance}, or this item's own if that is no member}
     *
     * @param value this item's value
     * @param distance how far above this item to read
     */
    public int shuffleDown(int value, int distance) {
        return shuffle(value, index() + distance);
    }

    /**
     * {@return the value of the item at {@code index() + distance}, or this item's own if that is no member}
     *
     * @param value this item's value
     * @param distance how far above this item to read
     */
    public long shuffleDown(long value, int distance) {
        return shuffle(value, index() + distance);
    }

    /**
     * {@return the value of the item at {@code index() + distance}, or this item's own if that is no member}
     *
     * @param value this item's value
     * @param distance how far above this item to read
     */
    public float shuffleDown(float value, int distance) {
        return shuffle(value, index() + distance);
    }

    /**
     * {@return the value of the item at {@code index() + distance}, or this item's own if that is no member}
     *
     * @param value this item's value
     * @param distance how far above this item to read
     */
    public double shuffleDown(double value, int distance) {
        return shuffle(value, index() + distance);
    }

    /**
     * {@return the value of the item at {@code index() ^ mask}, or this item's own if that is no member}
     *
     * @param value this item's value
     * @param mask the bits of the index to flip
     */
    public int shuffleXor(int value, int mask) {
        return shuffle(value, index() ^ mask);
    }

    /**
     * {@return the value of the item at {@code index() ^ mask}, or this item's own if that is no member}
     *
     * @param value this item's value
     * @param mask the bits of the index to flip
     */
    public long shuffleXor(long value, int mask) {
        return shuffle(value, index() ^ mask);
    }

    /**
     * {@return the value of the item at {@code index() ^ mask}, or this item's own if that is no member}
     *
     * @param value this item's value
     * @param mask the bits of the index to flip
     */
    public float shuffleXor(float value, int mask) {
        return shuffle(value, index() ^ mask);
    }

    /**
     * {@return the value of the item at {@code index() ^ mask}, or this item's own if that is no member}
     *
     * @param value this item's value
     * @param mask the bits of the index to flip
     */
    public double shuffleXor(double value, int mask) {
        return shuffle(value, index() ^ mask);
    }

    /**
     * {@return the sum of the members' values}
     *
     * @param value this item's value
     */
    public int sum(int value) {
        return Shuffles.combineInts(item, Pattern.COMMUTING, value, Integer::sum);
    }

    /**
     * {@return the sum of the members' values}
     *
     * @param value this item's value
     */
    public long sum(long value) {
        return Shuffles.combineLongs(item, Pattern.COMMUTING, value, Long::sum);
    }

    /**
     * {@return the sum of the members' values}
     *
     * @param value this item's value
     */
    public float sum(float value) {
        return Shuffles.combineFloats(item, Pattern.COMMUTING, value, Float::sum);
    }

    /**
     * {@return the sum of the members' values}
     *
     * @param value this item's value
     */
    public double sum(double value) {
        return Shuffles.combineDoubles(item, Pattern.COMMUTING, value, Double::sum);
    }

    /**
     * {@return the {@linkplain Math#min(int, int) least} of the members' values}
     *
     * @param value this item's value
     */
    public int min(int value) {
        return Shuffles.combineInts(item, Pattern.COMMUTING, value, Math::min);
    }

    /**
     * {@return the {@linkplain Math#min(long, long) least} of the members' values}
     *
     * @param value this item's value
     */
    public long min(long value) {
        return Shuffles.combineLongs(item, Pattern.COMMUTING, value, Math::min);
    }

    /**
     * {@return the {@linkplain Math#min(float, float) least} of the members' values}
     *
     * @param value this item's value
     */
    public float min(float value) {
        return Shuffles.combineFloats(item, Pattern.COMMUTING, value, Math::min);
    }

    /**
     * {@return the {@linkplain Math#min(double, double) least} of the members' values}
     *
     * @param value this item's value
     */
    public double min(double value) {
        return Shuffles.combineDoubles(item, Pattern.COMMUTING, value, Math::min);
    }

    /**
     * {@return the {@linkplain Math#max(int, int) greatest} of the members' values}
     *
     * @param value this item's value
     */
    public int max(int value) {
        return Shuffles.combineInts(item, Pattern.COMMUTING, value, Math::max);
    }

    /**
     * {@return the {@linkplain Math#max(long, long) greatest} of the members' values}
     *
     * @param value this item's value
     */
    public long max(long value) {
        return Shuffles.combineLongs(item, Pattern.COMMUTING, value, Math::max);
    }

    /**
     * {@return the {@linkplain Math#max(float, float) greatest} of the members' values}
     *
     * @param value this item's value
     */
    public float max(float value) {
        return Shuffles.combineFloats(item, Pattern.COMMUTING, value, Math::max);
    }

    /**
     * {@return the {@linkplain Math#max(double, double) greatest} of the members' values}
     *
     * @param value this item's value
     */
    public double max(double value) {
        return Shuffles.combineDoubles(item, Pattern.COMMUTING, value, Math::max);
    }

    /**
     * {@return the bits that are set in all of the members' values}
     *
     * @param value this item's value
     */
    public int and(int value) {
        return Shuffles.combineInts(item, Pattern.COMMUTING, value, (a, b) -> a & b);
    }

    /**
     * {@return the bits that are set in all of the members' values}
     *
     * @param value this item's value
     */
    public long and(long value) {
        return Shuffles.combineLongs(item, Pattern.COMMUTING, value, (a, b) -> a & b);
    }

    /**
     * {@return the bits that are set in any of the members' values}
     *
     * @param value this item's value
     */
    public int or(int value) {
        return Shuffles.combineInts(item, Pattern.COMMUTING, value, (a, b) -> a | b);
    }

    /**
     * {@return the bits that are set in any of the members' values}
     *
     * @param value this item's value
     */
    public long or(long value) {
        return Shuffles.combineLongs(item, Pattern.COMMUTING, value, (a, b) -> a | b);
    }

    /**
     * {@return the bits that are set in an odd number of the members' values}
     *
     * @param value this item's value
     */
    public int xor(int value) {
        return Shuffles.combineInts(item, Pattern.COMMUTING, value, (a, b) -> a ^ b);
    }

    /**
     * {@return the bits that are set in an odd number of the members' values}
     *
     * @param value this item's value
     */
    public long xor(long value) {
        return Shuffles.combineLongs(item, Pattern.COMMUTING, value, (a, b) -> a ^ b);
    }

    /**
     * {@return the members' values combined by an operator}
     *
     * @param value this item's value
     * @param op an associative operator; its left operand comes from lower indices
     */
    public int reduceInt(int value, IntBinaryOp op) {
        return Shuffles.combineInts(item, Pattern.ORDERED, value, op);
    }

    /**
     * {@return the members' values combined by an operator}
     *
     * @param value this item's value
     * @param op an associative operator; its left operand comes from lower indices
     */
    public long reduceLong(long value, LongBinaryOp op) {
        return Shuffles.combineLongs(item, Pattern.ORDERED, value, op);
    }

    /**
     * {@return the members' values combined by an operator}
     *
     * @param value this item's value
     * @param op an associative operator; its left operand comes from lower indices
     */
    public float reduceFloat(float value, FloatBinaryOp op) {
        return Shuffles.combineFloats(item, Pattern.ORDERED, value, op);
    }

    /**
     * {@return the members' values combined by an operator}
     *
     * @param value this item's value
     * @param op an associative operator; its left operand comes from lower indices
     */
    public double reduceDouble(double value, DoubleBinaryOp op) {
        return Shuffles.combineDoubles(item, Pattern.ORDERED, value, op);
    }

    /**
     * {@return the values of the members up to and including this item, combined by an operator}
     *
     * @param value this item's value
     * @param op an associative operator; its left operand comes from lower indices
     */
    public int scanInt(int value, IntBinaryOp op) {
        return Shuffles.combineInts(item, Pattern.SCAN, value, op);
    }

    /**
     * {@return the values of the members up to and including this item, combined by an operator}
     *
     * @param value this item's value
     * @param op an associative operator; its left operand comes from lower indices
     */
    public long scanLong(long value, LongBinaryOp op) {
        return Shuffles.combineLongs(item, Pattern.SCAN, value, op);
    }

    /**
     * {@return the values of the members up to and including this item, combined by an operator}
     *
     * @param value this item's value
     * @param op an associative operator; its left operand comes from lower indices
     */
    public float scanFloat(float value, FloatBinaryOp op) {
        return Shuffles.combineFloats(item, Pattern.SCAN, value, op);
    }

    /**
     * {@return the values of the members up to and including this item, combined by an operator}
     *
     * @param value this item's value
     * @param op an associative operator; its left operand comes from lower indices
     */
    public double scanDouble(double value, DoubleBinaryOp op) {
        return Shuffles.combineDoubles(item, Pattern.SCAN, value, op);
    }

    /**
     * {@return the sum of the values of the members up to and including this item}
     *
     * @param value this item's value
     */
    public int inclusiveSum(int value) {
        return scanInt(value, Integer::sum);
    }

    /**
     * {@return the sum of the values of the members up to and including this item}
     *
     * @param value this item's value
     */
    public long inclusiveSum(long value) {
        return scanLong(value, Long::sum);
    }

    /**
     * {@return the sum of the values of the members up to and including this item}
     *
     * @param value this item's value
     */
    public float inclusiveSum(float value) {
        return scanFloat(value, Float::sum);
    }

    /**
     * {@return the sum of the values of the members up to and including this item}
     *
     * @param value this item's value
     */
    public double inclusiveSum(double value) {
        return scanDouble(value, Double::sum);
    }

    /**
     * {@return the sum of the values of the members before this item, which is 0 for the first}
     *
     * @param value this item's value
     */
    public int exclusiveSum(int value) {
        return inclusiveSum(value) - value;
    }

    /**
     * {@return the sum of the values of the members before this item, which is 0 for the first}
     *
     * @param value this item's value
     */
    public long exclusiveSum(long value) {
        return inclusiveSum(value) - value;
    }

    /**
     * {@return the sum of the values of the members before this item, which is 0 for the first}
     *
     * @param value this item's value
     */
    public float exclusiveSum(float value) {
        int previous = Shuffles.previous(item);
        float sum = shuffle(inclusiveSum(value), previous);
        return previous < 0 ? 0 : sum;
    }

    /**
     * {@return the sum of the values of the members before this item, which is 0 for the first}
     *
     * @param value this item's value
     */
    public double exclusiveSum(double value) {
        int previous = Shuffles.previous(item);
        double sum = shuffle(inclusiveSum(value), previous);
        return previous < 0 ? 0 : sum;
    }
}
