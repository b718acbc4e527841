package dev.gatun.lanes;

import java.io.IOException;

/** Thrown for an image that is damaged, cut short, of a later release, or inconsistent. None of it has run. */
public final class InvalidImageException extends IOException {
    private static final long serialVersionUID = 1;

    /**
     * Creates an exception.
     *
     * @param message which image it is, and what is wrong
     */
    public InvalidImageException(String message) {
        super(message);
    }
}
