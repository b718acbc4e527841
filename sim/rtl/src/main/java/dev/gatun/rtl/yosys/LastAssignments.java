package dev.gatun.rtl.yosys;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Works around a fault of {@code read_verilog} in Yosys 0.69. Inside a branch, a non-blocking assignment does not override one in an
 * earlier {@code if} or {@code case}: after {@code if (b) begin if (a) r <= x; r <= 5; end}, r may be x.
 *
 * <p>It does so if it is itself in a branch. So such an assignment gets {@link #GUARD} before it, which changes neither its meaning nor
 * its line. Since that is harmless, a scan of tokens will do where a parser would be exact.
 */
public final class LastAssignments {
    private static final String GUARD = "if (1'b0) ; else ";

    /** After these a statement runs whenever its block does. A parenthesis counts as the word before it opened. */
    private static final Set<String> UNCONDITIONAL = Set.of(";", "begin", "end", "endcase", "for");

    /** Where the innermost branch starts, or -1 outside any. */
    private final Deque<Integer> branches = new ArrayDeque<>();

    /** For each variable, where it was last assigned in a branch, and where that branch starts. */
    private final Map<String, int[]> assigned = new HashMap<>();

    private final String text;
    private final StringBuilder mended = new StringBuilder();
    private int copied;
    private int start;
    private int at;

    private LastAssignments(String text) {
        this.text = text;
    }

    /** Returns the text itself if it needs no change. */
    public static String mend(String text) {
        LastAssignments scan = new LastAssignments(text);
        String before = "";
        for (String token = scan.next(); !token.isEmpty(); token = scan.next()) {
            switch (token) {
                case "(" -> {
                    scan.skipTo('(', ')');
                    continue;
                }
                case "begin" ->
                    scan.branches.push(
                            before.equals("@") ? -1 : UNCONDITIONAL.contains(before) ? scan.branch() : scan.start);
                case "end" -> scan.branches.poll();
                case ":" -> {
                    if (before.equals("begin") || before.equals("end")) {
                        scan.next();
                        continue;
                    }
                }
                default -> {
                    if (token.equals("{") || Character.isJavaIdentifierStart(token.charAt(0)))
                        scan.assignment(token, UNCONDITIONAL.contains(before));
                }
            }
            before = token;
        }
        return scan.copied == 0
                ? text
                : scan.mended.append(text, scan.copied, text.length()).toString();
    }

    private int branch() {
        return branches.isEmpty() ? -1 : branches.getFirst();
    }

    /** Notes the statement if it is a non-blocking assignment, and leaves the position as it was. */
    private void assignment(String first, boolean unconditional) {
        int from = start;
        int resume = at;
        Set<String> names = new HashSet<>(Set.of(first));
        String token = first.equals("{") ? first : next();
        for (int depth = 0; token.equals("[") || token.equals("{") || depth > 0; token = next()) {
            if (token.isEmpty() || token.equals(";")) break;
            if (token.equals("[")) skipTo('[', ']');
            else if (token.equals("{") || token.equals("}")) depth += token.equals("{") ? 1 : -1;
            else names.add(token);
        }
        names.removeAll(Set.of("{", ","));
        boolean assigns = token.equals("<") && text.startsWith("=", at) && !first.equals("else");
        at = resume;
        if (!assigns) return;
        boolean overrides = false;
        for (String name : names) {
            int[] last = assigned.get(name);
            overrides |= last != null && last[0] > branch() && last[1] != branch();
            if (!unconditional || last == null || last[0] < branch())
                assigned.put(name, new int[] {from, unconditional ? branch() : from});
        }
        if (overrides && unconditional && branch() >= 0) {
            mended.append(text, copied, from).append(GUARD);
            copied = from;
        }
    }

    private void skipTo(char open, char close) {
        for (int depth = 1; depth > 0 && !next().isEmpty(); )
            depth += text.charAt(start) == open ? 1 : text.charAt(start) == close ? -1 : 0;
    }

    /** A word, a string or one other character, or nothing at the end. */
    private String next() {
        while (at < text.length()) {
            start = at;
            char c = text.charAt(at++);
            if (c == '/' && text.startsWith("/", at)) at = after("\n", at);
            else if (c == '/' && text.startsWith("*", at)) at = after("*/", at + 1);
            else if (c > ' ') return token(c);
        }
        return "";
    }

    private String token(char first) {
        if (first == '"') {
            while (at < text.length() && text.charAt(at) != '"') at += text.charAt(at) == '\\' ? 2 : 1;
            at = Math.min(at + 1, text.length());
        } else if (first == '\\' || Character.isJavaIdentifierPart(first)) {
            while (at < text.length()
                    && (first == '\\'
                            ? text.charAt(at) > ' '
                            : Character.isJavaIdentifierPart(text.charAt(at)) || text.charAt(at) == '.')) at++;
        }
        return text.substring(start, at);
    }

    private int after(String end, int from) {
        int found = text.indexOf(end, from);
        return found < 0 ? text.length() : found + end.length();
    }
}
