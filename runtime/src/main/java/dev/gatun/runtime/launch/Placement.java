package dev.gatun.runtime.launch;

import dev.gatun.jit.Arguments;
import dev.gatun.jit.lift.ArrayUse;
import dev.gatun.runtime.backend.Channel;
import dev.gatun.runtime.backend.JavaArrays;
import dev.gatun.runtime.backend.Launch;
import java.lang.reflect.Array;
import java.util.StringJoiner;

/**
 * Decides where a launch's Java arrays are while it runs, in place or in a channel's scratch memory, and does the
 * copying.
 *
 * <p>A kernel may reach one array through several uses. The first of them is the <em>leader</em>, which decides for all:
 * they must see each other's writes.
 */
final class Placement {
    private static final long IN_PLACE = -1;

    private final ArrayUse[] uses;
    private final Arguments arguments;
    private final HeapSegments segments;
    private final int[] leader;

    // These three have a meaning for leaders only.
    private final int[] followers;
    private final boolean[] written;
    private final long[] offset;

    private boolean copies;
    private long scratch;

    Placement(ArrayUse[] uses, Arguments arguments) {
        this.uses = uses;
        this.arguments = arguments;
        segments = new HeapSegments(uses.length);
        leader = new int[uses.length];
        followers = new int[uses.length];
        written = new boolean[uses.length];
        offset = new long[uses.length];
    }

    /** Gives every use of a Java array an address, with at most {@code inPlaceLimit} uses in place. */
    void copyIn(Channel channel, Launch launch, int inPlaceLimit) {
        findLeaders();
        long scratchBytes = layOut(inPlaceLimit);
        if (copies) {
            scratch = channel.scratch(scratchBytes);
        }
        for (int k = 0; k < uses.length; k++) {
            if (uses[k].device()) {
                continue;
            }
            Object array = arguments.array(k);
            if (offset[leader[k]] == IN_PLACE) {
                launch.addInPlace(segments.of(array), uses[k].addressSlot());
            } else {
                arguments.bind(k, scratch + offset[leader[k]], Array.getLength(array));
                if (leader[k] == k) {
                    channel.upload(array, scratch + offset[k]);
                }
            }
        }
    }

    void copyBack(Channel channel) {
        for (int k = 0; copies && k < uses.length; k++) {
            if (isCopiedLeader(k) && written[k]) {
                channel.download(scratch + offset[k], arguments.array(k));
            }
        }
    }

    boolean copies() {
        return copies;
    }

    /** Says which arrays are copied, and why. */
    String describeCopies(int inPlaceLimit) {
        StringJoiner text = new StringJoiner("; ");
        for (int k = 0; k < uses.length; k++) {
            if (isCopiedLeader(k)) {
                Object array = arguments.array(k);
                String reason;
                if (array instanceof boolean[]) {
                    reason = "native code cannot be given a boolean[] in place";
                } else if (inPlaceLimit == 0) {
                    reason = "an item may run too long to keep the garbage collector waiting";
                } else {
                    reason = "only " + inPlaceLimit + " Java arrays can be used in place";
                }
                text.add(uses[k].name() + " (" + JavaArrays.byteSize(array) + " bytes), since " + reason);
            }
        }
        return text.toString();
    }

    private void findLeaders() {
        for (int k = 0; k < uses.length; k++) {
            if (!uses[k].device()) {
                Object array = arguments.array(k);
                int first = 0;
                while (!arguments.array(first).equals(array)) {
                    first++;
                }
                leader[k] = first;
                followers[first] = first == k ? 0 : followers[first] + 1;
                written[first] = uses[k].written() || (first != k && written[first]);
            }
        }
    }

    /** Returns the number of bytes of scratch memory. */
    private long layOut(int inPlaceLimit) {
        int room = inPlaceLimit;
        long bytes = 0;
        copies = false;
        for (int k = 0; k < uses.length; k++) {
            if (uses[k].device() || leader[k] != k) {
                continue;
            }
            Object array = arguments.array(k);
            if (followers[k] < room && !(array instanceof boolean[])) {
                room -= 1 + followers[k];
                offset[k] = IN_PLACE;
            } else {
                copies = true;
                offset[k] = bytes;
                // Even an empty array takes room, so that no two have the same address.
                bytes += (JavaArrays.byteSize(array) + Channel.SCRATCH_ALIGNMENT) & -Channel.SCRATCH_ALIGNMENT;
            }
        }
        return bytes;
    }

    private boolean isCopiedLeader(int k) {
        return !uses[k].device() && leader[k] == k && offset[k] != IN_PLACE;
    }
}
