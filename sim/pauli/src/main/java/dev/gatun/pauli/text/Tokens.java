package dev.gatun.pauli.text;

/** The tokens of OpenQASM, one at a time. */
final class Tokens {
    enum Kind {
        NAME,
        NUMBER,
        STRING,
        /** As in {@code $3}. */
        PHYSICAL,
        SYMBOL,
        END
    }

    private final Source source;
    private Kind kind = Kind.END;
    private String text = "";
    private int start;
    private int end;
    private int lastEnd;

    Tokens(Source source) {
        this.source = source;
        advance();
    }

    Source source() {
        return source;
    }

    Kind kind() {
        return kind;
    }

    String text() {
        return text;
    }

    int place() {
        return start;
    }

    boolean is(String word) {
        return text.equals(word);
    }

    boolean accept(String word) {
        if (!is(word)) return false;
        advance();
        return true;
    }

    void expect(String word) {
        if (accept(word)) return;
        // What follows a missing semicolon is on a later line, and is not at fault.
        throw word.equals(";") && source.lineEnd(lastEnd) < start
                ? source.refuse(lastEnd, "expected ';' at the end of the statement")
                : expected("'" + word + "'");
    }

    String take(Kind wanted, String what) {
        if (kind != wanted) throw expected(what);
        String taken = text;
        advance();
        return taken;
    }

    /** The value of a number or of a physical qubit. */
    double takeNumber() {
        double number = source.number(kind == Kind.PHYSICAL ? start + 1 : start, end);
        advance();
        return number;
    }

    void skipLine() {
        end = source.lineEnd(start);
        advance();
    }

    Source.Refusal expected(String what) {
        return refuse(
                "expected " + what + ", but found " + (kind == Kind.END ? "the end of the text" : Source.quote(text)));
    }

    Source.Refusal refuse(String reason) {
        return source.refuse(start, reason);
    }

    void advance() {
        lastEnd = end;
        start = skipBlanks(end);
        char first = source.at(start);
        end = source.numberEnd(start);
        if (start == source.text().length()) {
            kind = Kind.END;
        } else if (end > start) {
            kind = Kind.NUMBER;
        } else if (first == '_' || Character.isLetter(first)) {
            kind = Kind.NAME;
            while (source.at(end) == '_' || Character.isLetterOrDigit(source.at(end))) end++;
        } else if (first == '$' && Source.isDigit(source.at(start + 1))) {
            kind = Kind.PHYSICAL;
            end = source.digitsEnd(start + 1);
        } else if (first == '"' || first == '\'') {
            kind = Kind.STRING;
            end = source.text().indexOf(first, start + 1, source.lineEnd(start)) + 1;
            if (end == 0) throw refuse("the string does not end on its line");
        } else {
            kind = Kind.SYMBOL;
            boolean pair =
                    source.text().startsWith("->", start) || source.text().startsWith("**", start);
            end = start + (pair ? 2 : Character.charCount(source.text().codePointAt(start)));
        }
        text = source.text().substring(start, end);
    }

    private int skipBlanks(int from) {
        for (int at = from; ; ) {
            char c = source.at(at);
            if (c == ' ' || c == '\n' || (!Character.isLetterOrDigit(c) && Source.isSpace(c))) {
                at++;
            } else if (c == '/' && source.at(at + 1) == '/') {
                at = source.lineEnd(at);
            } else if (c == '/' && source.at(at + 1) == '*') {
                int close = source.text().indexOf("*/", at + 2);
                if (close < 0) throw source.refuse(at, "the comment does not end");
                at = close + 2;
            } else {
                return at;
            }
        }
    }
}
