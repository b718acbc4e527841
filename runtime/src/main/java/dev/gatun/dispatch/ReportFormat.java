package dev.gatun.dispatch;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;

/** The stored form of a {@link ProfileReport}, which docs/formats.md describes: lines of fields between tabs, and a checksum. */
final class ReportFormat {
    static final int MOST_BYTES = 64 << 20;

    private static final String MAGIC = "gatun-profile";
    private static final String VERSION = "1";
    private static final String END = "end";

    // A backslash and one of the second stands for one of the first.
    private static final String SPECIAL = "\\\t\n\r";
    private static final String ESCAPES = "\\tnr";

    private String machine = "";
    private final List<DeviceProfile> devices = new ArrayList<>();
    private final Map<String, String> operations = new LinkedHashMap<>();
    private final List<Measurement> measurements = new ArrayList<>();
    private final List<Failure> failures = new ArrayList<>();
    private final List<Link> links = new ArrayList<>();

    private ReportFormat() {}

    static byte[] encode(ProfileReport report) {
        StringBuilder text = new StringBuilder();
        line(text, MAGIC, VERSION);
        line(text, "machine", report.machine());
        report.devices().forEach(d -> line(text, "device", d.name(), d.backend(), d.hardware(), d.target()));
        report.operations().forEach((label, hash) -> line(text, "operation", label, hash));
        for (Measurement m : report.measurements()) {
            line(
                    text,
                    "measurement",
                    m.operation(),
                    m.elementType(),
                    join(m.extents()),
                    m.device(),
                    m.implementation(),
                    m.codeHash(),
                    m.nanos(),
                    m.error());
        }
        for (Failure f : report.failures()) {
            line(
                    text,
                    "failure",
                    f.operation(),
                    f.elementType(),
                    join(f.extents()),
                    f.device(),
                    f.implementation(),
                    f.message());
        }
        for (Link link : report.links()) {
            String samples = join(link.samples().stream()
                    .map(s -> s.bytes() + ":" + s.nanos())
                    .toList());
            line(text, "link", link.home(), link.device(), link.output() ? "out" : "in", samples);
        }
        line(text, END, checksum(text.toString()));
        return text.toString().getBytes(StandardCharsets.UTF_8);
    }

    static ProfileReport decode(byte[] bytes, String source) throws IOException {
        // An editor or a checkout may add a byte order mark and carriage returns. One within a field is escaped.
        String text = new String(bytes, StandardCharsets.UTF_8)
                .replace("\r\n", "\n")
                .replaceFirst("^\uFEFF", "")
                .stripTrailing();
        List<String> lines = List.of(text.split("\n", -1));
        if (bytes.length > MOST_BYTES || !lines.getFirst().startsWith(MAGIC + "\t")) {
            throw new IOException(source + ":1: this is not a profile report of Gatun's");
        }
        if (!lines.getFirst().equals(MAGIC + "\t" + VERSION)) {
            throw new IOException(source + ":1: this release reads profile reports of version " + VERSION + " only");
        }
        if (!lines.getLast()
                .equals(END + "\t"
                        + checksum(text.substring(
                                0, text.length() - lines.getLast().length())))) {
            throw new IOException(
                    source + ":" + lines.size() + ": the checksum is missing or wrong, so the report is damaged");
        }
        ReportFormat read = new ReportFormat();
        for (int k = 1; k < lines.size() - 1; k++) {
            try {
                read.take(Arrays.stream(lines.get(k).split("\t", -1))
                        .map(ReportFormat::unescape)
                        .toList());
            } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                throw new IOException(source + ":" + (k + 1) + ": this line is malformed: " + e.getMessage(), e);
            }
        }
        return new ProfileReport(
                read.machine, read.devices, read.operations, read.measurements, read.failures, read.links);
    }

    private void take(List<String> f) {
        switch (f.getFirst()) {
            case "machine" -> machine = f.get(1);
            case "device" -> devices.add(new DeviceProfile(f.get(1), f.get(2), f.get(3), f.get(4)));
            case "operation" -> operations.put(f.get(1), f.get(2));
            case "measurement" -> {
                ElementType type = ElementType.valueOf(f.get(2));
                if (!operations.containsKey(Operation.label(f.get(1), type))) {
                    throw new IllegalArgumentException("no line before it names its operation");
                }
                measurements.add(new Measurement(
                        f.get(1),
                        type,
                        extents(f.get(3)),
                        f.get(4),
                        f.get(5),
                        f.get(6),
                        Double.parseDouble(f.get(7)),
                        Double.parseDouble(f.get(8))));
            }
            case "failure" ->
                failures.add(new Failure(
                        f.get(1), ElementType.valueOf(f.get(2)), extents(f.get(3)), f.get(4), f.get(5), f.get(6)));
            case "link" -> {
                List<Link.Sample> samples = Arrays.stream(f.get(4).split(" ", -1))
                        .map(sample -> sample.split(":", -1))
                        .map(pair -> new Link.Sample(Long.parseLong(pair[0]), Double.parseDouble(pair[1])))
                        .toList();
                links.add(new Link(f.get(1), f.get(2), f.get(3).equals("out"), samples));
            }
            default -> throw new IllegalArgumentException("no kind of line is called " + f.getFirst());
        }
    }

    private static List<Long> extents(String field) {
        return Arrays.stream(field.split(" ", -1)).map(Long::valueOf).toList();
    }

    private static String join(List<?> words) {
        return words.stream().map(String::valueOf).collect(Collectors.joining(" "));
    }

    private static void line(StringBuilder text, Object... fields) {
        text.append(Arrays.stream(fields)
                .map(field -> escape(field.toString()))
                .collect(Collectors.joining("\t", "", "\n")));
    }

    private static String escape(String field) {
        String escaped = field;
        for (int k = 0; k < SPECIAL.length(); k++) {
            escaped = escaped.replace(SPECIAL.substring(k, k + 1), "\\" + ESCAPES.charAt(k));
        }
        return escaped;
    }

    private static String unescape(String field) {
        StringBuilder plain = new StringBuilder();
        for (int at = 0; at < field.length(); at++) {
            char c = field.charAt(at);
            plain.append(c == '\\' ? SPECIAL.charAt(ESCAPES.indexOf(field.charAt(++at))) : c);
        }
        return plain.toString();
    }

    static String checksum(String text) {
        CRC32C crc = new CRC32C();
        crc.update(text.getBytes(StandardCharsets.UTF_8));
        return Long.toHexString(crc.getValue());
    }
}
