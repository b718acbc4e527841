package dev.gatun.rtl;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;

/** The outside programs and designs of the tests. Each that is missing is a skip. */
final class Tools {
    static final boolean FULL = Boolean.getBoolean("gatun.test.full");
    static final Path ROOT = Path.of(System.getProperty("gatun.test.root", "../.."));

    record Outcome(int status, String output) {}

    private Tools() {}

    static void assume(String program) {
        assumeTrue(
                Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                        .anyMatch(folder -> Files.isExecutable(Path.of(folder, program))),
                "needs " + program + ", which scripts/with-rtl-tools provides");
    }

    static Path realDesigns() {
        String folder = System.getenv("GATUN_RTL_DESIGNS");
        assumeTrue(folder != null, "needs the designs that scripts/with-rtl-tools provides");
        return Path.of(folder);
    }

    static Outcome run(Path folder, String... command) throws IOException, InterruptedException {
        assume(command[0]);
        Path log = Files.createTempFile("gatun", ".log");
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            process.getOutputStream().close();
            boolean ended = process.waitFor(10, TimeUnit.MINUTES);
            return new Outcome(
                    ended ? process.exitValue() : -1, new String(Files.readAllBytes(log), StandardCharsets.UTF_8));
        } finally {
            process.destroyForcibly();
            Files.delete(log);
        }
    }

    static DesignSource source(List<Path> files) {
        assume("yosys");
        return Design.from(files).noCache();
    }

    /** Writes {@code top.v}. */
    static DesignSource source(Path folder, String verilog) throws IOException {
        return source(List.of(Files.writeString(folder.resolve("top.v"), verilog)));
    }

    static <T extends Throwable> T assertRefused(Class<T> type, Executable work, String... parts) {
        T thrown = assertThrows(type, work);
        for (String part : parts)
            assertTrue(thrown.getMessage().contains(part), () -> part + " is not in: " + thrown.getMessage());
        return thrown;
    }
}
