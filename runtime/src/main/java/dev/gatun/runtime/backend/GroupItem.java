package dev.gatun.runtime.backend;

import dev.gatun.jit.ir.Element;

/** What an item of a group can ask of a device that runs it as plain Java. Dimensions are numbered 0 to 2. */
public interface GroupItem {
    /** Selects the item's number in its group, or the number of items in a group. */
    int IN_GROUP = 3;

    /** Selects the item's index in its subgroup, or the size of a full subgroup. */
    int IN_SUBGROUP = 4;

    /** Selects the position of the item's subgroup in the group. */
    int SUBGROUP = 5;

    /** Calls a group kernel, whose parameter only the public API can make. */
    interface Caller {
        void call(Object body, GroupItem item);
    }

    /** The item's position along a dimension of its group, or what one of the constants selects. */
    int local(int which);

    /** The group's size along a dimension, or what one of the constants selects. */
    int size(int which);

    int group(int dimension);

    int groupCount(int dimension);

    void barrier();

    /** The group's array for the place that this is called from. */
    Object shared(Element element, int length);

    /** Waits for the subgroup's members, and returns their indices as a mask. */
    int members();

    /** Waits for the subgroup's members, and returns the mask of those that say yes. */
    int vote(boolean yes);

    /**
     * Returns the value of the item at an index below the subgroup's size, or any value if that is no member. It comes after
     * {@link #members} in the same operation, so the members are known to be at the same place.
     */
    int exchange(int value, int from);
}
