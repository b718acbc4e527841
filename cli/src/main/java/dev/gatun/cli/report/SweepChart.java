package dev.gatun.cli.report;

import java.math.BigDecimal;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;

/** A sweep of cutoffs as an SVG file: the expectation value above, the dropped norm below, and a column for each cutoff. */
public final class SweepChart {
    private static final int HEIGHT = 500;
    private static final double LEFT = 96;
    private static final double COLUMN = 72;
    private static final double LEAST_WIDTH = 560;

    private final Markup out = new Markup();
    private final List<PauliResults.Row> rows;
    private final double right;

    private SweepChart(List<PauliResults.Row> rows) {
        this.rows = rows;
        right = LEFT + Math.max(LEAST_WIDTH, COLUMN * rows.size());
    }

    /** There must be a row. */
    public static String svg(String title, List<PauliResults.Row> rows) {
        SweepChart chart = new SweepChart(rows);
        chart.draw(title);
        return chart.out.toString();
    }

    private void draw(String title) {
        out.add(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {} {}' font-family='sans-serif' font-size='12' role='img'>",
                right + 16,
                HEIGHT);
        out.add("<title>{}</title><rect width='100%' height='100%' fill='white'/>", title);
        out.add("<text x='{}' y='24' font-size='15' font-weight='bold'>{}</text>", LEFT, title);
        panel("Expectation value", PauliResults.Row::expectation, 44, 290, "#0b62a4");
        panel("Dropped norm", PauliResults.Row::droppedNorm, 316, 440, "#b4500f");
        out.add(
                "<g text-anchor='end'><text x='{}' y='464'>Cutoff</text><text x='{}' y='484'>Peak terms</text></g>",
                LEFT - 8,
                LEFT - 8);
        for (int k = 0; k < rows.size(); k++) {
            out.add(
                    "<g text-anchor='middle'><text x='{}' y='464'>{}</text><text x='{}' y='484'>{}</text></g>",
                    x(k),
                    PauliResults.cutoff(rows.get(k).cutoff()),
                    x(k),
                    String.format(Locale.ROOT, "%,d", rows.get(k).peakTerms()));
        }
        out.add("</svg>");
    }

    private void panel(
            String label, ToDoubleFunction<PauliResults.Row> value, double top, double bottom, String colour) {
        DoubleSummaryStatistics range = rows.stream().mapToDouble(value).summaryStatistics();
        double size = Math.max(Math.abs(range.getMin()), Math.abs(range.getMax()));
        BigDecimal step = step(size < 1e-300 ? 1 : Math.max(range.getMax() / 4 - range.getMin() / 4, size * 1e-4));
        long least = (long) Math.floor(range.getMin() / step.doubleValue());
        long most = Math.max(least + 1, (long) Math.ceil(range.getMax() / step.doubleValue()));
        DoubleUnaryOperator y = steps -> bottom - (bottom - top) * (steps - (double) least) / (double) (most - least);
        for (long tick = least; tick <= most; tick++) {
            double at = y.applyAsDouble((double) tick);
            out.add("<line x1='{}' x2='{}' y1='{}' y2='{}' stroke='#ddd'/>", LEFT, right, at, at);
            out.add(
                    "<text x='{}' y='{}' text-anchor='end'>{}</text>",
                    LEFT - 8,
                    at + 4,
                    tick == 0 ? "0" : step.multiply(BigDecimal.valueOf(tick)));
        }
        out.add(
                "<text transform='translate(16 {}) rotate(-90)' text-anchor='middle' fill='{}'>{}</text>",
                (top + bottom) / 2,
                colour,
                label);
        StringJoiner corners = new StringJoiner(" ");
        for (int k = 0; k < rows.size(); k++) {
            double number = value.applyAsDouble(rows.get(k));
            double at = y.applyAsDouble(number / step.doubleValue());
            corners.add(String.format(Locale.ROOT, "%.1f,%.1f", x(k), at));
            out.add(
                    "<circle cx='{}' cy='{}' r='4' fill='{}'><title>{}</title></circle>",
                    x(k),
                    at,
                    colour,
                    String.valueOf(number));
        }
        out.add("<polyline points='{}' fill='none' stroke='{}' stroke-width='2'/>", corners, colour);
    }

    /** The least of 1, 2 and 5 times a power of ten that is not under this. */
    private static BigDecimal step(double least) {
        int decade = (int) Math.floor(Math.log10(least));
        double lead = least / Math.pow(10, decade);
        return BigDecimal.valueOf(lead <= 1 ? 1 : lead <= 2 ? 2 : lead <= 5 ? 5 : 10)
                .scaleByPowerOfTen(decade)
                .stripTrailingZeros();
    }

    private double x(int row) {
        return LEFT + (right - LEFT) * (row + 0.5) / rows.size();
    }
}
