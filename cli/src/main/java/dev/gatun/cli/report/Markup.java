package dev.gatun.cli.report;

import java.util.Locale;

/** HTML and SVG under construction. Only templates are markup: whatever is put into one stays text. */
final class Markup {
    private final StringBuilder text = new StringBuilder();

    /** Adds a line, with a value for each {@code {}}. A fraction is taken for a coordinate. */
    void add(String template, Object... values) {
        int from = 0;
        for (Object value : values) {
            int at = template.indexOf("{}", from);
            text.append(template, from, at);
            escape(value instanceof Double number ? String.format(Locale.ROOT, "%.1f", number) : value.toString());
            from = at + 2;
        }
        text.append(template, from, template.length()).append('\n');
    }

    @Override
    public String toString() {
        return text.toString();
    }

    private void escape(String value) {
        value.codePoints().forEach(point -> {
            switch (point) {
                case '&' -> text.append("&amp;");
                case '<' -> text.append("&lt;");
                case '>' -> text.append("&gt;");
                case '"' -> text.append("&quot;");
                case '\'' -> text.append("&#39;");
                default -> {
                    boolean unwritable =
                            Character.isISOControl(point) || Character.getType(point) == Character.SURROGATE;
                    text.appendCodePoint(unwritable ? ' ' : point);
                }
            }
        });
    }
}
