package dev.gatun.rtl;

import dev.gatun.rtl.batch.Feed;
import dev.gatun.rtl.batch.Plan;
import dev.gatun.rtl.batch.Probes;
import dev.gatun.rtl.batch.Workload;
import dev.gatun.rtl.graph.Graph;
import dev.gatun.rtl.graph.Word;
import dev.gatun.rtl.run.Control;
import dev.gatun.rtl.run.Element;
import dev.gatun.rtl.run.Limbs;
import dev.gatun.rtl.run.MemoryFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Where the inputs of a batch's instances come from. It gives the same values to a device and to a simulator. */
final class Stimuli {
    private interface Image {
        void load(int instance, Element memory, ObjIntConsumer<long[]> words);
    }

    private final Design design;
    private final Map<String, Long> clocks = new LinkedHashMap<>();
    private final Map<String, Probes.Input> inputs = new LinkedHashMap<>();
    private final Map<String, Image> images = new LinkedHashMap<>();

    /** How many instances each source has said there are. */
    private final Map<String, Integer> counts = new LinkedHashMap<>();

    private @Nullable Stimulus common;
    private List<Stimulus> own = List.of();
    private long firstSeed;
    private long cycles;

    Stimuli(Design design) {
        this.design = design;
    }

    void clock(String name, long period) {
        new Clocks(design).check(name, period);
        if (inputs.containsKey(portOf(name))) throw twice(portOf(name));
        if (!clocks.containsKey(name) && clocks.size() == Control.MAX_CLOCKS) {
            throw new IllegalArgumentException("A batch drives at most " + Control.MAX_CLOCKS + " clocks");
        }
        clocks.put(name, period);
    }

    void seeds(long first, int count) {
        count("seeds", count);
        firstSeed = first;
    }

    void random(String name, long chance) {
        Port port = free(name);
        if (chance >= 0 && port.width() != 1)
            throw new IllegalArgumentException(name + " has " + port.width() + " bits, so it takes no probability");
        inputs.put(name, new Probes.Input(name, port.width(), Probes.Source.RANDOM, 0, chance));
    }

    void common(Stimulus table) {
        if (common != null) throw new IllegalArgumentException("The batch already has a table for all instances");
        addColumns(List.of(table), Probes.Source.COMMON);
        common = table;
    }

    void own(List<Stimulus> tables) {
        if (!own.isEmpty()) throw new IllegalArgumentException("The batch already has a table for each instance");
        addColumns(tables, Probes.Source.OWN);
        count("tables", tables.size());
        own = tables;
    }

    void memory(String name, IntFunction<long[]> source) {
        addImage(name, (instance, memory, sink) -> {
            long[] words = source.apply(instance);
            if (words.length > memory.length()) {
                throw new IllegalArgumentException("Instance " + instance + " has " + words.length + " words for "
                        + name + ", which holds " + memory.length());
            }
            long[] limbs = new long[memory.offsets().length];
            for (int index = 0; index < words.length; index++) {
                Limbs.requireFit(words[index], memory.width(), name);
                Arrays.fill(limbs, words[index] >> 63);
                limbs[0] = words[index];
                sink.accept(limbs, index);
            }
        });
    }

    void memory(String name, List<Path> files) {
        addImage(name, (instance, memory, sink) -> {
            try {
                MemoryFile.read(files.get(instance), memory)
                        .forEach(word ->
                                sink.accept(Limbs.of(word.bits().twoState(), memory.width(), name), word.index()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        count("files for " + name, files.size());
    }

    void cycles(long count) {
        if (count < 0 || count > 1L << 62)
            throw new IllegalArgumentException("An instance cannot run " + count + " cycles");
        cycles = count;
    }

    int instances() {
        if (clocks.isEmpty()
                && cycles > 0
                && !design.clocks().isEmpty()
                && Collections.disjoint(design.clocks(), inputs.keySet()))
            throw new IllegalArgumentException("Cycles of " + design + " need a clock, such as "
                    + design.clocks().getFirst());
        if (Set.copyOf(counts.values()).size() > 1) {
            throw new IllegalArgumentException("The batch has "
                    + counts.entrySet().stream()
                            .map(count -> count.getValue() + " " + count.getKey())
                            .collect(Collectors.joining(" but ")));
        }
        return counts.values().stream().findFirst().orElse(1);
    }

    int[] clockNets() {
        return clocks.keySet().stream()
                .mapToInt(name -> new Clocks(design).check(name, Clocks.USUAL_PERIOD))
                .toArray();
    }

    boolean hasClock() {
        return !clocks.isEmpty();
    }

    List<Probes.Input> inputs() {
        return List.copyOf(inputs.values());
    }

    long cycles(int instance) {
        return cycles
                + Math.max(
                        common == null ? 0 : common.rows(),
                        own.isEmpty() ? 0 : own.get(instance).rows());
    }

    /** Gives a new simulator an instance's clocks and memories. */
    void prepare(int instance, Simulator simulator) {
        clocks.forEach(simulator::clock);
        images.forEach((name, image) -> {
            Memory memory = simulator.memory(name);
            image.load(instance, memory.element(), (limbs, index) -> memory.put(index, limbs));
        });
    }

    void feed(int instance, long cycle, Simulator simulator) {
        if (common != null && cycle < common.rows()) common.apply((int) cycle, simulator);
        if (!own.isEmpty() && cycle < own.get(instance).rows())
            own.get(instance).apply((int) cycle, simulator);
        for (Probes.Input input : inputs.values()) {
            if (input.source() != Probes.Source.RANDOM) continue;
            long[] limbs = new long[Word.limbCount(input.width())];
            Arrays.setAll(limbs, limb -> {
                long bits = Feed.random(firstSeed + instance, cycle, input.salt(limb));
                return input.chance() >= 0
                        ? Feed.toss(bits, input.chance())
                        : bits & Graph.mask(Word.limbWidth(input.width(), limb));
            });
            simulator.signal(input.name()).set(Limbs.toNumber(limbs));
        }
    }

    Workload workload(Plan plan) {
        return new Workload() {
            @Override
            public long[] periods() {
                return clocks.values().stream().mapToLong(Long::longValue).toArray();
            }

            @Override
            public long seed(int instance) {
                return firstSeed + instance;
            }

            @Override
            public long cycles(int instance) {
                return Stimuli.this.cycles(instance);
            }

            @Override
            public int columns(boolean ofOwn) {
                return Stimuli.this.columns(ofOwn ? Probes.Source.OWN : Probes.Source.COMMON);
            }

            @Override
            public Table common() {
                return table(Objects.requireNonNull(common), columns(false));
            }

            @Override
            public Table own(int instance) {
                return table(own.get(instance), columns(true));
            }

            @Override
            public List<Element> loaded() {
                return images.keySet().stream()
                        .map(name -> plan.element(Element.Kind.MEMORY, name))
                        .toList();
            }

            @Override
            public void load(int instance, Element memory, ObjIntConsumer<long[]> words) {
                Objects.requireNonNull(images.get(memory.name())).load(instance, memory, words);
            }
        };
    }

    /** What a table has no column or no row for is 0. */
    private Workload.Table table(Stimulus source, int columns) {
        List<Probes.Input> placed = source.columns().stream()
                .map(port -> Objects.requireNonNull(inputs.get(port.name())))
                .toList();
        return new Workload.Table() {
            @Override
            public int rows() {
                return Math.max(1, source.rows());
            }

            @Override
            public void put(int row, int[] ints, int at, int stride) {
                for (int column = 0; column < columns; column++) ints[at + column * stride] = 0;
                for (int k = 0; k < placed.size() && source.rows() > 0; k++) {
                    BigInteger value = source.value(row, k);
                    for (int word = 0; word * Integer.SIZE < value.bitLength(); word++) {
                        ints[at + (placed.get(k).column() + word) * stride] =
                                value.shiftRight(word * Integer.SIZE).intValue();
                    }
                }
            }
        };
    }

    private int columns(Probes.Source source) {
        return inputs.values().stream()
                .filter(input -> input.source() == source)
                .mapToInt(input -> Math.ceilDiv(input.width(), Integer.SIZE))
                .sum();
    }

    private void addColumns(List<Stimulus> tables, Probes.Source source) {
        Set<Port> ports = new LinkedHashSet<>();
        for (Stimulus table : tables) ports.addAll(table.columns());
        for (Port port : ports) {
            if (!free(port.name()).equals(port))
                throw new IllegalArgumentException("The table with " + port.name() + " is for another design");
        }
        for (Port port : ports)
            inputs.put(port.name(), new Probes.Input(port.name(), port.width(), source, columns(source), -1));
    }

    private void addImage(String name, Image image) {
        if (!design.memories().contains(name)) throw Suggestions.absent(design, "memory", name, design.memories());
        if (images.putIfAbsent(name, image) != null) throw twice(name);
    }

    private void count(String things, int count) {
        if (count < 1) throw new IllegalArgumentException("A batch cannot have " + count + " " + things);
        counts.put(things, count);
    }

    /** An input that nothing drives yet. */
    private Port free(String name) {
        if (inputs.containsKey(name)
                || clocks.keySet().stream().anyMatch(clock -> portOf(clock).equals(name))) throw twice(name);
        List<Port> ports = design.ports().stream()
                .filter(port -> port.direction() != Port.Direction.OUTPUT)
                .toList();
        return ports.stream()
                .filter(port -> port.name().equals(name))
                .findFirst()
                .orElseThrow(() -> Suggestions.absent(
                        design, "input", name, ports.stream().map(Port::name).toList()));
    }

    private String portOf(String clock) {
        return design.wires().containsKey(clock) ? clock : clock.replaceFirst("\\[\\d+]$", "");
    }

    private static IllegalArgumentException twice(String name) {
        return new IllegalArgumentException(
                name + " has two sources. A clock, a table, random bits or an image must each have it alone.");
    }
}
