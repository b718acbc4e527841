package dev.gatun.pauli.text;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A text, and the means to refuse a place in it.
 *
 * @param name of its file, or empty
 */
public record Source(String name, String text) {
    private static final int MOST_BYTES = 1 << 28;
    private static final int MOST_QUOTED = 40;

    /** Why a text cannot be read. */
    public static final class Refusal extends RuntimeException {
        private final int line;
        private final int column;

        private Refusal(String message, int line, int column) {
            super(message);
            this.line = line;
            this.column = column;
        }

        public int line() {
            return line;
        }

        public int column() {
            return column;
        }
    }

    /** Reads UTF-8, or UTF-16 with a byte order mark. Bytes of any other encoding matter only outside comments. */
    public static Source read(Path file) throws IOException {
        if (Files.isDirectory(file)) throw new FileSystemException(file.toString(), null, "it is a folder");
        if (Files.size(file) > MOST_BYTES) throw tooLarge(file);
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) throw tooLarge(file);
            String text = new String(bytes, charset(bytes));
            return new Source(file.toString(), text.startsWith("\uFEFF") ? text.substring(1) : text);
        }
    }

    /** Also what editors and web pages leave unseen in a text. */
    static boolean isSpace(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF' || c == '\u200B' || c == '\u001A';
    }

    static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    /** A piece of the text, fit for a message. */
    static String quote(String piece) {
        String start = piece.length() > MOST_QUOTED ? piece.substring(0, MOST_QUOTED) + "..." : piece;
        return "'" + start.replaceAll("\\p{C}", "?") + "'";
    }

    /** The character at a place, or 0 past the end. */
    char at(int place) {
        return place < text.length() ? text.charAt(place) : 0;
    }

    int lineEnd(int from) {
        int end = from;
        while (end < text.length() && at(end) != '\n' && at(end) != '\r') end++;
        return end;
    }

    /** The end of a decimal number that starts here, or the same place if none does. */
    int numberEnd(int from) {
        int end = digitsEnd(from);
        if (at(end) == '.' && (end > from || isDigit(at(end + 1)))) end = digitsEnd(end + 1);
        if (end == from || (at(end) != 'e' && at(end) != 'E')) return end;
        int exponent = at(end + 1) == '+' || at(end + 1) == '-' ? end + 2 : end + 1;
        return isDigit(at(exponent)) ? digitsEnd(exponent) : end;
    }

    int digitsEnd(int from) {
        int end = from;
        while (isDigit(at(end)) || (end > from && at(end) == '_' && isDigit(at(end + 1)))) end++;
        return end;
    }

    double number(int from, int to) {
        return Double.parseDouble(text.substring(from, to).replace("_", ""));
    }

    Refusal refuse(int place, String reason) {
        int line = 1;
        int start = 0;
        for (int k = 0; k < place; k++) {
            if (at(k) == '\n' || (at(k) == '\r' && at(k + 1) != '\n')) {
                line++;
                start = k + 1;
            }
        }
        int column = 1 + text.codePointCount(start, place);
        String where = name.isEmpty() ? "line " + line + ", column " + column : name + ":" + line + ":" + column;
        return new Refusal(where + ": " + reason, line, column);
    }

    private static Refusal tooLarge(Path file) {
        return new Refusal(file + ": a text file has at most 256 MiB", 0, 0);
    }

    private static Charset charset(byte[] bytes) {
        int mark = bytes.length < 2 ? 0 : ByteBuffer.wrap(bytes).getChar();
        return mark == 0xFEFF || mark == 0xFFFE ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8;
    }
}
