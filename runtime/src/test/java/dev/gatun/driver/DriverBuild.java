package dev.gatun.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Compiles the {@link TestDriver}, once in a JVM for each set of functions that it lacks. */
public final class DriverBuild {
    private static final List<String> SOURCES = List.of("driver.h", "state.c", "memory.c", "streams.c", "modules.c");
    private static final Map<List<String>, Path> BUILT = new HashMap<>();

    private DriverBuild() {}

    /** The variables with which a new process finds the driver. Skips the test where it cannot be built. */
    public static synchronized Map<String, String> environment(List<String> without) throws IOException {
        assumeTrue(System.getProperty("os.name").startsWith("Linux"), "needs Linux");
        Path folder = BUILT.get(without);
        if (folder == null) {
            folder = build(without);
            BUILT.put(without, folder);
        }
        String others = System.getenv("LD_LIBRARY_PATH");
        String path = folder + (others == null ? "" : File.pathSeparator + others);
        return Map.of("LD_LIBRARY_PATH", path, "GATUN_DEVICE", "");
    }

    private static Path build(List<String> without) throws IOException {
        Path folder = Files.createTempDirectory("gatun-driver");
        folder.toFile().deleteOnExit();
        folder.resolve("libcuda.so.1").toFile().deleteOnExit();
        List<String> command = new ArrayList<>(List.of("cc", "-shared", "-fPIC", "-pthread", "-o", "libcuda.so.1"));
        // Its own functions, such as end, must not resolve to those of the process.
        command.add("-Wl,-Bsymbolic");
        without.forEach(function -> command.add("-D" + function + "=absent_" + function));
        for (String source : SOURCES) {
            try (InputStream text = DriverBuild.class.getResourceAsStream(source)) {
                Files.copy(text, folder.resolve(source));
            }
            folder.resolve(source).toFile().deleteOnExit();
            if (source.endsWith(".c")) command.add(source);
        }
        Process compiler;
        try {
            compiler = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException e) {
            return abort("needs a C compiler: " + e.getMessage());
        }
        String output = new String(compiler.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertEquals(0, compiler.onExit().join().exitValue(), output);
        return folder;
    }
}
