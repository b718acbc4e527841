package dev.gatun.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the launcher in a small checkout, whose Maven counts its calls and delivers the packaged jar. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "needs Linux")
class LauncherIT {
    private static final List<String> TOOLS =
            List.of("bash cat cksum cp dirname find flock mkdir mv readlink rm sed sleep sort".split(" ", -1));

    @TempDir
    Path folder;

    private final Map<String, String> environment = new HashMap<>();
    private final Path jar = Path.of(System.getProperty("gatun.test.cliJar"));
    private Path checkout;
    private Path source;
    private Path bin;

    @BeforeEach
    void makeCheckout() throws IOException {
        checkout = folder.resolve("it's $my checkout");
        Files.createDirectories(checkout.resolve("scripts"));
        for (String script : List.of("gatun", "scripts/jdk.sh", "scripts/jar.sh")) {
            Files.copy(Outcome.ROOT.resolve(script), checkout.resolve(script), StandardCopyOption.COPY_ATTRIBUTES);
        }
        Files.writeString(checkout.resolve("pom.xml"), "<project/>");
        source = Files.createDirectories(checkout.resolve("jit/src/main")).resolve("Pass.java");
        Files.writeString(source, "one");

        bin = Files.createDirectory(folder.resolve("bin"));
        for (String tool : TOOLS) {
            Path real = Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                    .map(entry -> Path.of(entry, tool))
                    .filter(Files::isExecutable)
                    .findFirst()
                    .orElseThrow();
            Files.createSymbolicLink(bin.resolve(tool), real);
        }
        executable(bin.resolve("mvn"), """
                echo build >>builds
                echo "Maven's output"
                sleep "${BUILD_SECONDS:-0}"
                mkdir -p cli/target/launcher
                cp "$PACKAGED_JAR" cli/target/launcher/gatun.jar
                """);
        environment.put("PATH", bin.toString());
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put("PACKAGED_JAR", jar.toString());
    }

    /** JUnit would warn of each link that leads out of its folder. */
    @AfterEach
    void removeLinks() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path link : files.filter(Files::isSymbolicLink).toList()) {
                Files.delete(link);
            }
        }
    }

    @Test
    void itBuildsOnceAndAgainWhenASourceChangesOrGoes() throws IOException {
        assertTrue(assertRuns().err().contains("Maven's output"));
        assertEquals("", assertRuns().err());
        assertEquals(1, builds());
        Files.writeString(source, "two");
        assertRuns();
        assertEquals(2, builds());
        Files.delete(source);
        assertRuns();
        assertEquals(3, builds());
    }

    @Test
    void concurrentStartsShareOneBuild() throws IOException {
        environment.put("BUILD_SECONDS", "1");
        List<CompletableFuture<Outcome>> starts = Stream.generate(
                        () -> CompletableFuture.supplyAsync(this::assertRuns, Thread::startVirtualThread))
                .limit(4)
                .toList();
        starts.forEach(CompletableFuture::join);
        assertEquals(1, builds());
    }

    @Test
    void aFailedBuildDoesNotRunTheOldJar() throws IOException {
        assertRuns();
        Files.writeString(source, "broken");
        executable(bin.resolve("mvn"), "exit 1");
        Outcome outcome = launch(checkout.resolve("gatun"), "--version");
        assertEquals(1, outcome.status());
        assertEquals("", outcome.out());
        assertTrue(outcome.err().contains("the build failed"), outcome.err());
    }

    @Test
    void itWorksThroughLinksAndKeepsTheCallersFolderAndArguments() throws IOException {
        Files.createSymbolicLink(bin.resolve("relative"), bin.relativize(checkout.resolve("gatun")));
        Path link = Files.createSymbolicLink(folder.resolve("absolute"), bin.resolve("relative"));
        Files.writeString(
                folder.resolve("Echo.java"),
                "class Echo { public static void main(String[] a) { System.out.println(String.join(\"|\", a)); } }");
        assertEquals(
                List.of("a b||*|$HOME|@x"),
                launch(link, "run", "Echo.java", "a b", "", "*", "$HOME", "@x").lines());
    }

    @Test
    void aFileNameThatIsNotAsciiOpensInTheCLocale() throws IOException {
        Files.writeString(
                folder.resolve("source"), "class A { public static void main(String[] a) { System.out.println(1); } }");
        // The shell spells the name, since this JVM may be in that locale too.
        executable(folder.resolve("start"), """
                name=$'caf\\xc3\\xa9.java'
                cp source "$name"
                LC_ALL=C "$1" run "$name"
                rm "$name"
                """);
        assertEquals(
                List.of("1"),
                launch(folder.resolve("start"), checkout.resolve("gatun").toString())
                        .lines());
    }

    @Test
    void anOldJavaHomeIsPassedOver() throws IOException {
        Path old = Files.createDirectories(folder.resolve("jdk17/bin"));
        executable(old.resolve("java"), "exit 17");
        executable(old.resolve("javac"), "exit 17");
        Files.writeString(old.resolveSibling("release"), "JAVA_VERSION=\"17.0.15\"\n");
        Files.createSymbolicLink(bin.resolve("java"), old.resolve("java"));
        Path installed = Files.createDirectories(folder.resolve(".jdks")).resolve("current");
        Files.createSymbolicLink(installed, Path.of(System.getProperty("java.home")));
        environment.put("JAVA_HOME", old.getParent().toString());
        environment.put("HOME", folder.toString());
        assertRuns();
    }

    @Test
    void withoutMavenAReadyJarRunsAndAMissingOneIsExplained() throws IOException {
        Path maven = Files.move(bin.resolve("mvn"), folder.resolve("mvn"));
        Outcome unbuilt = launch(checkout.resolve("gatun"), "--version");
        assertEquals(1, unbuilt.status());
        assertTrue(unbuilt.err().contains("needs Maven"), unbuilt.err());

        Files.move(maven, bin.resolve("mvn"));
        assertRuns();
        Files.delete(bin.resolve("mvn"));
        Files.writeString(source, "two");
        assertTrue(assertRuns().err().contains("sources may have changed"));
    }

    @Test
    void aFolderWithAJarAndNoSourcesRuns() throws IOException {
        Files.delete(checkout.resolve("pom.xml"));
        Files.copy(jar, checkout.resolve("gatun.jar"));
        assertEquals("", assertRuns().err());
    }

    private Outcome assertRuns() {
        Outcome outcome = launch(checkout.resolve("gatun"), "--version");
        assertEquals(1, outcome.lines().size(), outcome::toString);
        assertTrue(outcome.out().startsWith("gatun "), outcome::toString);
        return outcome;
    }

    private Outcome launch(Path launcher, String... arguments) {
        ProcessBuilder process = new ProcessBuilder(launcher.toString());
        process.command().addAll(List.of(arguments));
        return Outcome.of(process, folder, environment);
    }

    private int builds() throws IOException {
        return Files.readAllLines(checkout.resolve("builds")).size();
    }

    private static void executable(Path file, String script) throws IOException {
        Files.writeString(file, "#!/usr/bin/env bash\n" + script);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
