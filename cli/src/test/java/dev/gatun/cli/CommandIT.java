package dev.gatun.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gatun.Device;
import dev.gatun.DeviceInfo;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandIT {
    @TempDir
    Path folder;

    @Test
    void helpAndVersionGoToStandardOutput() {
        assertTrue(gatun("--help").lines().stream().anyMatch(line -> line.contains("devices")));
        assertTrue(gatun("run", "--help").lines().getFirst().contains("FILE.java"));
        assertTrue(gatun("--version").lines().getFirst().matches("gatun \\d+\\.\\d+.*"));
    }

    @Test
    void badUsageIsExitTwo() {
        gatun().assertBadInput("Missing required subcommand");
        gatun("rnu").assertBadInput("rnu");
        gatun("run").assertBadInput("FILE.java");
        gatun("run", "Absent.java").assertBadInput("Absent.java: no such file");
        gatun("run", "photo.png").assertBadInput("photo.png: gatun takes a source file");
        gatun("run", ".").assertBadInput("this is a folder");
    }

    @Test
    void devicesListsEachDeviceAndEachReason() {
        List<String> lines = gatun("devices").lines();
        for (DeviceInfo device : Device.list()) {
            assertTrue(lines.stream().anyMatch(line -> line.startsWith(device.name() + " ")), device.name());
        }
        for (String reason : Device.unavailable().values()) {
            assertTrue(lines.stream().anyMatch(line -> line.endsWith(reason)), reason);
        }
    }

    @Test
    void argumentsAfterTheFilePassUntouched() throws IOException {
        write("a $b's/Echo.java", program("Echo", "for (String a : args) System.out.println(a);"));
        write("list", "expanded");
        List<String> arguments =
                List.of("--", "--help", "-V", "@list", "", "a b", "\"q\"", "${user.home}", "--", "run");
        for (List<String> passed : List.of(arguments, arguments.subList(1, arguments.size()))) {
            List<String> command = new ArrayList<>(List.of("run", "a $b's/Echo.java"));
            command.addAll(passed);
            assertEquals(passed, gatun(command.toArray(String[]::new)).lines());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"abacus", "cuda:999"})
    void aVariableThatNamesNoDeviceHereIsBadInput(String device) throws IOException {
        write("Best.java", program("Best", "dev.gatun.Device.best();"));
        Outcome outcome = Outcome.ofGatun(folder, device, "run", "Best.java");
        outcome.assertBadInput("GATUN_DEVICE: ");
        assertEquals(1, outcome.err().lines().count(), outcome::err);
    }

    @Test
    void theProgramsExitCodePassesThrough() throws IOException {
        write("Quit.java", program("Quit", "System.exit(7);"));
        assertEquals(new Outcome(7, "", ""), gatun("run", "Quit.java"));
    }

    @Test
    void threadsOutliveMain() throws IOException {
        write("Late.java", program("Late", """
                Thread main = Thread.currentThread();
                new Thread(() -> {
                    try { main.join(); } catch (InterruptedException e) { return; }
                    System.out.println("late");
                }).start();"""));
        assertEquals(List.of("late"), gatun("run", "Late.java").lines());
    }

    @Test
    void anUncaughtExceptionIsExitOneWithTheProgramsFrames() throws IOException {
        write("Fail.java", program("Fail", "throw new IllegalStateException(\"no\");"));
        Outcome outcome = gatun("run", "Fail.java");
        assertEquals(1, outcome.status());
        assertEquals(
                List.of(
                        "Exception in thread \"main\" java.lang.IllegalStateException: no",
                        "\tat Fail.main(Fail.java:3)"),
                outcome.err().lines().toList());
    }

    @Test
    void aCompileErrorNamesFileAndLine() throws IOException {
        write("Syntax.java", program("Syntax", "int x = ;"));
        gatun("run", "Syntax.java").assertBadInput("Syntax.java:3: error");
        write("User.java", program("User", "new Used();"));
        write("Used.java", "class Used {\n int x = \"text\";\n}");
        gatun("run", "User.java").assertBadInput("Used.java:2: error");
    }

    @Test
    void aFileWithoutMainIsBadInput() throws IOException {
        write("Empty.java", "");
        gatun("run", "Empty.java").assertBadInput("Empty.java:1: no main method");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "%s",
                "new Object() { { java.util.concurrent.CompletableFuture.runAsync(() -> { %s }).join(); } };"
            })
    void aRefusedKernelNamesFileAndLineEvenWhenWrapped(String wrapper) throws IOException {
        assumeFalse(Device.unavailable().containsKey("cpu"), "needs Linux on x86-64 with AVX2");
        String launch = "dev.gatun.Device.open(\"cpu\").forEach(4, i -> System.out.println(\"item \" + i));";
        write("Refused.java", program("Refused", wrapper.formatted(launch)));
        gatun("run", "Refused.java").assertBadInput("Refused.java:3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void sourcesSavedOnWindowsRun(String encoding) throws IOException {
        Charset charset = Charset.forName(encoding);
        String mark = Character.toString(0xfeff);
        String main = program("Saved", "System.out.println((int) Other.LETTER);");
        Files.writeString(folder.resolve("Saved.java"), mark + main.replace("\n", "\r\n"), charset);
        Files.writeString(folder.resolve("Other.java"), mark + "class Other { static char LETTER = 'é'; }", charset);
        assertEquals(List.of("233"), gatun("run", "Saved.java").lines());
    }

    @Test
    void aSourceInAnotherEncodingNamesTheLine() throws IOException {
        write("User.java", program("User", "new Old();"));
        Files.writeString(folder.resolve("Old.java"), "class Old {\n// café au lait\n}", ISO_8859_1);
        gatun("run", "Old.java").assertBadInput("Old.java:2: this line is not UTF-8");
        gatun("run", "User.java").assertBadInput("Old.java:2: this line is not UTF-8");
    }

    @Test
    void aProgramFindsItsOtherSourcesItsResourcesAndItsOwnBytecode() throws IOException {
        write("src/app/Start.java", "package app;\n" + program("Start", """
                System.out.println(lib.Sum.of(2, 3));
                System.out.println(Class.forName("lib.Plugin$Part").getSimpleName());
                System.out.println(new String(Start.class.getResourceAsStream("/lib/note.txt").readAllBytes()));
                byte[] bytes = Start.class.getClassLoader().getResourceAsStream("lib/Sum.class").readAllBytes();
                System.out.println(new String(bytes, "ISO-8859-1").contains("LocalVariableTable"));"""));
        write(
                "src/lib/Sum.java",
                "package lib; public class Sum { public static int of(int a, int b) { return a + b; } }");
        write("src/lib/Sum.class", "stale");
        write("src/lib/Plugin.java", "package lib; class Plugin { class Part {} }");
        write("src/lib/Unused.java", "not Java");
        write("src/lib/note.txt", "noted");
        List<String> expected = List.of("5", "Part", "noted", "true");
        assertEquals(expected, gatun("run", "src/app/Start.java").lines());
        assertEquals(
                expected,
                Outcome.ofGatun(folder.resolve("src/app"), "jvm", "run", "Start.java")
                        .lines());
    }

    @Test
    void mainIsInTheFirstClassOrTheOneNamedAsTheFile() throws IOException {
        write("copy (2).java", program("Any", "System.out.println(1);"));
        assertEquals(List.of("1"), gatun("run", "copy (2).java").lines());
        write("SHOUT.JAVA", program("Any", "System.out.println(3);"));
        assertEquals(List.of("3"), gatun("run", "SHOUT.JAVA").lines());
        write("Second.java", "record First() {}\n" + program("Second", "System.out.println(2);"));
        assertEquals(List.of("2"), gatun("run", "Second.java").lines());
    }

    @Test
    void aCompactSourceFileRuns() throws IOException {
        assumeTrue(Runtime.version().feature() >= 25, "needs JDK 25");
        write("Compact.java", "int answer = 42;\nvoid main() { System.out.println(answer); }");
        assertEquals(List.of("42"), gatun("run", "Compact.java").lines());
    }

    /** A class whose main method starts on line 3. */
    private static String program(String name, String body) {
        return "public class " + name + " {\npublic static void main(String[] args) throws Exception {\n" + body
                + "\n}}";
    }

    private void write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }

    private Outcome gatun(String... arguments) {
        return Outcome.ofGatun(folder, "jvm", arguments);
    }
}
