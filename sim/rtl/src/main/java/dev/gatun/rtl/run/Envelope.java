package dev.gatun.rtl.run;

import dev.gatun.lanes.InvalidImageException;
import dev.gatun.rtl.netlist.Unpacker;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.UUID;
import java.util.zip.CRC32C;

/** What the simulator's files have around their content: four letters, a version, and at the end a checksum. */
public enum Envelope {
    IMAGE("GTNR", "an RTL image"),
    CHECKPOINT("GTNC", "a checkpoint");

    private static final int VERSION = 1;
    private static final int HEADER_BYTES = 8;

    private final String letters;
    private final String title;

    Envelope(String letters, String title) {
        this.letters = letters;
        this.title = title;
    }

    /** Whether a file starts as one of this kind does. */
    public boolean starts(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(letters.length()), StandardCharsets.US_ASCII).equals(letters);
        }
    }

    /** A regular file is replaced as a whole or not at all. */
    public void write(Path file, byte[] content) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(HEADER_BYTES + content.length + Integer.BYTES);
        bytes.put(letters.getBytes(StandardCharsets.US_ASCII))
                .putInt(VERSION)
                .put(content)
                .putInt(checksum(bytes.array()));
        if (!Files.isRegularFile(file)) {
            Files.write(file, bytes.array());
            return;
        }
        Path target = file.toRealPath();
        Path partial = target.resolveSibling("." + UUID.randomUUID());
        try {
            Files.move(Files.write(partial, bytes.array()), target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    public Unpacker read(Path file) throws IOException {
        if (!starts(file) || Files.size(file) > Integer.MAX_VALUE - 8) throw refusal(file, "it is not " + title);
        byte[] bytes = Files.readAllBytes(file);
        int end = bytes.length - Integer.BYTES;
        if (end < HEADER_BYTES || ByteBuffer.wrap(bytes).getInt(end) != checksum(bytes))
            throw refusal(file, "it is cut short or damaged: its checksum is wrong");
        int version = ByteBuffer.wrap(bytes).getInt(letters.length());
        if (version != VERSION) throw refusal(file, "it has the format version " + version + ", of a later release");
        return new Unpacker(Arrays.copyOfRange(bytes, HEADER_BYTES, end));
    }

    public static InvalidImageException refusal(Path file, String problem) {
        return new InvalidImageException(file + " is refused: " + problem);
    }

    private static int checksum(byte[] whole) {
        CRC32C crc = new CRC32C();
        crc.update(whole, 0, whole.length - Integer.BYTES);
        return (int) crc.getValue();
    }
}
