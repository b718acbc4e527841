package dev.gatun.cli.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.gatun.Device;
import dev.gatun.FloatArray;
import dev.gatun.dispatch.Criterion;
import dev.gatun.dispatch.ElementType;
import dev.gatun.dispatch.Judge;
import dev.gatun.dispatch.Measurement;
import dev.gatun.dispatch.Operation;
import dev.gatun.dispatch.ProfileReport;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;

class ReportsTest {
    private static final String NAME = "</title><script>\"a\" & 'b' {} \u00e9\u001b";
    private static final Ranking.Rule FASTEST = new Ranking.Rule(Criterion.FASTEST, 100, OptionalDouble.empty());

    /** A right answer that is slow, two wrong ones, and a failure. */
    private static final ProfileReport REPORT = profile();

    private static ProfileReport profile() {
        Operation operation = Operation.named(NAME, ElementType.FLOAT)
                .writes(FloatArray.class)
                .inputs(_ -> List.of((Object) new float[1]))
                .reference(_ -> new double[] {1})
                .implementation(NAME, (_, call) -> call.get(0, FloatArray.class).set(0, 1))
                .implementation(
                        "rough", (_, call) -> call.get(0, FloatArray.class).set(0, 1.5f))
                .implementation(
                        "nan", (_, call) -> call.get(0, FloatArray.class).set(0, Float.NaN))
                .implementation("broken", (_, _) -> {
                    throw new IllegalStateException(NAME);
                })
                .size(4096, 3)
                .size(10, 10)
                .build();
        try (Device device = Device.open("jvm")) {
            return Judge.on(List.of(device)).profile(List.of(operation));
        }
    }

    private static Ranking ranking(Ranking.Rule rule) {
        return Ranking.of(REPORT, rule, (_, _) -> true);
    }

    private static List<String> names(List<Measurement> measurements) {
        return measurements.stream().map(Measurement::implementation).toList();
    }

    @Test
    void sizesAscendAndEveryMeasurementIsShownOnce() {
        List<Ranking.Size> sizes = ranking(new Ranking.Rule(Criterion.MOST_ACCURATE, 100, OptionalDouble.empty()))
                .sections()
                .getFirst()
                .sizes();
        assertEquals(
                List.of("10x10", "4096x3"),
                sizes.stream().map(Ranking.Size::label).toList());
        for (Ranking.Size size : sizes) {
            assertEquals(List.of(NAME, "rough"), names(size.ranked()));
            assertEquals(List.of("nan", "reference"), names(size.unranked()));
            assertEquals(1, size.failures().size());
            assertFalse(size.allFailed());
        }
    }

    @Test
    void whatIsOverTheCeilingHasNoRank() {
        List<String> lines =
                TextReport.lines(ranking(new Ranking.Rule(Criterion.FASTEST, 100, OptionalDouble.of(0.25))));
        assertTrue(lines.stream().anyMatch(line -> line.matches(" +10x10 +1 +jvm +</title>.* 1x +0")), lines::toString);
        assertTrue(
                lines.stream().anyMatch(line -> line.matches(" +10x10 +- +jvm +rough .* 5\\.0e-01")), lines::toString);
        assertTrue(
                lines.stream().anyMatch(line -> line.contains("broken on jvm failed at 10x10, 4096x3: ")),
                lines::toString);
        assertTrue(lines.stream().noneMatch(line -> line.contains("\u001b")));
    }

    @Test
    void theJsonKeepsNamesAsTheyAreAndHasNullForAnInfiniteError() throws IOException {
        List<String> values = new ArrayList<>();
        try (JsonParser json = new JsonFactory().createParser(JsonReport.bytes(ranking(FASTEST)))) {
            while (json.nextToken() != null) {
                if (json.currentToken().isScalarValue()) {
                    values.add(json.getParsingContext().pathAsPointer() + "=" + json.getText());
                }
            }
        }
        String size = "/operations/0/sizes/1/";
        List<String> expected = List.of(
                "/version=1",
                "/criterion=FASTEST",
                "/maxError=null",
                "/devices/0/name=jvm",
                "/operations/0/name=" + NAME,
                size + "extents/0=4096",
                size + "sizeClass/0=12",
                size + "sizeClass/1=1",
                size + "unranked/0/error=null",
                size + "failures/0/implementation=broken");
        assertTrue(values.containsAll(expected), values::toString);
    }

    @Test
    void thePageIsSelfContainedAndNamesStayText() throws Exception {
        Document page = parse(HtmlReport.bytes(ranking(FASTEST)));
        assertEquals(
                NAME.replace('\u001b', ' ') + " (float)",
                page.getElementsByTagName("h2").item(0).getTextContent());
        assertEquals(
                0, count(page, "//script | //link | //img | //*[@src] | //*[@href and not(starts-with(@href, '#'))]"));
        assertFalse(page.getElementsByTagName("style").item(0).getTextContent().matches("(?s).*(url\\(|@import).*"));
        assertEquals(3, count(page, "//svg[@class='chart']//polyline"));
        assertEquals(6, count(page, "//svg[@class='chart']//path/title"));
    }

    @Test
    void bothAxesAreLogarithmicInEveryLocale() throws Exception {
        Locale before = Locale.getDefault();
        Markup out = new Markup();
        try {
            Locale.setDefault(Locale.GERMANY);
            List<Chart.Point> points =
                    List.of(new Chart.Point(20, 1e7, ""), new Chart.Point(10, 1e3, ""), new Chart.Point(15, 1e5, ""));
            new Chart(List.of(new Chart.Line("cpu", 0, 0, points))).write("", out);
        } finally {
            Locale.setDefault(before);
        }
        assertTrue(out.toString().contains("points='100.0,312.0 372.0,162.0 644.0,12.0'"), out::toString);
        assertTrue(out.toString().contains(">10 ms<") && out.toString().contains(">1Mi<"), out::toString);
    }

    @Test
    void aChartOfOnePointHasItInTheMiddle() {
        Markup out = new Markup();
        new Chart(List.of(new Chart.Line("cpu", 0, 0, List.of(new Chart.Point(0, 1000, ""))))).write("", out);
        assertTrue(out.toString().contains("points='372.0,312.0'"), out::toString);
    }

    @ParameterizedTest
    @CsvSource({"1,1 ns", "999.4,999 ns", "999.6,1 us", "12345,12.3 us", "1e8,100 ms", "7.2e12,7200 s"})
    void aTimeHasThreeDigits(double nanos, String text) {
        assertEquals(text, Figures.time(nanos));
    }

    private static Document parse(byte[] page) throws Exception {
        return DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new ByteArrayInputStream(page));
    }

    private static int count(Document page, String path) throws Exception {
        return ((NodeList) XPathFactory.newInstance().newXPath().evaluate(path, page, XPathConstants.NODESET))
                .getLength();
    }
}
