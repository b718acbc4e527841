package dev.gatun.cli.report;

import dev.gatun.dispatch.DeviceProfile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A ranking as tables for a terminal. */
public final class TextReport {
    private TextReport() {}

    public static List<String> lines(Ranking ranking) {
        List<String> lines = new ArrayList<>();
        for (DeviceProfile device : ranking.devices()) {
            lines.add(String.format("%-8s %s", device.name(), printable(device.hardware())));
        }
        lines.addAll(List.of("", "Moving arrays"));
        add(Table.transfers(ranking.links()), lines);
        lines.addAll(List.of("", ranking.rule().description()));
        for (Ranking.Section section : ranking.sections()) {
            lines.addAll(List.of("", printable(section.label())));
            add(Table.ranked(section), lines);
            Table.failures(section)
                    .forEach(failure -> failure.lines().forEach(line -> lines.add("  " + printable(line))));
        }
        return lines;
    }

    /** A name must not move the cursor or break a row. */
    public static String printable(String text) {
        return text.replaceAll("\\p{Cc}", " ");
    }

    private static void add(Table table, List<String> lines) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(table.columns().stream().map(Table.Column::title).toList());
        table.rows().forEach(row -> rows.add(row.cells()));
        int[] widths = new int[table.columns().size()];
        for (List<String> row : rows) {
            Arrays.setAll(widths, k -> Math.max(widths[k], row.get(k).length()));
        }
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int k = 0; k < widths.length; k++) {
                String cell = printable(row.get(k));
                String padding = " ".repeat(widths[k] - cell.length());
                line.append("  ").append(table.columns().get(k).numeric() ? padding + cell : cell + padding);
            }
            lines.add(line.toString().stripTrailing());
        }
    }
}
