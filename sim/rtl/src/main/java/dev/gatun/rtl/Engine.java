package dev.gatun.rtl;

import dev.gatun.lanes.LaneMachine;
import dev.gatun.rtl.model.FourState;
import dev.gatun.rtl.run.Compiled;
import dev.gatun.rtl.run.Control;
import dev.gatun.rtl.run.Effect;
import dev.gatun.rtl.run.Element;
import dev.gatun.rtl.run.Layout;
import dev.gatun.rtl.run.Pieces;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A compiled design on a machine. It calls the entries, and does what their statuses ask of Java. */
final class Engine {
    private static final int MAX_NAMED = 10;

    final Layout layout;
    final LaneMachine machine;
    final MemorySegment state;
    final LaneMachine.Entry settle;
    final LaneMachine.Entry observe;
    final LaneMachine.Entry advance;
    final LaneMachine.Entry run;

    private final SimulatorOptions options;
    private final boolean fourState;
    private @Nullable RuntimeException failure;

    /** The cycles that a failure has taken from the remaining ones. */
    private long cancelled;

    Engine(Design design, boolean allWires, SimulatorOptions options) {
        Compiled compiled = design.compiled(allWires);
        fourState = design.isFourState();
        this.options = options;
        layout = compiled.layout();
        machine = compiled.image().map();
        machine.setMode(options.mode);
        state = machine.state();
        settle = machine.entry(Control.SETTLE);
        observe = machine.entry(Control.OBSERVE);
        advance = machine.entry(Control.ADVANCE);
        run = machine.entry(Control.RUN);
    }

    /** Runs an entry to its end, going on after each status with another. A failure ends the run with its cycle, and is kept. */
    void call(LaneMachine.Entry first, LaneMachine.Entry later) {
        goOn(first.run(), later);
    }

    /** The same after an entry has returned. */
    void goOn(int first, LaneMachine.Entry later) {
        for (int status = first; status != 0; status = later.run()) {
            if (status == Control.OSCILLATES) {
                failure = oscillation();
                return;
            }
            doEffects();
            if (failure != null && isSet(Control.RUNNING)) stopWithCycle();
        }
    }

    /** Whether the last call ended with the design at rest. */
    boolean hasSettled() {
        return !(failure instanceof SimulationException thrown
                && thrown.kind() == SimulationException.Kind.OSCILLATION);
    }

    /** Says what ends a run that is watched. Returns false if the signal can never have that value. */
    boolean compareWith(Signal signal, long[] limbs) {
        Signal unknown = signal.unknown;
        long[] zeros = new long[limbs.length];
        if (!signal.source.allows(limbs, signal.width())
                || (unknown != null && !unknown.source.allows(zeros, signal.width()))) return false;
        int first = signal.source.pieces().size();
        int count = first + (unknown == null ? 0 : unknown.source.pieces().size());
        if (count > Control.MAX_COMPARISONS) {
            throw new IllegalArgumentException(signal + " lies in " + count
                    + " runs of bits, and the limit for runUntil is " + Control.MAX_COMPARISONS);
        }
        addComparisons(0, signal.source, limbs);
        if (unknown != null) addComparisons(first, unknown.source, zeros);
        state.set(ValueLayout.JAVA_INT, Control.COMPARISON_COUNT, count);
        return true;
    }

    private void addComparisons(int first, Pieces pieces, long[] limbs) {
        int at = Control.COMPARISONS + first * 3 * Long.BYTES;
        for (Pieces.Piece piece : pieces.pieces()) {
            int shift = piece.offset() % Long.BYTES * Byte.SIZE + piece.shift();
            setLong(at, piece.offset() / Long.BYTES);
            setLong(at + Long.BYTES, piece.mask() << shift);
            setLong(at + 2 * Long.BYTES, (limbs[piece.to() / Long.SIZE] >>> piece.to() & piece.mask()) << shift);
            at += 3 * Long.BYTES;
        }
    }

    boolean hasFailed() {
        return failure != null;
    }

    void throwFailure() {
        RuntimeException thrown = failure;
        failure = null;
        if (thrown != null) throw thrown;
    }

    /** How many have run of those that were begun. */
    long cyclesDone(long count) {
        return count - cancelled - getLong(Control.REMAINING);
    }

    void begin(long count, boolean watching) {
        cancelled = 0;
        setLong(Control.REMAINING, count);
        int flags = watching ? 1 | 1 << (Byte.SIZE * (Control.WATCHING - Control.RUNNING)) : 1;
        state.set(ValueLayout.JAVA_INT_UNALIGNED, Control.RUNNING, flags);
    }

    private void stopWithCycle() {
        boolean inCycle = isSet(Control.IN_CYCLE);
        set(Control.RUNNING, inCycle);
        cancelled += inCycle ? getLong(Control.REMAINING) - 1 : 0;
        if (inCycle) setLong(Control.REMAINING, 1);
    }

    private void doEffects() {
        set(Control.EFFECTS, false);
        long time = getLong(Control.TIME);
        for (Effect effect : layout.effects()) {
            if (!isSet(effect.flag())) continue;
            set(effect.flag(), false);
            String text = effect.text(state, time, fourState);
            if (!effect.asserts()) print(text);
            else if (failure == null)
                failure =
                        new SimulationException(SimulationException.Kind.ASSERTION, message(effect, text, time), time);
        }
    }

    private void print(String text) {
        try {
            if (options.printer == null) System.out.print(text);
            else options.printer.accept(text);
        } catch (RuntimeException e) {
            if (failure == null) failure = e;
        }
    }

    private static String message(Effect effect, String text, long time) {
        return Effect.failure(effect.name(), effect.place()) + " at time " + time
                + (text.isBlank() ? "" : ": " + text.strip());
    }

    /** Past the limit each call runs one more round, which shows what still changes. */
    private SimulationException oscillation() {
        List<Element> watched = layout.elements().stream()
                .filter(element ->
                        element.kind() != Element.Kind.MEMORY && !element.name().endsWith(FourState.COMPANION))
                .toList();
        Set<String> changing = new LinkedHashSet<>();
        LaneMachine.Entry edge = machine.entry(Control.EDGE);
        for (int round = 0; round < 16; round++) {
            List<byte[]> before = new ArrayList<>();
            for (Element element : watched) before.add(contents(element));
            edge.run();
            set(Control.EFFECTS, false);
            settle.run();
            for (int k = 0; k < watched.size() && changing.size() < MAX_NAMED; k++) {
                Element element = watched.get(k);
                if (!Arrays.equals(before.get(k), contents(element)))
                    changing.add(element.name() + (element.place().isEmpty() ? "" : " (" + element.place() + ")"));
            }
        }
        for (Effect effect : layout.effects()) set(effect.flag(), false);
        state.set(ValueLayout.JAVA_INT, Control.ROUNDS, 0);
        long time = getLong(Control.TIME);
        return new SimulationException(
                SimulationException.Kind.OSCILLATION,
                "The design does not settle at time " + time + ". These keep changing: " + String.join(", ", changing),
                time);
    }

    /** Limb after limb, each as its array is stored. */
    byte[] contents(Element element) {
        byte[] bytes = new byte[Math.toIntExact(element.byteSize())];
        int at = 0;
        for (int limb = 0; limb < element.offsets().length; limb++) {
            MemorySegment array = element.array(state, limb);
            MemorySegment.copy(array, ValueLayout.JAVA_BYTE, 0, bytes, at, (int) array.byteSize());
            at += (int) array.byteSize();
        }
        return bytes;
    }

    void setContents(Element element, byte[] bytes) {
        int at = 0;
        for (int limb = 0; limb < element.offsets().length; limb++) {
            MemorySegment array = element.array(state, limb);
            MemorySegment.copy(bytes, at, array, ValueLayout.JAVA_BYTE, 0, (int) array.byteSize());
            at += (int) array.byteSize();
        }
    }

    boolean isSet(int flag) {
        return state.get(ValueLayout.JAVA_BYTE, flag) != 0;
    }

    void set(int flag, boolean value) {
        state.set(ValueLayout.JAVA_BYTE, flag, (byte) (value ? 1 : 0));
    }

    long getLong(int offset) {
        return state.get(ValueLayout.JAVA_LONG_UNALIGNED, offset);
    }

    void setLong(int offset, long value) {
        state.set(ValueLayout.JAVA_LONG_UNALIGNED, offset, value);
    }
}
