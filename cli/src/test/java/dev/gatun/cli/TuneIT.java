package dev.gatun.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Device;
import dev.gatun.DeviceInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TuneIT {
    private static final String OWN = """
            import dev.gatun.*;
            import dev.gatun.dispatch.*;
            import java.util.List;

            public class Own implements OperationProvider {
                public List<Operation> operations() {
                    System.out.println("chatter");
                    return List.of(Operation.named("own", ElementType.INT).writes(IntArray.class)
                            .inputs(extents -> List.of((Object) new int[1]))
                            .reference(call -> new double[] {1})
                            .implementation("only", (device, call) -> {
                                IntArray out = call.get(0, IntArray.class);
                                device.forEach(1, i -> out.set(i, 1));
                            })
                            .size(1).build());
                }

                public static void main(String[] args) {
                    ProfileReport report = DispatchCache.report().orElseThrow();
                    System.out.println(report.covers(new Own().operations().getFirst()));
                }
            }""";

    @TempDir
    Path folder;

    private Outcome tune(String line) {
        return Outcome.ofGatun(folder, "", ("tune " + line).split(" ", -1));
    }

    @Test
    void itProfilesEveryDeviceAndTheStoredProfileShowsTheSameTable() throws IOException {
        Outcome tuned = tune(
                "--operation saxpy,blur,nbody,options,mandelbrot,scramble,sum:int --size 100,2^12 --html page.html");
        List<String> lines = tuned.lines();
        assertEquals(
                14,
                lines.stream().filter(line -> line.matches(" +[\\dx]+ +1  .*")).count(),
                tuned::out);
        for (DeviceInfo device : Device.list()) {
            assertTrue(
                    lines.stream().anyMatch(line -> line.matches(" +4096 +\\d+ +" + device.name() + " +fma .*")),
                    tuned::out);
        }
        assertTrue(
                tuned.err().contains("[====================]") && tuned.err().contains("Stored the profile"),
                tuned::err);
        String page = Files.readString(folder.resolve("page.html"));
        assertEquals(7, Pattern.compile("class='chart'").matcher(page).results().count());

        assertEquals(lines, tune("--show").lines());
        assertEquals(page, tune("--show --html").out());
    }

    @Test
    void aUsersOperationJoinsTheProfileThatTheirProgramFindsUntilItIsEdited() throws IOException {
        Files.writeString(folder.resolve("Own.java"), OWN);
        tune("--device jvm --operation SAXPY:float --size 64").lines();
        Outcome own = tune("--device jvm,jvm --from Own.java --json");
        assertEquals("{", own.lines().getFirst());
        assertTrue(own.out().contains("\"own\"") && !own.out().contains("saxpy"), own::out);
        assertEquals(
                "true", Outcome.ofGatun(folder, "", "run", "Own.java").lines().getLast());

        assertTrue(tune("--show").lines().containsAll(List.of("saxpy (float)", "own (int)")));
        Files.writeString(folder.resolve("Own.java"), OWN.replace("set(i, 1)", "set(i, 2)"));
        Outcome edited = tune("--show --from Own.java");
        assertFalse(edited.lines().contains("own (int)"));
        assertTrue(edited.err().contains("own (int) has changed"), edited::err);
    }

    @Test
    void aFolderOfClassesNamesItsProviderAsAService() throws IOException {
        Path source = Files.writeString(folder.resolve("Own.java"), OWN);
        Path services = Files.createDirectories(folder.resolve("classes/META-INF/services"));
        String[] javac = {"-cp", System.getProperty("gatun.test.cliJar"), "-d", folder + "/classes", source.toString()};
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, javac));
        tune("--from classes").assertBadInput("no class is named in META-INF/services/");
        Files.writeString(services.resolve("dev.gatun.dispatch.OperationProvider"), "Own\r\n");
        assertEquals(
                List.of("own:int  only  at 1"), tune("--from classes --list").lines());
    }

    @Test
    void theExampleIsMostAccurateInDoubleAndNeedNotBeStored() {
        String example = Outcome.ROOT.resolve("examples/Polynomial.java").toString();
        Outcome tuned = Outcome.ofGatun(
                folder, "", "tune", "--from", example, "--size=999", "--criterion=most-accurate", "--no-store");
        assertTrue(
                tuned.lines().stream().anyMatch(line -> line.matches(" +999 +1 +\\S+ +double .* \\d\\.\\de-08")),
                tuned::out);
        tune("--show").assertBadInput("no stored profile");
    }

    @Test
    void anOperationThatNeverRunsIsExitOneWithItsReason() throws IOException {
        Files.writeString(folder.resolve("Own.java"), OWN.replace("set(i, 1)", "set(7, 1)"));
        Outcome outcome = tune("--device jvm --from Own.java");
        assertEquals(1, outcome.status());
        assertTrue(
                outcome.out().contains("only on jvm failed at 1: java.lang.IndexOutOfBoundsException"), outcome::out);
    }

    @Test
    void badInputIsExitTwo() throws IOException {
        Files.writeString(folder.resolve("Own.java"), OWN.replace(".size(1)", ""));
        tune("--from Own.java").assertBadInput("Own.java:15: The operation own has no size");
        tune("--html Own.java").assertBadInput("would replace");
        tune("--html absent/page.html").assertBadInput("there is no folder");
        tune("--operation saxpi").assertBadInput("choose among saxpy:float");
        tune("--device cuda:999").assertBadInput("--device cuda:999");
        tune("--size 1,000").assertBadInput("A comma separates");
        tune("--criterion balanced --penalty NaN").assertBadInput("--penalty must be finite");
        tune("--device jvm --operation saxpy --size 2^40").assertBadInput("cannot hold");
    }
}
