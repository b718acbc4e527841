package dev.gatun;

import dev.gatun.runtime.backend.GroupItem;

/**
 * A subgroup's shuffles, reductions and scans, as plain Java over the primitives of {@link WorkItem}.
 *
 * <p>Both patterns take one step for each bit of the index. Before the step of width {@code w}, the subgroup is cut into
 * blocks of {@code w} items. In a reduction each member then holds its block's total, and in a scan the total of its
 * block up to itself, so the last member holds the block's. The step joins each block with its sibling. The size is a
 * constant, so the steps unroll, and a subgroup that is whole runs a copy that never looks at the members.
 */
final class Shuffles {
    enum Pattern {
        /** A reduction whose operator gives the same for swapped operands. */
        COMMUTING,
        ORDERED,
        SCAN
    }

    /** The members of a subgroup as one of them sees them. */
    private record Steps(WorkItem item, Pattern pattern, int members, boolean whole) {
        int ints(int value, IntBinaryOp op) {
            for (int width = 1; width < item.size(GroupItem.IN_SUBGROUP); width *= 2) {
                int other = item.exchange(value, partner(width));
                if (joins(width)) {
                    boolean first = comesFirst(width);
                    value = op.apply(first ? value : other, first ? other : value);
                }
            }
            return value;
        }

        long longs(long value, LongBinaryOp op) {
            for (int width = 1; width < item.size(GroupItem.IN_SUBGROUP); width *= 2) {
                long other = exchange(item, value, partner(width));
                if (joins(width)) {
                    boolean first = comesFirst(width);
                    value = op.apply(first ? value : other, first ? other : value);
                }
            }
            return value;
        }

        /** An item of the sibling block that holds its total, if the block has a member. */
        private int partner(int width) {
            if (!whole) {
                return highest(siblings(width) | 1);
            }
            return pattern == Pattern.SCAN ? (index(item) ^ width) | (width - 1) : index(item) ^ width;
        }

        private boolean joins(int width) {
            return (pattern != Pattern.SCAN || (index(item) & width) != 0) && (whole || siblings(width) != 0);
        }

        private boolean comesFirst(int width) {
            return pattern == Pattern.COMMUTING || (pattern == Pattern.ORDERED && (index(item) & width) == 0);
        }

        private int siblings(int width) {
            return members & (((1 << width) - 1) << ((index(item) ^ width) & -width));
        }
    }

    private Shuffles() {}

    static int combineInts(WorkItem item, Pattern pattern, int value, IntBinaryOp op) {
        int members = item.members();
        return isWhole(item, members)
                ? new Steps(item, pattern, members, true).ints(value, op)
                : new Steps(item, pattern, members, false).ints(value, op);
    }

    static long combineLongs(WorkItem item, Pattern pattern, long value, LongBinaryOp op) {
        int members = item.members();
        return isWhole(item, members)
                ? new Steps(item, pattern, members, true).longs(value, op)
                : new Steps(item, pattern, members, false).longs(value, op);
    }

    static float combineFloats(WorkItem item, Pattern pattern, float value, FloatBinaryOp op) {
        IntBinaryOp onBits =
                (a, b) -> Float.floatToRawIntBits(op.apply(Float.intBitsToFloat(a), Float.intBitsToFloat(b)));
        return Float.intBitsToFloat(combineInts(item, pattern, Float.floatToRawIntBits(value), onBits));
    }

    static double combineDoubles(WorkItem item, Pattern pattern, double value, DoubleBinaryOp op) {
        LongBinaryOp onBits =
                (a, b) -> Double.doubleToRawLongBits(op.apply(Double.longBitsToDouble(a), Double.longBitsToDouble(b)));
        return Double.longBitsToDouble(combineLongs(item, pattern, Double.doubleToRawLongBits(value), onBits));
    }

    static long exchange(WorkItem item, long value, int from) {
        int low = item.exchange((int) value, from);
        int high = item.exchange((int) (value >>> Integer.SIZE), from);
        return ((long) high << Integer.SIZE) | Integer.toUnsignedLong(low);
    }

    /** The index if it is a member's, and otherwise this item's own. */
    static int source(WorkItem item, int index) {
        int members = item.members();
        boolean inside = (index & -item.size(GroupItem.IN_SUBGROUP)) == 0;
        return inside && (isWhole(item, members) || ((members >>> index) & 1) != 0) ? index : index(item);
    }

    /** The index of the nearest member below this item, or -1. */
    static int previous(WorkItem item) {
        int members = item.members();
        return isWhole(item, members) ? index(item) - 1 : highest(members & ((1 << index(item)) - 1));
    }

    static boolean isWhole(WorkItem item, int members) {
        return members == -1 >>> (Integer.SIZE - item.size(GroupItem.IN_SUBGROUP));
    }

    private static int index(WorkItem item) {
        return item.local(GroupItem.IN_SUBGROUP);
    }

    private static int highest(int mask) {
        return Integer.SIZE - 1 - Integer.numberOfLeadingZeros(mask);
    }
}
