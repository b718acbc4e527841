package dev.gatun.rtl.yosys;

import dev.gatun.rtl.DesignException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Yosys prints {@code $time} only with {@code %t}. With {@code %0d} it prints 0, and with {@code %d} or no format it never ends. This
 * rewrites those to {@code %t}, and keeps the lines where they are.
 */
final class PrintedTimes {
    private static final Pattern TOKEN =
            Pattern.compile("//[^\\n]*+|/\\*(?s:.*?)\\*/|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|\\\\\\S++|[\\w$]++|\\S");
    private static final Pattern FIELD = Pattern.compile("%-?([0-9]*)(?:\\.[0-9]*)?([a-zA-Z%])");
    private static final Pattern TIME = Pattern.compile("\\$(real)?time");

    private final Path file;
    private final String text;

    /** By their starts. */
    private final Map<Integer, Edit> edits = new TreeMap<>();

    private record Edit(int end, String replacement) {}

    private PrintedTimes(Path file, String text) {
        this.file = file;
        this.text = text;
    }

    static String mend(Path file, String text) {
        if (!TIME.matcher(text).find()) return text;
        PrintedTimes times = new PrintedTimes(file, text);
        for (Matcher token = TOKEN.matcher(text); token.find(); ) {
            if (token.group().startsWith("$") && token.group().matches("\\$(display|write)[bho]?")) times.call(token);
        }
        StringBuilder mended = new StringBuilder();
        int at = 0;
        for (Map.Entry<Integer, Edit> edit : times.edits.entrySet()) {
            mended.append(text, at, edit.getKey()).append(edit.getValue().replacement);
            at = edit.getValue().end;
        }
        return mended.append(text, at, text.length()).toString();
    }

    private void call(Matcher token) {
        Deque<MatchResult> fields = new ArrayDeque<>();
        List<MatchResult> argument = new ArrayList<>();
        int depth = 0;
        while (token.find()) {
            String word = token.group();
            if (word.startsWith("//") || word.startsWith("/*")) continue;
            if (depth == 0 && !word.equals("(")) return;
            depth += "([{".contains(word) ? 1 : ")]}".contains(word) ? -1 : 0;
            if (depth == 0 || (depth == 1 && word.equals(","))) {
                take(argument, fields);
                argument.clear();
                if (depth == 0) return;
            } else if (depth > 1 || !word.equals("(")) {
                argument.add(token.toMatchResult());
            }
        }
    }

    /** An argument fills the next field. If there is none, a string is another format. */
    private void take(List<MatchResult> argument, Deque<MatchResult> fields) {
        MatchResult field = fields.poll();
        if (argument.size() != 1) return;
        MatchResult only = argument.getFirst();
        if (field == null && only.group().startsWith("\"")) {
            for (Matcher next = FIELD.matcher(text).region(only.start(), only.end()); next.find(); ) {
                if (!"%mMlL".contains(next.group(2))) fields.add(next.toMatchResult());
            }
        } else if (TIME.matcher(only.group()).matches()) {
            if (field == null) {
                edits.put(only.start(), new Edit(only.start(), "\"%20t\", "));
            } else if (field.group(2).equalsIgnoreCase("d")) {
                edits.put(field.start(2), new Edit(field.end(), field.group(1).isEmpty() ? "20t" : "t"));
            } else if (!field.group(2).equalsIgnoreCase("t")) {
                throw new DesignException(
                        file + ":" + text.substring(0, only.end()).lines().count()
                                + ": Yosys cannot print the time with " + field.group() + ". Use %t or %d.");
            }
        }
    }
}
