package dev.gatun.cli.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;

/** What {@code gatun pauli} prints. */
public final class PauliResults {
    private static final String COLUMNS = "%-10s %18s %13s %13s %13s %9s%n";

    /** One propagation. */
    public record Row(
            double cutoff, double expectation, long finalTerms, long peakTerms, double droppedNorm, double seconds) {}

    private interface Fields {
        void write(JsonGenerator out) throws IOException;
    }

    private PauliResults() {}

    public static String text(Row row) {
        return String.format(
                Locale.ROOT,
                "expectation   %s%nfinal terms   %d%npeak terms    %d%ndropped norm  %.6g%nseconds       %.3f%n",
                row.expectation(),
                row.finalTerms(),
                row.peakTerms(),
                row.droppedNorm(),
                row.seconds());
    }

    public static String header() {
        return String.format(COLUMNS, "cutoff", "expectation", "final terms", "peak terms", "dropped norm", "seconds");
    }

    public static String line(Row row) {
        return String.format(
                Locale.ROOT,
                COLUMNS,
                cutoff(row.cutoff()),
                String.format(Locale.ROOT, "%.12g", row.expectation()),
                row.finalTerms(),
                row.peakTerms(),
                String.format(Locale.ROOT, "%.6g", row.droppedNorm()),
                String.format(Locale.ROOT, "%.3f", row.seconds()));
    }

    public static String json(Row row) {
        return object(out -> fields(row, out));
    }

    /** The fields of the last row, and all rows in {@code sweep}. */
    public static String json(List<Row> rows) {
        return object(out -> {
            fields(rows.getLast(), out);
            out.writeArrayFieldStart("sweep");
            for (Row row : rows) {
                out.writeStartObject();
                fields(row, out);
                out.writeEndObject();
            }
            out.writeEndArray();
        });
    }

    /** As {@code --cutoff} takes it. */
    static String cutoff(double value) {
        int exponent = Math.getExponent(value);
        if (exponent < -2 && value == Math.scalb(1.0, exponent) && value > 0) return "2^" + exponent;
        return value == 0 ? "0" : Double.toString(value).replace(".0E", "e").replace('E', 'e');
    }

    private static void fields(Row row, JsonGenerator out) throws IOException {
        out.writeNumberField("expectation", row.expectation());
        out.writeNumberField("finalTerms", row.finalTerms());
        out.writeNumberField("peakTerms", row.peakTerms());
        out.writeNumberField("seconds", row.seconds());
        out.writeNumberField("droppedNorm", row.droppedNorm());
        out.writeNumberField("cutoff", row.cutoff());
    }

    private static String object(Fields fields) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = new JsonFactory().createGenerator(text)) {
            out.writeStartObject();
            fields.write(out);
            out.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text + System.lineSeparator();
    }
}
