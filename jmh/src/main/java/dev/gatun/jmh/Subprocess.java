package dev.gatun.jmh;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Runs compilers, baselines and fresh JVMs. Their standard error is ours. */
final class Subprocess {
    private Subprocess() {}

    /** A JVM with default settings that runs a class of this jar, and prints numbers as {@link Timings} reads them. */
    static ProcessBuilder java(String mainClass, String... arguments) {
        ProcessBuilder process = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-Duser.language=en",
                "-Duser.country=US",
                "-cp",
                System.getProperty("java.class.path"),
                mainClass);
        process.command().addAll(List.of(arguments));
        return process;
    }

    /** Runs a process to its end and returns its output. Any exit status but 0 is an exception. */
    static String output(ProcessBuilder command) throws IOException {
        return run(command.redirectError(ProcessBuilder.Redirect.INHERIT));
    }

    /** The same for a process whose messages matter only if it fails. */
    static void quietly(ProcessBuilder command) throws IOException {
        run(command.redirectErrorStream(true));
    }

    private static String run(ProcessBuilder command) throws IOException {
        Process process = command.start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        int status = process.onExit().join().exitValue();
        if (status != 0) {
            throw new IOException(String.join(" ", command.command()) + " exited with " + status + "\n" + output);
        }
        return output;
    }
}
