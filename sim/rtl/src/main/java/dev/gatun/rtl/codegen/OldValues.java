package dev.gatun.rtl.codegen;

import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Slot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Registers are updated in place, but every read must see the old value. This walks the code in order, and finds the reads that may
 * follow a store. They take a copy, which is made at the start of the innermost region around them and those stores.
 */
final class OldValues {
    private record Change(Slot slot, @Nullable Region before) {}

    private final Share share;

    /** For each slot, the region around the stores that may have run by now. */
    private final Map<Slot, Region> stored = new HashMap<>();

    private final List<Change> changes = new ArrayList<>();
    private final Map<Slot, Region> copied = new LinkedHashMap<>();

    private OldValues(Share share) {
        this.share = share;
    }

    static void protect(Share share, Region top) {
        OldValues pass = new OldValues(share);
        pass.walk(top);
        pass.copied.forEach((slot, region) -> region.copies.add(slot));
    }

    private void walk(Region region) {
        for (Item item : region.code) {
            for (Node operand : item.operands()) read(item, share.source(operand));
            if (item.kind == Item.Kind.STORE) store(item.target().slot(), region);
            if (item.arms().isEmpty()) continue;
            int mark = changes.size();
            walk(item.arm(true));
            Map<Slot, Region> inFirstArm = undo(mark);
            walk(item.arm(false));
            inFirstArm.forEach(this::store);
        }
    }

    private void read(Item item, @Nullable Slot slot) {
        Region stores = slot == null ? null : stored.get(slot);
        if (slot == null || stores == null) return;
        copied.merge(slot, stores.around(item.region), Region::around);
        item.late = new ArrayList<>(item.late);
        item.late.add(slot);
    }

    private void store(Slot slot, Region region) {
        Region before = stored.get(slot);
        changes.add(new Change(slot, before));
        stored.put(slot, before == null ? region : before.around(region));
    }

    /** Returns what the changes had come to. */
    private Map<Slot, Region> undo(int mark) {
        Map<Slot, Region> undone = new HashMap<>();
        while (changes.size() > mark) {
            Change change = changes.removeLast();
            Region latest = change.before == null ? stored.remove(change.slot) : stored.put(change.slot, change.before);
            if (latest != null) undone.putIfAbsent(change.slot, latest);
        }
        return undone;
    }
}
