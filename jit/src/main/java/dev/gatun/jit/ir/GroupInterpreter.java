package dev.gatun.jit.ir;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Runs one group at a time, with an {@link Interpreter} for each item. Subgroups take turns from barrier to barrier. */
public final class GroupInterpreter {
    /** What a shuffle gives from a place without a member, so that code that relies on it shows. */
    private static final int UNSPECIFIED = 0x5a5a5a5a;

    private final int subgroupSize;
    private final Interpreter[] items;

    /** The barrier or subgroup operation at which each item waits, or null once it has ended. */
    private final @Nullable Node[] stops;

    public GroupInterpreter(Function function, Memory memory) {
        subgroupSize = function.setting().subgroupSize();
        items = new Interpreter[function.setting().items()];
        stops = new Node[items.length];
        for (int k = 0; k < items.length; k++) items[k] = new Interpreter(function, memory);
    }

    /** Runs the group at the given coordinates. After a fault it fills the {@link FaultRecord} and returns false. */
    public boolean run(long[] slots, long x, long y, long z, int sharedBytes, long[] faultRecord) {
        faultRecord[0] = 0;
        Memory shared = new ByteMemory(sharedBytes);
        for (int k = 0; k < items.length; k++) {
            items[k].join(k, shared);
            items[k].start(slots, x, y, z, faultRecord);
            stops[k] = items[k].proceed();
        }
        while (true) {
            for (int first = 0; first < items.length; first += subgroupSize) {
                if (!runSubgroup(first, Math.min(first + subgroupSize, items.length), faultRecord)) return false;
            }
            Node barrier = null;
            for (Node stop : stops) {
                if (barrier == null) barrier = stop;
                else if (stop != null && !agree(barrier, stop, faultRecord)) return false;
            }
            if (barrier == null) return faultRecord[0] == 0;
            for (int k = 0; k < items.length; k++) {
                if (stops[k] != null) stops[k] = items[k].proceed();
            }
        }
    }

    /** Runs until no item is at a subgroup operation. Returns false if they come to different ones. */
    private boolean runSubgroup(int first, int end, long[] faultRecord) {
        while (true) {
            Map<Integer, Node> members = new TreeMap<>();
            Node one = null;
            for (int k = first; k < end; k++) {
                Node stop = stops[k];
                if (stop == null || stop.op() == Op.BARRIER) continue;
                if (one != null && !agree(one, stop, faultRecord)) return false;
                one = stop;
                members.put(k, stop);
            }
            if (one == null) return true;
            members.forEach((k, stop) -> items[k].answer(stop, result(members, first, items[k], stop)));
            for (int k : members.keySet()) stops[k] = items[k].proceed();
        }
    }

    private int result(Map<Integer, Node> members, int first, Interpreter item, Node stop) {
        if (stop.op() == Op.SHUFFLE) {
            int from = first + ((int) item.operand(stop, 1) & (subgroupSize - 1));
            Node source = members.get(from);
            return source == null ? UNSPECIFIED : (int) items[from].operand(source, 0);
        }
        int bits = 0;
        for (Map.Entry<Integer, Node> member : members.entrySet()) {
            boolean holds = stop.op() == Op.MEMBERS || items[member.getKey()].operand(member.getValue(), 0) != 0;
            if (holds) bits |= 1 << (member.getKey() - first);
        }
        return bits;
    }

    private static boolean agree(Node one, Node other, long[] faultRecord) {
        if (one.immediate() == other.immediate()) return true;
        if (faultRecord[0] == 0) {
            faultRecord[0] = other.immediate() + 1;
            faultRecord[1] = one.immediate();
        }
        return false;
    }
}
