package dev.gatun.x86.simd;

import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.ir.Type;
import java.util.List;

/**
 * Lowers barriers and subgroup operations, and owns the words of the workspace through which a group's vectors meet.
 *
 * <p>A vector that comes to a barrier notes which lanes did, and which barrier it is. If an earlier vector noted another,
 * that is a fault and the group's end. The members of a subgroup operation are the active lanes, since all others either
 * have met them again by then or go on to an end. A lane that misses one operation and then takes part in a later one
 * shows that they were at different operations.
 */
final class Meetings {
    /** Lowers such an operation for one vector. */
    interface Lowering {
        void lower(Node node, Node mask);
    }

    /** Stands for the barrier of a group whose items went to different ones. */
    private static final int ABANDONED = -1;

    /** An int: 0, {@link #ABANDONED}, or the immediate of the barrier at which items wait. */
    private final int barrier;

    /** An int with a bit for each lane that has taken part in all subgroup operations of this phase. */
    private final int present;

    /** An int for each vector, with a bit for each lane that waits at the barrier. */
    private final int arrived;

    Meetings(Workspace workspace, Setting setting) {
        barrier = workspace.reserve((2 + setting.subgroups()) * Integer.BYTES);
        present = barrier + Integer.BYTES;
        arrived = present + Integer.BYTES;
    }

    /** The number of the phase that the group waits for, which is not positive if it has ended. */
    Node nextPhase(Builder b) {
        return b.op(Op.SHR, Workspace.load(b, Element.INT, barrier), Phases.PHASE_SHIFT);
    }

    void startPhase(Builder b) {
        Workspace.store(b, barrier, b.i32(0));
    }

    Node arrived(Builder b, Node vector) {
        return b.load(Element.INT, Workspace.address(b, arrived), vector);
    }

    void startVector(Builder b, Node vector) {
        b.store(Element.INT, Workspace.address(b, arrived), vector, b.i32(0));
    }

    /** Starts a vector with the given lanes. In an orderly phase, no lane can miss an operation and come to a later one. */
    Lowering of(Lanes lanes, Node allLanes, boolean orderly) {
        if (!orderly) Workspace.store(lanes.builder(), present, lanes.bits(allLanes));
        return (node, mask) -> {
            if (node.op() == Op.BARRIER) {
                arrive(lanes, (int) node.immediate(), mask);
                return;
            }
            if (!orderly) callRoll(lanes, node, mask);
            lanes.define(node, collective(lanes, node, mask));
        };
    }

    private void arrive(Lanes lanes, int immediate, Node mask) {
        Builder b = lanes.builder();
        int sites = (1 << Phases.PHASE_SHIFT) - 1;
        b.store(Element.INT, Workspace.address(b, arrived), lanes.vectorNumber(), lanes.bits(mask));
        Node other = Workspace.load(b, Element.INT, barrier);
        b.when(b.op(Op.NE, other, immediate), () -> {
            Workspace.store(b, barrier, b.i32(immediate));
            b.when(b.op(Op.NE, other, 0), () -> {
                b.block().setCold(true);
                Faults.record(b, immediate & sites, List.of(b.op(Op.AND, other, sites)));
                Workspace.store(b, barrier, b.i32(ABANDONED));
            });
        });
    }

    private void callRoll(Lanes lanes, Node node, Node mask) {
        Builder b = lanes.builder();
        Node absent = b.op(Op.XOR, Workspace.load(b, Element.INT, present), -1);
        b.when(b.op(Op.NE, b.op(Op.AND, lanes.bits(mask), absent), 0), () -> {
            b.block().setCold(true);
            Faults.record(b, node.immediate(), List.of());
        });
        Workspace.store(b, present, lanes.bits(mask));
    }

    private static Node collective(Lanes lanes, Node node, Node mask) {
        Builder b = lanes.builder();
        if (node.op() == Op.MEMBERS) return lanes.bits(mask);
        if (node.op() == Op.BALLOT) return lanes.bits(b.op(Op.AND, mask, lanes.vector(node.operand(0))));
        Node values = lanes.vector(node.operand(0));
        int swizzle = Swizzles.of(node.operand(1), b.function().setting());
        Node shuffled = swizzle < 0
                ? b.op(Op.PERMUTE, values, lanes.vector(node.operand(1)))
                : b.op(Op.SWIZZLE, values, swizzle);
        return lanes.isUniform(node) ? b.pure(Op.FIRST, Type.I32, shuffled) : shuffled;
    }
}
