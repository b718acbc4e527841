package dev.gatun.rtl.yosys;

import dev.gatun.lanes.ImageCache;
import dev.gatun.rtl.DesignException;
import dev.gatun.rtl.netlist.Cell;
import dev.gatun.rtl.netlist.JsonNetlist;
import dev.gatun.rtl.netlist.Netlist;
import dev.gatun.rtl.netlist.PackedNetlist;
import dev.gatun.rtl.netlist.Packer;
import dev.gatun.rtl.netlist.Unpacker;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes a job's netlist, or finds it in the cache under the contents of all that Yosys would read. */
public final class Yosys {
    private static final String VARIABLE = "GATUN_YOSYS";

    /** The netlist is packed. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    public record Result(byte[] netlist, List<String> warnings) {}

    private Yosys() {}

    /** {@code meanwhile} runs while Yosys does, if it has to. */
    public static Result read(Job job, @Nullable ImageCache cache, Runnable meanwhile) throws IOException {
        Sources sources = new Sources(job);
        Path yosys = find();
        Packer key = new Packer()
                .text(job.toString())
                .text(yosys.toRealPath() + " " + Files.size(yosys) + " " + Files.getLastModifiedTime(yosys));
        key.text(sources.hasComputedNames() ? Path.of("").toAbsolutePath().toString() : "");
        sources.describe(key);
        Optional<byte[]> entry = cache == null ? Optional.empty() : cache.get(key.toBytes());
        Result cached = entry.isEmpty() ? null : stillValid(entry.get());
        if (cached != null) return cached;

        Map<Reader, String> failures = new LinkedHashMap<>();
        Result result = null;
        List<Path> dependencies = null;
        for (Reader reader : job.readers()) {
            if (result != null && reader != Reader.SLANG) continue;
            try (Invocation invocation = new Invocation(job, sources)) {
                int status = invocation.run(yosys, reader, meanwhile);
                if (status != 0) {
                    if (!invocation.log().contains("No such command: read_slang"))
                        failures.put(reader, Advice.error(invocation.log(), status, sources));
                    continue;
                }
                result = result(invocation, sources);
                dependencies = !sources.hasComputedNames()
                        ? List.of()
                        : reader == Reader.SLANG ? null : invocation.dependencies();
                if (!Advice.mayBeMisread(invocation.log(), job)) break;
            }
        }
        if (result == null) throw new DesignException(failure(failures, job, yosys));
        if (cache != null && dependencies != null)
            cache.put(key.toBytes(), job.files().getFirst() + " (netlist)", entry(result, dependencies));
        return result;
    }

    /** For SystemVerilog, the first reader's failure may only show what it lacks. */
    private static String failure(Map<Reader, String> failures, Job job, Path yosys) {
        String first = failures.values().stream()
                .findFirst()
                .orElse(yosys + " has no read_slang. Install Yosys 0.69 or later.");
        return job.isSystemVerilog() ? failures.getOrDefault(Reader.SLANG, first) : first;
    }

    private static Result result(Invocation invocation, Sources sources) throws IOException {
        Netlist netlist;
        String header;
        try (InputStream start = Files.newInputStream(invocation.netlist());
                InputStream in = Files.newInputStream(invocation.netlist())) {
            header = new String(start.readNBytes(100), StandardCharsets.US_ASCII);
            netlist = JsonNetlist.read(in, "Yosys's netlist", null);
        }
        if (invocation.hasStandIns()) {
            netlist.cells()
                    .replaceAll(cell -> new Cell(
                            invocation.restored(cell.name()),
                            cell.type(),
                            invocation.restored(cell.place()),
                            cell.parameters(),
                            cell.connections()));
        }
        return new Result(PackedNetlist.pack(netlist), Advice.warnings(invocation.log(), header, sources));
    }

    private static byte[] entry(Result result, List<Path> dependencies) throws IOException {
        Packer out = new Packer().number(dependencies.size());
        for (Path file : dependencies) out.text(file.toString()).bytes(Sources.hash(file));
        return out.bytes(result.netlist).list(result.warnings, out::text).toBytes();
    }

    private static @Nullable Result stillValid(byte[] entry) throws IOException {
        Unpacker in = new Unpacker(entry);
        for (int k = in.length(); k > 0; k--) {
            if (!Arrays.equals(Sources.hash(Path.of(in.text())), in.bytes())) return null;
        }
        return new Result(in.bytes(), in.texts());
    }

    private static Path find() {
        String named = System.getenv().getOrDefault(VARIABLE, "");
        if (!named.isBlank()) {
            if (isProgram(Path.of(named))) return Path.of(named).toAbsolutePath();
            throw new DesignException(VARIABLE + " names " + named + ", which is no program");
        }
        for (String folder : System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
            if (!folder.isEmpty() && isProgram(Path.of(folder, "yosys"))) return Path.of(folder, "yosys");
        }
        throw new DesignException(
                "Reading Verilog needs Yosys, which is not on the PATH. Install it with \"conda install -c conda-forge yosys\" or"
                        + " \"sudo apt install yosys\", or set " + VARIABLE
                        + " to the program. A JSON netlist or an image needs no Yosys.");
    }

    private static boolean isProgram(Path file) {
        return Files.isRegularFile(file) && Files.isExecutable(file);
    }
}
