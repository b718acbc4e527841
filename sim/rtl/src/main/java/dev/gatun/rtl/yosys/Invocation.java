package dev.gatun.rtl.yosys;

import dev.gatun.rtl.DesignException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One run of Yosys, in the caller's working folder, with its own files in a temporary one.
 *
 * <p>Yosys splits its commands at spaces and semicolons, expands patterns in file names, and has no reliable quoting. So the script
 * gets no text of the user's but identifiers and literals: a path that is not plain is reached through a link, and defines are a file.
 */
final class Invocation implements AutoCloseable {
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9_./][A-Za-z0-9_./=@,%-]*");

    /** The usual recipe for synthesis would fold registers without an initial value, and let writes out of range wrap. */
    @SuppressWarnings("InlineFormatString") // It reads better as a script.
    private static final String PASSES = """
            setattr -unset keep_hierarchy
            setattr -mod -unset keep_hierarchy
            proc%s
            flatten
            %s
            opt_clean
            memory_collect
            %s
            opt_clean
            write_json %s
            """;

    private final Path folder;
    private final Job job;
    private final Sources sources;

    /** What each stand-in stands for. */
    private final Map<String, String> originals = new LinkedHashMap<>();

    private String log = "";

    Invocation(Job job, Sources sources) throws IOException {
        this.job = job;
        this.sources = sources;
        Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
        folder = Files.createTempDirectory(
                PLAIN.matcher(temporary.toString()).matches() ? temporary : Path.of("/tmp"), "gatun-yosys");
    }

    Path netlist() {
        return folder.resolve("netlist.json");
    }

    String log() {
        return log;
    }

    /** Puts the user's names back. */
    String restored(String text) {
        String result = text;
        for (Map.Entry<String, String> name : originals.entrySet())
            result = result.replace(name.getKey(), name.getValue());
        return result;
    }

    boolean hasStandIns() {
        return !originals.isEmpty();
    }

    /** The files that Yosys says it has read, which does not cover slang's. */
    List<Path> dependencies() throws IOException {
        String rule = new String(Files.readAllBytes(folder.resolve("dependencies")), StandardCharsets.UTF_8);
        return Stream.of(rule.substring(rule.indexOf(':') + 1).strip().split("(?<!\\\\) +", -1))
                .map(name -> Path.of(restored(name.replace("\\ ", " "))))
                .filter(file -> !file.startsWith(folder))
                .toList();
    }

    /** Returns the exit status. {@code meanwhile} runs while Yosys does. */
    int run(Path yosys, Reader reader, Runnable meanwhile) throws IOException {
        String script = (reader == Reader.SLANG ? readWithSlang() : readVerilog(reader == Reader.SYSTEM_VERILOG))
                + PASSES.formatted(
                        job.fourState() ? " -noopt" : "",
                        job.keepUnread() ? "setattr -set keep 1 w:* w:$* %d" : "",
                        job.fourState() ? "" : "opt -nodffe -nosdff -keepdc\nwreduce -keepdc",
                        netlist());
        Path output = folder.resolve("log");
        Process process = new ProcessBuilder(
                        yosys.toString(),
                        "-q",
                        "-E",
                        folder.resolve("dependencies").toString(),
                        "-s",
                        Files.writeString(folder.resolve("script.ys"), script).toString())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            process.getOutputStream().close();
            meanwhile.run();
            int status = process.waitFor();
            log = restored(new String(Files.readAllBytes(output), StandardCharsets.UTF_8));
            if (Files.exists(folder.resolve("slang")))
                log = restored(new String(Files.readAllBytes(folder.resolve("slang")), StandardCharsets.UTF_8)) + log;
            return status;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw (CancellationException) new CancellationException("Reading the design was interrupted").initCause(e);
        } finally {
            process.destroyForcibly();
        }
    }

    private String readVerilog(boolean system) throws IOException {
        StringBuilder hierarchy =
                new StringBuilder("hierarchy -check " + (job.top() == null ? "-auto-top" : "-top " + job.top()));
        job.parameters()
                .forEach((name, value) ->
                        hierarchy.append(" -chparam ").append(name).append(' ').append(value));
        return "read_verilog -noblackbox" + (system ? " -sv" : "") + (job.top() == null ? "" : " -defer") + inputs()
                + "\n" + hierarchy + "\n";
    }

    private String readWithSlang() throws IOException {
        StringBuilder command = new StringBuilder(
                "tee -q -o " + folder.resolve("slang") + " read_slang --single-unit --compat vcs --ignore-timing");
        if (job.top() != null) command.append(" --top ").append(job.top());
        job.parameters()
                .forEach((name, value) ->
                        command.append(" -G ").append(name).append('=').append(value));
        return command + inputs() + "\nhierarchy -check -auto-top\n";
    }

    private String inputs() throws IOException {
        StringBuilder files = new StringBuilder();
        if (!job.defines().isEmpty()) {
            StringBuilder defines = new StringBuilder();
            job.defines()
                    .forEach((name, value) -> defines.append("`define ")
                            .append(name)
                            .append(' ')
                            .append(value)
                            .append('\n'));
            files.append(' ').append(Files.writeString(folder.resolve("defines.vh"), defines));
        }
        for (Path file : job.files()) files.append(' ').append(plainFile(file));
        StringBuilder options = new StringBuilder();
        for (Path include : job.includes()) options.append(" -I").append(plainFolder(include));
        return options + files.toString();
    }

    private String plainFolder(Path include) throws IOException {
        if (!Files.isDirectory(include))
            throw new DesignException(include + " is not a folder, so nothing can be included from it");
        if (PLAIN.matcher(include.toString()).matches()) return include.toString();
        Path link =
                Files.createSymbolicLink(folder.resolve("include" + originals.size() + "_"), include.toAbsolutePath());
        originals.put(link.toString(), include.toString());
        return link.toString();
    }

    /** The stand-in lies among links to the file's neighbours, since what it includes and reads is looked for beside it. */
    private String plainFile(Path file) throws IOException {
        Optional<byte[]> recoded = sources.replacement(file);
        if (recoded.isEmpty() && PLAIN.matcher(file.toString()).matches()) return file.toString();
        Path mirror = Files.createDirectory(folder.resolve("source" + originals.size()));
        try (Stream<Path> neighbours = Files.list(file.toAbsolutePath().resolveSibling(""))) {
            for (Path neighbour : neighbours.toList())
                Files.createSymbolicLink(mirror.resolve(neighbour.getFileName()), neighbour);
        }
        Path standIn = mirror.resolve(folder.getFileName() + ".v");
        if (recoded.isPresent()) Files.write(standIn, recoded.get());
        else Files.createSymbolicLink(standIn, file.toAbsolutePath());
        originals.put(standIn.toString(), file.toString());
        originals.put(mirror + "/", file.getParent() == null ? "" : file.getParent() + "/");
        return standIn.toString();
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) Files.delete(file);
        }
    }
}
