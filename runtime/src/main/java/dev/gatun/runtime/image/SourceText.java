package dev.gatun.runtime.image;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/** Decodes source files as editors and shells save them. */
public final class SourceText {
    private SourceText() {}

    /** Takes UTF-8, UTF-16 with or without its mark, and else Latin-1. Lines end in line feeds. */
    public static String decode(byte[] bytes) {
        if (bytes.length >= 2) {
            int start = (bytes[0] & 0xff) << Byte.SIZE | (bytes[1] & 0xff);
            if (start == 0xFFFE || (bytes[0] != 0 && bytes[1] == 0)) {
                return tidy(new String(bytes, StandardCharsets.UTF_16LE));
            }
            if (start == 0xFEFF || (bytes[0] == 0 && bytes[1] != 0)) {
                return tidy(new String(bytes, StandardCharsets.UTF_16BE));
            }
        }
        try {
            return tidy(StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString());
        } catch (CharacterCodingException notUtf8) {
            return tidy(new String(bytes, StandardCharsets.ISO_8859_1));
        }
    }

    /** Drops a byte-order mark, and the zeros and the DOS end-of-file mark that may follow the text. */
    public static String tidy(String text) {
        int end = text.length();
        while (end > 0 && (text.charAt(end - 1) == 0 || text.charAt(end - 1) == '\u001a')) {
            end--;
        }
        return text.substring(0, end)
                .replace("\ufeff", "")
                .replace("\r\n", "\n")
                .replace('\r', '\n');
    }
}
