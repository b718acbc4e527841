package dev.gatun.runtime.jvm;

import java.lang.StackWalker.StackFrame;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Where an item is in its kernel: the chain of calls, innermost first, which is what inlining tells apart. */
final class Place {
    private static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    private final List<StackFrame> frames;

    private Place(List<StackFrame> frames) {
        this.frames = frames;
    }

    static Place ofCaller() {
        return new Place(WALKER.walk(stack -> {
            List<StackFrame> frames = new ArrayList<>();
            for (Iterator<StackFrame> outwards = stack.iterator(); outwards.hasNext(); ) {
                StackFrame frame = outwards.next();
                if (frame.getDeclaringClass() == GroupLaunch.class) {
                    break;
                }
                frames.add(frame);
            }
            return frames;
        }));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Place that) || frames.size() != that.frames.size()) {
            return false;
        }
        for (int k = 0; k < frames.size(); k++) {
            StackFrame mine = frames.get(k);
            StackFrame theirs = that.frames.get(k);
            if (mine.getByteCodeIndex() != theirs.getByteCodeIndex()
                    || mine.getDeclaringClass() != theirs.getDeclaringClass()
                    || !mine.getMethodName().equals(theirs.getMethodName())) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        int hash = 0;
        for (StackFrame frame : frames) {
            hash = 31 * hash + frame.getByteCodeIndex();
        }
        return hash;
    }

    /** The user's lines, such as {@code Sum.java:12, called from Sum.java:30}. */
    @Override
    public String toString() {
        StringJoiner lines = new StringJoiner(", called from ");
        for (StackFrame frame : frames) {
            Class<?> type = frame.getDeclaringClass();
            boolean ours = type.getName().startsWith("dev.gatun.")
                    && Objects.equals(type.getProtectionDomain(), Place.class.getProtectionDomain());
            if (!ours) {
                lines.add(
                        Objects.requireNonNullElse(frame.getFileName(), type.getName()) + ":" + frame.getLineNumber());
            }
        }
        return lines.toString();
    }
}
