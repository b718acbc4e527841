package dev.gatun.runtime.jvm;

import dev.gatun.jit.ir.Element;
import dev.gatun.runtime.backend.GroupItem;
import dev.gatun.runtime.backend.Groups;
import org.jspecify.annotations.Nullable;

/** One position in a {@link Group}, which owns its fields. */
final class Item implements GroupItem {
    enum State {
        /** In the group's queue, or running. */
        ACTIVE,
        AT_BARRIER,
        AT_OPERATION,
        ENDED
    }

    final int index;
    State state = State.ENDED;

    /** Null unless the item has started and not ended. */
    @Nullable
    Thread thread;

    /** Where it waits; null for an exchange. */
    @Nullable
    Place place;

    /** What it brings to a subgroup operation, and what it takes away. */
    int operand;

    int from;
    int result;

    private final Group group;
    private final Groups groups;
    private final int subgroupSize;

    Item(Group group, Groups groups, int subgroupSize, int index) {
        this.group = group;
        this.groups = groups;
        this.subgroupSize = subgroupSize;
        this.index = index;
    }

    @Override
    public int local(int which) {
        return switch (which) {
            case 0 -> index % groups.sizeX();
            case 1 -> index / groups.sizeX() % groups.sizeY();
            case 2 -> index / (groups.sizeX() * groups.sizeY());
            case IN_GROUP -> index;
            case IN_SUBGROUP -> index % subgroupSize;
            default -> index / subgroupSize;
        };
    }

    @Override
    public int size(int which) {
        return switch (which) {
            case 0 -> groups.sizeX();
            case 1 -> groups.sizeY();
            case 2 -> groups.sizeZ();
            case IN_GROUP -> (int) groups.size();
            default -> subgroupSize;
        };
    }

    @Override
    public int group(int dimension) {
        return group.position(dimension);
    }

    @Override
    public int groupCount(int dimension) {
        return dimension == 0 ? groups.countX() : dimension == 1 ? groups.countY() : groups.countZ();
    }

    @Override
    public void barrier() {
        group.await(this, State.AT_BARRIER, Place.ofCaller());
    }

    @Override
    public Object shared(Element element, int length) {
        return group.shared().array(Place.ofCaller(), element, length);
    }

    @Override
    public int members() {
        return vote(true);
    }

    @Override
    public int vote(boolean yes) {
        operand = yes ? 1 : 0;
        group.await(this, State.AT_OPERATION, Place.ofCaller());
        return result;
    }

    @Override
    public int exchange(int value, int from) {
        this.operand = value;
        this.from = from;
        group.await(this, State.AT_OPERATION, null);
        return result;
    }
}
