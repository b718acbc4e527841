package dev.gatun.cli.report;

import dev.gatun.dispatch.Measurement;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A ranking as one page, which has no script and fetches nothing. */
public final class HtmlReport {
    private final Ranking ranking;
    private final Markup out = new Markup();

    private HtmlReport(Ranking ranking) {
        this.ranking = ranking;
    }

    /** The page in UTF-8. */
    public static byte[] bytes(Ranking ranking) {
        HtmlReport page = new HtmlReport(ranking);
        page.write();
        return page.out.toString().getBytes(StandardCharsets.UTF_8);
    }

    private void write() {
        out.add("<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'/>");
        out.add("<meta name='viewport' content='width=device-width, initial-scale=1'/>");
        out.add("<title>Gatun profile</title><style>");
        out.add(styleSheet());
        out.add(
                "</style></head><body><h1>Gatun profile</h1><p>{}</p>",
                ranking.rule().description());
        table(new Table(
                List.of(new Table.Column("Device", false), new Table.Column("Hardware", false)),
                ranking.devices().stream()
                        .map(each -> new Table.Row(false, each.name(), each.hardware()))
                        .toList()));
        List<Ranking.Section> sections = ranking.sections();
        out.add("<nav>");
        for (int k = 0; k < sections.size(); k++) {
            out.add("<a href='#operation{}'>{}</a>", k, sections.get(k).label());
        }
        out.add("<a href='#moving'>Moving arrays</a></nav>");
        for (int k = 0; k < sections.size(); k++) {
            out.add("<h2 id='operation{}'>{}</h2>", k, sections.get(k).label());
            section(sections.get(k));
        }
        out.add("<h2 id='moving'>Moving arrays</h2><p>A router adds these costs for arguments that are elsewhere.</p>");
        table(Table.transfers(ranking.links()));
        out.add("</body></html>");
    }

    private void section(Ranking.Section section) {
        List<Chart.Line> lines = lines(section);
        if (lines.isEmpty()) {
            out.add("<p>No implementation ran.</p>");
        } else {
            new Chart(lines).write(section.label(), out);
        }
        table(Table.picks(section));
        for (String failure : Table.failures(section)) {
            out.add("<p>{}</p>", failure);
        }
        out.add("<details><summary>Every measurement</summary>");
        table(Table.ranked(section));
        out.add("</details>");
    }

    /** A device has one colour throughout the page. */
    private List<Chart.Line> lines(Ranking.Section section) {
        List<String> implementations = section.sizes().stream()
                .flatMap(size -> size.all().stream())
                .filter(each -> !each.isReference())
                .map(Measurement::implementation)
                .distinct()
                .sorted()
                .toList();
        List<Chart.Line> lines = new ArrayList<>();
        for (int colour = 0; colour < ranking.devices().size(); colour++) {
            String device = ranking.devices().get(colour).name();
            for (int pattern = 0; pattern < implementations.size(); pattern++) {
                String implementation = implementations.get(pattern);
                List<Chart.Point> points = points(section, device, implementation);
                if (!points.isEmpty()) {
                    lines.add(new Chart.Line(device + " " + implementation, colour, pattern, points));
                }
            }
        }
        return lines;
    }

    private static List<Chart.Point> points(Ranking.Section section, String device, String implementation) {
        List<Chart.Point> points = new ArrayList<>();
        for (Ranking.Size size : section.sizes()) {
            for (Measurement each : size.all()) {
                if (each.device().equals(device) && each.implementation().equals(implementation)) {
                    String note = Figures.time(each.nanos()) + " at " + size.label() + ", error "
                            + Figures.error(each.error());
                    points.add(new Chart.Point(size.log2(), each.nanos(), note));
                }
            }
        }
        return points;
    }

    private void table(Table table) {
        out.add("<div class='table'><table><thead><tr>");
        table.columns().forEach(column -> out.add("<th class='{}'>{}</th>", kind(column), column.title()));
        out.add("</tr></thead><tbody>");
        for (Table.Row row : table.rows()) {
            out.add(row.pick() ? "<tr class='pick'>" : "<tr>");
            for (int k = 0; k < row.cells().size(); k++) {
                out.add(
                        "<td class='{}'>{}</td>",
                        kind(table.columns().get(k)),
                        row.cells().get(k));
            }
            out.add("</tr>");
        }
        out.add("</tbody></table></div>");
    }

    private static String kind(Table.Column column) {
        return column.numeric() ? "number" : "text";
    }

    private static String styleSheet() {
        try (InputStream in = Objects.requireNonNull(HtmlReport.class.getResourceAsStream("page.css"))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
