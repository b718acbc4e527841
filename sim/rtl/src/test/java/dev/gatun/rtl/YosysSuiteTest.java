package dev.gatun.rtl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Device;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every module of Yosys's tests/simple and tests/asicworld, as the top, under random inputs. A sampled run takes every sixth file. */
class YosysSuiteTest {
    private static final Pattern MODULE = Pattern.compile("(?m)^\\s*module\\s+(\\w++)(?!`)");

    @TempDir
    Path work;

    @Test
    void eachDesignThatBothToolsAcceptGivesIcarussTrace() throws Exception {
        Tools.assume("iverilog");
        List<Path> files = new ArrayList<>();
        for (String suite : List.of("simple", "asicworld")) {
            try (Stream<Path> all = Files.list(Tools.realDesigns().resolve(suite))) {
                all.filter(file -> file.toString().matches(".*(?<!_tb)\\.s?v"))
                        .sorted()
                        .forEach(files::add);
            }
        }
        Map<String, Integer> counts = new TreeMap<>();
        List<String> failures = new ArrayList<>();
        for (int k = 0; k < files.size(); k += Tools.FULL ? 1 : 6) {
            Path file = files.get(k);
            for (String top : MODULE.matcher(Files.readString(file, StandardCharsets.ISO_8859_1))
                    .results()
                    .map(match -> match.group(1))
                    .distinct()
                    .toList()) {
                try {
                    counts.merge(compare(file, top), 1, Integer::sum);
                } catch (AssertionError | RuntimeException e) {
                    failures.add(file.getFileName() + " " + top + ": " + e);
                }
            }
        }
        System.out.println("Modules of " + files.size() + " files: " + counts);
        assertEquals("", String.join("\n", failures));
        assertTrue(counts.get("equal") > (Tools.FULL ? 240 : 30), counts::toString);
    }

    private String compare(Path file, String top) throws IOException, InterruptedException {
        Design design;
        try {
            design = Tools.source(List.of(file)).top(top).load();
        } catch (DesignException e) {
            System.out.println(top + " is refused: " + e.getMessage());
            return "refused";
        }
        Map<String, Integer> clocks = new LinkedHashMap<>();
        for (String clock : design.compiled(false).layout().clocks()) clocks.put(clock, 10 + 4 * clocks.size());
        Bench bench = Bench.random(design, clocks, 200, 1);
        assertBatchEqualsReplays(design, clocks);
        if (Tools.FULL) assertFourStatesRefineTwo(file, design, bench);
        Optional<List<String>> expected = Icarus.trace(work, List.of(file), design, bench, "");
        if (expected.isEmpty()) return "rejected by Icarus";
        return Icarus.assertAgree(design, expected.get(), bench.trace(design)) > 0 ? "equal" : "without known outputs";
    }

    private static void assertBatchEqualsReplays(Design design, Map<String, Integer> clocks) throws IOException {
        Batch batch = design.newBatch().seeds(0, 5).cycles(30);
        clocks.forEach(batch::clock);
        for (Port port : design.ports()) {
            if (port.direction() == Port.Direction.INPUT && !clocks.containsKey(port.name())) batch.random(port.name());
        }
        try (Device device = Device.open("cpu")) {
            BatchTest.assertEqualsReplays(batch, device);
        }
    }

    /** What is known with four states has its value with two, unless the design asks whether something is x. */
    private static void assertFourStatesRefineTwo(Path file, Design design, Bench bench) throws IOException {
        List<String> four = bench.trace(
                Tools.source(List.of(file)).top(design.top()).fourState().load());
        if (!Files.readString(file, StandardCharsets.ISO_8859_1).matches("(?s).*[=!]==.*"))
            Icarus.assertAgree(design, four, bench.trace(design));
    }
}
