package dev.gatun.rtl.codegen;

import dev.gatun.lanes.LaneProgram;
import dev.gatun.lanes.RoutineBuilder;
import dev.gatun.lanes.Storage;
import dev.gatun.lanes.Task;
import dev.gatun.lanes.TaskBuilder;
import dev.gatun.lanes.Value;
import dev.gatun.lanes.Variable;
import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Op;
import dev.gatun.rtl.graph.Slot;
import dev.gatun.rtl.model.Model;
import dev.gatun.rtl.run.Control;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The tasks and routines that make time pass: the rounds, the clocks and the loop over cycles.
 *
 * <p>A clock that is an input, and that detecting reads for nothing but its own edges, also gets a routine that knows what detecting
 * would find. If detecting reads no register either, a cycle of that routine has no rounds at all.
 */
final class Clockwork {
    static final String DETECT = "detect";
    private static final String COMPARE = "compare";

    /** Each costs two small tasks. */
    private static final int MAX_ALONE = 8;

    /** The inputs that may be meant as clocks. */
    final List<String> clocks = new ArrayList<>();

    final List<String> alone = new ArrayList<>();

    private final Model model;
    private final LaneProgram program;
    private final int stateBytes;

    /** The program has its kernels {@link Control#EDGE} and {@link Control#OBSERVE}. The stages come before detecting. */
    Clockwork(Model model, LaneProgram program, int stateBytes, List<Task> stages, Share detecting) {
        this.model = model;
        this.program = program;
        this.stateBytes = stateBytes;
        List<Task> detection = new ArrayList<>(stages);
        detection.add(program.task(DETECT, 0, code -> detect(code, detecting)));
        program.kernel(DETECT, detection);
        kernel(COMPARE, this::compare);
        kernel(Control.ADVANCE, this::advance);
        program.routine(Control.SETTLE, Clockwork::settle);
        program.routine(Control.RUN, steps -> {
            settle(steps);
            watch(steps);
            steps.whileSet(Control.RUNNING, () -> {
                steps.run(Control.ADVANCE);
                settle(steps);
                watch(steps);
            });
        });
        addLoneClocks();
    }

    private void addLoneClocks() {
        List<Node> others = new ArrayList<>(model.watched);
        model.clocks.keySet().stream()
                .filter(clock -> clock.op() != Op.STATE || !model.inputs.contains(clock.slot()))
                .forEach(others::add);
        Set<Slot> read = slotsUnder(others);
        boolean needsRounds = !model.effects.isEmpty() || !model.inputs.containsAll(read);
        model.inputBits.forEach((name, slot) -> {
            Model.Trigger trigger = model.clocks.get(model.graph.state(slot));
            if (trigger != null) clocks.add(name);
            if (trigger != null && !read.contains(slot) && alone.size() < MAX_ALONE)
                runAlone(name, slot, trigger, needsRounds);
        });
        Set<Slot> underClocks = clocks.isEmpty() ? slotsUnder(model.clocks.keySet()) : Set.of();
        model.inputBits.forEach((name, slot) -> {
            if (underClocks.contains(slot)) clocks.add(name);
        });
    }

    private void runAlone(String name, Slot clock, Model.Trigger trigger, boolean needsRounds) {
        alone.add(name);
        for (int level = 0; level < 2; level++) {
            int now = level;
            kernel(name + " to " + level, code -> {
                setByte(code, clock.offset(), now);
                setByte(code, trigger.last.offset(), now);
                for (int edge = 0; edge < 2; edge++) {
                    Slot flag = trigger.flags[edge];
                    if (flag != null) setByte(code, flag.offset(), edge == now ? 1 : 0);
                }
                Value passed =
                        code.load(Storage.LONG, Control.clock(0, now == 1 ? Control.LOW_TIME : Control.HIGH_TIME));
                code.store(
                        Storage.LONG,
                        Control.TIME,
                        code.load(Storage.LONG, Control.TIME).add(passed));
                if (needsRounds) {
                    setByte(code, Control.IN_CYCLE, now);
                    code.store(Storage.LONG, Control.clock(0, Control.LEVEL), code.constant((long) now));
                    code.store(
                            Storage.LONG,
                            Control.clock(0, Control.TIME_LEFT),
                            code.load(Storage.LONG, Control.clock(0, Control.LOW_TIME + now)));
                }
                if (now == 0) endCycle(code);
            });
        }
        program.routine(Control.RUN_ALONE + name, steps -> {
            settle(steps);
            steps.whileSet(Control.RUNNING, () -> {
                for (int level = 1; level >= 0; level--) {
                    steps.run(name + " to " + level);
                    if (trigger.flags[level] == null) continue;
                    steps.run(Control.EDGE);
                    if (needsRounds) settle(steps);
                }
                watch(steps);
            });
        });
    }

    private static void settle(RoutineBuilder steps) {
        steps.run(DETECT);
        steps.whileSet(Control.PENDING, () -> {
            steps.run(Control.EDGE);
            steps.run(DETECT);
        });
    }

    private static void watch(RoutineBuilder steps) {
        steps.ifSet(Control.DUE, () -> {
            steps.run(Control.OBSERVE);
            steps.run(COMPARE);
        });
    }

    /** It leaves for the effects of the edge before it has consumed any new edge, and for its own only when it has found none. */
    private void detect(TaskBuilder code, Share share) {
        leaveForEffects(code);
        ShareWriter.write(share, code);
        leaveForEffects(code);
        code.whenRarely(
                code.constant(model.maxRounds).below(code.load(Storage.INT, Control.ROUNDS)),
                () -> code.exit(Control.OSCILLATES));
    }

    private void leaveForEffects(TaskBuilder code) {
        if (!model.effects.isEmpty())
            code.whenRarely(
                    code.load(Storage.UNSIGNED_BYTE, Control.EFFECTS).eq(0).not(),
                    () -> code.exit(Control.HAS_EFFECTS));
    }

    private void compare(TaskBuilder code) {
        setByte(code, Control.DUE, 0);
        code.repeat(code.load(Storage.INT, Control.COMPARISON_COUNT), k -> {
            Value first = k.mul(k.like(3));
            Value word = code.load(Storage.LONG, 0, stateBytes / Long.BYTES, comparison(code, first));
            code.when(
                    word.and(comparison(code, first.add(1)))
                            .eq(comparison(code, first.add(2)))
                            .not(),
                    () -> code.exit(0));
        });
        setByte(code, Control.MATCHED, 1);
        setByte(code, Control.RUNNING, 0);
    }

    private static Value comparison(TaskBuilder code, Value index) {
        return code.load(Storage.LONG, Control.COMPARISONS, 3 * Control.MAX_COMPARISONS, index);
    }

    private void advance(TaskBuilder code) {
        Value count = code.load(Storage.INT, Control.CLOCK_COUNT).atMost(Control.MAX_CLOCKS);
        Variable soonest = code.variable(code.constant(Long.MAX_VALUE));
        code.repeat(count, k -> {
            Value left = ofClock(code, k, Control.TIME_LEFT);
            soonest.set(left.lessThan(soonest.get()).select(left, soonest.get()));
        });
        Value passed = soonest.get();
        code.store(
                Storage.LONG,
                Control.TIME,
                code.load(Storage.LONG, Control.TIME).add(passed));
        setByte(code, Control.IN_CYCLE, 1);
        code.repeat(count, k -> {
            Value left = ofClock(code, k, Control.TIME_LEFT).sub(passed);
            code.when(left.eq(0), () -> toggle(code, k), () -> setOfClock(code, k, Control.TIME_LEFT, left));
        });
    }

    private void toggle(TaskBuilder code, Value clock) {
        Value rises = ofClock(code, clock, Control.LEVEL).eq(0);
        setOfClock(code, clock, Control.LEVEL, rises.toLong());
        setOfClock(
                code,
                clock,
                Control.TIME_LEFT,
                rises.select(ofClock(code, clock, Control.HIGH_TIME), ofClock(code, clock, Control.LOW_TIME)));
        Value offset = ofClock(code, clock, Control.CLOCK_OFFSET);
        Value flipped = code.load(Storage.UNSIGNED_BYTE, 0, stateBytes, offset)
                .xor(ofClock(code, clock, Control.CLOCK_MASK).toInt());
        code.store(Storage.UNSIGNED_BYTE, 0, stateBytes, offset, flipped);
        code.when(clock.eq(0).and(rises.not()), () -> {
            setByte(code, Control.IN_CYCLE, 0);
            endCycle(code);
        });
    }

    private static void endCycle(TaskBuilder code) {
        Value remaining = code.load(Storage.LONG, Control.REMAINING).add(-1);
        code.store(Storage.LONG, Control.REMAINING, remaining);
        code.store(Storage.UNSIGNED_BYTE, Control.RUNNING, remaining.eq(0).not().toInt());
        code.store(Storage.UNSIGNED_BYTE, Control.DUE, code.load(Storage.UNSIGNED_BYTE, Control.WATCHING));
    }

    private static Value ofClock(TaskBuilder code, Value clock, int word) {
        return code.load(
                Storage.LONG,
                Control.clock(0, word),
                Control.MAX_CLOCKS * Control.CLOCK_WORDS,
                clock.mul(clock.like(Control.CLOCK_WORDS)));
    }

    private static void setOfClock(TaskBuilder code, Value clock, int word, Value value) {
        code.store(
                Storage.LONG,
                Control.clock(0, word),
                Control.MAX_CLOCKS * Control.CLOCK_WORDS,
                clock.mul(clock.like(Control.CLOCK_WORDS)),
                value);
    }

    private static void setByte(TaskBuilder code, int offset, int value) {
        code.store(Storage.UNSIGNED_BYTE, offset, code.constant(value));
    }

    private void kernel(String name, Consumer<TaskBuilder> body) {
        program.kernel(name, List.of(program.task(name, 0, body)));
    }

    private static Set<Slot> slotsUnder(Collection<Node> roots) {
        Set<Slot> slots = new HashSet<>();
        BitSet seen = new BitSet();
        for (Deque<Node> stack = new ArrayDeque<>(roots); !stack.isEmpty(); ) {
            Node node = stack.pop();
            if (seen.get(node.id())) continue;
            seen.set(node.id());
            if (node.op() == Op.STATE || node.op() == Op.READ) slots.add(node.slot());
            for (int k = 0; k < node.arity(); k++) stack.push(node.operand(k));
        }
        return slots;
    }
}
