package dev.gatun.rtl.model;

import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Slot;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A change of the state. All the updates of one list read the state as it was before any of them. */
public sealed interface Update {
    /** The nodes that it reads. */
    List<Node> roots();

    /** The slots that it writes. */
    List<Slot> targets();

    /**
     * Gives some bits of a slot a value.
     *
     * @param held the node for what those bits are now, if the value may be that
     */
    record Assign(Slot slot, int shift, int width, @Nullable Node held, Node value) implements Update {
        public Assign(Slot slot, Node value) {
            this(slot, 0, slot.width(), null, value);
        }

        @Override
        public List<Node> roots() {
            return List.of(value);
        }

        @Override
        public List<Slot> targets() {
            return List.of(slot);
        }
    }

    /** Makes some assignments if all the conditions hold. */
    record Guarded(List<Node> conditions, List<Assign> assignments) implements Update {
        @Override
        public List<Node> roots() {
            List<Node> roots = new ArrayList<>(conditions);
            for (Assign assign : assignments) roots.add(assign.value);
            return roots;
        }

        @Override
        public List<Slot> targets() {
            List<Slot> slots = new ArrayList<>();
            for (Assign assign : assignments) slots.add(assign.slot);
            return slots;
        }
    }
}
