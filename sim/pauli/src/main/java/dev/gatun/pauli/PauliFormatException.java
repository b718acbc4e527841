package dev.gatun.pauli;

import java.nio.file.Path;

/** A text or a file is not what it should be. The message starts with the file, line and column, as far as there are any. */
public final class PauliFormatException extends IllegalArgumentException {
    private final int line;
    private final int column;

    PauliFormatException(String message, int line, int column) {
        super(message);
        this.line = line;
        this.column = column;
    }

    PauliFormatException(Path file, String reason) {
        this(file + ": " + reason, 0, 0);
    }

    /** {@return the line, from 1; or 0 if the fault is in no one place of a text} */
    public int line() {
        return line;
    }

    /** {@return the column in code points, from 1; or 0 if there is no line} */
    public int column() {
        return column;
    }
}
