package dev.gatun.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InspectIT {
    private static final String PROGRAM = """
            import dev.gatun.Device;

            class Lookup {
                public static void main(String[] args) {
                    int[] order = {2, 0, 1};
                    float[] table = {1, 2, 3};
                    float[] out = new float[3];
                    try (Device device = Device.best()) {
                        for (int round = 0; round < 2; round++) {
                            device.forEach(3, i -> out[i] = table[order[i]]); // café
                        }
                        device.forEach(3, i -> out[i] = Scale.twice(out[i]));
                    }
                    System.out.println("first " + out[0] + " " + String.join(" ", args));
                }
            }
            """;

    @TempDir
    Path folder;

    @BeforeEach
    void writeProgram() throws IOException {
        Files.writeString(folder.resolve("Lookup.java"), PROGRAM);
        Files.writeString(
                folder.resolve("Scale.java"), "class Scale {\n static float twice(float x) { return 2 * x; }\n}");
    }

    private Outcome inspect(String... arguments) {
        return Outcome.ofGatun(
                folder,
                "jvm",
                Stream.concat(Stream.of("inspect"), Stream.of(arguments)).toArray(String[]::new));
    }

    private static void assertHas(Outcome outcome, String... texts) {
        assertEquals(0, outcome.status(), outcome::toString);
        for (String text : texts) {
            assertTrue(outcome.out().contains(text), () -> text + " is not in\n" + outcome.out());
        }
    }

    @Test
    void theSummaryQuotesEachLineAndTheProgramsOutputStaysApart() {
        Outcome outcome = inspect("Lookup.java", "--help");
        assertHas(
                outcome,
                "1 check remains",
                "Lookup.java:10   device.forEach(3,",
                "checks an index",
                "gathers from table");
        assertEquals(
                2,
                outcome.lines().stream()
                        .filter(line -> line.contains(" for AVX2: "))
                        .count(),
                outcome::out);
        assertEquals("first 6.0 --help", outcome.err().strip());
    }

    @Test
    void eachFormShowsItsCodeUnderTheJavaLine() {
        String quoted = "// Scale.java:2   static float twice";
        assertHas(inspect("--as", "ir", "Lookup.java"), quoted, "store.float");
        assertHas(inspect("--as", "x86", "--target", "avx512", "Lookup.java"), quoted, "zmm");
        assertHas(inspect("Lookup.java", "--as=ptx"), quoted, ".entry");
        assertHas(inspect("--as", "spirv", "Lookup.java"), quoted.replace("//", ";"), "OpEntryPoint Kernel");
    }

    @Test
    void theModuleOfOneKernelIsPlainAscii() {
        Outcome outcome = inspect("--as", "ptx", "--kernel", "Lookup.java:10", "Lookup.java");
        assertEquals(
                1,
                outcome.lines().stream().filter(line -> line.contains(".entry")).count(),
                outcome::out);
        assertTrue(outcome.out().chars().allMatch(c -> c < 128), outcome::out);
    }

    @Test
    void aRefusalIsBadInputEvenOnJvm() throws IOException {
        Files.writeString(
                folder.resolve("Lookup.java"), PROGRAM.replace("out[i] = table[order[i]]", "System.out.println(i)"));
        inspect("Lookup.java").assertBadInput("Lookup.java:10");
    }

    @Test
    void havingNothingToShowIsBadInput() throws IOException {
        inspect("--as", "ptx", "--target", "avx2", "Lookup.java")
                .assertBadInput("--as ptx does not go with --target avx2");
        inspect("--kernel", "blur", "Lookup.java").assertBadInput("(Lookup.java:10)");
        Files.writeString(folder.resolve("Idle.java"), "class Idle { public static void main(String[] args) {} }");
        inspect("Idle.java").assertBadInput("launched no kernel");
    }
}
