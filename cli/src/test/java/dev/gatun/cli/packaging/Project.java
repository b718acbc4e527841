package dev.gatun.cli.packaging;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** A user's folder, in which one JDK's tools build and run programs against Gatun's jars. */
record Project(Path jdk, Path folder) {
    static final String GATUN = property("gatun.test.modulePath");

    /** Only so that a hung child ends the test: nothing here measures time. */
    private static final int PATIENCE_MINUTES = 5;

    static String property(String name) {
        return Objects.requireNonNull(System.getProperty(name), () -> "the system property " + name + " is not set");
    }

    /** A search path of Gatun's jars and these entries. */
    static String withGatun(String... entries) {
        return GATUN + File.pathSeparator + String.join(File.pathSeparator, entries);
    }

    /** Writes a file, and returns its name. */
    String write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
        return name;
    }

    void javac(String... arguments) throws IOException {
        run("javac", "-J-XX:TieredStopAtLevel=1", arguments);
    }

    /** Requires success, and returns standard output. Standard error must be empty, so a JVM's warnings count. */
    String java(String... arguments) throws IOException {
        return run("java", "-XX:TieredStopAtLevel=1", arguments);
    }

    /** Packs a folder of classes and all of Gatun's jars into one runnable jar, as a shading plug-in would. */
    void fatJar(String name, String classes, String mainClass) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, mainClass);
        manifest.getMainAttributes().putValue("Enable-Native-Access", "ALL-UNNAMED");
        Path root = folder.resolve(classes);
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(folder.resolve(name)), manifest);
                Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                out.putNextEntry(new JarEntry(root.relativize(file).toString().replace(File.separatorChar, '/')));
                Files.copy(file, out);
            }
            for (String library : GATUN.split(File.pathSeparator, -1)) copyEntries(library, out);
        }
    }

    private static void copyEntries(String library, JarOutputStream out) throws IOException {
        try (JarFile jar = new JarFile(library)) {
            for (JarEntry entry : jar.stream().toList()) {
                String name = entry.getName();
                if (entry.isDirectory() || name.endsWith("module-info.class")) continue;
                if (name.startsWith("META-INF/") && !name.startsWith("META-INF/services/")) continue;
                out.putNextEntry(new JarEntry(name));
                jar.getInputStream(entry).transferTo(out);
            }
        }
    }

    private String run(String tool, String option, String... arguments) throws IOException {
        List<String> command =
                new ArrayList<>(List.of(jdk.resolve("bin").resolve(tool).toString(), option));
        command.addAll(List.of(arguments));
        Path out = folder.resolve("stdout.txt"), err = folder.resolve("stderr.txt");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        // A JVM announces these on standard error.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        builder.environment().put("GATUN_CACHE_DIR", folder.resolve(".store").toString());
        Process process = builder.start();
        try {
            Process ended = process.onExit()
                    .completeOnTimeout(null, PATIENCE_MINUTES, TimeUnit.MINUTES)
                    .join();
            String log = command + "\n" + Files.readString(out) + Files.readString(err);
            assertTrue(ended != null, "still running: " + log);
            assertEquals(0, process.exitValue(), log);
            assertEquals("", Files.readString(err), log);
            return Files.readString(out).strip();
        } finally {
            process.destroyForcibly();
        }
    }
}
