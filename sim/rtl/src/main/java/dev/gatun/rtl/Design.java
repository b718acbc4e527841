package dev.gatun.rtl;

import dev.gatun.lanes.ImageCache;
import dev.gatun.lanes.InvalidImageException;
import dev.gatun.lanes.LaneProgram;
import dev.gatun.rtl.model.FourState;
import dev.gatun.rtl.netlist.Netlist;
import dev.gatun.rtl.netlist.PackedNetlist;
import dev.gatun.rtl.netlist.Packer;
import dev.gatun.rtl.netlist.Unpacker;
import dev.gatun.rtl.run.Compiled;
import dev.gatun.rtl.run.Element;
import dev.gatun.rtl.run.Envelope;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A compiled design. It is thread-safe, and makes any number of simulators in microseconds each, so tests should share one. */
public final class Design {
    private final byte[] netlist;
    private final Netlist names;
    private final Map<String, Netlist.Wire> wires = new LinkedHashMap<>();
    private final List<Port> ports = new ArrayList<>();
    private final List<String> warnings;
    private final Recipe recipe;
    private final Compiled usual;
    private @Nullable Compiled withAllWires;

    Design(byte[] netlist, List<String> warnings, Recipe recipe, @Nullable Compiled compiled) {
        this.netlist = netlist;
        this.warnings = List.copyOf(warnings);
        this.recipe = recipe;
        names = PackedNetlist.unpack(netlist, false);
        for (Netlist.Wire wire : names.wires()) {
            if (!wire.hidden() && wire.bits().length > 0) wires.put(wire.name(), wire);
        }
        for (Netlist.Terminal port : names.ports()) {
            if (port.bits().length == 0) continue;
            ports.add(new Port(port.name(), port.direction(), port.bits().length));
            Netlist.Wire wire = wires.get(port.name());
            wires.put(
                    port.name(), new Netlist.Wire(port.name(), false, wire != null && wire.signed(), "", port.bits()));
        }
        usual = compiled != null ? compiled : recipe.compile(netlist, top(), false);
    }

    /**
     * {@return the start of loading a design} Verilog needs Yosys, on the {@code PATH} or named by the environment variable {@code
     * GATUN_YOSYS}.
     *
     * @param files Verilog or SystemVerilog; or one netlist from Yosys's {@code write_json}, whose name ends in {@code .json}; or one
     *     image from {@link #save}
     */
    public static DesignSource from(Path... files) {
        return from(List.of(files));
    }

    /**
     * {@return the start of loading a design}
     *
     * @param files as for {@link #from(Path...)}
     */
    public static DesignSource from(List<Path> files) {
        return new DesignSource(files);
    }

    /** With 0 for the lanes, they are the image's. */
    static Design ofImage(Path file, @Nullable String top, int lanes, Recipe recipe) throws IOException {
        Unpacker in = Envelope.IMAGE.read(file);
        try {
            byte[] netlist = in.bytes();
            List<String> warnings = in.texts();
            int madeWith = Objects.checkIndex(in.number() - 1, LaneProgram.MAX_LANES) + 1;
            String build = in.text();
            byte[] code = in.bytes();
            boolean madeWithFour = in.hasMore() && in.flag();
            Recipe own = new Recipe(
                    lanes == 0 ? madeWith : lanes,
                    recipe.laneNodes(),
                    madeWithFour || recipe.fourState(),
                    recipe.cache());
            boolean fits = !build.isEmpty()
                    && build.equals(build())
                    && own.lanes() == madeWith
                    && own.fourState() == madeWithFour;
            Compiled compiled = fits ? Compiled.of(code) : null;
            Design design = new Design(
                    netlist,
                    warnings,
                    own,
                    compiled == null || compiled.image().problem().isPresent() ? null : compiled);
            if (top != null && !top.equals(design.top()))
                throw new DesignException(file + " has the top module " + design.top() + ", not " + top);
            return design;
        } catch (InvalidImageException e) {
            throw (IOException)
                    Envelope.refusal(file, String.valueOf(e.getMessage()).replaceFirst("^.*? is refused: ", ""))
                            .initCause(e);
        } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            throw (IOException)
                    Envelope.refusal(file, "its tables do not fit together").initCause(e);
        }
    }

    /**
     * Writes an image, which loads without Yosys and without compiling. It has the netlist too, from which another build of Gatun
     * compiles it again.
     *
     * @param file created or replaced
     * @throws IOException if it cannot be written
     */
    public void save(Path file) throws IOException {
        Packer out = new Packer().bytes(netlist);
        Envelope.IMAGE.write(
                file,
                out.list(warnings, out::text)
                        .number(recipe.lanes())
                        .text(build())
                        .bytes(usual.toBytes())
                        .flag(recipe.fourState())
                        .toBytes());
    }

    /** {@return the name of the top module} */
    public String top() {
        return names.top();
    }

    /** {@return the top module's ports, in their order} */
    public List<Port> ports() {
        return List.copyOf(ports);
    }

    /** {@return the names of all signals, with dots between the levels, as in {@code cpu.alu.sum}} */
    public List<String> signals() {
        return List.copyOf(wires.keySet());
    }

    /** {@return the names of the memories} An array that Yosys has made registers of is among the signals instead, word by word. */
    public List<String> memories() {
        return usual.layout().elements().stream()
                .filter(element ->
                        element.kind() == Element.Kind.MEMORY && !element.name().endsWith(FourState.COMPANION))
                .map(Element::name)
                .toList();
    }

    /** {@return what Yosys has warned of, and where it reads the sources differently from a simulator} */
    public List<String> warnings() {
        return warnings;
    }

    /** {@return whether it has {@linkplain DesignSource#fourState four states}} */
    public boolean isFourState() {
        return recipe.fourState();
    }

    /** {@return how many lanes the code uses} */
    public int lanes() {
        return usual.image().lanes();
    }

    /**
     * {@return a simulator at time 0, with the default options}
     *
     * @throws dev.gatun.DeviceException unless this machine has what the device {@code cpu} needs
     * @throws SimulationException if the design does not settle at its start, or an assertion in an {@code initial} block fails
     */
    public Simulator newSimulator() {
        return newSimulator(SimulatorOptions.defaults());
    }

    /**
     * {@return a simulator at time 0} It throws what {@link #newSimulator()} does.
     *
     * @param options its initial state, and where it prints
     * @throws IllegalArgumentException for a random state with four states
     */
    public Simulator newSimulator(SimulatorOptions options) {
        return new Simulator(this, options);
    }

    /**
     * {@return a batch with one instance, no clock and no cycles yet}
     *
     * @throws DesignException if this has four states, which only a simulator can run
     */
    public Batch newBatch() {
        if (isFourState()) throw new DesignException(this + " was read with four states, and a batch has only two");
        return new Batch(this);
    }

    /** {@return the name of the top module} */
    @Override
    public String toString() {
        return top();
    }

    /** The inputs that may be meant as clocks. */
    List<String> clocks() {
        return usual.layout().clocks().stream()
                .filter(name -> !name.endsWith(FourState.COMPANION))
                .toList();
    }

    /** With four states, the nets that have a wire's values. */
    Netlist.Wire valuePlane(Netlist.Wire wire) {
        return isFourState()
                ? new Netlist.Wire(wire.name(), false, wire.signed(), "", FourState.valuePlane(wire.bits()))
                : wire;
    }

    Netlist.Wire unknownPlane(Netlist.Wire wire) {
        return new Netlist.Wire(
                wire.name() + FourState.COMPANION,
                true,
                false,
                "",
                FourState.unknownPlane(wire.bits(), names.netCount()));
    }

    Netlist netlist() {
        return PackedNetlist.unpack(netlist, true);
    }

    Map<String, Netlist.Wire> wires() {
        return wires;
    }

    synchronized Compiled compiled(boolean allWires) {
        if (!allWires) return usual;
        if (withAllWires == null) withAllWires = recipe.compile(netlist, top() + " (all wires)", true);
        return withAllWires;
    }

    private static String build() {
        return ImageCache.standard(Design.class).build().orElse("");
    }
}
