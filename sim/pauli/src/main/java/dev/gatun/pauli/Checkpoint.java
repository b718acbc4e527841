package dev.gatun.pauli;

import dev.gatun.pauli.algebra.Keys;
import dev.gatun.pauli.algebra.Terms;
import dev.gatun.pauli.store.Store;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A propagation at one gate, in a folder that all ranks see. docs/formats.md has the layout.
 *
 * <p>Each rank writes its <em>part</em> into a new <em>generation</em>, a folder of its own. Once all are whole, rank 0 replaces the
 * <em>manifest</em>, which names the generation, and only then deletes the others. So a crash at any moment leaves one whole checkpoint, or none.
 *
 * @param trip the fingerprint of the circuit and the direction
 * @param counts the terms of each part
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Checkpoint(
        long generation,
        int qubits,
        long trip,
        String policy,
        Progress progress,
        Frame frame,
        long[][] rows,
        long[] counts) {
    private static final int MANIFEST_MAGIC = 0x47544E4B;
    private static final int PART_MAGIC = 0x47544E51;
    private static final int VERSION = 1;
    private static final String MANIFEST = "checkpoint";
    private static final String GENERATION = "parts-[0-9a-f]{16}";
    private static final int PIECE = 1 << 18;

    /** All ranks call this. */
    static void write(Path folder, Partition partition, Trip trip, long fingerprint, Truncation policy) {
        Team team = partition.team();
        long[][] all = team.agree(partition.store().size(), new SplittableRandom().nextLong() ^ System.nanoTime());
        long[] counts = Arrays.stream(all).mapToLong(part -> part[0]).toArray();
        Checkpoint checkpoint = new Checkpoint(
                all[0][1],
                partition.qubits(),
                fingerprint,
                policy.toString(),
                trip.progress(),
                partition.frame(),
                partition.rows(),
                counts);
        try {
            Files.createDirectories(checkpoint.parts(folder));
            checkpoint.writePart(folder, team.rank(), partition.store());
            team.agree();
            if (team.rank() == 0) checkpoint.publish(folder);
        } catch (IOException e) {
            throw new UncheckedIOException("The checkpoint cannot be written in " + folder + ": " + e, e);
        }
    }

    /** Throws if it is of another run. All ranks call this. */
    static Optional<Checkpoint> find(Path folder, Partition partition, Trip trip, Truncation policy) {
        try {
            Checkpoint found = Files.notExists(folder.resolve(MANIFEST)) ? null : read(folder);
            partition
                    .team()
                    .requireSame("views of the checkpoint's folder", () -> found == null ? 0 : found.generation);
            if (found != null) found.requireOf(folder, partition, trip, policy);
            return Optional.ofNullable(found);
        } catch (IOException e) {
            throw new UncheckedIOException(folder + " cannot be read: " + e, e);
        }
    }

    private static Checkpoint read(Path folder) throws IOException {
        Path file = folder.resolve(MANIFEST);
        return CheckedFile.read(file, in -> {
            if (in.readInt() != MANIFEST_MAGIC) throw new PauliFormatException(file, "this is not a checkpoint");
            CheckedFile.requireVersion(file, in.readInt(), VERSION);
            long generation = in.readLong();
            int qubits = in.readInt();
            int count = in.readInt();
            if (qubits < 1 || qubits > Keys.MOST_QUBITS || count < 0 || count > 30 || 1L << count > Files.size(file)) {
                throw CheckedFile.damaged(file);
            }
            long trip = in.readLong();
            String policy = in.readUTF();
            Progress progress = new Progress(in.readInt(), in.readInt(), in.readLong(), in.readLong(), in.readDouble());
            Frame frame = new Frame(Keys.length(qubits), in.readLong());
            frame.gates = in.readLong();
            long[][] rows = new long[count][frame.reach.length];
            long[] counts = new long[1 << count];
            for (long[] array : arrays(frame, rows, counts)) {
                for (int k = 0; k < array.length; k++) array[k] = in.readLong();
            }
            return new Checkpoint(generation, qubits, trip, policy, progress, frame, rows, counts);
        });
    }

    private void requireOf(Path folder, Partition partition, Trip wanted, Truncation wantedPolicy) {
        String other = qubits != partition.qubits() || frame.origin != partition.frame().origin
                ? "another observable"
                : trip != wanted.fingerprint()
                        ? "another circuit"
                        : policy.equals(wantedPolicy.toString()) ? null : "the truncation " + policy;
        if (other != null)
            throw new IllegalArgumentException("The checkpoint in " + folder + " is of a run with " + other);
    }

    /** Loads a rank's terms. Its first rows are this checkpoint's, so it reads only the parts whose numbers end as its rank does. */
    boolean loadInto(Path folder, Partition partition) {
        int rank = partition.team().rank();
        int step = Math.min(counts.length, partition.team().size());
        long expected = 0;
        for (int part = rank % step; part < counts.length; part += step) expected += counts[part];
        partition.load(
                Partitioning.continued(rows, partition.rows(), qubits),
                frame.copy(),
                expected / (partition.team().size() / step),
                sink -> {
                    for (int part = rank % step; part < counts.length; part += step) readPart(folder, part, sink);
                });
        return true;
    }

    private static List<long[]> arrays(Frame frame, long[][] rows, long[] counts) {
        List<long[]> arrays = new ArrayList<>(List.of(frame.reach, frame.tableau.rows(), counts));
        Collections.addAll(arrays, rows);
        return arrays;
    }

    private Path parts(Path folder) {
        return folder.resolve("parts-" + HexFormat.of().toHexDigits(generation));
    }

    private Path part(Path folder, int rank) {
        return parts(folder).resolve(String.valueOf(rank));
    }

    private void writePart(Path folder, int rank, Store store) throws IOException {
        CheckedFile.write(part(folder, rank), out -> {
            out.writeInt(PART_MAGIC);
            out.writeLong(generation);
            out.writeInt(rank);
            for (int piece = 0; piece < store.pieces(); piece++) CheckedFile.writeTerms(store.piece(piece), out);
        });
    }

    private void readPart(Path folder, int rank, Consumer<Terms> sink) {
        Path file = part(folder, rank);
        try {
            CheckedFile.read(file, in -> {
                if (in.readInt() != PART_MAGIC || in.readLong() != generation || in.readInt() != rank)
                    throw CheckedFile.damaged(file);
                for (long left = counts[rank]; left > 0; left -= PIECE) {
                    Terms piece = new Terms(Keys.length(qubits), Math.min(left, PIECE));
                    CheckedFile.readTerms(file, in, qubits, Math.min(left, PIECE), piece::add);
                    sink.accept(piece);
                }
                return true;
            });
        } catch (NoSuchFileException e) {
            throw new PauliFormatException(file, "this part of the checkpoint is missing");
        } catch (IOException e) {
            throw new UncheckedIOException(file + " cannot be read: " + e, e);
        }
    }

    private void publish(Path folder) throws IOException {
        for (int rank = 0; rank < counts.length; rank++) {
            if (!Files.exists(part(folder, rank))) {
                throw new IOException(
                        "rank 0 does not see the part of rank " + rank + ". All ranks must share the folder.");
            }
        }
        CheckedFile.write(folder.resolve(MANIFEST), out -> {
            out.writeInt(MANIFEST_MAGIC);
            out.writeInt(VERSION);
            out.writeLong(generation);
            out.writeInt(qubits);
            out.writeInt(rows.length);
            out.writeLong(trip);
            out.writeUTF(policy);
            out.writeInt(progress.gatesApplied());
            out.writeInt(progress.gates());
            out.writeLong(progress.terms());
            out.writeLong(progress.peakTerms());
            out.writeDouble(progress.droppedNorm());
            out.writeLong(frame.origin);
            out.writeLong(frame.gates);
            for (long[] array : arrays(frame, rows, counts)) {
                for (long word : array) out.writeLong(word);
            }
        });
        for (Path other : list(folder, GENERATION)) {
            if (other.equals(parts(folder)) || !Files.isDirectory(other, LinkOption.NOFOLLOW_LINKS)) continue;
            for (Path file : list(other, "\\d+|" + CheckedFile.DRAFT)) Files.delete(file);
            if (list(other, ".*").isEmpty()) Files.delete(other);
        }
    }

    private static List<Path> list(Path folder, String pattern) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> String.valueOf(file.getFileName()).matches(pattern))
                    .toList();
        }
    }
}
