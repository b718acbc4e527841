package dev.gatun.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;

/** {@code gatun pauli}, and the example that writes its largest circuit. */
class PauliIT {
    @TempDir
    Path folder;

    @BeforeEach
    void writeCircuit() throws IOException {
        Files.writeString(folder.resolve("c.qasm"), "qreg q[4];\nx q[0];\nry(0.3) q[3];\nry(0.2) q[2];\n");
    }

    private Outcome pauli(String... arguments) {
        return Outcome.ofGatun(
                folder,
                "jvm",
                Stream.concat(Stream.of("pauli"), Stream.of(arguments)).toArray(String[]::new));
    }

    private static double field(Outcome outcome, String name) {
        assertEquals(1, outcome.lines().size(), outcome::toString);
        Matcher matcher = Pattern.compile("\"" + name + "\":([^,}]+)").matcher(outcome.out());
        assertTrue(matcher.find(), outcome::toString);
        return Double.parseDouble(matcher.group(1));
    }

    @Test
    void jsonIsOneObjectAndProgressGoesToStandardError() {
        Outcome outcome =
                pauli("c.qasm", "--observable", "0.5*Z0 Z1 - X3", "--partitions", "4", "--json", "--save", "end.sum");
        assertEquals(-0.5 - Math.sin(0.3), field(outcome, "expectation"), 1e-15);
        assertEquals(List.of(3.0, 3.0), List.of(field(outcome, "finalTerms"), field(outcome, "peakTerms")));
        assertTrue(field(outcome, "seconds") > 0);
        assertTrue(outcome.err().contains("3/3 gates"), outcome.err());
        assertEquals(
                0.5 - Math.sin(0.6),
                field(pauli("c.qasm", "--observable-file", "end.sum", "--json"), "expectation"),
                1e-15);
    }

    @Test
    void noiseAndTheStateChangeTheValue() {
        Outcome outcome = pauli(
                "c.qasm", "--observable", "-Z0", "--noise", "damping=0.36", "--state", "0111", "--json", "--quiet");
        assertEquals(0.28, field(outcome, "expectation"), 1e-15);
        assertEquals("", outcome.err());
    }

    @Test
    void aSweepIsATableAndAChartInWhichTheFilesNameStaysText() throws Exception {
        String name = "<a>&'.qasm";
        Files.copy(folder.resolve("c.qasm"), folder.resolve(name));
        Outcome outcome = pauli(name, "--observable", "Z2 Z3", "--sweep", "0,2,2^-3", "--chart", "sweep.svg");
        assertEquals(
                List.of("cutoff final", "2.0 0", "2^-3 3", "0 4"),
                outcome.lines().stream()
                        .map(line -> line.split(" +", -1))
                        .map(cells -> cells[0] + " " + cells[2])
                        .toList());
        assertTrue(outcome.err().contains("warning: The truncation cutoff(2.0) dropped every term"), outcome.err());
        Document chart = svg("sweep.svg");
        assertEquals(name, chart.getElementsByTagName("title").item(0).getTextContent());
        assertEquals(6, chart.getElementsByTagName("circle").getLength());
    }

    @Test
    void badInputHasOneMessageWithItsPlace() throws IOException {
        Files.writeString(folder.resolve("bad.qasm"), "qreg q[1];\n  reset q;");
        pauli("bad.qasm", "--observable", "Z0").assertBadInput("bad.qasm:2:3: 'reset' is not supported");
        pauli("c.qasm", "--observable", "Z0 + Z4")
                .assertBadInput("--observable: line 1, column 6: 'Z4' is past the last qubit");
        pauli("c.qasm", "--observable", "Z0", "--partitions", "3").assertBadInput("1, 2, 4, 8");
        pauli("c.qasm", "--observable", "Z0", "--noise", "dephasing=2")
                .assertBadInput("--noise dephasing=2: A probability");
        pauli("c.qasm", "--observable", "Z0", "--save", "c.qasm").assertBadInput("would be overwritten");
    }

    @Test
    void theExamplePlotsTheCurveAndItsCircuitGivesThePublishedRow() throws Exception {
        String example = Outcome.ROOT.resolve("examples/KickedIsing.java").toString();
        List<String> lines = Outcome.ofGatun(folder, "", "run", example, "1").lines();
        assertEquals(Math.cos(Math.PI / 4), Double.parseDouble(lines.get(9).split(" +", -1)[1]), 1e-6);
        assertEquals(17, svg("magnetisation.svg").getElementsByTagName("circle").getLength());
        Outcome row = pauli("kicked-ising.qasm", "--observable", "Z62", "--cutoff", "0.00390625", "--json");
        assertEquals(0.520968403928, field(row, "expectation"), 1e-9);
        assertEquals(List.of(363.0, 1838.0), List.of(field(row, "finalTerms"), field(row, "peakTerms")));

        Outcome stopped = pauli("kicked-ising.qasm", "--observable", "Z62", "--memory-limit", "1M", "--quiet");
        assertEquals(1, stopped.status());
        assertTrue(
                stopped.err().matches("The propagation on jvm ran out of memory after gate \\d+ of 5420, .*\n"),
                stopped.err());
    }

    private Document svg(String name) throws Exception {
        return DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(folder.resolve(name).toFile());
    }
}
