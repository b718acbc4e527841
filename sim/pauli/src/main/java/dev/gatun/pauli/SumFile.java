package dev.gatun.pauli;

import dev.gatun.pauli.algebra.Keys;
import dev.gatun.pauli.algebra.Terms;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** The file of a saved sum. docs/formats.md has its layout. */
final class SumFile {
    private static final int MAGIC = 0x47544E50;
    private static final int VERSION = 1;
    private static final int OVERHEAD = 24;

    private SumFile() {}

    /** A pipe is taken for text, since looking would use up its start. */
    static boolean isOne(Path file) throws IOException {
        if (!Files.isRegularFile(file)) return false;
        try (InputStream in = Files.newInputStream(file)) {
            byte[] start = in.readNBytes(Integer.BYTES);
            return start.length == Integer.BYTES && ByteBuffer.wrap(start).getInt() == MAGIC;
        }
    }

    static void write(PauliSum sum, Path file) throws IOException {
        Terms terms = sum.terms(sum.qubits());
        CheckedFile.write(file, out -> {
            out.writeInt(MAGIC);
            out.writeInt(VERSION);
            out.writeInt(sum.qubits());
            out.writeLong(terms.size());
            CheckedFile.writeTerms(terms, out);
        });
    }

    static PauliSum read(Path file) throws IOException {
        long bytes = Files.size(file);
        if (!isOne(file)) throw new PauliFormatException(file, "this is not a saved sum");
        return CheckedFile.read(file, in -> {
            in.readInt();
            CheckedFile.requireVersion(file, in.readInt(), VERSION);
            int qubits = in.readInt();
            long count = in.readLong();
            if (qubits < 1
                    || qubits > Keys.MOST_QUBITS
                    || count < 0
                    || count > bytes
                    || bytes != OVERHEAD + count * Long.BYTES * (Keys.length(qubits) + 1)) {
                throw CheckedFile.damaged(file);
            }
            Terms terms = new Terms(Keys.length(qubits), count);
            CheckedFile.readTerms(file, in, qubits, count, terms::add);
            return new PauliSum(qubits, terms);
        });
    }
}
