package dev.gatun.cli;

/** Input that the user can mend. The command prints the message, which names the place, and exits with 2. */
final class BadInputException extends RuntimeException {
    BadInputException(String message) {
        super(message);
    }
}
