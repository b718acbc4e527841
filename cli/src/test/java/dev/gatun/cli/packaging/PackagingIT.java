package dev.gatun.cli.packaging;

import static dev.gatun.cli.packaging.Project.GATUN;
import static dev.gatun.cli.packaging.Project.withGatun;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gatun.Device;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** However a program is packaged, its kernels are compiled for the cpu device, or the refusal says why not. */
@ParameterizedClass(name = "on the JDK at {0}")
@ValueSource(strings = {"java.home", "gatun.test.jdk22"})
class PackagingIT {
    private static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";
    private static final String RESULT = "[7, 10, 19, 34, 7, 10, 19, 34, 7]";

    /** Needs the bytecode of a lambda, a nested class, an interface and the JDK, and a private and a static field. */
    private static final String SQUARES = """
            package app;

            import dev.gatun.Device;
            import dev.gatun.KernelCompileException;
            import java.util.Arrays;

            public class Squares {
                private static int offset = 7;

                interface Curve {
                    default int square(int v) {
                        return v < 2 ? v : v * v;
                    }
                }

                private record Scale(int by) implements Curve {
                    int apply(int v) {
                        return square(Math.floorMod(v, 4)) * by;
                    }
                }

                public static String run(Device device) {
                    int[] out = new int[9];
                    Scale scale = new Scale(3);
                    try {
                        device.forEach(out.length, i -> out[i] = scale.apply(i) + offset);
                    } catch (KernelCompileException e) {
                        return "refused: " + e.getMessage();
                    }
                    return Arrays.toString(out);
                }

                public static void main(String[] args) {
                    try (Device device = Device.open("cpu")) {
                        System.out.println(run(device));
                    }
                }
            }
            """;

    private final String jdkProperty;
    private Project project;

    PackagingIT(String jdkProperty) {
        this.jdkProperty = jdkProperty;
    }

    @BeforeEach
    void startProject(@TempDir Path temporary) throws IOException {
        String jdk = System.getProperty(jdkProperty, "");
        assumeFalse(jdk.isEmpty(), "needs a JDK 22: set " + jdkProperty + " to its home");
        assumeTrue(
                Device.list().stream().anyMatch(info -> info.name().equals("cpu")),
                () -> "needs the cpu device: " + Device.unavailable().get("cpu"));
        project = new Project(Path.of(jdk), Files.createDirectory(temporary.resolve("my 'own' $project")));
    }

    private void compileSquares(String into) throws IOException {
        project.javac("-cp", GATUN, "-d", into, project.write("app/Squares.java", SQUARES));
    }

    private static void assertRefused(String output, String... patterns) {
        assertTrue(output.startsWith("refused: "), output);
        for (String pattern : patterns) {
            assertTrue(Pattern.compile(pattern).matcher(output).find(), "no " + pattern + " in " + output);
        }
    }

    @Test
    void kernelsRunFromTheClassPath() throws IOException {
        compileSquares("classes");
        assertEquals(RESULT, project.java(NATIVE_ACCESS, "-cp", withGatun("classes"), "app.Squares"));
    }

    @Test
    void kernelsNeedNoDebugInformation() throws IOException {
        project.javac("-g:none", "-cp", GATUN, "-d", "classes", project.write("app/Squares.java", SQUARES));
        assertEquals(RESULT, project.java(NATIVE_ACCESS, "-cp", withGatun("classes"), "app.Squares"));
    }

    private String runAsModule(String directives) throws IOException {
        String module =
                project.write("module-info.java", "module app { requires dev.gatun.runtime; " + directives + "}");
        project.javac("-p", GATUN, "-d", "classes", module, project.write("app/Squares.java", SQUARES));
        return project.java(
                "--enable-native-access=dev.gatun.runtime,dev.gatun.bindings",
                "-p",
                withGatun("classes"),
                "-m",
                "app/app.Squares");
    }

    @Test
    void kernelsRunFromAModuleThatOpensTheirPackage() throws IOException {
        assertEquals(RESULT, runAsModule("opens app to dev.gatun.runtime;"));
    }

    @Test
    void aModuleThatDoesNotOpenThePackageIsToldTheLine() throws IOException {
        assertRefused(runAsModule(""), Pattern.quote("opens app to dev.gatun.runtime;"));
    }

    @Test
    void kernelsRunFromAFatJar() throws IOException {
        compileSquares("classes");
        project.fatJar("all.jar", "classes", "app.Squares");
        assertEquals(RESULT, project.java("-jar", "all.jar"));
    }

    @Test
    void kernelsRunFromASingleSourceFile() throws IOException {
        assertEquals(RESULT, project.java(NATIVE_ACCESS, "-cp", GATUN, project.write("app/Squares.java", SQUARES)));
    }

    /** Runs a host whose {@code main} has an open device, and Squares in the folder "plugin" off the class path. */
    private String runHost(String main) throws IOException {
        compileSquares("plugin");
        String host = project.write("Host.java", """
                import dev.gatun.*;
                import java.lang.ref.*;
                import java.net.*;
                import java.nio.file.*;

                public class Host {
                    static URL[] plugin() throws Exception {
                        return new URL[] {Path.of("plugin").toUri().toURL()};
                    }

                    static String run(ClassLoader loader, Device device) throws Exception {
                        return (String) loader.loadClass("app.Squares").getMethod("run", Device.class).invoke(null, device);
                    }

                    static Reference<ClassLoader> runAndDrop(Device device) throws Exception {
                        try (URLClassLoader loader = new URLClassLoader(plugin())) {
                            System.out.println(run(loader, device));
                            return new PhantomReference<>(loader, null);
                        }
                    }

                    public static void main(String[] args) throws Exception {
                        try (Device device = Device.open("cpu")) {
                            %s
                        }
                    }
                }
                """.formatted(main));
        project.javac("-cp", GATUN, "-d", "classes", host);
        // The JDK itself holds classes softly, in its caches of reflection data and method handles.
        return project.java(NATIVE_ACCESS, "-XX:SoftRefLRUPolicyMSPerMB=0", "-cp", withGatun("classes"), "Host");
    }

    @Test
    void aChildLoaderIsUnloadedWhileTheDeviceStaysOpen() throws IOException {
        String output = runHost("""
                for (int round = 0; round < 2; round++) {
                    Reference<ClassLoader> loader = runAndDrop(device);
                    for (int attempt = 0; attempt < 100 && !loader.refersTo(null); attempt++) {
                        System.gc();
                        Thread.sleep(20);
                    }
                    System.out.println(loader.refersTo(null) ? "unloaded" : "still loaded");
                }
                """);
        assertEquals(String.join("\n", RESULT, "unloaded", RESULT, "unloaded"), output);
    }

    @Test
    void aLoaderThatServesNoBytesIsNamedAsTheCause() throws IOException {
        String output = runHost("""
                System.out.println(run(new ClassLoader() {
                    @Override
                    protected Class<?> findClass(String name) throws ClassNotFoundException {
                        try {
                            byte[] bytes = Files.readAllBytes(Path.of("plugin", name.replace('.', '/') + ".class"));
                            return defineClass(name, bytes, 0, bytes.length);
                        } catch (java.io.IOException e) {
                            throw new ClassNotFoundException(name, e);
                        }
                    }
                }, device));
                """);
        assertRefused(output, "Squares", "(?i)loader", "(?i)bytecode|class file");
    }

    @Test
    void aClassFileThatChangedAfterLoadingIsNotCompiled() throws IOException {
        String edited = SQUARES.replace("private static int offset = 7;", "static int offset = 7, extra = 1;")
                .replace("+ offset", "+ offset + extra");
        project.javac("-cp", GATUN, "-d", "edited", project.write("next/app/Squares.java", edited));
        String output = runHost("""
                ClassLoader loader = new URLClassLoader(plugin());
                Class.forName("app.Squares", true, loader);
                Files.write(Path.of("plugin/app/Squares.class"), Files.readAllBytes(Path.of("edited/app/Squares.class")));
                System.out.println(run(loader, device));
                """);
        assertRefused(output, "Squares", "(?i)match|changed|differ|recompil");
    }

    @Test
    void aCapturedLambdaThatIsNotSerializableIsNamedAsTheCause() throws IOException {
        String output = runHost("""
                java.util.function.IntUnaryOperator twice = v -> 2 * v;
                int[] out = new int[3];
                try {
                    device.forEach(3, i -> out[i] = twice.applyAsInt(i));
                } catch (KernelCompileException e) {
                    System.out.println("refused: " + e.getMessage());
                }
                """);
        assertRefused(output, "Host\\.java:\\d+", "IntUnaryOperator", "Serializable");
    }

    @Test
    void kernelsRunInJUnitUnderJacoco() throws IOException {
        String junit = Project.property("gatun.test.junitConsole");
        String test = project.write("app/SquaresTest.java", """
                package app;

                class SquaresTest {
                    @org.junit.jupiter.api.Test
                    void squares() {
                        try (var device = dev.gatun.Device.open("cpu")) {
                            org.junit.jupiter.api.Assertions.assertEquals("%s", Squares.run(device));
                        }
                    }
                }
                """.formatted(RESULT));
        project.javac("-cp", withGatun(junit), "-d", "classes", test, project.write("app/Squares.java", SQUARES));
        String output = project.java(
                NATIVE_ACCESS,
                "-javaagent:" + Project.property("gatun.test.jacocoAgent") + "=destfile=jacoco.exec",
                "-cp",
                withGatun("classes", junit),
                "org.junit.platform.console.ConsoleLauncher",
                "execute",
                "--select-class=app.SquaresTest",
                "--details=summary");
        assertTrue(output.contains(" 1 tests successful"), output);
        String coverage = Files.readString(project.folder().resolve("jacoco.exec"), StandardCharsets.ISO_8859_1);
        assertTrue(coverage.contains("app/Squares$Scale"), "the agent did not instrument the kernel's classes");
    }
}
