package dev.gatun.cli.report;

import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Latency by size as SVG, with both axes logarithmic. A line's colour tells its device, its dashes and marks its implementation. */
final class Chart {
    /** @param log2Size the logarithm of the product of the extents */
    record Point(double log2Size, double nanos, String note) {}

    record Line(String label, int colour, int pattern, List<Point> points) {}

    /** As many as the style sheet has. */
    private static final int COLOURS = 6;

    private static final List<String> DASHES = List.of("none", "7 4", "2 4", "9 3 2 3", "13 5");
    private static final List<String> MARKS = List.of(
            "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
            "M-3.2-3.2h6.4v6.4h-6.4z",
            "M0-4.5L4.2 3.2H-4.2z",
            "M0-4.6L4.6 0L0 4.6L-4.6 0z",
            "M0 4.5L4.2-3.2H-4.2z",
            "M-1.5-4.5h3v3h3v3h-3v3h-3v-3h-3v-3h3z");

    private static final int WIDTH = 680;
    private static final int HEIGHT = 360;
    private static final double LEFT = 76;
    private static final double RIGHT = WIDTH - 12;
    private static final double TOP = 12;
    private static final double BOTTOM = HEIGHT - 48;
    /** Keeps the outer marks off the frame. */
    private static final double INSET = 24;

    private static final int MOST_SIZE_LABELS = 10;
    /** The logarithm of a power of two may miss its integer by this much. */
    private static final double ROUNDING = 1e-9;

    private final List<Line> lines;
    private final int leastSize;
    private final int mostSize;
    private final int leastDecade;
    private final int mostDecade;

    /** There must be a point. */
    Chart(List<Line> lines) {
        this.lines = lines;
        List<Point> points =
                lines.stream().flatMap(line -> line.points().stream()).toList();
        DoubleSummaryStatistics sizes =
                points.stream().mapToDouble(Point::log2Size).summaryStatistics();
        DoubleSummaryStatistics decades =
                points.stream().mapToDouble(Chart::decade).summaryStatistics();
        leastSize = (int) Math.floor(sizes.getMin() + ROUNDING);
        mostSize = (int) Math.ceil(sizes.getMax() - ROUNDING);
        leastDecade = (int) Math.floor(decades.getMin());
        mostDecade = Math.max(leastDecade + 1, (int) Math.ceil(decades.getMax()));
    }

    void write(String title, Markup out) {
        out.add("<figure>");
        out.add(
                "<svg class='chart' viewBox='0 0 {} {}' role='img' aria-label='Latency by size of {}'>",
                WIDTH,
                HEIGHT,
                title);
        writeAxes(out);
        lines.forEach(line -> writeLine(line, out));
        out.add("</svg><ul class='legend'>");
        for (Line line : lines) {
            out.add("<li><svg width='44' height='14' class='c{}' aria-hidden='true'>", line.colour() % COLOURS);
            out.add("<polyline points='0,7 44,7' stroke-dasharray='{}'/>", dashes(line));
            out.add("<path d='{}' transform='translate(22 7)'/></svg><span>{}</span></li>", mark(line), line.label());
        }
        out.add("</ul></figure>");
    }

    private void writeAxes(Markup out) {
        for (int decade = leastDecade; decade <= mostDecade; decade++) {
            out.add("<line x1='{}' x2='{}' y1='{}' y2='{}'/>", LEFT, RIGHT, y(decade), y(decade));
            out.add(
                    "<text x='{}' y='{}' text-anchor='end'>{}</text>",
                    LEFT - 8,
                    y(decade) + 4,
                    Figures.time(Math.pow(10, decade)));
        }
        int step = Math.max(1, Math.ceilDiv(mostSize - leastSize, MOST_SIZE_LABELS));
        for (int size = leastSize; size <= mostSize; size += step) {
            out.add("<line x1='{}' x2='{}' y1='{}' y2='{}'/>", x(size), x(size), TOP, BOTTOM + 4);
            out.add("<text x='{}' y='{}' text-anchor='middle'>{}</text>", x(size), BOTTOM + 19, Figures.power(size));
        }
        out.add(
                "<text x='{}' y='{}' text-anchor='middle'>Size (product of the extents)</text>",
                (LEFT + RIGHT) / 2,
                HEIGHT - 6);
        out.add(
                "<text transform='translate(13 {}) rotate(-90)' text-anchor='middle'>Latency</text>",
                (TOP + BOTTOM) / 2);
    }

    private void writeLine(Line line, Markup out) {
        String corners = line.points().stream()
                .sorted(Comparator.comparingDouble(Point::log2Size))
                .map(point -> String.format(Locale.ROOT, "%.1f,%.1f", x(point.log2Size()), y(decade(point))))
                .collect(Collectors.joining(" "));
        out.add(
                "<g class='c{}'><polyline points='{}' stroke-dasharray='{}'/>",
                line.colour() % COLOURS,
                corners,
                dashes(line));
        for (Point point : line.points()) {
            out.add(
                    "<path d='{}' transform='translate({} {})'><title>{}: {}</title></path>",
                    mark(line),
                    x(point.log2Size()),
                    y(decade(point)),
                    line.label(),
                    point.note());
        }
        out.add("</g>");
    }

    private double x(double log2Size) {
        double part = mostSize == leastSize ? 0.5 : (log2Size - leastSize) / (mostSize - leastSize);
        return LEFT + INSET + part * (RIGHT - LEFT - 2 * INSET);
    }

    private double y(double decade) {
        return BOTTOM - (decade - leastDecade) / (mostDecade - leastDecade) * (BOTTOM - TOP);
    }

    private static double decade(Point point) {
        return Math.log10(Math.max(1, point.nanos()));
    }

    private static String dashes(Line line) {
        return DASHES.get(line.pattern() % DASHES.size());
    }

    private static String mark(Line line) {
        return MARKS.get(line.pattern() % MARKS.size());
    }
}
