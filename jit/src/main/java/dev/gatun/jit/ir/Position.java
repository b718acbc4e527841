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

    /** The innermost place of the chain that is in neither the JDK nor the compiler's own library, or else the outermost. */
    public Position inUserCode() {
        Position at = this;
        while (at.caller != null
                && (at.className.startsWith("java.")
                        || at.className.startsWith("jdk.")
                        || at.className.startsWith("dev.gatun.jit.math.")
                        || at.className.startsWith("dev.gatun.jit.lift."))) {
            at = at.caller;
        }
        return at;
    }

    /** Whether fast math may change the node. The libraries' algorithms rely on every rounding. */
    public static boolean isUsers(Node node) {
        Position position = node.position();
        return position == null || position.inUserCode().equals(position);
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
