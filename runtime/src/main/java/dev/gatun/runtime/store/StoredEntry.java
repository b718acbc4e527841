package dev.gatun.runtime.store;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One entry, as it is in the store and in a bundle. docs/formats.md has the layout.
 *
 * @param kind a {@link Store.Kind}'s name, or one that another release has
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record StoredEntry(byte[] build, String kind, byte[] key, String name, String target, byte[] content) {
    static final int MOST_BYTES = 64 << 20;
    static final String SUFFIX = ".entry";

    /** GTNE in ASCII. */
    private static final int MAGIC = 0x47544e45;

    private static final int VERSION = 1;
    private static final int HASH_BYTES = 32;
    private static final int MOST_TEXT_CHARS = 1000;

    /** An entry that is whole, but of a version that only a later release can read. */
    static final class LaterVersionException extends IOException {
        LaterVersionException(int version) {
            super("it has the format version " + version + ", of another release");
        }
    }

    /** The name of an entry's file. It has only hex digits and the name of a kind, whatever the entry holds. */
    static String fileName(byte[] build, Store.Kind kind, byte[] key) {
        return fileName(build, kind.name(), key);
    }

    private static String fileName(byte[] build, String kind, byte[] key) {
        HexFormat hex = HexFormat.of();
        return kind + "-" + hex.formatHex(build, 0, 8) + "-" + hex.formatHex(key) + SUFFIX;
    }

    /** The exception's message says what is wrong. */
    static StoredEntry decode(byte[] bytes) throws IOException {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        int end = bytes.length - Integer.BYTES;
        if (end < 2 * Integer.BYTES || in.getInt() != MAGIC) {
            throw new IOException("it is not an entry");
        }
        if (in.getInt(end) != checksum(bytes, end)) {
            throw new IOException("its checksum is wrong");
        }
        int version = in.limit(end).getInt();
        if (version != VERSION) {
            throw new LaterVersionException(version);
        }
        try {
            StoredEntry entry = new StoredEntry(
                    take(in, HASH_BYTES), text(in), take(in, HASH_BYTES), text(in), text(in), take(in, in.getInt()));
            if (in.hasRemaining()) {
                throw new IOException("it goes on after its content");
            }
            return entry;
        } catch (BufferUnderflowException e) {
            throw new IOException("it ends too soon", e);
        }
    }

    byte[] encode() {
        byte[][] texts = {utf8(kind), utf8(name), utf8(target)};
        int end = 3 * Integer.BYTES + 2 * HASH_BYTES + 3 * Character.BYTES + content.length;
        end += texts[0].length + texts[1].length + texts[2].length;
        ByteBuffer out = ByteBuffer.allocate(end + Integer.BYTES);
        out.putInt(MAGIC).putInt(VERSION).put(build);
        out.putChar((char) texts[0].length).put(texts[0]).put(key);
        out.putChar((char) texts[1].length).put(texts[1]);
        out.putChar((char) texts[2].length).put(texts[2]);
        out.putInt(content.length).put(content);
        return out.putInt(checksum(out.array(), end)).array();
    }

    boolean belongsIn(String file) {
        return fileName(build, kind, key).equals(file);
    }

    /** Its kind if this build of Gatun wrote it, and else null. */
    public Store.@Nullable Kind ownKind() {
        for (Store.Kind known : Store.Kind.values()) {
            if (known.name().equals(kind) && Arrays.equals(build, BuildIdentity.own())) {
                return known;
            }
        }
        return null;
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }

    private static byte[] take(ByteBuffer in, int length) {
        if (length < 0 || length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    private static String text(ByteBuffer in) {
        return new String(take(in, in.getChar()), StandardCharsets.UTF_8);
    }

    private static byte[] utf8(String text) {
        return text.substring(0, Math.min(text.length(), MOST_TEXT_CHARS)).getBytes(StandardCharsets.UTF_8);
    }
}
