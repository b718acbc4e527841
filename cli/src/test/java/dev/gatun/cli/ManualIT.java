package dev.gatun.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of the manual's shell snippets, each page's in order, in a folder with the files that they name. */
class ManualIT {
    /** These take from a quarter of a minute to several. */
    private static final Pattern LONG =
            Pattern.compile(".*(gatun tune --(html|from)|--sweep|2\\^-16|--seeds 500000).*");

    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> eachCommandSucceeds() throws IOException {
        assumeTrue(System.getenv("GATUN_RTL_DESIGNS") != null, "needs yosys, which scripts/with-rtl-tools provides");
        prepare();
        List<Path> pages =
                new ArrayList<>(List.of(Outcome.ROOT.resolve("README.md"), Outcome.ROOT.resolve("docs/pauli.md")));
        try (Stream<Path> docs = Files.list(Outcome.ROOT.resolve("docs"))) {
            docs.filter(file -> file.toString().endsWith(".md") && !pages.contains(file))
                    .sorted()
                    .toList()
                    .forEach(pages::add);
        }
        List<DynamicTest> tests = new ArrayList<>();
        for (Path page : pages) {
            for (Matcher snippet = Pattern.compile("(?ms)^```sh\n(.*?)^```").matcher(Files.readString(page));
                    snippet.find(); ) {
                // scripts/check is what runs this test, and srun needs a cluster.
                for (String line : snippet.group(1)
                        .lines()
                        .filter(line -> !line.matches("(#|scripts/check|srun ).*"))
                        .toList())
                    tests.add(DynamicTest.dynamicTest(page.getFileName() + ": " + line, () -> run(line)));
            }
        }
        return tests.stream();
    }

    private void run(String line) {
        assumeTrue(Boolean.getBoolean("gatun.test.full") || !LONG.matcher(line).matches(), "is left to a full run");
        Map<String, String> environment = Map.of(
                "PATH", Path.of(System.getProperty("java.home"), "bin") + File.pathSeparator + System.getenv("PATH"),
                "OMPI_ALLOW_RUN_AS_ROOT", "1",
                "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1",
                "OMPI_MCA_rmaps_base_oversubscribe", "1");
        Outcome outcome = Outcome.of(new ProcessBuilder("bash", "-c", line), folder, environment);
        // The queue has a planted bug.
        assertEquals(line.contains("fifo.v") ? 1 : 0, outcome.status(), outcome::toString);
    }

    private void prepare() throws IOException {
        String command = Outcome.gatun().stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
        assertTrue(write("gatun", "#!/bin/sh\nexec " + command + " \"$@\"\n")
                .toFile()
                .setExecutable(true));
        try (Stream<Path> examples = Files.walk(Outcome.ROOT.resolve("examples"))) {
            for (Path file : examples.filter(Files::isRegularFile).toList())
                write(Outcome.ROOT.relativize(file).toString(), Files.readString(file));
        }
        write("alu.v", "module alu(input [7:0] a, b, output [7:0] y); assign y = a + b; endmodule");
        write(
                "cpu.v",
                "module cpu(input clk, input [7:0] x, output reg [7:0] pc); always @(posedge clk) pc <= pc + x; endmodule");
        write("soc.v", """
                module cpu(input clk, output reg [7:0] pc); always @(posedge clk) pc <= pc + 1; endmodule
                module soc(input clk, output [7:0] led, output trap);
                  reg [7:0] rom [0:255];
                  wire [7:0] pc;
                  initial rom[0] = 1;
                  cpu cpu(clk, pc);
                  assign led = rom[pc], trap = led == 0;
                endmodule
                """);
        write("in.csv", "x\n1\n2\n");
        write("tests/a.csv", "x\n3\n");
        write("programs/a.hex", "01 02 03\n");
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }
}
