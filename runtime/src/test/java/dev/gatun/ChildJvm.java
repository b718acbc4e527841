package dev.gatun;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.bindings.CudaLibrary;
import dev.gatun.bindings.cuda.Cuda;
import dev.gatun.jit.Kernel;
import dev.gatun.x86.Abi;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** Runs a test's {@code main} in a JVM of its own, for what needs other flags or another environment. */
public final class ChildJvm {
    private ChildJvm() {}

    /** Requires the exit status 0, and returns what was printed. */
    public static String run(List<String> flags, Map<String, String> environment, Class<?> main, String... arguments)
            throws IOException, InterruptedException {
        return run(command(flags, main, arguments), environment);
    }

    public static List<String> command(List<String> flags, Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-cp", classPath()));
        command.addAll(flags);
        command.add(main.getName());
        command.addAll(List.of(arguments));
        return command;
    }

    public static String run(List<String> command, Map<String, String> environment)
            throws IOException, InterruptedException {
        Path log = Files.createTempFile("gatun", ".log");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().putAll(environment);
        Process child = builder.start();
        try {
            boolean ended = child.waitFor(5, TimeUnit.MINUTES);
            String output = Files.readString(log);
            assertTrue(ended, "the child JVM hangs:\n" + output);
            assertEquals(0, child.exitValue(), output);
            return output;
        } finally {
            child.destroyForcibly();
            Files.delete(log);
        }
    }

    /** Test launchers use class loaders of their own, so the property {@code java.class.path} may not have these. */
    private static String classPath() {
        return Stream.of(
                        ChildJvm.class,
                        Device.class,
                        Kernel.class,
                        Abi.class,
                        CudaLibrary.class,
                        Cuda.class,
                        ClassReader.class,
                        ClassNode.class,
                        net.bytebuddy.ByteBuddy.class,
                        org.junit.platform.commons.JUnitException.class,
                        Assertions.class,
                        org.opentest4j.AssertionFailedError.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .map(location -> Path.of(URI.create(location.toString())).toString())
                .distinct()
                .collect(Collectors.joining(File.pathSeparator));
    }
}
