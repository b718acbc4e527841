package dev.gatun.runtime.store;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.jit.ir.Digest;
import dev.gatun.runtime.store.Store.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskStoreTest {
    private static final byte[] KEY = Digest.of("key");
    private static final byte[] CONTENT = {1, 2, 3, 4, 5};

    @TempDir
    Path folder;

    private DiskStore store() {
        return DiskStore.in(folder.resolve("cache"), DiskStore.USUAL_LIMIT);
    }

    private static Path keep(DiskStore store, byte[] key, byte[] content) {
        assertTrue(store.write(Kind.CODE, key, "kernel", "target", content));
        return store.root().path().resolve("store").resolve(StoredEntry.fileName(BuildIdentity.own(), Kind.CODE, key));
    }

    private static void chmod(Path file, String mode) throws IOException {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
    }

    private static void assertUnused(DiskStore store, String reason) {
        assertNull(store.read(Kind.CODE, KEY));
        assertFalse(store.write(Kind.CODE, KEY, "kernel", "", CONTENT));
        String message = assertThrows(IOException.class, store::clear).getMessage();
        assertTrue(message.contains(reason), message);
    }

    @Test
    void anEntryIsFoundByItsKindAndKeyInAFolderThatTheFirstWriteMakes() throws IOException {
        assertNull(store().read(Kind.CODE, KEY));
        assertFalse(Files.exists(folder.resolve("cache")));
        keep(store(), KEY, new byte[9]);
        keep(store(), KEY, CONTENT);
        assertArrayEquals(CONTENT, store().read(Kind.CODE, KEY));
        assertNull(store().read(Kind.PLAN, KEY));
        assertNull(store().read(Kind.CODE, Digest.of("other")));
        assertEquals(
                "rwx------", PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("cache"))));
        assertSame(store(), store());
    }

    @Test
    void anInterruptedThreadStillReadsAndWrites() {
        Thread.currentThread().interrupt();
        try {
            keep(store(), KEY, CONTENT);
            assertArrayEquals(CONTENT, store().read(Kind.CODE, KEY));
        } finally {
            assertTrue(Thread.interrupted());
        }
    }

    @Test
    void everyTruncationAndEveryFlippedBitIsAMiss() throws IOException {
        Path file = keep(store(), KEY, CONTENT);
        byte[] whole = Files.readAllBytes(file);
        for (int length = 0; length < whole.length; length++) {
            Files.write(file, Arrays.copyOf(whole, length));
            assertNull(store().read(Kind.CODE, KEY), "length " + length);
        }
        for (int bit = 0; bit < 8 * whole.length; bit++) {
            byte[] flipped = whole.clone();
            flipped[bit / 8] ^= (byte) (1 << (bit % 8));
            Files.write(file, flipped);
            assertNull(store().read(Kind.CODE, KEY), "bit " + bit);
        }
        keep(store(), KEY, CONTENT);
        assertArrayEquals(CONTENT, store().read(Kind.CODE, KEY));
    }

    @Test
    void aWholeEntryOfAnotherKeyKindOrBuildIsAMiss() throws IOException {
        Path file = keep(store(), KEY, CONTENT);
        byte[] nearBuild = BuildIdentity.own().clone();
        nearBuild[31]++;
        for (StoredEntry foreign : List.of(
                new StoredEntry(BuildIdentity.own(), "CODE", Digest.of("other"), "", "", CONTENT),
                new StoredEntry(BuildIdentity.own(), "PLAN", KEY, "", "", CONTENT),
                new StoredEntry(nearBuild, "CODE", KEY, "", "", CONTENT))) {
            Files.write(file, foreign.encode());
            assertNull(store().read(Kind.CODE, KEY));
        }
    }

    @Test
    void aFolderThatOthersCanWriteOrReplaceIsNotUsed() throws IOException {
        for (String mode : List.of("rwxrwx---", "rwx---rwx")) {
            Path shared = Files.createDirectory(folder.resolve(mode));
            chmod(shared, mode);
            assertUnused(DiskStore.in(shared, 1 << 20), "other users can write");
            assertEquals(List.of(), List.of(shared.toFile().list()));
        }
        Path inner = Files.createDirectory(folder.resolve("rwx---rwx/inner"));
        chmod(inner, "rwx------");
        assertUnused(DiskStore.in(inner, 1 << 20), "any user can write");
    }

    @Test
    void aFileThatAnotherUserCouldHaveWrittenIsAMiss() throws IOException {
        Path file = keep(store(), KEY, CONTENT);
        chmod(file, "rw-r--rw-");
        assertNull(store().read(Kind.CODE, KEY));
        chmod(file, "rw-r--r--");
        assertArrayEquals(CONTENT, store().read(Kind.CODE, KEY));
        // Only root can give a file away.
        if (Files.getAttribute(file, "unix:uid").equals(0)) {
            Files.setAttribute(file, "unix:uid", 4242);
            assertNull(store().read(Kind.CODE, KEY));
            Path theirs = Files.setAttribute(Files.createDirectory(folder.resolve("theirs")), "unix:uid", 4242);
            assertUnused(DiskStore.in(theirs, 1 << 20), "another user");
        }
    }

    @Test
    void aLinkInsideTheStoreIsNeverFollowedButTheUsersLinkToItIs() throws IOException {
        Path file = keep(store(), KEY, CONTENT);
        Path outside = Files.move(file, folder.resolve("outside"));
        byte[] before = Files.readAllBytes(outside);
        Files.createSymbolicLink(file, outside);
        Files.delete(file.resolveSibling("tally"));
        Files.createSymbolicLink(file.resolveSibling("tally"), outside);
        assertNull(store().read(Kind.CODE, KEY));
        keep(store(), KEY, new byte[1]);
        assertArrayEquals(before, Files.readAllBytes(outside));

        Path link = Files.createSymbolicLink(folder.resolve("link"), folder.resolve("cache"));
        assertArrayEquals(new byte[1], DiskStore.in(link, 1 << 20).read(Kind.CODE, KEY));

        Path other = Files.createDirectory(folder.resolve("other"));
        chmod(other, "rwx------");
        Files.createSymbolicLink(other.resolve("store"), file.getParent());
        assertUnused(DiskStore.in(other, 1 << 20), "not a plain folder");
    }

    @Test
    void aStoreThatCannotBeWrittenStillGivesWhatItHas() throws IOException {
        Path file = keep(store(), KEY, CONTENT);
        chmod(file.getParent(), "r-x------");
        assertArrayEquals(CONTENT, store().read(Kind.CODE, KEY));
        assertEquals(Files.isWritable(file.getParent()), store().write(Kind.PLAN, KEY, "", "", CONTENT));
        chmod(file.getParent(), "rwx------");
        // Not even root can make these.
        for (Path impossible : List.of(Path.of("/proc/gatun"), file.resolve("below a file"))) {
            assertFalse(DiskStore.in(impossible, 1 << 20).write(Kind.CODE, KEY, "", "", CONTENT));
            assertNull(DiskStore.in(impossible, 1 << 20).read(Kind.CODE, KEY));
        }
    }

    @Test
    void theLimitHoldsAndTheLeastRecentlyUsedGoFirst() throws IOException {
        long limit = 64 * 4096;
        DiskStore store = DiskStore.in(folder, limit);
        Path favourite = keep(store, KEY, CONTENT);
        Path stale = Files.createFile(Path.of(favourite + ".1.tmp"));
        Path fresh = Files.createFile(Path.of(favourite + ".2.tmp"));
        Path unrelated = Files.createFile(favourite.resolveSibling("notes.tmp"));
        for (Path old : List.of(stale, unrelated)) Files.setLastModifiedTime(old, FileTime.fromMillis(0));
        for (int k = 0; k < 200; k++) {
            Files.setLastModifiedTime(keep(store, Digest.of("" + k), new byte[7000]), FileTime.fromMillis(1000L * k));
            Files.setLastModifiedTime(favourite, FileTime.fromMillis(0));
            assertArrayEquals(CONTENT, store.read(Kind.CODE, KEY));
            long[] total = {0};
            store.forEach(listed -> total[0] += listed.bytes());
            assertTrue(total[0] <= limit, total[0] + " bytes after " + k);
        }
        assertNull(store.read(Kind.CODE, Digest.of("150")));
        assertNotNull(store.read(Kind.CODE, Digest.of("180")));
        assertEquals(List.of(false, true), List.of(Files.exists(stale), Files.exists(fresh)));
        assertFalse(store.write(Kind.CODE, KEY, "too large", "", new byte[(int) limit]));
        store.clear();
        assertEquals(
                List.of("notes.tmp"), List.of(unrelated.getParent().toFile().list()));
    }

    @Test
    void theEnvironmentChoosesFolderAndLimit() {
        assertEquals(
                Path.of("/h/.cache/gatun"),
                PrivateFolder.standard(Map.of("XDG_CACHE_HOME", "relative"), "Linux", "/h"));
        assertEquals(Path.of("/x/gatun"), PrivateFolder.standard(Map.of("XDG_CACHE_HOME", "/x"), "Linux", "/h"));
        assertEquals(Path.of("/h/Library/Caches/gatun"), PrivateFolder.standard(Map.of(), "Mac OS X", "/h"));
        assertEquals(Path.of("/h/c"), PrivateFolder.standard(Map.of("GATUN_CACHE_DIR", "~/c"), "Linux", "/h"));
        assertNull(PrivateFolder.standard(Map.of("GATUN_CACHE_DIR", "off"), "Linux", "/h"));
        assertNull(PrivateFolder.standard(Map.of(), "Linux", "?"));
        assertEquals(
                List.of(1000L, 200L << 20, 2L << 30, DiskStore.USUAL_LIMIT),
                Stream.of("1000", " 200 mb", "2GiB", "")
                        .map(DiskStore::parseLimit)
                        .toList());
        assertThrows(IllegalArgumentException.class, () -> DiskStore.parseLimit("1.5G"));
    }

    @Test
    void theIdentityIsThatOfTheClassesWhereverTheyAreKept() throws IOException {
        Map<String, byte[]> classes = new HashMap<>();
        for (String name : List.of("jit/Kernel", "x86/Isa", "runtime/store/Store", "Device")) {
            classes.put("dev/gatun/" + name + ".class", Digest.of(name));
        }
        for (Map.Entry<String, byte[]> entry : classes.entrySet()) {
            Files.createDirectories(folder.resolve(entry.getKey()).getParent());
            Files.write(folder.resolve(entry.getKey()), entry.getValue());
        }
        byte[] inFolder = BuildIdentity.of(Set.of(folder.toFile()));
        classes.put("dev/gatun/cli/Main.class", CONTENT);
        classes.put("com/example/App.class", CONTENT);
        assertArrayEquals(inFolder, identityOfJar(classes));
        classes.put("dev/gatun/x86/Isa.class", Digest.of("edited"));
        assertFalse(Arrays.equals(inFolder, identityOfJar(classes)));
        classes.remove("dev/gatun/x86/Isa.class");
        assertThrows(IOException.class, () -> identityOfJar(classes));
    }

    private byte[] identityOfJar(Map<String, byte[]> classes) throws IOException {
        Path jar = Files.createTempFile(folder, "fat", ".jar");
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
            for (Map.Entry<String, byte[]> entry : classes.entrySet()) {
                out.putNextEntry(new ZipEntry(entry.getKey()));
                out.write(entry.getValue());
            }
        }
        return BuildIdentity.of(Set.of(jar.toFile()));
    }
}
