package dev.gatun.jmh;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.xml.sax.InputSource;

class WorkloadReportTest {
    private static final String JAVA = """
            saxpy      stream     2.000 ms  gatun     1.000 ms  2.00x
            mandelbrot stream 16000.000 ms  gatun  2000.000 ms  8.00x
            geometric mean 4.00x
            """;

    @Test
    void ratiosAreGatunsSpeedAndTheirMeanIsGeometric() throws IOException {
        Timings peer = Timings.parse("saxpy      ispc     0.250 ms\nmandelbrot ispc  2000.000 ms\n", "ispc");
        assertEquals(
                List.of(
                        "gatun stream ispc vs stream vs ispc",
                        "saxpy 1.000 2.000 0.250 2.00x 0.25x",
                        "mandelbrot 2000.000 16000.000 2000.000 8.00x 1.00x",
                        "geometric mean 4.00x 0.50x"),
                rows(Map.of(), Optional.of(peer)));
    }

    @Test
    void aSinglePrecisionTimeCountsAgainstThePeerAndNotAgainstTheStream() throws IOException {
        Timings peer = Timings.parse("saxpy      ispc     0.250 ms\nmandelbrot ispc  2000.000 ms\n", "ispc");
        assertEquals(
                List.of(
                        "saxpy 1.000 2.000 0.250 2.00x 0.25x",
                        "FloatMath 0.250 - 0.250 - 1.00x",
                        "geometric mean 4.00x 1.00x"),
                rows(Map.of("saxpy", 0.25), Optional.of(peer)).stream()
                        .filter(row -> row.matches("(saxpy|FloatMath|geometric).*"))
                        .toList());
    }

    @Test
    void aMissingPeerLeavesItsColumnsEmpty() throws IOException {
        assertEquals(
                "saxpy 1.000 2.000 - 2.00x -", rows(Map.of(), Optional.empty()).get(1));
    }

    @Test
    void outputWithoutTimesIsAnError() {
        assertThrows(IOException.class, () -> Timings.parse(JAVA, "nvcc"));
    }

    private static List<String> rows(Map<String, Double> single, Optional<Timings> peer) throws IOException {
        return WorkloadReport.table(
                        Timings.parse(JAVA, "gatun"), new Timings(single), Timings.parse(JAVA, "stream"), "ispc", peer)
                .lines()
                .map(row -> row.strip().replaceAll(" +", " "))
                .toList();
    }

    @Test
    void theChartIsXmlWithAMarkAtEachRatio() throws Exception {
        String svg = RatioChart.of(Map.of("<A & B>", Map.of("saxpy", 2.0)));
        var root = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(svg)))
                .getDocumentElement();
        assertTrue(root.getTextContent().contains("<A & B>"));
        assertTrue(
                svg.contains("<text x='310' y='142' text-anchor='middle'>2x") && svg.contains("translate(310.0 "), svg);
    }
}
