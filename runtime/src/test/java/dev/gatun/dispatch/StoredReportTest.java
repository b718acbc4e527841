package dev.gatun.dispatch;

import static dev.gatun.dispatch.Examples.SCALE;
import static dev.gatun.dispatch.Examples.measured;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.ChildJvm;
import dev.gatun.Device;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredReportTest {
    @TempDir
    Path folder;

    private static byte[] sample() throws IOException {
        try (var in = StoredReportTest.class.getResourceAsStream("version-1.profile")) {
            return in.readAllBytes();
        }
    }

    private static ProfileReport ofThisMachine() {
        try (Device jvm = Device.open("jvm")) {
            return Examples.report(SCALE, List.of(jvm), List.of(), measured(64, "jvm", "exact", 5, 0));
        }
    }

    /** With its checksum made right again. */
    private static byte[] edited(byte[] stored, String regex, String replacement) {
        String text = new String(stored, UTF_8).replaceFirst("end\t.*\n$", "").replaceFirst(regex, replacement);
        return (text + "end\t" + ReportFormat.checksum(text) + "\n").getBytes(UTF_8);
    }

    private ProfileReport read(byte[] bytes) throws IOException {
        return ProfileReport.read(Files.write(folder.resolve("report"), bytes));
    }

    @Test
    void theSampleOfVersion1IsReadAndWrittenBackAsItWas() throws IOException {
        ProfileReport report = read(sample());
        assertEquals(
                new DeviceProfile("cuda:0", "cuda", "A GPU", "sm_90"),
                report.devices().getLast());
        assertEquals(
                new Measurement("blur", ElementType.FLOAT, List.of(640L, 480L), "cuda:0", "tiled", "c3", 12500, 1e-7),
                report.table(Policy.of(Criterion.FASTEST)).winners().getFirst());
        assertEquals("a\tb\nc\\n", report.failures().getFirst().message());
        assertEquals(15_000, report.links().getFirst().nanos(1500));
        report.write(folder.resolve("again"));
        assertArrayEquals(sample(), Files.readAllBytes(folder.resolve("again")));
    }

    @Test
    void otherLineEndsAndAByteOrderMarkChangeNothing() throws IOException {
        byte[] windows = ("\uFEFF" + new String(sample(), UTF_8).replace("\n", "\r\n")).getBytes(UTF_8);
        assertEquals(read(sample()).measurements(), read(windows).measurements());
    }

    @Test
    void aCutOrChangedReportIsRefusedWithItsLine() throws IOException {
        byte[] sample = sample();
        for (int at = 0; at < sample.length - 1; at++) {
            byte[] cut = Arrays.copyOf(sample, at);
            byte[] flipped = sample.clone();
            flipped[at] ^= 2;
            assertThrows(IOException.class, () -> ReportFormat.decode(cut, "cut"));
            assertThrows(IOException.class, () -> ReportFormat.decode(flipped, "flipped"));
        }
        for (String number : List.of("-1", "NaN", "x", "\\\\")) {
            String message = assertThrows(IOException.class, () -> read(edited(sample, "12500.0", number)))
                    .getMessage();
            assertTrue(message.startsWith(folder.resolve("report") + ":8: this line is malformed"), message);
        }
    }

    @Test
    void aStoredReportIsLoadedLazilyAndOnceUntilItIsInvalidated() {
        KeptReport later = new KeptReport(folder);
        KeptReport early = new KeptReport(folder);
        assertEquals(Optional.empty(), early.get());
        KeptReport writer = new KeptReport(folder);
        ProfileReport report = ofThisMachine();
        assertEquals(Optional.of(folder.resolve(KeptReport.FILE)), writer.store(report));
        assertSame(report, writer.get().orElseThrow());
        assertEquals(Optional.empty(), early.get());
        assertTrue(later.get().orElseThrow().covers(SCALE));
        writer.invalidate();
        assertEquals(Optional.empty(), writer.get());
        assertEquals(Optional.empty(), new KeptReport(folder).get());
        assertTrue(later.get().isPresent());
    }

    @Test
    void aLaterProcessRoutesByWhatAnEarlierOneStored() throws Exception {
        List<String> routes = new ArrayList<>();
        for (String action : List.of("store", "invalidate", "nothing")) {
            String output = ChildJvm.run(List.of(), Map.of("GATUN_CACHE_DIR", folder.toString()), Routes.class, action);
            routes.add(output.lines().toList().getLast());
        }
        assertEquals(List.of("exact rough", "rough exact", "exact exact"), routes);
    }

    /** Prints the implementation that is picked before and after an action on the cache. */
    static final class Routes {
        public static void main(String[] arguments) {
            try (Device jvm = Device.open("jvm")) {
                String before = pick(jvm);
                if (arguments[0].equals("store")) {
                    DispatchCache.store(
                            Examples.report(SCALE, List.of(jvm), List.of(), measured(64, "jvm", "rough", 5, 0.125)));
                } else if (arguments[0].equals("invalidate")) {
                    DispatchCache.invalidate();
                }
                System.out.println(before + " " + pick(jvm));
            }
        }

        private static String pick(Device device) {
            Router router = Router.of(List.of(device), Policy.of(Criterion.FASTEST));
            return router.route(SCALE, Arguments.of(1, new float[1], new float[1]))
                    .implementation();
        }
    }

    @Test
    void anotherFormatOrOtherHardwareIsAMiss() throws IOException {
        byte[] stored = ReportFormat.encode(ofThisMachine());
        Map<String, String> edits = Map.of(
                "profile\t1", "profile\t2", "machine\t", "machine\tx", "device\tjvm\tjvm\t", "$0x", "(?s).*", "");
        for (Map.Entry<String, String> edit : edits.entrySet()) {
            Files.write(folder.resolve(KeptReport.FILE), edited(stored, edit.getKey(), edit.getValue()));
            assertEquals(Optional.empty(), new KeptReport(folder).get(), edit.toString());
        }
        assertThrows(IllegalArgumentException.class, () -> new KeptReport(folder).store(read(sample())));
    }

    @Test
    void withoutAUsableFolderTheReportStaysInMemory() throws IOException {
        for (KeptReport kept :
                List.of(new KeptReport(null), new KeptReport(Files.createFile(folder.resolve("file"))))) {
            assertEquals(Optional.empty(), kept.store(ofThisMachine()));
            assertTrue(kept.get().isPresent());
            kept.invalidate();
            assertEquals(Optional.empty(), kept.get());
        }
    }

    @Test
    void aNewerReportReplacesOnlyItsOwnOperations() throws IOException {
        ProfileReport old = read(sample());
        ProfileReport other = read(renamed(sample()));
        assertEquals(
                2 * old.measurements().size(), old.plus(other).measurements().size());
        assertEquals(old.measurements(), old.plus(old).measurements());
        assertEquals(ofThisMachine().measurements(), old.plus(ofThisMachine()).measurements());
    }

    private static byte[] renamed(byte[] stored) {
        return edited(new String(stored, UTF_8).replace("blur", "sharpen").getBytes(UTF_8), "", "");
    }
}
