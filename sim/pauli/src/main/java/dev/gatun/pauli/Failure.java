package dev.gatun.pauli;

import dev.gatun.DeviceException;
import dev.gatun.DeviceOutOfMemoryException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.stream.LongStream;

/** One partition's failure, on its way to the caller. It goes to other ranks as numbers, which keep its cause's kind and text. */
final class Failure extends RuntimeException {
    private static final int OTHER = 0;
    private static final int MEMORY = 1;
    private static final int FORMAT = 2;
    private static final int ARGUMENT = 3;
    private static final int FILE = 4;

    private static final int HEAD = 5;
    private static final int MOST_TEXT = 2000;

    private final int rank;
    private final int gates;
    private final Throwable reason;
    private final boolean original;

    /** @param original whether the reason is the very object that was thrown */
    Failure(int rank, int gates, Throwable reason, boolean original) {
        super(null, reason, false, false);
        this.rank = rank;
        this.gates = gates;
        this.reason = reason;
        this.original = original;
    }

    static Failure decode(int rank, long[] message) {
        StringBuilder letters = new StringBuilder();
        for (int k = HEAD; k < message.length; k++) letters.append((char) message[k]);
        String text = letters.toString();
        Throwable reason = switch ((int) message[0]) {
            case MEMORY -> new DeviceOutOfMemoryException("Rank " + rank, message[2], message[3], message[4]);
            case FORMAT -> new PauliFormatException(text, 0, 0);
            case ARGUMENT -> new IllegalArgumentException(text);
            case FILE -> new UncheckedIOException(text, new IOException(text));
            default -> new DeviceException("Rank " + rank + " failed: " + text);
        };
        return new Failure(rank, (int) message[1], reason, false);
    }

    long[] encode() {
        long[] head = {OTHER, gates, 0, 0, 0};
        if (reason instanceof DeviceOutOfMemoryException e)
            head = new long[] {MEMORY, gates, e.requested(), e.inUse(), e.capacity()};
        else if (reason instanceof PauliFormatException) head[0] = FORMAT;
        else if (reason instanceof IllegalArgumentException) head[0] = ARGUMENT;
        else if (reason instanceof UncheckedIOException) head[0] = FILE;
        String text = head[0] == OTHER ? reason.toString() : String.valueOf(reason.getMessage());
        return LongStream.concat(
                        Arrays.stream(head), text.chars().limit(MOST_TEXT).asLongStream())
                .toArray();
    }

    int rank() {
        return rank;
    }

    int gates() {
        return gates;
    }

    Throwable reason() {
        return reason;
    }

    boolean isOriginal() {
        return original;
    }

    /** For the caller to throw. */
    RuntimeException unwrapped() {
        if (reason instanceof Error error) throw error;
        return (RuntimeException) reason;
    }
}
