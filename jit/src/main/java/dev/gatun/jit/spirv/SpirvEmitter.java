package dev.gatun.jit.spirv;

import dev.gatun.jit.ir.Copier;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.GpuBlock;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Position;
import dev.gatun.jit.ir.Region;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.lift.Refusal;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A function as a SPIR-V kernel in which each invocation runs one item.
 *
 * <p>The kernel's first parameter is a {@link GpuBlock} of {@link #words} words. The host puts a number in the last that is not 0,
 * and that differs from one dispatch to the next. A second parameter, if there is one, points to the group's shared memory. Over a
 * range, an item is the origin plus its place in the dispatch. A group is a work-group of one dimension, whatever its own shape.
 */
public final class SpirvEmitter {
    /** The size of a subgroup that every Intel GPU has. */
    public static final int USUAL_SUBGROUP = 16;

    /** Makes float division and square root correctly rounded, on a device with {@link Features#roundedDivision}. */
    public static final String ROUNDING_FLAG = "-cl-fp32-correctly-rounded-divide-sqrt";

    private final String entryName;
    private final int words;
    private final int reservedSharedBytes;
    private final boolean hasShared;
    private final boolean canFault;
    private final Assembly assembly;

    /**
     * The function is not changed.
     *
     * @param device what a refusal calls the device
     * @throws Refusal if it needs what the device lacks
     */
    public SpirvEmitter(Function original, Features features, String device) {
        features.check(original, device);
        entryName = "gatun_" + original.name();
        words = GpuBlock.FIRST_SLOT + slotCount(original) + 1;
        if ((words + 1) * Long.BYTES > features.parameterBytes()) {
            throw Refusal.of(
                    firstPosition(original),
                    "have " + (words + 1) * Long.BYTES + " bytes of arguments on " + device + ", whose limit is "
                            + features.parameterBytes(),
                    "Put the numbers that it captures in an array.");
        }
        boolean inRounds = Rounds.areNeeded(original, features);
        canFault = inRounds || original.has(Op.CHECK);
        Function function = Copier.copy(original);
        Faults faults = new Faults(function, words - 1);
        faults.lowerChecks();
        FloatAtomics.run(function);
        if (!features.roundedDivision()) ExactDivision.run(function);
        reservedSharedBytes = inRounds ? Rounds.run(function, faults) : 0;
        faults.skipAfterFault();
        hasShared = inRounds || usesShared(function);
        assembly = Writer.write(function, entryName, features.doubles(), words, hasShared);
    }

    /** The most that {@link #reservedSharedBytes} is for groups up to a size. */
    public static int mostReservedSharedBytes(int groupSize, int subgroupSize) {
        return Mailbox.bytes(groupSize, subgroupSize, true);
    }

    public byte[] binary() {
        return assembly.binary();
    }

    /** The module as {@code spirv-as} reads it, with the Java lines in comments. */
    public String text() {
        return assembly.text();
    }

    public String entryName() {
        return entryName;
    }

    public int words() {
        return words;
    }

    /** Whether the kernel has the second parameter. */
    public boolean hasShared() {
        return hasShared;
    }

    /** The shared memory that the kernel needs beside the launch's. */
    public int reservedSharedBytes() {
        return reservedSharedBytes;
    }

    public boolean canFault() {
        return canFault;
    }

    private static int slotCount(Function function) {
        return Math.max(Space.EXTENT_SLOTS, Math.max(function.leafBound(Op.SLOT), function.leafBound(Op.ADDRESS)));
    }

    private static boolean usesShared(Function function) {
        return nodes(function).anyMatch(node -> node.op().accessesMemory() && node.region() == Region.SHARED);
    }

    private static @Nullable Position firstPosition(Function function) {
        return nodes(function)
                .map(Node::position)
                .filter(Objects::nonNull)
                .findFirst()
                .map(Position::inUserCode)
                .orElse(null);
    }

    private static Stream<Node> nodes(Function function) {
        return function.blocks().stream().flatMap(block -> block.nodes().stream());
    }
}
