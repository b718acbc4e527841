package dev.gatun.rtl;

import dev.gatun.Device;
import dev.gatun.DeviceOutOfMemoryException;
import dev.gatun.rtl.batch.Instance;
import dev.gatun.rtl.batch.InstanceClass;
import dev.gatun.rtl.batch.Piece;
import dev.gatun.rtl.batch.Plan;
import dev.gatun.rtl.batch.Probes;
import dev.gatun.rtl.batch.Workload;
import dev.gatun.rtl.netlist.Netlist;
import dev.gatun.rtl.run.Limbs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.DoubleConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Many instances of one design, each with its own inputs, which run at once on the SIMD lanes of a CPU or on a GPU. Each gives what a {@link
 * Simulator} gives for the same inputs, and can be {@linkplain #replay replayed} in one. Prints are left out.
 *
 * {@snippet :
 * Batch batch = design.newBatch().clock("clk").seeds(0, 50_000).random("push", "pop", "data").cycles(1000);
 * BatchResult result = batch.run(device);
 * for (int instance : result.withStatus(BatchResult.Status.FAILED)) batch.replay(instance, Path.of(instance + ".vcd"));
 * }
 *
 * <p>In each cycle an instance's inputs are set, and then it runs as {@link Simulator#step} does. It runs a cycle for each row of its tables and then
 * {@link #cycles} more, unless its {@linkplain #stopOn signal} or an assertion ends it first. Inputs that nothing sets are 0.
 *
 * <p>Each method but {@link #run} and {@link #replay} changes this object and returns it. A name that the design lacks, or an input that gets a
 * second source, is an {@link IllegalArgumentException}. A batch is for one thread at a time.
 */
public final class Batch {
    private final Design design;
    private final Stimuli stimuli;
    private final Map<String, Netlist.Wire> outputs = new LinkedHashMap<>();
    private Netlist.@Nullable Wire stop;
    private BigInteger stopValue = BigInteger.ZERO;
    private int mostAtOnce = Integer.MAX_VALUE;

    /** Null after a change that needs other code. */
    private @Nullable Prepared prepared;

    private record Prepared(Plan plan, Instance prototype) {}

    Batch(Design design) {
        this.design = design;
        stimuli = new Stimuli(design);
        for (Port port : design.ports()) {
            if (port.direction() != Port.Direction.INPUT) outputs.put(port.name(), wire(port.name()));
        }
    }

    /**
     * {@return this, driving an input as a clock with the period 10} Without any clock, a cycle only sets the inputs and settles.
     *
     * @param name as for {@link Simulator#clock(String, long)}
     */
    public Batch clock(String name) {
        return clock(name, Clocks.USUAL_PERIOD);
    }

    /**
     * {@return this, driving an input as a clock} Cycles count the first.
     *
     * @param name as for {@link Simulator#clock(String, long)}
     * @param period from 2
     */
    public Batch clock(String name, long period) {
        stimuli.clock(name, period);
        return changed();
    }

    /**
     * {@return this, with an instance for each of some consecutive seeds} An instance's random inputs depend only on its seed, the cycle and the
     * input's name, in every release. By default there is one instance, or one for each table, and the first seed is 0.
     *
     * @param first the seed of instance 0
     * @param count at least 1
     */
    public Batch seeds(long first, int count) {
        stimuli.seeds(first, count);
        return this;
    }

    /**
     * {@return this, giving some inputs new random bits in each cycle}
     *
     * @param inputs their names
     */
    public Batch random(String... inputs) {
        for (String input : inputs) stimuli.random(input, -1);
        return changed();
    }

    /**
     * {@return this, making an input of one bit 1 in a random share of the cycles}
     *
     * @param input its name
     * @param probability from 0 to 1
     */
    public Batch random(String input, double probability) {
        if (probability < 0 || probability > 1 || Double.isNaN(probability)) {
            throw new IllegalArgumentException(
                    "The probability for " + input + " must be from 0 to 1, not " + probability);
        }
        stimuli.random(input, Math.round(probability * 0x1p32));
        return changed();
    }

    /**
     * {@return this, with one table for all instances, such as a reset's} Its last row is held.
     *
     * @param table for this design
     */
    public Batch stimulus(Stimulus table) {
        stimuli.common(table);
        return changed();
    }

    /**
     * {@return this, with an instance for each table} They may differ in their rows and their columns. Each one's last row is held.
     *
     * @param tables at least one, for this design
     */
    public Batch stimuli(List<Stimulus> tables) {
        stimuli.own(List.copyOf(tables));
        return changed();
    }

    /**
     * {@return this, loading a memory of each instance before its first cycle, as {@link Memory#load} does}
     *
     * @param name one of {@link Design#memories}
     * @param words gives an instance's words, from the first address on. It is asked again for a replay
     */
    public Batch memory(String name, IntFunction<long[]> words) {
        stimuli.memory(name, words);
        return this;
    }

    /**
     * {@return this, loading a memory of each instance before its first cycle, as {@link Memory#loadHex} does}
     *
     * @param name one of {@link Design#memories}
     * @param files one for each instance
     */
    public Batch memoryFiles(String name, List<Path> files) {
        stimuli.memory(name, List.copyOf(files));
        return this;
    }

    /**
     * {@return this, running so many cycles after the rows of the tables} The default is 0.
     *
     * @param count from 0 to 2<sup>62</sup>
     */
    public Batch cycles(long count) {
        stimuli.cycles(count);
        return this;
    }

    /**
     * {@return this, ending an instance once a signal has a value at the end of a cycle}
     *
     * @param signal one of {@link Design#signals}
     * @param value as {@link Signal#set(long)} takes it
     */
    public Batch stopOn(String signal, long value) {
        return stopOn(signal, BigInteger.valueOf(value));
    }

    /**
     * {@return this, as {@link #stopOn(String, long)} does for any width}
     *
     * @param signal one of {@link Design#signals}
     * @param value as {@link Signal#set(BigInteger)} takes it
     */
    public Batch stopOn(String signal, BigInteger value) {
        Netlist.Wire wire = wire(signal);
        Limbs.of(value, wire.bits().length, signal);
        stop = wire;
        stopValue = value;
        return changed();
    }

    /**
     * {@return this, reading other signals at each instance's end} The default is every output. What neither these, the stop nor an assertion
     * depend on is not simulated.
     *
     * @param signals of {@link Design#signals}
     */
    public Batch outputs(String... signals) {
        List<Netlist.Wire> wires = Arrays.stream(signals).map(this::wire).toList();
        outputs.clear();
        for (Netlist.Wire wire : wires) outputs.put(wire.name(), wire);
        return changed();
    }

    /**
     * {@return this, with at most so many instances on the device at once} By default they take up to half of its free memory.
     *
     * @param instances at least 1
     */
    public Batch atOnce(int instances) {
        if (instances < 1) throw new IllegalArgumentException("A piece has at least 1 instance, not " + instances);
        mostAtOnce = instances;
        return this;
    }

    /**
     * {@return how each instance has ended} It throws as {@link #run(Device, DoubleConsumer)} does.
     *
     * @param device any
     */
    public BatchResult run(Device device) {
        return run(device, _ -> {});
    }

    /**
     * {@return how each instance has ended} Instances that the device cannot hold at once run in pieces.
     *
     * @param device any
     * @param progress gets the share of the work that is done, from 0 to 1, about twenty times a second
     * @throws DesignException if the design is too large for a batch, or a memory's file is not valid
     * @throws IllegalArgumentException if the seeds, the tables and the files are not equally many, if words do not fit their memory, or if there are cycles
     *     and nothing drives any of the design's clocks
     * @throws UncheckedIOException if a memory's file cannot be read
     * @throws CancellationException if this thread is interrupted, which it then stays
     * @throws dev.gatun.DeviceException if the device fails, or cannot hold one instance
     */
    public BatchResult run(Device device, DoubleConsumer progress) {
        int instances = stimuli.instances();
        Prepared code = prepare();
        Workload workload = stimuli.workload(code.plan());
        BatchResult result = new BatchResult(instances, outputs, code.plan().assertions());
        int most = Math.min(mostAtOnce, Piece.mostOn(device, code.plan(), workload));
        for (int done = 0; done < instances; ) {
            int first = done;
            int count = Math.ceilDiv(instances - done, Math.ceilDiv(instances - done, most));
            try (Piece piece = new Piece(device, code.plan(), code.prototype(), workload, first, count)) {
                result.enter(first, piece.run(share -> progress.accept((first + share * count) / instances)));
                done += count;
            } catch (DeviceOutOfMemoryException e) {
                // Other processes may have much of a GPU's memory.
                if (count == 1) throw e;
                most = count / 2;
            }
        }
        return result;
    }

    /**
     * Runs one instance in a simulator, which prints as usual.
     *
     * @param instance its number, from 0
     * @param vcd the file for its waves, or null for none
     * @return a result with that instance alone, as its instance 0
     * @throws IOException if a file cannot be written or read
     * @throws IndexOutOfBoundsException if there is no such instance
     */
    public BatchResult replay(int instance, @Nullable Path vcd) throws IOException {
        return replay(instance, vcd, SimulatorOptions.defaults());
    }

    /**
     * As {@link #replay(int, Path)}, with a simulator's options.
     *
     * @param instance its number, from 0
     * @param vcd the file for its waves, or null for none
     * @param options such as where to print
     * @return a result with that instance alone, as its instance 0
     * @throws IOException if a file cannot be written or read
     */
    public BatchResult replay(int instance, @Nullable Path vcd, SimulatorOptions options) throws IOException {
        Objects.checkIndex(instance, stimuli.instances());
        BatchResult result = new BatchResult(1, outputs, List.of());
        try (Simulator simulator = design.newSimulator(options)) {
            stimuli.prepare(instance, simulator);
            if (vcd != null) simulator.startVcd(vcd);
            result.enterReplay(
                    simulator, stimuli, instance, stop == null ? null : simulator.signal(stop.name()), stopValue);
        } catch (SimulationException atTheStart) {
            result.enterFailure(atTheStart);
        }
        return result;
    }

    private Batch changed() {
        prepared = null;
        return this;
    }

    private Prepared prepare() {
        if (prepared == null) {
            int[] watched = stop == null ? new int[0] : stop.bits();
            List<int[]> read = outputs.values().stream().map(Netlist.Wire::bits).toList();
            long[] value = stop == null ? new long[0] : Limbs.of(stopValue, watched.length, stop.name());
            Plan plan =
                    new Plan(design.netlist(), new Probes(stimuli.clockNets(), stimuli.inputs(), watched, value, read));
            prepared = new Prepared(plan, InstanceClass.prototype(plan));
        }
        return prepared;
    }

    private Netlist.Wire wire(String name) {
        Netlist.Wire wire = design.wires().get(name);
        if (wire == null) throw Suggestions.absent(design, "signal", name, design.signals());
        return wire;
    }
}
