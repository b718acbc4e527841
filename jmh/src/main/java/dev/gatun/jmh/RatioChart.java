package dev.gatun.jmh;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Draws Gatun's speed over its peers' as SVG: a row for each workload, a mark for each device, on a logarithmic scale. */
final class RatioChart {
    private static final int LEFT = 110;
    private static final int TOP = 100;
    private static final int ROW = 24;
    private static final int OCTAVE = 100;
    private static final List<String> COLOURS = List.of("#0072b2", "#d55e00", "#009e73");

    /** Each with its shape at the origin. They differ in shape too, for readers who do not see the colours. */
    private static final List<String> MARKS =
            List.of("M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0", "M-4.5-4.5h9v9h-9z", "M0-6l6 10h-12z");

    private RatioChart() {}

    /** Each series has a ratio for each workload. There are at most three. */
    static String of(Map<String, Map<String, Double>> series) {
        DoubleSummaryStatistics octaves = series.values().stream()
                .flatMap(ratios -> ratios.values().stream())
                .mapToDouble(RatioChart::log2)
                .summaryStatistics();
        int low = (int) Math.min(-1, Math.floor(octaves.getMin()));
        int high = (int) Math.max(4 + low, Math.ceil(octaves.getMax()));
        List<String> workloads = List.copyOf(series.values().iterator().next().keySet());
        int bottom = TOP + ROW * workloads.size();
        StringBuilder svg = new StringBuilder(format(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' width='%1$d' font-family='sans-serif' font-size='13' fill='#222'>%n"
                        + "<rect width='100%%' height='100%%' fill='white'/>%n<text x='10' y='22' font-weight='bold'>Gatun's speed over its peer's, with all checks on</text>%n",
                LEFT + OCTAVE * (high - low) + 30, bottom + 30));
        for (int octave = low; octave <= high; octave++) {
            svg.append(format(
                    "<path d='M%d %dV%d' stroke='%s'/><text x='%1$d' y='%d' text-anchor='middle'>%sx</text>%n",
                    LEFT + OCTAVE * (octave - low),
                    TOP,
                    bottom,
                    octave == 0 ? "#222" : "#ddd",
                    bottom + 18,
                    octave < 0 ? "" + Math.scalb(1.0, octave) : "" + (1 << octave)));
        }
        for (int row = 0; row < workloads.size(); row++) {
            svg.append(format(
                    "<text x='%d' y='%d' text-anchor='end'>%s</text><path d='M%d %dh%d' stroke='#eee'/>%n",
                    LEFT - 14, middle(row) + 4, escaped(workloads.get(row)), LEFT, middle(row), OCTAVE * (high - low)));
        }
        int k = 0;
        for (Map.Entry<String, Map<String, Double>> each : series.entrySet()) {
            svg.append(mark(k, 18, 42 + 18 * k))
                    .append(format("<text x='32' y='%d'>%s</text>%n", 46 + 18 * k, escaped(each.getKey())));
            for (Map.Entry<String, Double> ratio : each.getValue().entrySet())
                svg.append(mark(
                        k,
                        LEFT + OCTAVE * (log2(ratio.getValue()) - low),
                        middle(workloads.indexOf(ratio.getKey())) + 4 * (k - 1)));
            k++;
        }
        return svg.append("</svg>\n").toString();
    }

    private static String mark(int series, double x, int y) {
        return format(
                "<path transform='translate(%.1f %d)' d='%s' fill='%s'/>%n",
                x, y, MARKS.get(series), COLOURS.get(series));
    }

    private static int middle(int row) {
        return TOP + ROW * row + ROW / 2;
    }

    private static double log2(double ratio) {
        return Math.log(ratio) / Math.log(2);
    }

    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;");
    }

    @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are no dependency.
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
