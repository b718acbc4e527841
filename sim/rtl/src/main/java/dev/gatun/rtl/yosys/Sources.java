package dev.gatun.rtl.yosys;

import dev.gatun.rtl.DesignException;
import dev.gatun.rtl.netlist.Packer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The texts of a job's files and of those that they include, for what has to be known before Yosys runs or after it has failed. */
final class Sources {
    private static final long MAX_TEXT_BYTES = 1L << 30;
    private static final Pattern INCLUDE = Pattern.compile("`include\\s*\"([^\"\\n]+)\"");
    private static final Pattern MEMORY_FILE = Pattern.compile("\\$readmem[hb]\\s*\\(\\s*\"([^\"\\n]+)\"\\s*,");
    private static final Pattern COMPUTED_NAME =
            Pattern.compile("`include\\s*+[^\"]|\\$readmem[hb]\\s*\\(\\s*+(?!\"[^\"\\n]+\"\\s*,)");

    private final Job job;
    private final Map<Path, String> texts = new LinkedHashMap<>();
    private final Set<Path> data = new LinkedHashSet<>();

    Sources(Job job) throws IOException {
        this.job = job;
        List<Path> pending = new ArrayList<>(job.files());
        Set<Path> seen = new LinkedHashSet<>();
        for (int k = 0; k < pending.size(); k++) {
            Path file = pending.get(k);
            if (!seen.add(file.toRealPath())) continue;
            if (Files.isDirectory(file)) throw new DesignException(file + " is a folder, not a Verilog file");
            if (Files.size(file) > MAX_TEXT_BYTES)
                throw new DesignException(file + " is over 1 GiB, which is the limit for a source");
            String text = new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1);
            texts.put(file, text);
            if (k >= job.files().size() && !PrintedTimes.mend(file, text).equals(text)) {
                throw new DesignException(
                        file
                                + " prints $time without %t, which Yosys cannot do in an included file. Use %t, or name the file as a source.");
            }
            if (text.contains("`include")) pending.addAll(named(INCLUDE, text, file));
            if (text.contains("$readmem")) data.addAll(named(MEMORY_FILE, text, file));
        }
    }

    /** Every file that a name could mean, so that a new one which hides the old changes the key. */
    private List<Path> named(Pattern pattern, String text, Path user) {
        List<Path> folders = new ArrayList<>(List.of(Path.of(""), user.resolveSibling("")));
        folders.addAll(job.includes());
        List<Path> found = new ArrayList<>();
        for (Matcher name = pattern.matcher(text); name.find(); ) {
            for (Path folder : folders) {
                try {
                    Path file = folder.resolve(
                            new String(name.group(1).getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8));
                    if (Files.isRegularFile(file)) found.add(file);
                } catch (InvalidPathException _) {
                    // Yosys reports it, if the line counts.
                }
            }
        }
        return found;
    }

    /** Adds the files' names and contents to a key. */
    void describe(Packer key) throws IOException {
        texts.forEach((file, text) -> key.text(file.toString()).bytes(text.getBytes(StandardCharsets.ISO_8859_1)));
        for (Path file : data) key.text(file.toString()).bytes(hash(file));
    }

    /** Whether some file is named by a macro or an expression, which only Yosys can see through. */
    boolean hasComputedNames() {
        return (mentions("`include") || mentions("$readmem"))
                && find(COMPUTED_NAME).isPresent();
    }

    boolean mentions(String word) {
        return texts.values().stream().anyMatch(text -> text.contains(word));
    }

    /** What Yosys is to read in place of a file, if that has a byte order mark or needs {@link LastAssignments} or {@link PrintedTimes}. */
    Optional<byte[]> replacement(Path file) {
        String text = texts.getOrDefault(file, "");
        String plain = text.startsWith("\u00ef\u00bb\u00bf") ? text.substring(3) : text;
        if (text.startsWith("\u00ff\u00fe") || text.startsWith("\u00fe\u00ff")) {
            byte[] narrow = new String(text.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_16)
                    .getBytes(StandardCharsets.UTF_8);
            plain = new String(narrow, StandardCharsets.ISO_8859_1);
        }
        String mended = LastAssignments.mend(PrintedTimes.mend(file, plain));
        return mended.equals(text) ? Optional.empty() : Optional.of(mended.getBytes(StandardCharsets.ISO_8859_1));
    }

    /** The included files that would need {@link LastAssignments}. Yosys finds those itself. */
    List<Path> unmended() {
        return texts.keySet().stream()
                .filter(file -> !job.files().contains(file)
                        && !LastAssignments.mend(texts.getOrDefault(file, "")).equals(texts.get(file)))
                .toList();
    }

    /** The file and line of the first match. */
    Optional<String> find(Pattern pattern) {
        for (Map.Entry<Path, String> text : texts.entrySet()) {
            Matcher match = pattern.matcher(text.getValue());
            if (match.find())
                return Optional.of(text.getKey() + ":"
                        + (1
                                + text.getValue()
                                        .substring(0, match.start())
                                        .chars()
                                        .filter(c -> c == '\n')
                                        .count()));
        }
        return Optional.empty();
    }

    /** Nothing for a file that is not there. */
    static byte[] hash(Path file) throws IOException {
        if (!Files.isRegularFile(file)) return new byte[0];
        try (InputStream plain = Files.newInputStream(file);
                DigestInputStream in = new DigestInputStream(plain, MessageDigest.getInstance("SHA-256"))) {
            in.transferTo(OutputStream.nullOutputStream());
            return in.getMessageDigest().digest();
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JDK has it", e);
        }
    }
}
