package dev.gatun.runtime.jvm;

import dev.gatun.runtime.backend.Backend;
import dev.gatun.runtime.backend.GroupItem;
import dev.gatun.runtime.backend.Groups;
import dev.gatun.runtime.backend.InitialiserCheck;
import dev.gatun.runtime.lanes.Job;
import dev.gatun.runtime.lanes.Lanes;
import dev.gatun.runtime.lanes.Work;
import org.jspecify.annotations.Nullable;

/** One launch over groups. Each lane runs its groups one after another, in a {@link Group} of its own. */
final class GroupLaunch implements Work {
    private final Backend device;
    private final Object body;
    private final Groups groups;
    private final GroupItem.Caller caller;
    private final InitialiserCheck initialisers;
    private final Failure failure = new Failure();
    private @Nullable Group[] byLane = {};

    /** Set by the launching thread, before there is any other. */
    private boolean spread;

    GroupLaunch(Backend device, Object body, Groups groups, GroupItem.Caller caller, InitialiserCheck initialisers) {
        this.device = device;
        this.body = body;
        this.groups = groups;
        this.caller = caller;
        this.initialisers = initialisers;
    }

    void run(Lanes lanes) {
        byLane = new Group[lanes.count()];
        new Job(lanes, this, 1).run(groups.count(), ItemLoop.PACES.get(body.getClass()), 1);
        failure.rethrow();
        if (spread) {
            initialisers.settle();
        }
    }

    @Override
    public boolean maySpread() {
        if (!spread && initialisers.allowsOtherThreads()) {
            spread = true;
        }
        return spread;
    }

    @Override
    public boolean run(int lane, long begin, long end) {
        Group group = byLane[lane];
        if (group == null) {
            group = new Group(this);
            byLane[lane] = group;
        }
        for (long number = begin; number < end && !failure.happened(); number++) {
            group.run(number);
        }
        return !failure.happened();
    }

    /** The frames above this one are the item's own: see {@link Place}. */
    void call(GroupItem item) {
        caller.call(body, item);
    }

    Backend device() {
        return device;
    }

    Groups groups() {
        return groups;
    }

    Failure failure() {
        return failure;
    }
}
