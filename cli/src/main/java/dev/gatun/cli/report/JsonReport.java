package dev.gatun.cli.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.gatun.dispatch.Link;
import dev.gatun.dispatch.Measurement;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;

/** A ranking as one JSON object. Later releases may add members; any other change raises the version. */
public final class JsonReport {
    private static final int VERSION = 1;

    private final JsonGenerator json;

    private JsonReport(JsonGenerator json) {
        this.json = json;
    }

    /** The object in UTF-8. */
    public static byte[] bytes(Ranking ranking) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = new JsonFactory().createGenerator(bytes).useDefaultPrettyPrinter()) {
            new JsonReport(json).write(ranking);
            json.writeRaw('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private interface Members<T> {
        void write(T value) throws IOException;
    }

    private void write(Ranking ranking) throws IOException {
        Ranking.Rule rule = ranking.rule();
        json.writeStartObject();
        json.writeNumberField("version", VERSION);
        json.writeStringField("criterion", rule.criterion().name());
        json.writeNumberField("penalty", rule.penalty());
        finiteOrNull("maxError", rule.ceiling().orElse(Double.POSITIVE_INFINITY));
        objects("devices", ranking.devices(), device -> {
            json.writeStringField("name", device.name());
            json.writeStringField("backend", device.backend());
            json.writeStringField("hardware", device.hardware());
            json.writeStringField("target", device.target());
        });
        objects("links", ranking.links(), this::link);
        objects("operations", ranking.sections(), section -> {
            json.writeStringField("name", section.name());
            json.writeStringField("elementType", section.typeName());
            objects("sizes", section.sizes(), this::size);
        });
        json.writeEndObject();
    }

    private void link(Link link) throws IOException {
        json.writeStringField("home", link.home());
        json.writeStringField("device", link.device());
        json.writeBooleanField("output", link.output());
        objects("samples", link.samples(), sample -> {
            json.writeNumberField("bytes", sample.bytes());
            json.writeNumberField("nanos", sample.nanos());
        });
    }

    private void size(Ranking.Size size) throws IOException {
        long[] extents = size.extents().stream().mapToLong(Long::longValue).toArray();
        json.writeFieldName("extents");
        json.writeArray(extents, 0, extents.length);
        json.writeFieldName("sizeClass");
        json.writeArray(
                IntStream.range(0, extents.length).map(size.sizeClass()::log2).toArray(), 0, extents.length);
        objects("ranked", size.ranked(), this::measurement);
        objects("unranked", size.unranked(), this::measurement);
        objects("failures", size.failures(), failure -> {
            json.writeStringField("device", failure.device());
            json.writeStringField("implementation", failure.implementation());
            json.writeStringField("message", failure.message());
        });
    }

    private void measurement(Measurement measurement) throws IOException {
        json.writeStringField("device", measurement.device());
        json.writeStringField("implementation", measurement.implementation());
        json.writeNumberField("nanos", measurement.nanos());
        finiteOrNull("error", measurement.error());
        json.writeStringField("codeHash", measurement.codeHash());
    }

    /** JSON has no infinity. */
    private void finiteOrNull(String name, double value) throws IOException {
        if (Double.isFinite(value)) {
            json.writeNumberField(name, value);
        } else {
            json.writeNullField(name);
        }
    }

    private <T> void objects(String name, List<T> values, Members<T> members) throws IOException {
        json.writeArrayFieldStart(name);
        for (T value : values) {
            json.writeStartObject();
            members.write(value);
            json.writeEndObject();
        }
        json.writeEndArray();
    }
}
