package dev.gatun.x86.alloc;

import dev.gatun.x86.machine.Instruction;
import dev.gatun.x86.machine.MachineBlock;
import dev.gatun.x86.machine.Program;
import dev.gatun.x86.machine.Registers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;

/**
 * Where each virtual register is live, and how far away its next use is.
 *
 * <p>Instructions are numbered in block order, and each block has one more number for its exits. Live ranges are found
 * by walking up from each use to the definition, which takes time in proportion to their size. A value that has a
 * {@link Program.Source} counts as defined at the entry.
 */
final class Liveness {
    private static final int FAR = Integer.MAX_VALUE;

    /**
     * How many blocks, for each of its uses, a value that has a source is live in at most. It can be made again anywhere,
     * and a long kernel's constants would otherwise each be live in all of its blocks.
     */
    private static final int REACH = 256;

    private final Program program;
    private final int[] starts;
    private final int[] definedIn;
    private final List<List<Integer>> liveIn = new ArrayList<>();
    /** The uses of value v are from {@code firstUse[v]} up to {@code firstUse[v + 1]}, in ascending order. */
    private final int[] firstUse;

    private final int[] usePositions;
    private final int[] useBlocks;

    private interface Use {
        void at(int value, int block, int position);
    }

    Liveness(Program program) {
        this.program = program;
        int values = program.registerCount();
        starts = new int[program.blocks().size() + 1];
        definedIn = new int[values];
        for (MachineBlock block : program.blocks()) {
            liveIn.add(new ArrayList<>());
            starts[block.number + 1] = starts[block.number] + block.instructions.size() + 1;
            for (int parameter : block.parameters) definedIn[parameter] = block.number;
            for (Instruction instruction : block.instructions) {
                if (Registers.isVirtual(instruction.result)) definedIn[instruction.result] = block.number;
            }
        }
        firstUse = new int[values + 1];
        forEachUse((value, _, _) -> firstUse[value + 1]++);
        for (int value = 0; value < values; value++) firstUse[value + 1] += firstUse[value];
        usePositions = new int[firstUse[values]];
        useBlocks = new int[firstUse[values]];
        int[] next = firstUse.clone();
        forEachUse((value, block, position) -> {
            useBlocks[next[value]] = block;
            usePositions[next[value]++] = position;
        });
        int[] reachedBy = new int[starts.length];
        for (int value = Registers.FIRST_VIRTUAL; value < values; value++) walkUp(value, reachedBy);
    }

    int start(MachineBlock block) {
        return starts[block.number];
    }

    /** The number of the block's exits. */
    int end(MachineBlock block) {
        return starts[block.number + 1] - 1;
    }

    /** The values that are live at the start of a block, apart from its parameters, in ascending order. */
    List<Integer> liveIn(MachineBlock block) {
        return liveIn.get(block.number);
    }

    boolean isLiveIn(MachineBlock block, int value) {
        return Collections.binarySearch(liveIn(block), value) >= 0;
    }

    /** Whether a value is still needed after the given instruction of a block. */
    boolean isLiveAfter(MachineBlock block, int position, int value) {
        int use = useFrom(value, position + 1);
        if (use < firstUse[value + 1] && usePositions[use] <= end(block)) return true;
        for (MachineBlock.Exit exit : block.exits) {
            if (isLiveIn(exit.target(), value)) return true;
        }
        return false;
    }

    /** Whether all uses of a value are in the block that defines it. */
    boolean isLocal(int value) {
        int count = firstUse[value + 1] - firstUse[value];
        return count > 0
                && useBlocks[firstUse[value]] == definedIn[value]
                && useBlocks[firstUse[value + 1] - 1] == definedIn[value];
    }

    int lastUse(int value) {
        return usePositions[firstUse[value + 1] - 1];
    }

    boolean isUsedIn(MachineBlock header, int value) {
        return hotUseFrom(value, start(header)) <= end(Objects.requireNonNull(header.loopEnd));
    }

    /** Roughly how many instructions run before the value is next used. Uses in cold blocks do not count. */
    int distance(MachineBlock block, int position, int value) {
        int next = block.cold ? useFrom(value, position) : -1;
        if (next >= 0 && next < firstUse[value + 1]) return usePositions[next] - position;
        next = hotUseFrom(value, position);
        MachineBlock header = block.loop;
        if (header != null && definedIn[value] < header.number) {
            int loopEnd = end(Objects.requireNonNull(header.loopEnd));
            int again = hotUseFrom(value, start(header));
            if (next > loopEnd && again <= loopEnd) return loopEnd - position + again - start(header);
        }
        return next == FAR ? FAR : next - position;
    }

    /** It looks only a few uses ahead, so that a value with many cold uses stays cheap to ask about. */
    private int hotUseFrom(int value, int position) {
        int first = useFrom(value, position);
        for (int use = first; use < firstUse[value + 1]; use++) {
            if (!program.blocks().get(useBlocks[use]).cold || use == first + 16) return usePositions[use];
        }
        return FAR;
    }

    private int useFrom(int value, int position) {
        int low = firstUse[value];
        int high = firstUse[value + 1];
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (usePositions[middle] < position) low = middle + 1;
            else high = middle;
        }
        return low;
    }

    private void forEachUse(Use use) {
        for (MachineBlock block : program.blocks()) {
            int position = start(block);
            for (Instruction instruction : block.instructions) {
                for (int k = 0; k < instruction.readCount(); k++) {
                    if (Registers.isVirtual(instruction.read(k))) use.at(instruction.read(k), block.number, position);
                }
                position++;
            }
            for (MachineBlock.Exit exit : block.exits) {
                for (int argument : exit.arguments()) use.at(argument, block.number, position);
            }
        }
    }

    private void walkUp(int value, int[] reachedBy) {
        if (isLocal(value)) return;
        Deque<Integer> pending = new ArrayDeque<>();
        for (int use = firstUse[value]; use < firstUse[value + 1]; use++) pending.push(useBlocks[use]);
        long left = program.source(value) == null ? Long.MAX_VALUE : (long) REACH * pending.size();
        while (!pending.isEmpty() && left > 0) {
            int block = pending.pop();
            if (block == definedIn[value] || reachedBy[block] == value) continue;
            reachedBy[block] = value;
            left--;
            liveIn.get(block).add(value);
            for (MachineBlock.Exit exit : program.blocks().get(block).incoming) pending.add(exit.source().number);
        }
    }
}
