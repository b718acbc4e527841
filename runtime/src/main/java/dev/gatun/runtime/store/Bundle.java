package dev.gatun.runtime.store;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A store's entries in one file. docs/formats.md has the layout. A bundle has no file names, so it cannot choose where
 * anything is written, and no compression, so it holds no more than its size.
 */
public final class Bundle {
    /** GTNB in ASCII. */
    private static final int MAGIC = 0x47544e42;

    private static final int VERSION = 1;

    /** How many entries were this build's, and the names of the others. */
    public record Contents(int own, List<String> foreign) {}

    private Bundle() {}

    /** Writes the entries that this build can use, and returns their number. It replaces no file but a bundle. */
    public static int export(DiskStore store, Path file) throws IOException {
        if (Files.exists(file) && !isReplaceable(file)) {
            throw new IOException(file + ": this exists and is not a bundle, so it is not replaced");
        }
        Path folder = file.toAbsolutePath().getParent();
        if (folder == null || !Files.isDirectory(folder)) {
            throw new IOException(file + ": its folder does not exist");
        }
        Path temporary =
                folder.resolve(".gatun-" + Long.toHexString(System.nanoTime()) + PrivateFolder.TEMPORARY_SUFFIX);
        CRC32C crc = new CRC32C();
        int[] count = {0};
        try {
            try (var out = new DataOutputStream(new CheckedOutputStream(
                    new BufferedOutputStream(Files.newOutputStream(temporary, StandardOpenOption.CREATE_NEW)), crc))) {
                out.writeInt(MAGIC);
                out.writeInt(VERSION);
                store.forEach(listed -> {
                    if (listed.isUsable()) {
                        append(out, Objects.requireNonNull(listed.entry()).encode());
                        count[0]++;
                    }
                });
                out.writeInt(0);
                out.writeInt((int) crc.getValue());
            } catch (UncheckedIOException e) {
                throw e.getCause();
            }
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
            return count[0];
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    /** Adds this build's entries to a store, once the whole bundle has been found sound. */
    public static Contents importInto(DiskStore store, Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new IOException(file + (Files.exists(file) ? ": this is not a plain file" : ": no such file"));
        }
        read(store, file, false);
        return read(store, file, true);
    }

    private static Contents read(DiskStore store, Path file, boolean keep) throws IOException {
        CRC32C crc = new CRC32C();
        try (var in =
                new DataInputStream(new CheckedInputStream(new BufferedInputStream(Files.newInputStream(file)), crc))) {
            if (Files.size(file) < Integer.BYTES || in.readInt() != MAGIC) {
                throw new IOException(
                        file + ": this is not a bundle, as gatun cache export writes; if it is compressed, unpack it");
            }
            int version = in.readInt();
            if (version != VERSION) {
                throw new IOException(file + ": this bundle has the format version " + version
                        + ", so it is damaged or needs a later Gatun");
            }
            int own = 0;
            long blocks = 0;
            List<String> foreign = new ArrayList<>();
            for (int length = in.readInt(); length != 0; length = in.readInt()) {
                StoredEntry entry = nextEntry(in, length, file);
                Store.Kind kind = entry == null ? null : entry.ownKind();
                if (entry == null || kind == null) {
                    foreign.add(entry == null ? "(an entry of a later format)" : entry.name());
                    continue;
                }
                own++;
                blocks += DiskStore.blocksOf(length);
                if (blocks > store.keptBlocks()) {
                    throw new IOException(file + ": this bundle does not fit the store's limit of " + store.limit()
                            + " bytes; raise GATUN_CACHE_LIMIT");
                }
                if (keep) {
                    store.put(kind, entry);
                }
            }
            int expected = (int) crc.getValue();
            if (in.readInt() != expected || in.read() >= 0) {
                throw damaged(file, "its checksum is wrong");
            }
            return new Contents(own, foreign);
        } catch (EOFException e) {
            throw damaged(file, "it ends too soon");
        }
    }

    /** Returns null for an entry of a later version. */
    private static @Nullable StoredEntry nextEntry(DataInputStream in, int length, Path file) throws IOException {
        if (length < 0 || length > StoredEntry.MOST_BYTES) {
            throw damaged(file, "an entry has an impossible length");
        }
        byte[] bytes = in.readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException();
        }
        try {
            return StoredEntry.decode(bytes);
        } catch (StoredEntry.LaterVersionException _) {
            return null;
        } catch (IOException e) {
            throw damaged(file, "of one entry, " + e.getMessage());
        }
    }

    private static void append(DataOutputStream out, byte[] entry) {
        try {
            out.writeInt(entry.length);
            out.write(entry);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isReplaceable(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            return false;
        }
        try (var in = new DataInputStream(Files.newInputStream(file))) {
            return Files.size(file) == 0 || (Files.size(file) >= Integer.BYTES && in.readInt() == MAGIC);
        }
    }

    private static IOException damaged(Path file, String how) {
        return new IOException(file + ": this bundle is damaged (" + how + "); copy it again, as a binary file");
    }
}
