package dev.gatun.runtime.store;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.compile.CompileStore;
import dev.gatun.compile.CompileStore.Entry;
import dev.gatun.compile.CompileStore.State;
import dev.gatun.jit.ir.Digest;
import dev.gatun.runtime.store.Store.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BundleTest {
    private static final byte[] KEY = Digest.of("key");

    @TempDir
    Path folder;

    private CompileStore target() {
        return CompileStore.in(folder.resolve("target"));
    }

    private Path exported() throws IOException {
        DiskStore source = DiskStore.in(folder.resolve("source"), DiskStore.USUAL_LIMIT);
        source.write(Kind.CODE, KEY, "Blur_main", "sm_90", new byte[] {7});
        source.write(Kind.PICK, KEY, "matmul", "", new byte[] {8});
        assertEquals(2, CompileStore.in(folder.resolve("source")).exportTo(folder.resolve("bundle")));
        return folder.resolve("bundle");
    }

    private Path bundleOf(StoredEntry... entries) throws IOException {
        ByteBuffer out = ByteBuffer.allocate(4096).putInt(0x47544e42).putInt(1);
        for (StoredEntry entry : entries) out.putInt(entry.encode().length).put(entry.encode());
        CRC32C crc = new CRC32C();
        crc.update(out.putInt(0).array(), 0, out.position());
        return Files.write(
                folder.resolve("made"),
                Arrays.copyOf(out.putInt((int) crc.getValue()).array(), out.position()));
    }

    private static byte[] sample(String name) throws IOException {
        try (InputStream in = BundleTest.class.getResourceAsStream(name)) {
            return in.readAllBytes();
        }
    }

    @Test
    void anImportGivesWhatWasExported() throws IOException {
        assertEquals(new CompileStore.Import(2, List.of()), target().importFrom(exported()));
        assertEquals(
                List.of("code Blur_main sm_90 USABLE", "pick matmul  USABLE"),
                target().list().stream()
                        .map(entry -> String.join(
                                " ",
                                entry.kind(),
                                entry.name(),
                                entry.target(),
                                entry.state().name()))
                        .toList());
        assertArrayEquals(
                new byte[] {7},
                DiskStore.in(target().folder(), target().limit()).read(Kind.CODE, KEY));
    }

    @Test
    void anyDamageIsRefusedAndImportsNothing() throws IOException {
        Path bundle = exported();
        byte[] whole = Files.readAllBytes(bundle);
        List<byte[]> damaged = new ArrayList<>(List.of(Arrays.copyOf(whole, whole.length + 1)));
        for (int at = 0; at < whole.length; at++) {
            damaged.add(Arrays.copyOf(whole, at));
            damaged.add(whole.clone());
            damaged.getLast()[at] ^= (byte) (1 << (at % 8));
        }
        for (byte[] bytes : damaged) {
            Files.write(bundle, bytes);
            String message = assertThrows(IOException.class, () -> target().importFrom(bundle))
                    .getMessage();
            assertTrue(message.startsWith(bundle + ": this "), message);
        }
        assertFalse(Files.exists(target().folder()));
    }

    @Test
    void noTextInABundleChoosesAPath() throws IOException {
        String escape = "../../escaped";
        Path bundle = bundleOf(
                new StoredEntry(BuildIdentity.own(), escape, KEY, "odd kind", "", new byte[1]),
                new StoredEntry(BuildIdentity.own(), "CODE", KEY, escape, "/" + escape, new byte[1]));
        assertEquals(new CompileStore.Import(1, List.of("odd kind")), target().importFrom(bundle));
        try (Stream<Path> files = Files.walk(folder)) {
            assertEquals(
                    List.of(bundle),
                    files.filter(file -> Files.isRegularFile(file)
                                    && !file.getParent().endsWith("target/store"))
                            .toList());
        }
    }

    @Test
    void aBundleOverTheLimitIsRefusedAndAnExportReplacesOnlyABundle() throws IOException {
        Path bundle = exported();
        CompileStore small = CompileStore.in(folder.resolve("small"), 4096);
        assertTrue(assertThrows(IOException.class, () -> small.importFrom(bundle))
                .getMessage()
                .contains("limit"));
        assertEquals(List.of(), small.list());
        assertEquals(0, small.exportTo(bundle));
        Path precious = Files.writeString(folder.resolve("Main.java"), "precious");
        assertThrows(IOException.class, () -> small.exportTo(precious));
        assertEquals("precious", Files.readString(precious));
    }

    @Test
    void theSampleBundleOfVersion1OpensAndItsCodeIsReportedAsAnotherBuilds() throws IOException {
        Path bundle = Files.write(folder.resolve("old"), sample("version-1.bundle"));
        assertEquals(new CompileStore.Import(0, List.of("Twice_main", "Twice_main")), target().importFrom(bundle));
    }

    @Test
    void theSampleEntryOfVersion1IsListedAndOnlyUnusableEntriesAreCleared() throws IOException {
        target().importFrom(exported());
        byte[] old = sample("version-1.entry");
        StoredEntry entry = StoredEntry.decode(old);
        assertArrayEquals(old, entry.encode());
        Path entries = target().folder().resolve("store");
        new PrivateFolder(entries).write(StoredEntry.fileName(entry.build(), Kind.CODE, entry.key()), old);
        new PrivateFolder(entries).write("cut.entry", Arrays.copyOf(old, 100));

        Entry listed = target().list().stream()
                .filter(each -> each.state() == State.OTHER_BUILD)
                .findAny()
                .orElseThrow();
        assertEquals(
                List.of("code", "Twice_main", "x86-64 with AVX2"),
                List.of(listed.kind(), listed.name(), listed.target()));
        assertEquals(
                List.of("its checksum is wrong"),
                target().verify().stream().map(Entry::damage).toList());
        assertEquals(2, target().exportTo(folder.resolve("again")));
        assertEquals(2, target().clearUnusable());
        assertEquals(2, target().clear());
    }
}
