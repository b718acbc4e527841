package dev.gatun.runtime.image;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * A module as the driver takes it. The driver is given no length and believes the sizes inside a binary, so those are checked
 * here first.
 */
public final class ModuleImage {
    private static final int FATBIN_MAGIC = 0xBA55ED50;
    private static final int FATBIN_HEADER = 16;
    private static final int ENTRY_HEADER = 48;
    private static final int ENTRY_PTX = 1;

    /** An entry's flags for LZ4 and for Zstandard. */
    private static final long COMPRESSED = 0x2000 | 0x8000;

    private final String origin;
    private final byte[] bytes;
    private final Map<String, List<Parameter>> kernels = new LinkedHashMap<>();
    private final Set<String> variables = new LinkedHashSet<>();

    private ModuleImage(String origin, byte[] bytes) {
        this.origin = origin;
        this.bytes = bytes;
    }

    /** Tells the format by the content. The origin, such as a file's name, is for messages. */
    public static ModuleImage of(String origin, byte[] content) {
        ByteBuffer buffer = ByteBuffer.wrap(content).order(ByteOrder.LITTLE_ENDIAN);
        boolean fat = content.length >= Integer.BYTES && buffer.getInt(0) == FATBIN_MAGIC;
        if (!fat && !Cubin.isElf(buffer)) {
            return ofPtx(origin, SourceText.decode(content));
        }
        ModuleImage image = new ModuleImage(origin, content);
        try {
            if (fat) {
                image.readFatbin(buffer);
            } else {
                Cubin.read(buffer, image);
            }
        } catch (IndexOutOfBoundsException | ArithmeticException e) {
            throw new IllegalArgumentException(
                    origin + " is a " + (fat ? "fatbin" : "cubin")
                            + " that is cut short or damaged: it refers to data outside its " + content.length
                            + " bytes. Build it again, and copy it as a binary file.",
                    e);
        }
        return image;
    }

    public static ModuleImage ofPtx(String origin, String text) {
        String ptx = Ptx.clean(origin, text);
        ModuleImage image = new ModuleImage(origin, ptx.getBytes(StandardCharsets.US_ASCII));
        Ptx.read(ptx, image);
        return image;
    }

    /** A cubin, with the types that the PTX it was made from has. */
    public static ModuleImage of(String origin, byte[] cubin, String ptx) {
        ModuleImage image = of(origin, cubin);
        Ptx.read(Ptx.withoutComments(ptx), image);
        return image;
    }

    public String origin() {
        return origin;
    }

    /** Text lacks its final zero. Callers must not change the array. */
    public byte[] bytes() {
        return bytes;
    }

    /** The kernels by their symbols. Those in compressed parts of a fatbin are missing. */
    public Map<String, List<Parameter>> kernels() {
        return Collections.unmodifiableMap(kernels);
    }

    /** The symbols of variables in global and constant memory, with the same gap. */
    public Set<String> variables() {
        return Collections.unmodifiableSet(variables);
    }

    /** Of several versions of a kernel, it keeps one with types. */
    void addKernel(String symbol, List<Parameter> parameters, boolean typed) {
        if (typed || !kernels.containsKey(symbol)) {
            kernels.put(symbol, List.copyOf(parameters));
        }
    }

    void addVariable(String symbol) {
        variables.add(symbol);
    }

    /** Throws {@link IndexOutOfBoundsException} unless the part is inside. */
    static ByteBuffer part(ByteBuffer whole, long offset, long length) {
        return whole.slice(Math.toIntExact(offset), Math.toIntExact(length)).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** A header with the size of all entries, each of which has a header with its kind, its sizes and its flags. */
    private void readFatbin(ByteBuffer fatbin) {
        ByteBuffer entries = part(fatbin, Math.max(FATBIN_HEADER, fatbin.getChar(6)), fatbin.getLong(8));
        int at = 0;
        do {
            ByteBuffer header = part(entries, at, entries.getInt(at + 4));
            Objects.checkIndex(ENTRY_HEADER - 1, header.limit());
            ByteBuffer payload = part(entries, (long) at + header.limit(), header.getLong(8));
            if ((header.getLong(40) & COMPRESSED) != 0) {
                Objects.checkFromIndexSize(0, header.getInt(16), payload.limit());
            } else if (Cubin.isElf(payload)) {
                Cubin.read(payload, this);
            } else if (header.getShort(0) == ENTRY_PTX) {
                Ptx.read(
                        Ptx.withoutComments(
                                StandardCharsets.ISO_8859_1.decode(payload).toString()),
                        this);
            }
            at += header.limit() + payload.limit();
        } while (at < entries.limit());
    }

    /** The content of a user's module or source file. */
    public static byte[] read(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new FileSystemException(file.toString(), null, "is a folder");
        }
        return Files.readAllBytes(file);
    }
}
