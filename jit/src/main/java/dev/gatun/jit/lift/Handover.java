package dev.gatun.jit.lift;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a loop's next iteration reaches each new mutable object in one way at most, so that copying it for each
 * place cannot be seen.
 *
 * <p>Two places that may point to an object count as one way if only one of them can. That is so for the elements of a
 * local array into which the object was stored just once, as when a loop fills an array with new objects.
 */
final class Handover {
    private final Lifter lifter;
    private final Heap older;
    private final Map<Target, Object> ways = new HashMap<>();

    Handover(Lifter lifter, Heap older) {
        this.lifter = lifter;
        this.older = older;
    }

    void check(LoopHeader.Place place, Value value) {
        Target holder = place.object();
        visit(holder, holder == null ? List.of() : holder, place.index(), value, 0);
    }

    private void visit(@Nullable Target holder, Object wayToHolder, int index, Value value, int depth) {
        for (Target target : value.targets()) {
            Layout layout = target.layout();
            if (layout == null || older.has(target) || depth == LoopHeader.MOST_DEPTH) continue;
            boolean inOneElement = holder != null && holder.layout() instanceof Layout.Elements && target.stores == 1;

            Object way = List.of(wayToHolder, inOneElement ? -1 : index, target);
            Object other = ways.put(target, way);
            if (way.equals(other)) continue;
            if (other != null && layout.isMutable()) {
                throw lifter.refuse(
                        "let a mutable " + layout.type().getSimpleName()
                                + " escape from one iteration of a loop through two references",
                        "Create it before the loop, or make its fields final.");
            }
            List<Value> fields = lifter.heap().fields(target);
            for (int k = 0; k < fields.size(); k++) visit(target, way, k, fields.get(k), depth + 1);
        }
    }
}
