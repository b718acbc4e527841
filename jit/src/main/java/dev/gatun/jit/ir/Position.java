package dev.gatun.jit.ir;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A line of Java, and the chain of inlined calls that led to it.
 *
 * @param line negative where the class has no line numbers
 */
public record Position(
        String className,
        String method,
        @Nullable String file,
        int line,
        @Nullable Position caller) {

    /** {@code Blur.java:31}, or as much of that as the class file tells. */
    public String place() {
        String source = file != null ? file : className;
        return line >= 0 ? source + ":" + line : source;
    }

    /** The frames, innermost first. */
    public List<StackTraceElement> frames() {
        List<StackTraceElement> frames = new ArrayList<>();
        for (Position at = this; at != null; at = at.caller) {
            frames.add(new StackTraceElement(at.className, at.method, at.file, at.line));
        }
        return frames;
    }
}
