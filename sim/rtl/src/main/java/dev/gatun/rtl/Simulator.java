package dev.gatun.rtl;

import dev.gatun.lanes.LaneMachine;
import dev.gatun.rtl.model.FourState;
import dev.gatun.rtl.netlist.Netlist;
import dev.gatun.rtl.run.Control;
import dev.gatun.rtl.run.Element;
import dev.gatun.rtl.run.Limbs;
import dev.gatun.rtl.run.Pieces;
import dev.gatun.rtl.run.Vcd;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * One running copy of a {@link Design}. It is for one thread at a time.
 *
 * <p>Inputs and clocks start at 0. Starting is not an edge, but an asynchronous reset that is active at 0 acts. A <em>cycle</em> is a
 * period of the first clock: the design settles, the clock rises after half of it, and falls at its end.
 *
 * <p>Whatever settles the design throws {@link SimulationException} if that fails, and {@link IllegalStateException} once the simulator
 * is closed.
 */
public final class Simulator implements AutoCloseable {
    /** Native code returns to Java this often, for interrupts and for the other virtual threads. */
    private static final long SLICE_NANOS = 2_000_000;

    private final Design design;
    private final SimulatorOptions options;
    private final Clocks clocks;
    private final Map<String, Signal> signals = new HashMap<>();
    private Engine engine;
    private boolean allWires;

    /** What runs cycles with the present clocks, once that is known. */
    private LaneMachine.@Nullable Entry runner;

    private @Nullable Vcd vcd;
    private boolean settled;
    private boolean observed;

    /** Whether an output was read after the last step, which makes it likely that one will be after the next. */
    private boolean eager;

    /** Whether a failure has left a cycle half done. */
    private boolean disturbed;

    private boolean closed;
    private long cycles;
    private long slice = 16;

    Simulator(Design design, SimulatorOptions options) {
        this.design = design;
        this.options = Objects.requireNonNull(options);
        if (design.isFourState() && options.seed != null)
            throw new IllegalArgumentException(
                    "With four states, what has no initial value starts as x, and cannot be random");
        clocks = new Clocks(design);
        engine = new Engine(design, false, options);
        for (Element element : engine.layout.elements()) element.initialise(engine.state, options.seed);
        for (Port port : design.isFourState() ? design.ports() : List.<Port>of()) {
            if (port.direction() == Port.Direction.INOUT) signal(port.name()).setBits("z");
        }
        settleIn(Control.STARTING);
    }

    /** {@return the design} */
    public Design design() {
        return design;
    }

    /**
     * {@return a port, register or wire} The first wire that is no port has the design compiled again, with code for all its wires.
     *
     * @param name one of {@link Design#signals}
     * @throws IllegalArgumentException if there is none
     */
    public Signal signal(String name) {
        Signal signal = signals.get(name);
        if (signal != null) return signal;
        Netlist.Wire wire = design.wires().get(name);
        if (wire == null) throw Suggestions.absent(design, "signal", name, design.signals());
        if (Pieces.of(wire.bits(), engine.layout) == null) useAllWires();
        Signal unknown = design.isFourState() ? plane(design.unknownPlane(wire), null) : null;
        signal = plane(design.valuePlane(wire), unknown);
        bind(signal);
        signals.put(name, signal);
        return signal;
    }

    /**
     * {@return a memory}
     *
     * @param name one of {@link Design#memories}
     * @throws IllegalArgumentException if there is none
     */
    public Memory memory(String name) {
        Element element = element(Element.Kind.MEMORY, name);
        if (element == null) throw Suggestions.absent(design, "memory", name, design.memories());
        return new Memory(this, element, element(Element.Kind.MEMORY, name + FourState.COMPANION));
    }

    /**
     * Drives an input as a clock with the period 10. A design with a single clock needs no such call.
     *
     * @param name as for {@link #clock(String, long)}
     */
    public void clock(String name) {
        clock(name, Clocks.USUAL_PERIOD);
    }

    /**
     * Drives an input as a clock: low from now on, and high for the second half of each period. Edges at the same time happen together.
     * Cycles count the first clock that is named.
     *
     * @param name an input of one bit, or a bit of a wider one as in {@code clocks[0]}, counted from the lowest
     * @param period from 2, in the units of {@link #time}
     * @throws IllegalArgumentException if there is no such input
     */
    public void clock(String name, long period) {
        changing();
        clocks.set(engine, new Checkpoint.Clock(name, period, period - period / 2, false));
        rebind();
    }

    /** Lets all that has been set take effect. Reading a signal and running do so anyway. */
    public void settle() {
        current(false);
    }

    /**
     * Runs one cycle.
     *
     * @throws IllegalStateException if no clock has been named, and the design has not exactly one
     */
    public void step() {
        boolean watching = eager;
        eager = false;
        LaneMachine.Entry entry = runner;
        if (entry == null || vcd != null || disturbed) {
            runCycles(1, watching);
            return;
        }
        changing();
        engine.begin(1, watching);
        int status = entry.run();
        if (status != 0) {
            engine.goOn(status, engine.run);
            finish(1, watching);
            return;
        }
        cycles++;
        settled = true;
        observed = watching;
    }

    /**
     * Runs some cycles in native code.
     *
     * @param count how many
     * @throws CancellationException within milliseconds if this thread is interrupted, which it then stays. The last cycle is whole
     */
    public void run(long count) {
        runSlices(count, false);
    }

    /**
     * Runs in native code until a signal has a value at the end of a cycle, and for at least one cycle. It stops as {@link #run} does.
     *
     * @param signal one of this simulator's
     * @param value as {@link Signal#set(long)} takes it
     * @param limit the most cycles to run
     * @return whether the signal got the value
     */
    public boolean runUntil(Signal signal, long value, long limit) {
        return runUntil(signal, BigInteger.valueOf(value), limit);
    }

    /**
     * As {@link #runUntil(Signal, long, long)}, for any width.
     *
     * @param signal one of this simulator's, in at most 128 runs of bits
     * @param value as {@link Signal#set(BigInteger)} takes it
     * @param limit the most cycles to run
     * @return whether the signal got the value
     */
    public boolean runUntil(Signal signal, BigInteger value, long limit) {
        if (signal.simulator != this) throw new IllegalArgumentException(signal + " belongs to another simulator");
        long[] limbs = Limbs.of(value, signal.width(), signal);
        if (!engine.compareWith(signal, limbs)) return runSlices(limit, false);
        try {
            return runSlices(limit, true);
        } finally {
            engine.state.set(ValueLayout.JAVA_INT, Control.COMPARISON_COUNT, 0);
        }
    }

    /** {@return how many cycles have run} */
    public long cycles() {
        return cycles;
    }

    /** {@return the time, which is what {@code $time} gives, and counts nanoseconds in a VCD} */
    public long time() {
        return engine.getLong(Control.TIME);
    }

    /** {@return the settled state as it is now} */
    public Checkpoint checkpoint() {
        settle();
        List<Checkpoint.Part> parts = new ArrayList<>();
        for (Element element : engine.layout.elements()) parts.add(Checkpoint.part(element, engine));
        return new Checkpoint(design.top(), time(), cycles, clocks.phases(engine), parts);
    }

    /**
     * Goes back or forward to a checkpoint. That is not an edge.
     *
     * @param checkpoint of this or another simulator
     * @throws IllegalArgumentException if it is of another design; nothing has changed then
     * @throws IllegalStateException while a VCD is written, whose time cannot jump
     */
    public void restore(Checkpoint checkpoint) {
        if (vcd != null) throw new IllegalStateException("Stop the VCD before restoring a checkpoint");
        IdentityHashMap<Element, byte[]> contents = checkpoint.contentsFor(engine.layout.elements());
        checkpoint.clocks.forEach(clock -> clocks.check(clock.name(), clock.period()));
        changing();
        contents.forEach(engine::setContents);
        clocks.clear();
        checkpoint.clocks.forEach(clock -> clocks.set(engine, clock));
        engine.setLong(Control.TIME, checkpoint.time());
        engine.set(
                Control.IN_CYCLE,
                !checkpoint.clocks.isEmpty() && checkpoint.clocks.getFirst().high());
        cycles = checkpoint.cycles();
        rebind();
        settleIn(Control.RESTORING);
    }

    /**
     * Starts to write every signal's changes, after ending any earlier file. Running is then many times slower, and throws {@link
     * UncheckedIOException} if the file cannot be written.
     *
     * @param file created or replaced
     * @throws IOException if it cannot be
     */
    public void startVcd(Path file) throws IOException {
        stopVcd();
        settle();
        useAllWires();
        List<Vcd.Trace> traces = new ArrayList<>();
        for (Netlist.Wire wire : design.wires().values())
            traces.add(new Vcd.Trace(
                    wire,
                    piecesOf(design.valuePlane(wire)),
                    design.isFourState() ? piecesOf(design.unknownPlane(wire)) : null));
        vcd = new Vcd(file, design.top(), traces);
        record();
    }

    /**
     * Completes the VCD, if one is being written.
     *
     * @throws IOException if it cannot be
     */
    public void stopVcd() throws IOException {
        try (Vcd ending = vcd) {
            vcd = null;
            if (ending != null && settled) ending.record(current(true), time());
        }
    }

    /**
     * Completes the VCD and ends the lanes' threads. Closing again does nothing.
     *
     * @throws UncheckedIOException if the VCD cannot be completed
     */
    @Override
    public void close() {
        try {
            stopVcd();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            closed = true;
            settled = false;
            engine.machine.close();
        }
    }

    /** The state once it has settled, and with the computed signals if they are wanted. */
    MemorySegment current(boolean computed) {
        if (!settled) {
            changing();
            engine.call(engine.settle, engine.settle);
            settled = engine.hasSettled();
            engine.throwFailure();
        }
        if (computed && !observed) {
            engine.observe.run();
            observed = true;
        }
        eager |= computed;
        return engine.state;
    }

    /** The state, for a caller that changes it. */
    MemorySegment changing() {
        if (closed) throw new IllegalStateException("The simulator of " + design + " is closed");
        settled = false;
        observed = false;
        return engine.state;
    }

    private void settleIn(int mode) {
        engine.state.set(ValueLayout.JAVA_BYTE, Control.MODE, (byte) mode);
        try {
            settle();
        } finally {
            engine.state.set(ValueLayout.JAVA_BYTE, Control.MODE, (byte) Control.NORMAL);
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // Only a yield gives a virtual thread's carrier to others.
    private boolean runSlices(long count, boolean watching) {
        if (count < 0) throw new IllegalArgumentException("A simulator cannot run " + count + " cycles");
        long start = cycles;
        while (cycles - start < count) {
            if (Thread.currentThread().isInterrupted())
                throw new CancellationException(
                        "The simulator was interrupted after " + (cycles - start) + " of " + count + " cycles");
            long wanted = Math.min(slice, count - (cycles - start));
            long began = wanted < slice ? 0 : System.nanoTime();
            runCycles(wanted, watching);
            if (watching && engine.isSet(Control.MATCHED)) return true;
            if (began == 0) continue;
            slice = Math.clamp(slice * SLICE_NANOS / Math.max(1, System.nanoTime() - began), 1, 4 * slice);
            if (Thread.currentThread().isVirtual()) Thread.yield();
        }
        return false;
    }

    private void runCycles(long count, boolean watching) {
        if (vcd != null) {
            runRecorded(count, watching);
            return;
        }
        LaneMachine.Entry entry = runner != null ? runner : chooseRunner();
        changing();
        engine.begin(count, watching);
        engine.call(disturbed ? engine.run : entry, engine.run);
        finish(count, watching);
    }

    private void finish(long count, boolean watching) {
        cycles += engine.cyclesDone(count);
        disturbed = engine.isSet(Control.IN_CYCLE);
        settled = engine.hasSettled();
        observed = watching && !engine.hasFailed();
        engine.throwFailure();
    }

    private void runRecorded(long count, boolean watching) {
        if (runner == null) chooseRunner();
        record();
        for (long done = 0; done < count && !(done > 0 && watching && engine.isSet(Control.MATCHED)); done++) {
            engine.begin(1, watching);
            do {
                changing();
                engine.advance.run();
                engine.set(Control.RUNNING, false);
                engine.call(engine.run, engine.run);
                settled = engine.hasSettled();
                if (settled) record();
            } while (settled && engine.isSet(Control.IN_CYCLE));
            cycles += 1 - engine.getLong(Control.REMAINING);
            disturbed = engine.isSet(Control.IN_CYCLE);
            engine.throwFailure();
        }
    }

    private void record() {
        try {
            Objects.requireNonNull(vcd).record(current(true), time());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private LaneMachine.Entry chooseRunner() {
        List<String> candidates = design.clocks();
        if (clocks.names().isEmpty()) {
            if (candidates.size() != 1) {
                throw new IllegalStateException(design
                        + (candidates.isEmpty() ? " has no clock" : " has the clocks " + String.join(", ", candidates))
                        + ". Name those to drive with Simulator.clock, or just set and read its signals.");
            }
            clock(candidates.getFirst());
        }
        boolean alone = clocks.names().size() == 1
                && engine.layout.alone().contains(clocks.names().getFirst());
        runner = alone ? engine.machine.entry(Control.RUN_ALONE + clocks.names().getFirst()) : engine.run;
        return runner;
    }

    /** Both codes have the design's state in the same places. */
    private void useAllWires() {
        if (allWires) return;
        MemorySegment old = changing();
        Engine wider = new Engine(design, true, options);
        MemorySegment.copy(old, 0, wider.state, 0, wider.layout.sharedBytes());
        engine.machine.close();
        engine = wider;
        allWires = true;
        rebind();
    }

    private void rebind() {
        runner = null;
        disturbed = engine.isSet(Control.IN_CYCLE);
        for (Signal signal : signals.values()) bind(signal);
    }

    private Signal plane(Netlist.Wire wire, @Nullable Signal unknown) {
        return new Signal(this, wire, piecesOf(wire), unknown);
    }

    private void bind(Signal signal) {
        if (signal.unknown != null) bind(signal.unknown);
        boolean stored = true;
        signal.computed = false;
        for (int bit : signal.wire.bits()) {
            stored &= bit >= Netlist.FIRST_NET && engine.layout.stored().get(bit);
            signal.computed |=
                    bit >= Netlist.FIRST_NET && !engine.layout.stored().get(bit);
        }
        Element input = stored ? null : element(Element.Kind.INPUT, signal.name());
        signal.source = piecesOf(signal.wire);
        signal.target = stored ? signal.source : input == null ? null : Pieces.of(input);
        signal.clocked = clocks.drives(signal.wire);
    }

    private Pieces piecesOf(Netlist.Wire wire) {
        return Objects.requireNonNull(Pieces.of(wire.bits(), engine.layout));
    }

    private @Nullable Element element(Element.Kind kind, String name) {
        for (Element element : engine.layout.elements()) {
            if (element.kind() == kind && element.name().equals(name)) return element;
        }
        return null;
    }
}
