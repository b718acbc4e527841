package dev.gatun.pauli;

import dev.gatun.pauli.algebra.Keys;
import dev.gatun.pauli.algebra.Terms;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UTFDataFormatException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import java.util.function.ObjDoubleConsumer;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;

/** A binary file that ends with the CRC-32C of all before it, and that appears whole or not at all. */
final class CheckedFile {
    /** The name of a file that is being written. */
    static final String DRAFT = "\\.gatun-[-0-9a-f]+\\.part";

    private static final int BUFFER = 1 << 16;

    interface Writing {
        void to(DataOutputStream out) throws IOException;
    }

    interface Reading<T> {
        T from(DataInputStream in) throws IOException;
    }

    private CheckedFile() {}

    static void write(Path file, Writing content) throws IOException {
        Path target = Files.exists(file) ? file.toRealPath() : file;
        if (Files.exists(target) && !Files.isRegularFile(target)) {
            throw new FileSystemException(file.toString(), null, "it is not a regular file");
        }
        Path draft = target.resolveSibling(".gatun-" + UUID.randomUUID() + ".part");
        try {
            try (FileChannel channel =
                    FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                CRC32C crc = new CRC32C();
                DataOutputStream out = new DataOutputStream(new BufferedOutputStream(
                        new CheckedOutputStream(Channels.newOutputStream(channel), crc), BUFFER));
                content.to(out);
                out.flush();
                out.writeInt((int) crc.getValue());
                out.flush();
                channel.force(false);
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            keepName(target);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** A new name outlives a power cut only once its folder is on the disk. */
    private static void keepName(Path file) {
        try (FileChannel folder = FileChannel.open(file.toAbsolutePath().resolveSibling("."))) {
            folder.force(true);
        } catch (IOException unsupported) {
            // Not every system can open a folder. The file is whole all the same.
        }
    }

    /** The reading must take all but the checksum. */
    static <T> T read(Path file, Reading<T> content) throws IOException {
        CRC32C crc = new CRC32C();
        try (DataInputStream in = new DataInputStream(
                new CheckedInputStream(new BufferedInputStream(Files.newInputStream(file), BUFFER), crc))) {
            T value = content.from(in);
            if ((int) crc.getValue() != in.readInt() || in.read() >= 0) throw damaged(file);
            return value;
        } catch (EOFException | UTFDataFormatException e) {
            throw damaged(file);
        }
    }

    static void writeTerms(Terms terms, DataOutputStream out) throws IOException {
        ByteBuffer term = ByteBuffer.allocate(Long.BYTES * (terms.length() + 1));
        for (int k = 0; k < terms.size(); k++) {
            term.clear();
            for (int w = 0; w < terms.length(); w++) term.putLong(terms.keys()[k * terms.length() + w]);
            out.write(term.putDouble(terms.value(k)).array());
        }
    }

    /** Hands each term to an action, which must not keep the key. */
    static void readTerms(Path file, DataInputStream in, int qubits, long count, ObjDoubleConsumer<long[]> action)
            throws IOException {
        long[] key = new long[Keys.length(qubits)];
        long beyond = qubits % Long.SIZE == 0 ? 0 : -1L << qubits;
        ByteBuffer term = ByteBuffer.allocate(Long.BYTES * (key.length + 1));
        for (long k = 0; k < count; k++) {
            in.readFully(term.clear().array());
            for (int w = 0; w < key.length; w++) key[w] = term.getLong();
            double value = term.getDouble();
            if (((key[key.length - 2] | key[key.length - 1]) & beyond) != 0 || !Double.isFinite(value))
                throw damaged(file);
            action.accept(key, value);
        }
    }

    static void requireVersion(Path file, int found, int known) {
        if (found != known) {
            throw new PauliFormatException(
                    file, "the file has version " + found + " of its format, and this release reads version " + known);
        }
    }

    static PauliFormatException damaged(Path file) {
        return new PauliFormatException(file, "the file is damaged or cut short");
    }
}
