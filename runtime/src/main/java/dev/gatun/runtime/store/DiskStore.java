package dev.gatun.runtime.store;

import dev.gatun.jit.ir.Digest;
import dev.gatun.runtime.threads.Background;
import dev.gatun.runtime.threads.Log;
import java.io.File;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A store with a file for each entry, which any number of processes may share without a lock.
 *
 * <p>Listing the folder at each write, or at each process's first, would be slow. So writers add a byte for each block to a
 * <em>tally</em> file. Whoever brings that to an eighth of the limit trims the store to the other seven.
 */
public final class DiskStore implements Store {
    public static final long USUAL_LIMIT = 512L << 20;

    private static final String LIMIT_VARIABLE = "GATUN_CACHE_LIMIT";
    private static final String TALLY = "tally";
    private static final int BLOCK_BYTES = 4096;
    private static final int TALLY_DIVISOR = 8;

    /** No write takes this long, so an older temporary file is a dead process's. */
    private static final long STALE_MILLIS = 3_600_000;

    private static final Map<List<Object>, DiskStore> OPEN = new ConcurrentHashMap<>();

    private final PrivateFolder root;
    private final PrivateFolder entries;
    private final long limit;
    private volatile boolean warned;

    /**
     * What a file holds. An entry of a later version has neither an entry nor a damage.
     *
     * @param usedAt roughly when it was last read or written, in milliseconds of the epoch
     */
    public record Listed(
            Path file,
            long bytes,
            long usedAt,
            @Nullable StoredEntry entry,
            @Nullable String damage) {
        public boolean isUsable() {
            return entry != null && entry.ownKind() != null;
        }
    }

    private record Aged(File file, long usedAt, long blocks) {}

    /** Does what the first read would, while the device opens. */
    private record Preparation(DiskStore store) implements Runnable {
        @Override
        public void run() {
            byte[] key = Digest.of("");
            byte[] build = BuildIdentity.own();
            if (build != null) {
                new StoredEntry(build, "", key, "", "", key).encode();
                store.read(Kind.CODE, key);
            }
        }
    }

    private DiskStore(Path folder, long limit) {
        this.root = new PrivateFolder(folder);
        this.entries = root.child("store");
        this.limit = limit;
    }

    /** Equal arguments give the same object. Nothing is made on disk before the first write. */
    public static DiskStore in(Path folder, long limit) {
        List<Object> key = List.of(folder.toAbsolutePath(), limit);
        DiskStore made = new DiskStore(folder, limit);
        DiskStore known = OPEN.putIfAbsent(key, made);
        if (known != null) {
            return known;
        }
        Background.start("gatun-store", new Preparation(made));
        return made;
    }

    /** The store that the environment asks for, or null if it is off. */
    public static @Nullable DiskStore standard() {
        Path folder = PrivateFolder.standard();
        return folder == null ? null : in(folder, parseLimit(System.getenv(LIMIT_VARIABLE)));
    }

    public static long checkLimit(long limit) {
        if (limit < 0) {
            throw new IllegalArgumentException("The limit on the store must not be negative: " + limit);
        }
        return limit;
    }

    static long parseLimit(@Nullable String text) {
        if (text == null || text.isBlank()) {
            return USUAL_LIMIT;
        }
        String size = text.strip().toUpperCase(Locale.ROOT);
        if (!size.matches("[0-9]{1,18}|[0-9]{1,9} ?[KMG](I?B)?")) {
            throw new IllegalArgumentException(
                    LIMIT_VARIABLE + ": \"" + text + "\" is not a size, such as 1000000, 200M or 2G");
        }
        String unit = size.replaceAll("[^KMG]", "");
        return Long.parseLong(size.replaceAll("[^0-9]", "")) << (unit.isEmpty() ? 0 : 10 * (1 + "KMG".indexOf(unit)));
    }

    /** The folder around the entries' own, where other files may be kept. They do not count towards the limit. */
    public PrivateFolder root() {
        return root;
    }

    public long limit() {
        return limit;
    }

    @Override
    public byte @Nullable [] read(Kind kind, byte[] key) {
        byte[] build = BuildIdentity.own();
        if (build == null) {
            return null;
        }
        String file = StoredEntry.fileName(build, kind, key);
        try {
            byte[] bytes = entries.read(file, StoredEntry.MOST_BYTES, true);
            if (bytes == null) {
                return null;
            }
            StoredEntry entry = StoredEntry.decode(bytes);
            if (entry.ownKind() != kind || !Arrays.equals(entry.key(), key)) {
                throw new IOException("it is another entry's copy");
            }
            return entry.content();
        } catch (IOException | RuntimeException e) {
            log("cannot give " + file, e);
            return null;
        }
    }

    @Override
    public boolean write(Kind kind, byte[] key, String name, String target, byte[] content) {
        byte[] build = BuildIdentity.own();
        try {
            return build != null && put(kind, new StoredEntry(build, kind.name(), key, name, target, content));
        } catch (IOException | RuntimeException e) {
            log("cannot keep " + name, e);
            return false;
        }
    }

    /** Reads and checks every entry in turn, without counting that as a use. */
    public void forEach(Consumer<Listed> action) throws IOException {
        for (String name : entries.names()) {
            if (!name.endsWith(StoredEntry.SUFFIX)) {
                continue;
            }
            Path file = entries.path().resolve(name);
            StoredEntry entry = null;
            String damage = null;
            try {
                byte[] bytes = entries.read(name, StoredEntry.MOST_BYTES);
                if (bytes == null) {
                    continue;
                }
                StoredEntry decoded = StoredEntry.decode(bytes);
                if (!decoded.belongsIn(name)) {
                    throw new IOException("it is another entry's copy");
                }
                entry = decoded;
            } catch (StoredEntry.LaterVersionException _) {
                // That release may share this folder.
            } catch (IOException e) {
                damage = e.getMessage();
            }
            action.accept(new Listed(file, file.toFile().length(), file.toFile().lastModified(), entry, damage));
        }
    }

    /** Removes every entry and temporary file, but nothing else, and returns the number of entries. */
    public int clear() throws IOException {
        int removed = 0;
        for (String name : entries.names()) {
            boolean entry = name.endsWith(StoredEntry.SUFFIX);
            if (entry || isTemporary(name) || name.equals(TALLY)) {
                removed += entries.delete(name) && entry ? 1 : 0;
            }
        }
        return removed;
    }

    /** Returns false if the entry alone is over the limit. */
    boolean put(Kind kind, StoredEntry entry) throws IOException {
        byte[] bytes = entry.encode();
        long blocks = blocksOf(bytes.length);
        if (bytes.length > StoredEntry.MOST_BYTES || blocks > keptBlocks()) {
            return false;
        }
        // First, so that it counts even if this process dies, and so that trimming may make room on a full disk.
        if (entries.lengthen(TALLY, (int) blocks) > limit / BLOCK_BYTES / TALLY_DIVISOR) {
            entries.delete(TALLY);
            trim(keptBlocks() - blocks);
        }
        entries.write(StoredEntry.fileName(entry.build(), kind, entry.key()), bytes);
        return true;
    }

    /** How many blocks are sure not to be trimmed. */
    long keptBlocks() {
        return limit / BLOCK_BYTES - limit / BLOCK_BYTES / TALLY_DIVISOR;
    }

    static long blocksOf(long bytes) {
        return Math.ceilDiv(bytes, BLOCK_BYTES);
    }

    private void trim(long blocks) throws IOException {
        List<Aged> files = new ArrayList<>();
        for (String name : entries.names()) {
            File file = entries.path().resolve(name).toFile();
            if (name.endsWith(StoredEntry.SUFFIX)) {
                files.add(new Aged(file, file.lastModified(), blocksOf(file.length())));
            } else if (isTemporary(name) && System.currentTimeMillis() - file.lastModified() > STALE_MILLIS) {
                var _ = file.delete();
            }
        }
        files.sort(Comparator.comparingLong(Aged::usedAt).reversed());
        long kept = 0;
        for (Aged aged : files) {
            kept += aged.blocks();
            if (kept > blocks) {
                var _ = aged.file().delete();
            }
        }
    }

    private static boolean isTemporary(String name) {
        return name.endsWith(PrivateFolder.TEMPORARY_SUFFIX) && name.contains(StoredEntry.SUFFIX + ".");
    }

    /** A store that is broken would otherwise warn at every kernel. */
    private void log(String what, Exception cause) {
        Level level = warned ? Level.DEBUG : Level.WARNING;
        warned = true;
        String reason = cause.getClass() == IOException.class ? cause.getMessage() : cause.toString();
        Log.write(level, "The store in " + root.path() + " " + what + ", which only costs time: " + reason);
    }
}
