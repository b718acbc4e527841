package dev.gatun.rtl.codegen;

import dev.gatun.lanes.Storage;
import dev.gatun.lanes.TaskBuilder;
import dev.gatun.lanes.Value;
import dev.gatun.lanes.Variable;
import dev.gatun.rtl.graph.Graph;
import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Slot;
import dev.gatun.rtl.model.Model;
import dev.gatun.rtl.model.Update;
import dev.gatun.rtl.run.Element;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Plans one task, and writes its code. The state is loaded anew at each use, which costs less than keeping it in a register. */
final class ShareWriter {
    private final Share share;
    private final TaskBuilder code;
    private final Operations operations;

    /** A node that is computed in several regions has the latest term here, which is the one in scope. */
    private final Map<Node, Term> terms = new HashMap<>();

    private final Map<Node, Variable> kept = new HashMap<>();
    private final Map<Slot, Variable> copies = new HashMap<>();
    private List<Slot> late = List.of();

    private ShareWriter(Share share, TaskBuilder code) {
        this.share = share;
        this.code = code;
        operations = new Operations(code, this::term);
    }

    static void write(Share share, TaskBuilder code) {
        Cone cone = new Cone(share);
        Region top = Statements.of(cone);
        Sinking.run(cone, top);
        OldValues.protect(share, top);
        LongLives.mark(top);
        ShareWriter writer = new ShareWriter(share, code);
        writer.write(top);
        for (Model.Write write : share.writes)
            code.when(writer.load(write.flag()).eq(0).not(), () -> writer.write(write));
    }

    private void write(Region region) {
        for (Slot slot : region.copies) copies.put(slot, code.variable(load(slot)));
        for (Item item : region.code) {
            late = item.late;
            switch (item.kind) {
                case STORE -> store(item.target(), item.node);
                case IF -> branch(item);
                case COMPUTE -> define(item, item.node, operations.compute(item.node));
                case CHOOSE -> {
                    if (item.result != null)
                        define(item, item.result, Term.of(choose(item, Operations.isWide(item.result))));
                }
                case GIVE -> {}
            }
        }
    }

    private void define(Item item, Node node, Term term) {
        terms.put(node, term);
        if (item.kept) kept.put(node, code.variable(term.clean()));
        else kept.remove(node);
    }

    private void branch(Item item) {
        Value holds = term(item.node).holds();
        if (item.arm(false).code.isEmpty()) code.when(holds, () -> write(item.arm(true)));
        else if (item.arm(true).code.isEmpty()) code.when(holds.not(), () -> write(item.arm(false)));
        else code.when(holds, () -> write(item.arm(true)), () -> write(item.arm(false)));
    }

    private Value choose(Item item, boolean wide) {
        return code.choose(
                term(item.node).holds(), () -> result(item.arm(true), wide), () -> result(item.arm(false), wide));
    }

    private Value result(Region arm, boolean wide) {
        write(arm);
        Item last = arm.code.getLast();
        return last.kind == Item.Kind.CHOOSE
                ? choose(last, wide)
                : term(last.node).clean(wide);
    }

    private Term term(Node node) {
        if (node.isConstant())
            return Term.of(Operations.isWide(node) ? code.constant(node.value()) : code.constant((int) node.value()));
        Slot slot = share.source(node);
        if (slot == null) {
            Variable variable = kept.get(node);
            return variable != null ? Term.of(variable.get()) : Objects.requireNonNull(terms.get(node));
        }
        return Term.of(
                late.contains(slot) ? Objects.requireNonNull(copies.get(slot)).get() : load(slot));
    }

    private void store(Update.Assign target, Node node) {
        Slot slot = target.slot();
        Storage storage = Element.storage(slot.width());
        boolean wide = storage == Storage.LONG;
        Term term = term(node);
        Value value = node.width() == storage.bytes() * Byte.SIZE ? term.raw() : term.clean(wide);
        if (target.width() < slot.width()) {
            value = value.shiftLeft(code.constant(target.shift()))
                    .or(load(slot).and(~(Graph.mask(target.width()) << target.shift())));
        }
        code.store(storage, slot.offset(), value);
    }

    private void write(Model.Write write) {
        code.store(Storage.UNSIGNED_BYTE, write.flag().offset(), code.constant(0));
        Value index = load(write.index()).atMost(write.arrays().getFirst().length() - 1);
        for (int k = 0; k < write.arrays().size(); k++) {
            Slot array = write.arrays().get(k);
            Storage storage = Element.storage(array.width());
            Value data = load(write.data().get(k));
            if (!write.masks().isEmpty()) {
                Value old = code.load(storage, array.offset(), array.length(), index);
                data = old.xor(old.xor(data).and(load(write.masks().get(k))));
            }
            code.store(storage, array.offset(), array.length(), index, data);
        }
    }

    private Value load(Slot slot) {
        return code.load(Element.storage(slot.width()), slot.offset());
    }
}
