package dev.gatun.rtl.model;

import dev.gatun.rtl.graph.Slot;
import dev.gatun.rtl.graph.Word;
import dev.gatun.rtl.netlist.Cell;
import dev.gatun.rtl.netlist.Netlist;
import dev.gatun.rtl.run.Element;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;

/** Makes the model of a netlist: first the state, whose nets are known, then the logic in order, and last what changes the state. */
public final class Lowering {
    private final Model model;
    private final Netlist netlist;
    private final Names names;
    private final Circuit circuit;
    private final Nets nets;
    private final Triggers triggers;
    private final Registers registers;
    private final List<MemoryCell> memories = new ArrayList<>();
    private final BitSet housed = new BitSet();

    /** What has to wait until all nets have their values. */
    private final List<Runnable> later = new ArrayList<>();

    private Lowering(Netlist netlist) {
        this.netlist = netlist;
        names = new Names(netlist);
        circuit = new Circuit(netlist, names);
        model = new Model(circuit.netCount);
        nets = model.nets;
        triggers = new Triggers(model);
        registers = new Registers(model, nets, triggers);
    }

    /** The host can read the ports and the registers, and with {@code allWires} every other net that has a name. */
    public static Model of(Netlist netlist, boolean allWires) {
        Lowering lowering = new Lowering(netlist);
        lowering.addState();
        lowering.addLogic();
        lowering.later.forEach(Runnable::run);
        Effects effects = new Effects(lowering.model, lowering.nets, lowering.triggers, lowering.circuit.effects);
        effects.finish(lowering.triggers.finish());
        for (Netlist.Terminal port : netlist.ports()) lowering.observe(port.name(), port.bits());
        for (Netlist.Wire wire : allWires ? netlist.wires() : List.<Netlist.Wire>of())
            lowering.observe(wire.name(), wire.bits());
        return lowering.model;
    }

    private void addState() {
        for (Netlist.Terminal port : netlist.ports()) {
            int[] bits = circuit.inputs.get(port.name());
            if (bits == null || bits.length == 0) continue;
            List<Slot> slots = model.commonSlots(bits.length);
            house(bits, slots);
            model.inputs.addAll(slots);
            if (bits.length == 1) model.inputBits.put(port.name(), slots.getFirst());
            model.elements.add(() -> new Element(
                    Element.Kind.INPUT,
                    port.name(),
                    "",
                    bits.length,
                    1,
                    0,
                    Model.offsets(slots),
                    new BitSet(),
                    new BitSet()));
        }
        for (Cell cell : circuit.flipFlops) addFlipFlop(cell, () -> nets.word(cell.bits("D", cell.bits("Q").length)));
        for (Cell cell : circuit.memories) {
            MemoryCell memory = new MemoryCell(model, nets, cell);
            memories.add(memory);
            MemoryCell.clockedReads(cell, names)
                    .forEach((port, register) -> addFlipFlop(register, () -> memory.clockedData(port)));
            later.add(() -> memory.addWrites(triggers));
        }
    }

    private void addFlipFlop(Cell cell, Supplier<Word> data) {
        int[] bits = cell.bits("Q");
        if (bits.length == 0) return;
        List<Slot> slots = Model.slots(bits.length, 1);
        house(bits, slots);
        model.elements.add(names.element(Element.Kind.REGISTER, cell, bits, slots));
        later.add(() -> registers.flipFlop(cell, slots, data.get()));
    }

    private void addLogic() {
        LogicOrder order = LogicOrder.of(circuit.logic, circuit.netCount);
        Logic logic = new Logic(model.graph, nets, order);
        List<List<Slot>> cuts = new ArrayList<>();
        for (int k = 0; k < order.size(); k++) {
            if (!order.isCut(k)) continue;
            int[] bits = Circuit.output(order.cell(k));
            cuts.add(model.commonSlots(bits.length));
            nets.define(bits, model.read(cuts.getLast(), bits.length));
            model.elements.add(names.element(Element.Kind.LOOP, order.cell(k), bits, cuts.getLast()));
        }
        int cutCount = 0;
        for (int k = 0; k < order.size(); k++) {
            Cell cell = order.cell(k);
            Word value = Circuit.isLatch(cell)
                    ? latch(cell)
                    : cell.type().equals("$read")
                            ? memories.get(cell.number("MEMORY")).read(cell.bits("A"))
                            : logic.output(cell);
            if (order.isCut(k)) triggers.cut(cuts.get(cutCount++), value);
            else nets.define(Circuit.output(cell), value);
        }
    }

    private Word latch(Cell cell) {
        int[] bits = cell.bits("Q");
        List<Slot> slots = model.commonSlots(bits.length);
        Word value = registers.latch(cell, model.read(slots, bits.length));
        triggers.latch(slots, value);
        if (bits.length > 0) model.elements.add(names.element(Element.Kind.REGISTER, cell, bits, slots));
        addHome(bits, slots, true);
        return value;
    }

    private void house(int[] bits, List<Slot> slots) {
        nets.define(bits, model.read(slots, bits.length));
        addHome(bits, slots, true);
    }

    private void addHome(int[] bits, List<Slot> slots, boolean settable) {
        model.homes.add(new Model.Home(bits, slots, settable));
        for (int bit : bits) {
            if (bit >= 0) housed.set(bit);
        }
    }

    private void observe(String name, int[] all) {
        int[] bits = Arrays.stream(all)
                .filter(bit -> bit >= Netlist.FIRST_NET && !housed.get(bit))
                .toArray();
        if (bits.length == 0) return;
        List<Slot> slots = Model.slots(bits.length, 1);
        addHome(bits, slots, false);
        model.observation.add(
                new Model.Block(name, List.copyOf(Model.assign(slots, nets.word(bits))), List.of(), false));
    }
}
