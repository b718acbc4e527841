package dev.gatun.bindings;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Builds stand-ins for the libraries that are searched for. */
final class SharedLibraries {
    private SharedLibraries() {}

    /** Compiles C to the given file, and returns that. Skips the test where there is no compiler. */
    static Path build(Path file, String source) throws InterruptedException {
        try {
            Path text =
                    Files.writeString(Files.createDirectories(file.getParent()).resolve("library.c"), source);
            Process compiler =
                    new ProcessBuilder("cc", "-shared", "-fPIC", "-o", file.toString(), text.toString()).start();
            assertEquals(0, compiler.waitFor());
            return file;
        } catch (IOException e) {
            return abort("needs a C compiler: " + e.getMessage());
        }
    }
}
