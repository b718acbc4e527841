package dev.gatun.rtl.run;

import dev.gatun.rtl.DesignException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The files of {@code $readmemh}.  */
public final class MemoryFile {
    private static final Pattern TOKEN = Pattern.compile("//|/\\*|\\*/|[^\\s/*\\x1a]+|[/*]");
    private static final Pattern NUMBER = Pattern.compile("@?[0-9a-fA-FxXzZ][0-9a-fA-FxXzZ_]*");

    public record Entry(int index, Planes bits) {}

    private MemoryFile() {}

    public static List<Entry> read(Path file, Element memory) throws IOException {
        List<Entry> words = new ArrayList<>();
        long index = 0;
        boolean inComment = false;
        try (BufferedReader in = TextFiles.open(file)) {
            int number = 1;
            for (String line = in.readLine(); line != null; line = in.readLine(), number++) {
                for (Matcher token = TOKEN.matcher(line);
                        token.find() && (inComment || !token.group().equals("//")); ) {
                    String text = token.group();
                    if (inComment || text.equals("/*")) {
                        inComment = !text.equals("*/");
                        continue;
                    }
                    String place = file + ":" + number + ": ";
                    if (!NUMBER.matcher(text).matches() || text.length() > 2 * memory.width() + 64)
                        throw new DesignException(place + "expected a hexadecimal word of " + memory.name());
                    Planes bits = Planes.parse(text.replace("@", "").replace("_", ""), 4, memory.width());
                    BigInteger value = bits.twoState();
                    if (text.startsWith("@")) {
                        index = value.min(BigInteger.ONE.shiftLeft(40)).longValue() - memory.first();
                    } else if (index < 0 || index >= memory.length()) {
                        throw new DesignException(
                                place + memory.name() + " has no address " + (index + memory.first()));
                    } else if (value.bitLength() > memory.width()) {
                        throw new DesignException(place + text + " does not fit " + memory.name()
                                + ", whose words have " + memory.width() + " bits");
                    } else {
                        words.add(new Entry((int) index++, bits.slice(0, memory.width())));
                    }
                }
            }
        }
        return words;
    }

    public static void write(Path file, Element memory, IntFunction<Planes> word) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            for (int k = 0; k < memory.length(); k++) {
                out.append(word.apply(k).digits(4, memory.width())).append('\n');
            }
        }
    }
}
