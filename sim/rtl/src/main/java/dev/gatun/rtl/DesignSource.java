package dev.gatun.rtl;

import dev.gatun.lanes.ImageCache;
import dev.gatun.lanes.LaneProgram;
import dev.gatun.rtl.codegen.DesignCompiler;
import dev.gatun.rtl.netlist.JsonNetlist;
import dev.gatun.rtl.netlist.PackedNetlist;
import dev.gatun.rtl.run.Envelope;
import dev.gatun.rtl.yosys.Job;
import dev.gatun.rtl.yosys.Reader;
import dev.gatun.rtl.yosys.Yosys;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The files of a design, and how to read them. Each method but {@link #load} changes this object and returns it. A name that is no
 * plain identifier is an {@link IllegalArgumentException}.
 */
public final class DesignSource {
    /** Which of Yosys's readers takes the Verilog. */
    public enum FrontEnd {
        /** Yosys's own, and slang if that fails or cannot resolve a name. This is the default. */
        AUTOMATIC,
        /** {@code read_verilog}, which has only a part of SystemVerilog. */
        YOSYS,
        /** {@code read_slang}, which older versions of Yosys lack. */
        SLANG
    }

    private final List<Path> files;
    private final Map<String, String> parameters = new LinkedHashMap<>();
    private final Map<String, String> defines = new LinkedHashMap<>();
    private final List<Path> includes = new ArrayList<>();
    private @Nullable String top;
    private FrontEnd frontEnd = FrontEnd.AUTOMATIC;
    private boolean keepUnread;
    private boolean fourState;
    private int lanes;
    private int laneNodes = DesignCompiler.LANE_NODES;
    private @Nullable Path cacheFolder;
    private boolean cached = true;

    DesignSource(List<Path> files) {
        if (files.isEmpty()) throw new IllegalArgumentException("A design needs at least one file");
        this.files = List.copyOf(files);
    }

    /**
     * {@return this, with the name of the top module} Without one, it is the module that no other uses.
     *
     * @param module its name
     */
    public DesignSource top(String module) {
        top = identifier(module);
        return this;
    }

    /**
     * {@return this, with a number for a parameter of the top module}
     *
     * @param name the parameter's
     * @param value its value, which has 32 bits if it fits them
     */
    public DesignSource parameter(String name, long value) {
        return parameter(name, BigInteger.valueOf(value));
    }

    /**
     * {@return this, with a number of any size for a parameter of the top module}
     *
     * @param name the parameter's
     * @param value its value, which has 32 bits if it fits them
     */
    public DesignSource parameter(String name, BigInteger value) {
        int width = Math.max(Integer.SIZE, value.bitLength() + 1);
        parameters.put(
                identifier(name),
                width + "'sh" + value.mod(BigInteger.ONE.shiftLeft(width)).toString(16));
        return this;
    }

    /**
     * {@return this, with a string for a parameter of the top module, such as the name of a file for {@code $readmemh}}
     *
     * @param name the parameter's
     * @param text its value, without quotes
     */
    public DesignSource parameter(String name, String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        parameters.put(
                identifier(name), Byte.SIZE * Math.max(1, bytes.length) + "'h" + new BigInteger(1, bytes).toString(16));
        return this;
    }

    /**
     * {@return this, with a macro}
     *
     * @param name the macro's
     * @param text what it stands for, on one line; it may be empty
     */
    public DesignSource define(String name, String text) {
        if (text.contains("\n") || text.contains("\r") || text.endsWith("\\"))
            throw new IllegalArgumentException("The macro " + name + " must stay on one line");
        defines.put(identifier(name), text);
        return this;
    }

    /**
     * {@return this, with another folder in which {@code `include} looks}
     *
     * @param folder the folder
     */
    public DesignSource include(Path folder) {
        includes.add(Objects.requireNonNull(folder));
        return this;
    }

    /**
     * {@return this, with a choice of reader}
     *
     * @param frontEnd the reader
     */
    public DesignSource frontEnd(FrontEnd frontEnd) {
        this.frontEnd = Objects.requireNonNull(frontEnd);
        return this;
    }

    /** {@return this, keeping the signals that no output depends on} Otherwise they are dropped, and cost no time. */
    public DesignSource keepUnread() {
        keepUnread = true;
        return this;
    }

    /**
     * {@return this, simulating x and z besides 0 and 1} Registers and memories without an initial value then start as x, which shows a missing
     * reset. {@link Signal#getBits} reads all four. An image keeps this.
     */
    public DesignSource fourState() {
        fourState = true;
        return this;
    }

    /**
     * {@return this, with the most lanes to split the design among} A small design gets fewer, and a simulator uses them only while that
     * measures faster. The default is 1, or what an image was made with.
     *
     * @param lanes from 1 to {@link LaneProgram#MAX_LANES}
     */
    public DesignSource lanes(int lanes) {
        if (lanes < 1 || lanes > LaneProgram.MAX_LANES)
            throw new IllegalArgumentException("There can be 1 to " + LaneProgram.MAX_LANES + " lanes, not " + lanes);
        this.lanes = lanes;
        return this;
    }

    /**
     * {@return this, with the netlist and the code cached in a store other than the standard one}
     *
     * @param folder as for {@link dev.gatun.compile.CompileStore#in(Path)}
     */
    public DesignSource cache(Path folder) {
        cacheFolder = Objects.requireNonNull(folder);
        cached = true;
        return this;
    }

    /** {@return this, with nothing cached} */
    public DesignSource noCache() {
        cached = false;
        return this;
    }

    /** Lets tests split a design that is too small to be worth it. */
    DesignSource laneNodes(int nodes) {
        laneNodes = nodes;
        return this;
    }

    /**
     * Reads and compiles the design, or finds it in the cache.
     *
     * @return the design
     * @throws DesignException if it is wrong or cannot be simulated, or if Yosys is needed and missing
     * @throws dev.gatun.lanes.InvalidImageException for an image that is damaged
     * @throws IOException if a file cannot be read
     * @throws java.util.concurrent.CancellationException if this thread is interrupted, which it then stays
     */
    public Design load() throws IOException {
        ImageCache cache = !cached
                ? null
                : cacheFolder == null ? ImageCache.standard(Design.class) : ImageCache.in(cacheFolder, Design.class);
        Recipe recipe = new Recipe(Math.max(lanes, 1), laneNodes, fourState, cache);
        for (Path file : files) {
            boolean isImage = Files.isRegularFile(file) && (Envelope.IMAGE.starts(file) || hasSuffix(file, ".image"));
            if (!isImage && !hasSuffix(file, ".json")) continue;
            if (files.size() > 1 || !parameters.isEmpty() || !defines.isEmpty()) {
                throw new DesignException(
                        file + " is a whole design, so it takes no other files, no parameters and no macros");
            }
            if (isImage) return Design.ofImage(file, top, lanes, recipe);
            try (InputStream in = Files.newInputStream(file)) {
                return new Design(
                        PackedNetlist.pack(JsonNetlist.read(in, file.toString(), top)), List.of(), recipe, null);
            }
        }
        if (top == null && !parameters.isEmpty())
            throw new DesignException("Parameters need the name of the top module");
        List<Reader> readers = switch (frontEnd) {
            case AUTOMATIC -> List.of(Reader.values());
            case YOSYS -> List.of(Reader.SYSTEM_VERILOG, Reader.VERILOG);
            case SLANG -> List.of(Reader.SLANG);
        };
        Job job = new Job(files, top, parameters, defines, includes, keepUnread, fourState, readers);
        Yosys.Result read = Yosys.read(job, cache, Rehearsal::once);
        return new Design(read.netlist(), read.warnings(), recipe, null);
    }

    private static boolean hasSuffix(Path file, String suffix) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(suffix);
    }

    private static String identifier(String name) {
        if (!name.matches("[A-Za-z_][A-Za-z0-9_$]*"))
            throw new IllegalArgumentException("\"" + name + "\" is not a Verilog identifier");
        return name;
    }
}
