package dev.gatun.x86.simd;

import dev.gatun.jit.flow.Divergence;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Region;
import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.ir.Type;
import dev.gatun.jit.opt.LoopForm;
import dev.gatun.jit.opt.Optimiser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The values that wait in the workspace from one of the {@link Phases} to the next, and how each is spread over a vector.
 * Until that is settled, a save is a private store whose address is the value's number here.
 */
final class SavedValues {
    private final Setting setting;
    private final Workspace workspace;
    private final Map<Node, Place> places = new HashMap<>();
    private final List<Place> numbered = new ArrayList<>();
    private boolean guessedWrong;

    private static final class Place {
        private final Node value;
        private final int number;
        private final int offset;
        private Divergence.@Nullable Spread spread;

        Place(Node value, int number, int offset) {
            this.value = value;
            this.number = number;
            this.offset = offset;
        }
    }

    SavedValues(Setting setting, Workspace workspace) {
        this.setting = setting;
        this.workspace = workspace;
    }

    void save(Builder b, Node value, Node copy) {
        Node number = copy.type().isBool() ? b.select(copy, b.i32(1), b.i32(0)) : copy;
        b.access(
                Op.STORE,
                Type.VOID,
                Element.holding(value.type()),
                Region.PRIVATE,
                b.i64(place(value).number),
                b.i32(0),
                number);
    }

    Node restore(Builder b, Node value) {
        Place place = place(value);
        if (place.spread == null) place.spread = Divergence.Spread.UNIFORM;
        Node number = b.load(Element.holding(value.type()), Workspace.address(b, place.offset), index(b, place));
        if (value.type().isBool()) return b.op(Op.NE, number, 0);
        return place.spread == Divergence.Spread.CONSECUTIVE ? b.op(Op.ADD, number, lane(b, number.type())) : number;
    }

    /** Drops a phase's saves of what it has only restored, and notes how the others are spread. */
    void learn(Function phase, Map<Node, Node> restored) {
        for (Block block : phase.blocks()) {
            block.nodes().removeIf(node -> {
                Node before = isSave(node) ? restored.get(placeOf(node).value) : null;
                return before != null && before.current() == node.operand(2);
            });
        }
        Optimiser.clean(phase);
        Divergence divergence = new Divergence(LoopForm.close(phase));
        for (Block block : phase.blocks()) {
            for (Node node : block.nodes()) {
                if (isSave(node)) widen(placeOf(node), divergence.of(node.operand(2)));
            }
        }
    }

    /** Whether a spread has changed since this was last asked. */
    boolean guessedWrong() {
        boolean wrong = guessedWrong;
        guessedWrong = false;
        return wrong;
    }

    /** Turns a phase's saves into real stores. */
    void writeStores(Function phase) {
        Builder b = new Builder(phase);
        for (Block block : phase.blocks()) {
            b.moveTo(block);
            for (Node node : block.takeNodes()) {
                if (!isSave(node)) {
                    block.append(node);
                    continue;
                }
                Place place = placeOf(node);
                Node number = node.operand(2);
                b.at(node.position());
                if (place.spread == Divergence.Spread.CONSECUTIVE)
                    number = b.op(Op.SUB, number, lane(b, number.type()));
                b.store(node.element(), Workspace.address(b, place.offset), index(b, place), number);
            }
        }
    }

    private void widen(Place place, Divergence.Spread seen) {
        boolean agrees = seen != Divergence.Spread.MOSTLY_CONSECUTIVE && (place.spread == null || place.spread == seen);
        Divergence.Spread wider = agrees ? seen : Divergence.Spread.VARYING;
        guessedWrong |= place.spread != null && place.spread != wider;
        place.spread = wider;
    }

    private static Node index(Builder b, Place place) {
        return place.spread == Divergence.Spread.VARYING
                ? b.function().leaf(Op.LOCAL, Type.I32, Setting.ITEM)
                : b.local(Setting.SUBGROUP);
    }

    private static Node lane(Builder b, Type type) {
        return b.convert(type, b.function().leaf(Op.LOCAL, Type.I32, Setting.LANE));
    }

    private static boolean isSave(Node node) {
        return node.op() == Op.STORE && node.region() == Region.PRIVATE;
    }

    private Place placeOf(Node save) {
        return numbered.get((int) save.operand(0).immediate());
    }

    private Place place(Node value) {
        return places.computeIfAbsent(value, _ -> {
            int bytes = setting.subgroups()
                    * setting.subgroupSize()
                    * Element.holding(value.type()).bytes();
            numbered.add(new Place(value, numbered.size(), workspace.reserve(bytes)));
            return numbered.getLast();
        });
    }
}
