package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Region;
import dev.gatun.jit.ir.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The header of a loop, which is lifted before its body on a guess at what changes in it. If a back edge shows that the
 * guess was too narrow, the guess is widened for the lifter's next attempt.
 *
 * <p>An object that an iteration makes and hands to the next cannot keep its target, since the next makes another there.
 * Its fields are copied to a <em>carried</em> target that belongs to the place through which it is reached. That cannot be
 * seen if the object is immutable or is reached through one place only, which {@link Handover} checks. Older objects that the
 * {@link Unifier} would copy are carried too, from the loop's entry on.
 */
final class LoopHeader {
    /** How many new objects deep an iteration may hand things on. A list that grows has no such bound. */
    static final int MOST_DEPTH = 6;

    /** A field of a local object, or if there is no object, a local variable. */
    record Place(@Nullable Target object, int index) {}

    /** The type of the node at a place, and its targets if it holds a reference. */
    record Guess(Type type, List<Target> targets) {}

    private final Lifter lifter;
    private final Builder b;
    private final CallPath path;
    private final Block block;
    /** The places that are the block's parameters. */
    private final List<Place> places = new ArrayList<>();
    /** The objects from before the loop, as they are at its header. */
    private Heap older;

    /** How often each of those had been stored before the loop. */
    private final Map<Target, Integer> stores = new HashMap<>();

    /** Ends the current block by entering the loop, and changes the frame and the heap to those at its header. */
    LoopHeader(Lifter lifter, CallPath path, Frame frame, BitSet writtenLocals) {
        this.lifter = lifter;
        this.b = lifter.builder();
        this.path = path;
        block = b.function().newBlock();
        Edge entry = b.block().jump(block);
        Heap heap = lifter.heap();
        for (int local = writtenLocals.nextSetBit(0); local >= 0; local = writtenLocals.nextSetBit(local + 1)) {
            Value value = frame.find(local);
            Node carrier = value == null ? null : value.carrier();
            if (carrier != null) path.guesses.putIfAbsent(new Place(null, local), new Guess(carrier.type(), List.of()));
        }
        older = heap;
        Map<Place, Value> first = new LinkedHashMap<>();
        Arrival before = new Arrival(b.block(), frame, heap);
        for (Place place : path.guesses.keySet()) {
            Value initial = before.at(place);
            if (initial != null) carry(place, initial, 0, first);
        }
        first.forEach(this::widen);
        Map<Target, List<Value>> carried = new LinkedHashMap<>();
        for (Place place : path.guesses.keySet()) {
            Target object = place.object();
            Value initial = first.get(place);
            Guess guess = Objects.requireNonNull(path.guesses.get(place));
            entry.add(initial == null ? b.constant(guess.type(), 0) : initial.carrierAmong(b, guess.targets()));
            Value parameter = Value.of(block.addParameter(guess.type()), guess.targets());
            places.add(place);
            // A carried object without fields has no place of its own.
            for (Target target : guess.targets()) {
                if (!target.carried || heap.has(target)) continue;
                carried.putIfAbsent(target, new ArrayList<>());
                target.stores = object == null ? 0 : 1;
            }
            if (object == null || heap.has(object)) before.set(place, parameter);
            else carried.computeIfAbsent(object, _ -> new ArrayList<>()).add(parameter);
        }
        older = heap.copy();
        for (Target target : older.targets()) stores.put(target, target.stores);
        carried.forEach(heap::put);
        b.moveTo(block);
    }

    /** The objects from before the loop, which every back edge must still have. */
    List<Target> olderObjects() {
        return older.targets();
    }

    /** Ends the current block with a back edge. */
    void close(Frame frame) {
        Map<Place, Value> next = new LinkedHashMap<>();
        Handover handover = new Handover(lifter, older);
        for (Place place : places) {
            if (place.object() != null) continue;
            handover.check(place, frame.get(place.index()));
            carry(place, frame.get(place.index()), 0, next);
        }
        for (Target object : older.targets()) {
            // A store in a loop may run more than once.
            if (object.stores != Objects.requireNonNull(stores.get(object))) object.stores++;
            List<Value> fields = lifter.heap().fields(object);
            for (int k = 0; k < fields.size(); k++) {
                Place place = new Place(object, k);
                boolean changed = !fields.get(k).equals(older.fields(object).get(k));
                if (!changed && !path.guesses.containsKey(place)) continue;
                handover.check(place, fields.get(k));
                carry(place, fields.get(k), 0, next);
            }
        }
        next.forEach((place, value) -> {
            if (widen(place, value)) lifter.liftAgain();
        });
        Edge back = b.block().jump(block);
        for (Place place : places) {
            Value value = next.get(place);
            Guess guess = Objects.requireNonNull(path.guesses.get(place));
            back.add(value == null ? b.constant(guess.type(), 0) : value.carrierAmong(b, guess.targets()));
        }
    }

    /** Notes what a place holds in the next iteration, and what the new objects that it leads to hold. */
    private void carry(Place place, Value value, int depth, Map<Place, Value> next) {
        // The place is entered first, so that the fields of a carried target are guessed in their own order.
        next.put(place, value);
        Map<Layout, List<Target>> young = new LinkedHashMap<>();
        for (Target target : value.targets()) {
            boolean isOlder = target.layout() == null || older.has(target);
            if (isOlder && depth >= Unifier.MOST_DEPTH) continue;
            Layout layout = isOlder ? lifter.unifier().layoutOf(target) : target.layout();
            if (layout == null) continue;
            if (layout instanceof Layout.Stored stored && stored.region() == Region.PRIVATE) {
                throw lifter.refuse(
                        "let a long local array escape from the iteration of a loop that creates it",
                        "Create it before the loop.");
            }
            if (depth == MOST_DEPTH) throw refuseChain(layout);
            young.computeIfAbsent(layout, _ -> new ArrayList<>()).add(target);
        }
        if (young.isEmpty()) return;
        Value.Ref ref = (Value.Ref) value;
        Map<Target, Target> renamed = new HashMap<>();
        young.forEach((layout, targets) -> {
            Target carried = path.through(place).target(layout, lifter.captures());
            carried.carried = true;
            for (Target target : targets) renamed.put(target, carried);
            List<Value> fields = lifter.unifier().copy(ref, targets, carried);
            for (int k = 0; k < fields.size(); k++) carry(new Place(carried, k), fields.get(k), depth + 1, next);
        });
        next.put(place, ref.renamed(b, target -> renamed.getOrDefault(target, target)));
    }

    private Refusal refuseChain(Layout layout) {
        if (layout instanceof Layout.Hosted)
            return lifter.refuse(
                    "build a string in a loop", "Build the message in a method that the throw statement calls.");
        return lifter.refuse(
                "let a chain of " + layout.type().getSimpleName()
                        + " objects escape from one iteration of a loop to the next",
                "Keep the data in an array.");
    }

    private boolean widen(Place place, Value value) {
        Guess old = path.guesses.get(place);
        List<Target> targets = old == null ? value.targets() : Value.Ref.union(old.targets(), value.targets());
        path.guesses.put(
                place, new Guess(Objects.requireNonNull(value.carrier()).type(), targets));
        return old == null || targets.size() > old.targets().size();
    }
}
