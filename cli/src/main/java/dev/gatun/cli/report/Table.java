package dev.gatun.cli.report;

import dev.gatun.dispatch.Failure;
import dev.gatun.dispatch.Link;
import dev.gatun.dispatch.Measurement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Cells as people read them, for the text and the page alike. */
record Table(List<Column> columns, List<Row> rows) {
    record Column(String title, boolean numeric) {}

    record Row(List<String> cells, boolean pick) {
        Row(boolean pick, String... cells) {
            this(List.of(cells), pick);
        }
    }

    private static final List<Column> MEASUREMENTS = List.of(
            new Column("Size", true),
            new Column("Rank", true),
            new Column("Device", false),
            new Column("Implementation", false),
            new Column("Latency", true),
            new Column("To pick", true),
            new Column("Error", true));

    private static final List<Column> TRANSFERS = List.of(
            new Column("From", false),
            new Column("To", false),
            new Column("As", false),
            new Column("Latency", true),
            new Column("Bandwidth", true));

    /** Every measurement of an operation. */
    static Table ranked(Ranking.Section section) {
        List<Row> rows = new ArrayList<>();
        for (Ranking.Size size : section.sizes()) {
            for (Measurement each : size.all()) {
                rows.add(row(size, each));
            }
            for (Failure each : size.failures()) {
                rows.add(new Row(false, size.label(), "-", each.device(), each.implementation(), "failed", "", ""));
            }
        }
        return new Table(MEASUREMENTS, rows);
    }

    /** The winner at each size. */
    static Table picks(Ranking.Section section) {
        List<Row> rows = new ArrayList<>();
        for (Ranking.Size size : section.sizes()) {
            if (size.ranked().isEmpty()) {
                rows.add(new Row(false, size.label(), "none", "", "", ""));
            } else {
                Measurement pick = size.ranked().getFirst();
                rows.add(new Row(
                        true,
                        size.label(),
                        pick.device(),
                        pick.implementation(),
                        Figures.time(pick.nanos()),
                        Figures.error(pick.error())));
            }
        }
        return new Table(
                List.of(
                        new Column("Size", true),
                        new Column("Best device", false),
                        new Column("Implementation", false),
                        new Column("Latency", true),
                        new Column("Error", true)),
                rows);
    }

    /** Each link's time at its least size, and its rate at its greatest. */
    static Table transfers(List<Link> links) {
        List<Row> rows = new ArrayList<>();
        for (Link link : links) {
            Link.Sample least = link.samples().getFirst();
            Link.Sample most = link.samples().getLast();
            // A cost that hardly grows with the size is no copy.
            String rate = most.nanos() < 4 * least.nanos()
                    ? "in place"
                    : Figures.number(most.bytes() / most.nanos()) + " GB/s";
            rows.add(new Row(
                    false,
                    link.output() ? link.device() : link.home(),
                    link.output() ? link.home() : link.device(),
                    link.output() ? "output" : "input",
                    Figures.time(least.nanos()),
                    rate));
        }
        return new Table(TRANSFERS, rows);
    }

    /** Why implementations failed, with the sizes at which one failed alike on one line. */
    static List<String> failures(Ranking.Section section) {
        Map<List<String>, List<String>> sizes = new LinkedHashMap<>();
        for (Ranking.Size size : section.sizes()) {
            for (Failure each : size.failures()) {
                sizes.computeIfAbsent(
                                List.of(each.implementation() + " on " + each.device(), each.message()),
                                _ -> new ArrayList<>())
                        .add(size.label());
            }
        }
        List<String> lines = new ArrayList<>();
        sizes.forEach((what, at) ->
                lines.add(what.getFirst() + " failed at " + String.join(", ", at) + ": " + what.getLast()));
        return lines;
    }

    private static Row row(Ranking.Size size, Measurement measurement) {
        int place = size.ranked().indexOf(measurement);
        String ratio = size.ranked().isEmpty()
                ? ""
                : Figures.number(measurement.nanos() / size.ranked().getFirst().nanos()) + "x";
        return new Row(
                place == 0,
                size.label(),
                place < 0 ? "-" : String.valueOf(place + 1),
                measurement.isReference() ? "-" : measurement.device(),
                measurement.implementation(),
                Figures.time(measurement.nanos()),
                ratio,
                Figures.error(measurement.error()));
    }
}
