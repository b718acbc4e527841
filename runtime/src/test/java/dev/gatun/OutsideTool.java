package dev.gatun;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A program on the PATH that checks what an emitter has written. */
record OutsideTool(Path program) {
    /** Skips the test if there is none. */
    static OutsideTool onPath(String name, String origin) {
        Optional<Path> found = Arrays.stream(
                        System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .flatMap(folder -> Stream.of(Path.of(folder, name), Path.of(folder, name + ".exe")))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(found.isPresent(), "needs " + name + ", from " + origin + ", on the PATH");
        return new OutsideTool(found.get().toAbsolutePath());
    }

    /**
     * Runs it on a file with some content, and returns its standard output. If it rejects the file, this throws with its
     * messages and keeps the file.
     */
    byte[] run(byte[] content, String suffix, String... options) {
        try {
            Path source = Files.write(Files.createTempFile("gatun", suffix), content);
            Path messages = Files.createTempFile("gatun", ".log");
            try {
                List<String> command = new ArrayList<>(List.of(program.toString()));
                command.addAll(List.of(options));
                command.add(source.toString());
                Process process = new ProcessBuilder(command)
                        .redirectError(messages.toFile())
                        .start();
                byte[] output = process.getInputStream().readAllBytes();
                if (process.onExit().join().exitValue() != 0) {
                    throw new DeviceException(program.getFileName() + " rejects " + source + ":\n"
                            + Files.readString(messages) + new String(output, StandardCharsets.UTF_8));
                }
                Files.delete(source);
                return output;
            } finally {
                Files.delete(messages);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
