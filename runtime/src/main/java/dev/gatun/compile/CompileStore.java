package dev.gatun.compile;

import dev.gatun.runtime.store.Bundle;
import dev.gatun.runtime.store.DiskStore;
import dev.gatun.runtime.store.StoredEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/**
 * The files in which devices keep compiled kernels and tuners' picks for later processes. Devices use the store by themselves.
 * This class is for looking into it, and for taking it to another machine:
 *
 * {@snippet :
 * CompileStore.standard().orElseThrow().exportTo(Path.of("service.bundle"));     // after warming up
 * CompileStore.standard().orElseThrow().importFrom(Path.of("service.bundle"));   // on each machine, before opening devices
 * }
 *
 * <p>Every method may be called while other threads and processes use the store. Each throws an {@link IOException} with the
 * reason if the folder is one that other users can write to.
 */
public final class CompileStore {
    private final DiskStore store;

    /** Whether devices can use an entry. */
    public enum State {
        /** It is whole, and this build of Gatun wrote it. */
        USABLE,
        /** It is whole, but only the build that wrote it will use it. */
        OTHER_BUILD,
        /** It is ignored, and replaced when it is next wanted. */
        DAMAGED
    }

    /**
     * One file of the store. Its texts are empty if they cannot be read.
     *
     * @param file where it is
     * @param state whether it is usable
     * @param kind {@code code}, {@code plan} (which spares lifting a lambda) or {@code pick}; later releases may have more
     * @param name the kernel's or the tunable's
     * @param target the hardware that it is for, or empty if that does not matter
     * @param bytes the file's size
     * @param lastUsed when it was last read or written, to within some minutes
     * @param damage what is wrong with a damaged entry, and else empty
     */
    public record Entry(
            Path file,
            State state,
            String kind,
            String name,
            String target,
            long bytes,
            Instant lastUsed,
            String damage) {}

    /**
     * What an import did.
     *
     * @param imported how many entries the store has gained or had replaced
     * @param otherBuild the name of each entry that was left out because another build of Gatun wrote it; those kernels are
     *     compiled again when they are launched
     */
    public record Import(int imported, List<String> otherBuild) {
        /** Copies the list. */
        public Import {
            otherBuild = List.copyOf(otherBuild);
        }
    }

    private CompileStore(DiskStore store) {
        this.store = store;
    }

    /**
     * {@return the store that devices use by default, or empty if there is none} It is in the folder that the environment
     * variable {@code GATUN_CACHE_DIR} names, or else in the user's cache folder. The value {@code off} means none.
     *
     * @throws IllegalArgumentException if {@code GATUN_CACHE_LIMIT} is set to something that is not a size
     */
    public static Optional<CompileStore> standard() {
        return Optional.ofNullable(DiskStore.standard()).map(CompileStore::new);
    }

    /**
     * {@return the store of devices that are opened with {@link dev.gatun.DeviceOptions#withStore(Path)}}
     *
     * @param folder the same folder, which need not exist
     */
    public static CompileStore in(Path folder) {
        return in(folder, DiskStore.USUAL_LIMIT);
    }

    /**
     * {@return the store of devices that are opened with {@link dev.gatun.DeviceOptions#withStore(Path, long)}}
     *
     * @param folder the same folder, which need not exist
     * @param limit the same limit
     * @throws IllegalArgumentException if the limit is negative
     */
    public static CompileStore in(Path folder, long limit) {
        return new CompileStore(DiskStore.in(folder, DiskStore.checkLimit(limit)));
    }

    /** {@return the folder, as an absolute path} */
    public Path folder() {
        return store.root().path();
    }

    /** {@return the bytes that the entries may take, past which the least recently used are removed} */
    public long limit() {
        return store.limit();
    }

    /**
     * {@return every entry, each read and checked}
     *
     * @throws IOException if the folder cannot be read
     */
    public List<Entry> list() throws IOException {
        List<Entry> entries = new ArrayList<>();
        store.forEach(listed -> entries.add(describe(listed)));
        return List.copyOf(entries);
    }

    /**
     * {@return the damaged entries} It changes nothing.
     *
     * @throws IOException if the folder cannot be read
     */
    public List<Entry> verify() throws IOException {
        return list().stream().filter(entry -> entry.state() == State.DAMAGED).toList();
    }

    /**
     * Removes every entry, and no other file. Kernels that are loaded stay so.
     *
     * @return how many there were
     * @throws IOException if one cannot be removed
     */
    public int clear() throws IOException {
        return store.clear();
    }

    /**
     * Removes the entries that are damaged or of another build.
     *
     * @return how many there were
     * @throws IOException if one cannot be removed
     */
    public int clearUnusable() throws IOException {
        int removed = 0;
        for (Entry entry : list()) {
            if (entry.state() != State.USABLE && Files.deleteIfExists(entry.file())) {
                removed++;
            }
        }
        return removed;
    }

    /**
     * Writes the usable entries to one file.
     *
     * @param bundle a new file, or an earlier bundle to replace
     * @return how many entries it has
     * @throws IOException if it cannot be written, or is some other file
     */
    public int exportTo(Path bundle) throws IOException {
        return Bundle.export(store, bundle);
    }

    /**
     * Adds a bundle's entries to this store. <strong>A bundle holds machine code that will be run</strong>, so take one only
     * from where you would take a jar. It cannot write outside the store.
     *
     * @param bundle a file from {@link #exportTo}, of this or any earlier release
     * @return what was imported, and what was left out
     * @throws IOException if the bundle is damaged or over the store's limit, and then nothing is imported; or if the store
     *     cannot be written
     */
    public Import importFrom(Path bundle) throws IOException {
        Bundle.Contents contents = Bundle.importInto(store, bundle);
        return new Import(contents.own(), contents.foreign());
    }

    private static Entry describe(DiskStore.Listed listed) {
        StoredEntry entry = listed.entry();
        String damage = listed.damage();
        return new Entry(
                listed.file(),
                damage != null ? State.DAMAGED : listed.isUsable() ? State.USABLE : State.OTHER_BUILD,
                entry == null ? "" : entry.kind().toLowerCase(Locale.ROOT),
                entry == null ? "" : entry.name(),
                entry == null ? "" : entry.target(),
                listed.bytes(),
                Instant.ofEpochMilli(listed.usedAt()),
                Objects.requireNonNullElse(damage, ""));
    }
}
