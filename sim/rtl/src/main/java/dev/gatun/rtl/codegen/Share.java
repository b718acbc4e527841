package dev.gatun.rtl.codegen;

import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Op;
import dev.gatun.rtl.graph.Slot;
import dev.gatun.rtl.model.Model;
import dev.gatun.rtl.model.Update;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one task does. */
final class Share {
    final String name;
    final int lane;

    /** Best in an order in which a slot's readers come before its writer. */
    final List<Update> updates = new ArrayList<>();

    final List<Model.Write> writes = new ArrayList<>();

    /** The nodes that an earlier task has stored for this one. */
    final Map<Node, Slot> imports = new HashMap<>();

    Share(String name, int lane) {
        this.name = name;
        this.lane = lane;
    }

    /** Where the task loads a node from, if it does not compute it. */
    @Nullable
    Slot source(Node node) {
        Slot imported = imports.get(node);
        return imported == null && node.op() == Op.STATE ? node.slot() : imported;
    }

    /** Has the task store a node for later ones. */
    Slot export(Node node) {
        Slot slot = new Slot(node.width(), 1);
        updates.add(new Update.Assign(slot, node));
        return slot;
    }

    boolean computes(Node node) {
        return node.arity() > 0 && !imports.containsKey(node);
    }
}
