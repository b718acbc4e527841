package dev.gatun.runtime.launch;

import dev.gatun.jit.Arguments;
import dev.gatun.jit.lift.ArrayUse;
import dev.gatun.runtime.backend.Channel;
import dev.gatun.runtime.backend.JavaArrays;
import dev.gatun.runtime.backend.Launch;
import dev.gatun.runtime.trace.Trace;
import java.lang.foreign.MemorySegment;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Decides where a launch's Java arrays and segments are while it runs, in place or in a channel's scratch memory, and
 * does the copying.
 *
 * <p>A kernel may reach the same memory through several uses. The first of those that overlap is their <em>leader</em>,
 * which decides for all: they must see each other's writes.
 */
final class Placement {
    private static final long IN_PLACE = -1;

    /** A copy has the same address as the original modulo this, so what was aligned stays so. */
    private static final int KEPT_ALIGNMENT = 16;

    private final ArrayUse[] uses;
    private final Arguments arguments;
    private final Extents extents;
    private final HeapSegments segments;
    private final int[] leader;

    // These two have a meaning for leaders only: the first byte of any follower, and where that goes.
    private final long[] low;
    private final long[] offset;

    private boolean copies;
    private long scratch;

    Placement(ArrayUse[] uses, Arguments arguments) {
        this.uses = uses;
        this.arguments = arguments;
        extents = new Extents(uses, arguments);
        segments = new HeapSegments(uses.length);
        leader = new int[uses.length];
        low = new long[uses.length];
        offset = new long[uses.length];
    }

    /** See {@link Extents#standIn}. */
    void standIn(int k, MemorySegment segment) {
        extents.standIn(k, segment);
    }

    /**
     * Gives every use of host memory an address. At most {@code segmentLimit} are passed to the code in place, and those on
     * the heap only while fewer than {@code inPlaceLimit} have been.
     */
    void copyIn(Channel channel, String device, Launch launch, int inPlaceLimit, int segmentLimit) {
        extents.find();
        findLeaders();
        long scratchBytes = layOut(inPlaceLimit, segmentLimit);
        if (copies) {
            scratch = channel.scratch(scratchBytes);
        }
        for (int k = 0; k < uses.length; k++) {
            if (isCopied(k)) {
                arguments.move(k, addressOfCopy(k));
                if (!isCovered(k, false)) {
                    Trace.Copy event = Trace.copy();
                    channel.upload(extents.memory(k), addressOfCopy(k));
                    finish(event, device, Trace.Direction.TO_DEVICE, k);
                }
            } else if (isHeldByCaller(k)) {
                arguments.move(k, extents.start(k));
            } else if (extents.isOnHost(k)) {
                launch.addInPlace(segmentOf(k), uses[k].addressSlot());
            }
        }
    }

    void copyBack(Channel channel, String device) {
        for (int k = 0; copies && k < uses.length; k++) {
            if (isCopied(k) && extents.isWritten(k) && !isCovered(k, true)) {
                Trace.Copy event = Trace.copy();
                channel.download(addressOfCopy(k), extents.memory(k));
                finish(event, device, Trace.Direction.FROM_DEVICE, k);
            }
        }
    }

    /** Forgets the user's arrays. */
    void clear() {
        extents.clear();
    }

    boolean copies() {
        return copies;
    }

    /** Says which arrays are copied, and why. */
    String describeCopies(int inPlaceLimit) {
        StringJoiner text = new StringJoiner("; ");
        for (int k = 0; k < uses.length; k++) {
            if (isCopied(k) && !isCovered(k, false)) {
                Object memory = extents.memory(k);
                String reason;
                if (memory instanceof boolean[]) {
                    reason = "native code cannot be given a boolean[] in place";
                } else if (extents.isNative(k)) {
                    reason = "too many other arrays and segments are used in place";
                } else if (inPlaceLimit == 0) {
                    reason = "an item may run too long to keep the garbage collector waiting";
                } else {
                    reason = "only " + inPlaceLimit + " Java arrays can be used in place";
                }
                text.add(uses[k].name() + " (" + JavaArrays.byteSize(memory) + " bytes), since " + reason);
            }
        }
        return text.toString();
    }

    private void finish(Trace.@Nullable Copy event, String device, Trace.Direction direction, int k) {
        if (event != null) {
            event.finish(device, direction, JavaArrays.byteSize(extents.memory(k)), Trace.Mode.QUEUED);
        }
    }

    private void findLeaders() {
        for (int k = 0; k < uses.length; k++) {
            leader[k] = k;
            for (int j = 0; j < k && extents.isOnHost(k); j++) {
                if (leader[j] == leader[k] || !extents.overlap(j, k)) {
                    continue;
                }
                int first = Math.min(leader[j], leader[k]);
                int deposed = Math.max(leader[j], leader[k]);
                for (int each = deposed; each <= k; each++) {
                    if (leader[each] == deposed) {
                        leader[each] = first;
                    }
                }
            }
        }
    }

    /** Returns the number of bytes of scratch memory. */
    private long layOut(int inPlaceLimit, int segmentLimit) {
        int passed = 0;
        long bytes = 0;
        copies = false;
        for (int k = 0; k < uses.length; k++) {
            if (!extents.isOnHost(k) || leader[k] != k) {
                continue;
            }
            low[k] = extents.start(k);
            long high = low[k];
            int members = 0;
            boolean mayStay = true;
            for (int each = k; each < uses.length; each++) {
                if (leader[each] == k) {
                    low[k] = Math.min(low[k], extents.start(each));
                    high = Math.max(high, extents.end(each));
                    members += isHeldByCaller(each) ? 0 : 1;
                    mayStay &= !(extents.memory(each) instanceof boolean[]);
                }
            }
            int limit = extents.isNative(k) ? segmentLimit : inPlaceLimit;
            if (mayStay && limit > 0 && passed + members <= limit) {
                passed += members;
                offset[k] = IN_PLACE;
            } else {
                copies = true;
                offset[k] = bytes + (low[k] & (KEPT_ALIGNMENT - 1));
                // Even an empty array takes room, so that no two have the same address.
                bytes = (offset[k] + high - low[k] + Channel.SCRATCH_ALIGNMENT) & -Channel.SCRATCH_ALIGNMENT;
            }
        }
        return bytes;
    }

    /**
     * Memory in place is an argument of each downcall, which keeps it alive. No other lane can pass a confined segment, but
     * none needs to: only the thread that is waiting for this launch could close its arena.
     */
    private boolean isHeldByCaller(int k) {
        return extents.isNative(k) && JavaArrays.isConfined(extents.memory(k));
    }

    private MemorySegment segmentOf(int k) {
        Object memory = extents.memory(k);
        if (!memory.getClass().isArray()) {
            return (MemorySegment) memory;
        }
        return uses[k].kind() == ArrayUse.Kind.PACKED ? JavaArrays.segment(memory) : segments.of(memory);
    }

    private boolean isCovered(int k, boolean byAWrittenOne) {
        for (int j = leader[k]; j < uses.length; j++) {
            if (leader[j] == leader[k] && extents.covers(j, k) && (!byAWrittenOne || extents.isWritten(j))) {
                return true;
            }
        }
        return false;
    }

    private long addressOfCopy(int k) {
        return scratch + offset[leader[k]] + extents.start(k) - low[leader[k]];
    }

    private boolean isCopied(int k) {
        return extents.isOnHost(k) && offset[leader[k]] != IN_PLACE;
    }
}
