package dev.gatun.runtime.store;

import dev.gatun.runtime.threads.Log;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger.Level;
import java.nio.file.AccessMode;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A folder of files that only this user and root can have written, since what is read from it gets executed.
 *
 * <p>The folder must belong to one of those and be writable by nobody else, and no other user may be able to replace a folder
 * on the way to it. Each file is checked too when it is read, in case the folder has been removed and made again. Files are
 * replaced by a rename, so a reader sees a whole one, and a link in a file's place is never followed.
 */
public final class PrivateFolder {
    public static final String VARIABLE = "GATUN_CACHE_DIR";

    static final String TEMPORARY_SUFFIX = ".tmp";

    /** A file is marked as used at most this often, which spares most reads a write. */
    private static final long TOUCH_MILLIS = 600_000;

    // The bits of a Unix mode.
    private static final int TYPE = 0xf000;
    private static final int FOLDER = 0x4000;
    private static final int FILE = 0x8000;
    private static final int STICKY = 0x200;
    private static final int GROUP_WRITES = 0x10;
    private static final int ALL_WRITE = 0x2;

    private static final boolean UNIX =
            FileSystems.getDefault().supportedFileAttributeViews().contains("unix");

    private final Path path;
    private final @Nullable PrivateFolder parent;
    private volatile boolean checked;
    private volatile int user = -1;

    public PrivateFolder(Path path) {
        this(path.toAbsolutePath(), null);
    }

    private PrivateFolder(Path path, @Nullable PrivateFolder parent) {
        this.path = path;
        this.parent = parent;
    }

    /** The folder that {@link #VARIABLE} names, or else Gatun's in the user's cache. Null if that is off, or there is no home. */
    public static @Nullable Path standard() {
        return standard(System.getenv(), System.getProperty("os.name"), System.getProperty("user.home"));
    }

    static @Nullable Path standard(Map<String, String> environment, String system, String home) {
        String named = environment.getOrDefault(VARIABLE, "");
        if (named.equals("off")) {
            return null;
        }
        try {
            // No shell has expanded the tilde in a Dockerfile or a unit file.
            if (!named.isBlank()) {
                return named.startsWith("~/") ? Path.of(home, named.substring(2)) : Path.of(named);
            }
            Path cache = Path.of(
                    environment.getOrDefault(system.startsWith("Windows") ? "LOCALAPPDATA" : "XDG_CACHE_HOME", ""));
            if (!cache.isAbsolute()) {
                Path own = Path.of(environment.getOrDefault("HOME", home));
                cache = own.resolve(system.startsWith("Mac") ? "Library/Caches" : ".cache");
            }
            return cache.isAbsolute() ? cache.resolve("gatun") : null;
        } catch (InvalidPathException e) {
            Log.write(Level.WARNING, "Nothing is stored, since the cache folder's name is not valid here", e);
            return null;
        }
    }

    public Path path() {
        return path;
    }

    /** A folder in this one, which may not be a link. */
    public PrivateFolder child(String name) {
        return new PrivateFolder(path.resolve(name), this);
    }

    /** Returns whether the folder exists, or throws if it is not private. */
    public boolean exists() throws IOException {
        if (!checked && (parent == null || parent.exists()) && path.toFile().exists()) {
            check();
        }
        return checked;
    }

    /** Returns a file's content, or null if there is no such file. Throws if it is longer than {@code most}, or not private. */
    public byte @Nullable [] read(String name, int most) throws IOException {
        return read(name, most, false);
    }

    /** With {@code touch}, the file's time of modification becomes roughly that of its last use. */
    byte @Nullable [] read(String name, int most, boolean touch) throws IOException {
        Path file = path.resolve(name);
        if (!exists()) {
            return null;
        }
        try {
            Map<String, Object> facts = Files.readAttributes(
                    file,
                    UNIX ? "unix:uid,mode,size,lastModifiedTime" : "size,lastModifiedTime",
                    LinkOption.NOFOLLOW_LINKS);
            requirePrivate(file, facts, FILE);
            long size = (Long) Objects.requireNonNull(facts.get("size"));
            if (size > most) {
                throw refusal(file, "it is too long");
            }
            long now = System.currentTimeMillis();
            if (touch
                    && now - ((FileTime) Objects.requireNonNull(facts.get("lastModifiedTime"))).toMillis()
                            > TOUCH_MILLIS) {
                var _ = file.toFile().setLastModified(now);
            }
            // Another process may have replaced it since, so the size is a guess, which saves three system calls.
            try (InputStream in = new FileInputStream(file.toFile())) {
                byte[] bytes = new byte[(int) size + 1];
                int count = in.read(bytes);
                if (count == size) {
                    return Arrays.copyOf(bytes, count);
                }
                ByteArrayOutputStream all = new ByteArrayOutputStream();
                all.write(bytes, 0, Math.max(0, count));
                in.transferTo(all);
                return all.toByteArray();
            }
        } catch (NoSuchFileException removedMeanwhile) {
            return null;
        } catch (FileNotFoundException removedOrForbidden) {
            try {
                file.getFileSystem().provider().checkAccess(file, AccessMode.READ);
            } catch (NoSuchFileException _) {
                // Removed, like one that is back by now.
            }
            return null;
        }
    }

    /** Replaces a file as a whole, and makes the folder if need be. */
    public void write(String name, byte[] content) throws IOException {
        create();
        long unique = ThreadLocalRandom.current().nextLong() ^ System.nanoTime();
        Path temporary = path.resolve(name + "." + Long.toHexString(unique) + TEMPORARY_SUFFIX);
        createFile(temporary);
        try {
            // Not a channel, which an interrupt would close.
            try (var out = new FileOutputStream(temporary.toFile())) {
                out.write(content);
            }
            Files.move(temporary, path.resolve(name), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            var _ = temporary.toFile().delete();
            throw e;
        }
    }

    /** Returns whether there was such a file. */
    public boolean delete(String name) throws IOException {
        return exists() && Files.deleteIfExists(path.resolve(name));
    }

    /** Makes a file longer, also while other processes do, and returns its length. */
    long lengthen(String name, int bytes) throws IOException {
        create();
        Path file = path.resolve(name);
        if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
            Files.deleteIfExists(file);
        }
        try (var out = new FileOutputStream(file.toFile(), true)) {
            out.write(new byte[bytes]);
        }
        return file.toFile().length();
    }

    /** The names of what is in the folder, sorted. */
    List<String> names() throws IOException {
        if (!exists() || !path.toFile().exists()) {
            return List.of();
        }
        String[] names = path.toFile().list();
        if (names == null) {
            throw refusal(path, "it cannot be listed");
        }
        Arrays.sort(names);
        return List.of(names);
    }

    /** Checks again each time, since the folder may be another one by now. */
    private void create() throws IOException {
        if (parent != null) {
            parent.create();
        }
        if (!path.toFile().exists()) {
            if (UNIX) {
                Files.createDirectories(
                        path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            } else {
                Files.createDirectories(path);
            }
        }
        check();
    }

    private static void createFile(Path file) throws IOException {
        if (UNIX) {
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-r--r--")));
        } else {
            Files.createFile(file);
        }
    }

    private void check() throws IOException {
        checked = false;
        if (!UNIX) {
            if (!path.toRealPath()
                    .startsWith(Path.of(System.getProperty("user.home")).toRealPath())) {
                throw refusal(path, "on this system only a folder in the user's home is known to be private");
            }
        } else if (parent != null) {
            requirePrivate(path, factsOf(path), FOLDER);
        } else {
            Path real = path.toRealPath();
            requirePrivate(real, factsOf(real), FOLDER);
            requireFixedWay(real);
            if (!real.equals(path)) {
                requireFixedWay(path);
            }
        }
        checked = true;
    }

    /** In a sticky folder, such as /tmp, only a file's owner can replace it. */
    private void requireFixedWay(Path end) throws IOException {
        for (Path step = end; step != null; step = step.getParent()) {
            Map<String, Object> facts = factsOf(step);
            int mode = number(facts, "mode");
            if (!isTrusted(number(facts, "uid"))) {
                throw refusal(path, step + " belongs to another user");
            }
            if ((mode & TYPE) == FOLDER && (mode & (ALL_WRITE | STICKY)) == ALL_WRITE) {
                throw refusal(path, "any user can write to " + step);
            }
        }
    }

    private void requirePrivate(Path file, Map<String, Object> facts, int type) throws IOException {
        if (!UNIX) {
            return;
        }
        int mode = number(facts, "mode");
        if ((mode & TYPE) != type) {
            throw refusal(file, type == FILE ? "it is not a plain file" : "it is not a plain folder");
        }
        if (!isTrusted(number(facts, "uid"))) {
            throw refusal(file, "it belongs to another user");
        }
        if ((mode & (GROUP_WRITES | ALL_WRITE)) != 0) {
            throw refusal(file, "other users can write to it, which chmod go-w would stop");
        }
    }

    /** Java has no call for the user's number, but the user owns the process's folder on Linux, and a new file anywhere. */
    private boolean isTrusted(int owner) throws IOException {
        if (owner != 0 && user <= 0) {
            Path own = Path.of("/proc/self/stat");
            user = Files.exists(own) ? number(factsOf(own), "uid") : 0;
            if (user == 0) {
                Path probe = Files.createTempFile("gatun", null);
                user = number(factsOf(probe), "uid");
                Files.delete(probe);
            }
        }
        return owner == 0 || owner == user;
    }

    private static Map<String, Object> factsOf(Path file) throws IOException {
        return Files.readAttributes(file, "unix:uid,mode", LinkOption.NOFOLLOW_LINKS);
    }

    private static int number(Map<String, Object> facts, String name) {
        return (Integer) Objects.requireNonNull(facts.get(name));
    }

    private static IOException refusal(Path file, String reason) {
        return new IOException(file + " is not used: " + reason);
    }
}
