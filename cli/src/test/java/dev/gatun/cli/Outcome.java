package dev.gatun.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a finished process left behind. */
record Outcome(int status, String out, String err) {
    static final Path ROOT = Path.of(System.getProperty("gatun.test.root")).normalize();

    /** Runs the packaged gatun command in {@code folder}, with GATUN_DEVICE set to {@code device}. */
    static Outcome ofGatun(Path folder, String device, String... arguments) {
        return of(new ProcessBuilder(gatun(arguments)), folder, Map.of("GATUN_DEVICE", device));
    }

    /** The command line of the packaged gatun command. */
    static List<String> gatun(String... arguments) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String jar = System.getProperty("gatun.test.cliJar");
        return Stream.concat(
                        Stream.of(java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", jar),
                        Stream.of(arguments))
                .toList();
    }

    static Outcome of(ProcessBuilder process, Path folder, Map<String, String> environment) {
        // A JVM announces these on standard error.
        process.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        process.environment().put("GATUN_CACHE_DIR", folder.resolve(".store").toString());
        process.environment().putAll(environment);
        try {
            Path out = Files.createTempFile(folder, "out", ".txt");
            Path err = Files.createTempFile(folder, "err", ".txt");
            Process started = process.directory(folder.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            started.getOutputStream().close();
            return new Outcome(started.onExit().join().exitValue(), Files.readString(out), Files.readString(err));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Requires success, and returns the lines of standard output. */
    List<String> lines() {
        assertEquals(0, status, this::toString);
        return out.lines().toList();
    }

    void assertBadInput(String message) {
        assertEquals(2, status, this::toString);
        assertTrue(err.contains(message), err);
        assertFalse(err.contains("\tat "), err);
        assertEquals("", out);
    }
}
