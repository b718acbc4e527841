package dev.gatun.cli;

import java.util.function.Supplier;

/** Input that the user can mend. The command prints the message, which names the place, and exits with 2. */
final class BadInputException extends RuntimeException {
    BadInputException(String message) {
        super(message);
    }

    /** Runs code that checks an option's value, and blames the option if it refuses. */
    static <T> T from(String option, Supplier<T> code) {
        try {
            return code.get();
        } catch (IllegalArgumentException e) {
            throw new BadInputException(option + ": " + e.getMessage());
        }
    }
}
