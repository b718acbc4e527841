package dev.gatun.jmh;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gatun.Device;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs every Java snippet of the manual, in the surroundings that {@code snippets.txt} gives it. */
class SnippetsTest {
    private static final String IMPORTS = Stream.of(
                    ("dev.gatun dev.gatun.compile dev.gatun.cuda dev.gatun.dispatch dev.gatun.jmh dev.gatun.jmh.support dev.gatun.kernels"
                                    + " dev.gatun.lanes dev.gatun.pauli dev.gatun.rtl dev.gatun.tune dev.gatun.ze java.lang.foreign java.math java.nio.file java.util"
                                    + " java.util.concurrent java.util.stream jcuda jcuda.driver org.openjdk.jmh.annotations")
                            .split(" ", -1))
            .map(name -> "import " + name + ".*;\n")
            .collect(Collectors.joining("", "", """
                    import dev.gatun.compile.KernelReport.Access.Pattern;
                    import static jcuda.driver.JCudaDriver.*;
                    import static org.junit.jupiter.api.Assertions.*;
                    """));

    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> eachSnippetRuns() throws IOException {
        Map<String, String> sections = new HashMap<>();
        for (String section : Files.readString(Path.of("src/test/resources/dev/gatun/jmh/snippets.txt"))
                .split("\n== ", -1)) sections.put(section.replaceFirst("(?s)^(\\S+ \\d+).*", "$1"), section);
        List<Path> pages = new ArrayList<>(List.of(Snippets.ROOT.resolve("README.md")));
        try (Stream<Path> docs = Files.list(Snippets.ROOT.resolve("docs"))) {
            docs.filter(file -> file.toString().endsWith(".md")).sorted().forEach(pages::add);
        }
        List<DynamicTest> tests = new ArrayList<>();
        for (Path page : pages) {
            Matcher snippet = Pattern.compile("(?ms)^```java\n(.*?)^```").matcher(Files.readString(page));
            for (int place = 1; snippet.find(); place++) {
                String name = page.getFileName() + " " + place;
                String text = snippet.group(1);
                assertTrue(sections.containsKey(name), "snippets.txt has no section " + name);
                tests.add(DynamicTest.dynamicTest(
                        name, () -> run(text, sections.get(name), Files.createDirectory(folder.resolve(name)))));
            }
        }
        return tests.stream();
    }

    private static void run(String snippet, String section, Path work) throws Exception {
        List<String> marks = List.of(section.lines().findFirst().orElseThrow().split(" ", -1));
        String body = section.substring(section.indexOf('\n'))
                .replace("SNIPPET", snippet.replace("Path.of(", "folder.resolve("));
        String members = marks.contains("members")
                ? body
                : "void run(Device device, int n, Path folder) throws Exception {" + body + "}";
        // Two packages have a State.
        String chosen = snippet.contains("@State")
                ? "import org.openjdk.jmh.annotations.State;"
                : "import dev.gatun.pauli.State;";
        Path source =
                Files.writeString(work.resolve("Snippet.java"), IMPORTS + chosen + "class Snippet {" + members + "}");
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        assertEquals(
                0,
                ToolProvider.getSystemJavaCompiler().run(null, errors, errors, "-proc:none", source.toString()),
                () -> errors.toString(StandardCharsets.UTF_8));

        String backEnd = marks.contains("cuda") ? "cuda" : marks.contains("ze") ? "ze" : "cpu";
        String lack = Device.unavailable().get(backEnd);
        assumeTrue(lack == null, "needs " + (backEnd.equals("cuda") ? "a GPU" : backEnd) + ": " + lack);
        assumeTrue(
                !marks.contains("yosys") || Baseline.isOnPath("yosys"),
                "needs yosys, which scripts/with-rtl-tools provides");
        Path examples = Files.createDirectories(work.resolve("examples/rtl"));
        for (String design : List.of("fifo.v", "sha256.v"))
            Files.copy(Snippets.ROOT.resolve("examples/rtl").resolve(design), examples.resolve(design));
        try (URLClassLoader loader = new URLClassLoader(new URL[] {work.toUri().toURL()});
                Device device = Device.open(backEnd.equals("cpu") ? "cpu" : backEnd + ":0")) {
            Constructor<?> constructor = loader.loadClass("Snippet").getDeclaredConstructor();
            Method run = constructor.getDeclaringClass().getDeclaredMethod("run", Device.class, int.class, Path.class);
            AccessibleObject.setAccessible(new AccessibleObject[] {constructor, run}, true);
            run.invoke(constructor.newInstance(), device, 512, work);
        }
    }
}
