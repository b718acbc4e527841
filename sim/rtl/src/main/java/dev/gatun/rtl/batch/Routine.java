package dev.gatun.rtl.batch;

import static org.objectweb.asm.Opcodes.IAND;
import static org.objectweb.asm.Opcodes.IOR;

import dev.gatun.rtl.graph.Graph;
import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Slot;
import dev.gatun.rtl.model.Model;
import dev.gatun.rtl.model.Update;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes the code of one round's updates: first all that they read, and then all that they change. */
final class Routine {
    private final Code code;
    private final Plan plan;
    private final Expressions values;
    private final List<Node> roots = new ArrayList<>();
    private final List<Runnable> changes = new ArrayList<>();

    Routine(Code code, Plan plan, Map<Slot, Long> known) {
        this.code = code;
        this.plan = plan;
        values = new Expressions(code, plan, known);
    }

    static String field(Plan plan, Slot slot) {
        return "s" + plan.wordOf(slot);
    }

    static List<Update.Assign> assignments(Update update) {
        return update instanceof Update.Guarded guarded ? guarded.assignments() : List.of((Update.Assign) update);
    }

    static List<Node> conditions(Update update) {
        return update instanceof Update.Guarded guarded ? guarded.conditions() : List.of();
    }

    /** Gives some bits of a register what {@code value} pushes, as a long if the register is wide. */
    static void assign(Code code, Plan plan, Slot slot, int shift, int width, Runnable value) {
        boolean wide = Expressions.isWide(slot.width());
        code.statement();
        code.self();
        value.run();
        code.shift(shift, wide);
        if (width < slot.width()) {
            code.get(field(plan, slot), wide);
            code.constant(~(Graph.mask(width) << shift), wide);
            code.op(IAND, wide);
            code.op(IOR, wide);
        }
        code.put(field(plan, slot), wide);
    }

    Routine update(List<Update> updates) {
        Graph g = plan.model.graph;
        for (Update update : updates) {
            for (Update.Assign assign : assignments(update)) {
                Slot slot = assign.slot();
                if (!plan.has(slot)) continue;
                Node guard = guardOf(update);
                Node now = g.slice(g.state(slot), assign.shift(), assign.width());
                if (guard.isConstant(0) || values.chosen(assign.value()).equals(now)) continue;
                roots.addAll(List.of(guard, assign.value()));
                boolean wide = Expressions.isWide(slot.width());
                changes.add(() -> assign(code, plan, slot, assign.shift(), assign.width(), () -> {
                    if (!guard.isConstant()) values.push(guard, false);
                    values.push(assign.value(), wide);
                    if (guard.isConstant()) return;
                    // Several guarded updates may share a slot, so this is what the earlier ones have left.
                    code.get(field(plan, slot), wide);
                    code.shift(-assign.shift(), wide);
                    code.cut(assign.width(), wide);
                    code.call(Operators.class, "choose", "(I??)?", wide);
                }));
            }
        }
        return this;
    }

    Routine blocks(List<Model.Block> blocks) {
        for (Model.Block block : blocks) {
            if (block.writes().isEmpty()) update(block.updates());
            for (int k = 0; k < block.writes().size(); k++)
                write(block.writes().get(k), block.updates().get(k));
        }
        return this;
    }

    void finish() {
        values.keep(roots);
        changes.forEach(Runnable::run);
    }

    private Node guardOf(Update update) {
        Node guard = plan.model.graph.one;
        for (Node condition : conditions(update)) guard = plan.model.graph.and(guard, values.chosen(condition));
        return guard;
    }

    /** The model notes a write in slots. Here their values go straight to the memory. */
    private void write(Model.Write write, Update noting) {
        Map<Slot, Node> noted = new HashMap<>();
        for (Update.Assign assign : assignments(noting)) noted.put(assign.slot(), assign.value());
        Node guard = guardOf(noting);
        Node index = Objects.requireNonNull(noted.get(write.index()));
        for (int limb = 0; limb < write.arrays().size() && !guard.isConstant(0); limb++) {
            Slot array = write.arrays().get(limb);
            if (!plan.has(array)) continue;
            Node data = Objects.requireNonNull(noted.get(write.data().get(limb)));
            Node mask = write.masks().isEmpty()
                    ? plan.model.graph.constant(-1)
                    : Objects.requireNonNull(noted.get(write.masks().get(limb)));
            roots.addAll(List.of(guard, index, data, mask));
            boolean wide = Expressions.isWide(array.width());
            changes.add(() -> {
                code.statement();
                code.parameter();
                values.pushPlace(plan.wordOf(array), index, Plan.wordsOf(array.width()));
                values.push(guard, false);
                values.push(data, wide);
                values.push(mask, wide);
                code.call(Cells.class, "write", "(II??)V", wide);
            });
        }
    }
}
