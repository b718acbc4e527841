package dev.gatun.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.gatun.Device;
import dev.gatun.compile.CompileStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheIT {
    @TempDir
    Path folder;

    private Outcome gatun(String store, String... arguments) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        ProcessBuilder process =
                new ProcessBuilder(java, "-XX:TieredStopAtLevel=1", "-jar", System.getProperty("gatun.test.cliJar"));
        process.command().addAll(List.of(arguments));
        return Outcome.of(process, folder, Map.of("GATUN_CACHE_DIR", store, "GATUN_DEVICE", "cpu"));
    }

    @Test
    void aWarmStoreMovesToAnotherFolderAndIsVerifiedAndCleared() throws IOException {
        assumeFalse(Device.unavailable().containsKey("cpu"), "needs Linux on x86-64 with AVX2");
        Files.writeString(folder.resolve("Once.java"), """
                import dev.gatun.compile.*;

                class Once {
                    public static void main(String[] args) {
                        var collector = new StatisticsCollector();
                        int[] x = new int[3];
                        try (var open = collector.open(ProcessMode.EXECUTE); var device = dev.gatun.Device.best()) {
                            device.forEach(3, i -> x[i] = 21 * i);
                        }
                        System.out.println(x[2] + " " + collector.reader().snapshot().kernels().compiled());
                    }
                }""");
        assertEquals(List.of("42 1"), gatun("here", "run", "Once.java").lines());
        assertEquals(
                List.of("Wrote 2 entries to my kernels"),
                gatun("here", "cache", "export", "my kernels").lines());
        assertEquals(
                List.of("Imported 2 entries"),
                gatun("there", "cache", "import", "my kernels").lines());
        assertEquals(List.of("42 0"), gatun("there", "run", "Once.java").lines());
        List<String> listing = gatun("there", "cache", "list").lines();
        assertTrue(listing.get(1).matches("code .* usable +Once_main \\(x86-64.*"), listing::toString);

        Path entry = CompileStore.in(folder.resolve("there")).list().getFirst().file();
        Files.writeString(entry, "overwritten by accident");
        Outcome verified = gatun("there", "cache", "verify");
        assertEquals(1, verified.status());
        assertTrue(verified.out().contains(entry.getFileName() + ": it is not an entry"), verified::out);
        assertEquals(
                List.of("Removed 1 entry"),
                gatun("there", "cache", "clear", "--unusable").lines());
        assertEquals(
                List.of("Removed 1 entry"), gatun("there", "cache", "clear").lines());
    }

    @Test
    void anotherBuildsCodeIsReportedAndIsNoError() {
        Path sample = Outcome.ROOT.resolve("runtime/src/test/resources/dev/gatun/runtime/store/version-1.bundle");
        Outcome outcome = gatun("here", "cache", "import", sample.toString());
        assertEquals(List.of("Imported 0 entries"), outcome.lines());
        assertTrue(outcome.err().contains("another build") && outcome.err().contains("Twice_main"), outcome::err);
    }

    @Test
    void badInputIsExitTwo() throws IOException {
        Files.writeString(folder.resolve("notes.txt"), "no bundle");
        gatun("here", "cache").assertBadInput("Missing required subcommand");
        gatun("off", "cache", "list").assertBadInput("GATUN_CACHE_DIR");
        gatun("here", "cache", "import", "absent").assertBadInput("absent: no such file");
        gatun("here", "cache", "import", "notes.txt").assertBadInput("notes.txt: this is not a bundle");
        gatun("here", "cache", "export", "notes.txt").assertBadInput("not replaced");
    }
}
