package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Position;
import org.jspecify.annotations.Nullable;

/** Says why a kernel cannot be compiled: the construct, where it is, how the kernel gets there, and a way out. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The way out for a linked structure that is too large to be compiled in. */
    static final String THROUGH_AN_ARRAY =
            "A loop can walk a list or a tree of any size if the kernel captures an array that holds its root.";

    private Refusal(String message) {
        super(message);
    }

    /** Refuses something that a kernel cannot do, such as "call itself". */
    public static Refusal of(@Nullable Position position, String action, String wayOut) {
        Position user = position;
        Position entered = null;
        while (user != null && isPlatform(user.className()) && user.caller() != null) {
            entered = user;
            user = user.caller();
        }
        if (entered == null) return because(position, "a kernel cannot " + action, wayOut);
        return because(
                user,
                "a kernel cannot call " + simpleName(entered.className()) + "." + entered.method() + ", which would "
                        + action,
                Alternatives.to(
                        entered.className(),
                        entered.method(),
                        "Compute the value before the launch and capture it, or write the method with primitives and arrays."));
    }

    static Refusal because(@Nullable Position position, String reason, String wayOut) {
        StringBuilder message = new StringBuilder();
        if (position != null) message.append(position.place()).append(": ");
        message.append(reason).append('\n');
        for (Position at = position == null ? null : position.caller(); at != null; at = at.caller()) {
            message.append("    called from ")
                    .append(simpleName(at.className()))
                    .append('.')
                    .append(at.method());
            message.append(" (").append(at.place()).append(")\n");
        }
        return new Refusal(message.append(wayOut).toString());
    }

    static boolean isPlatform(String className) {
        return className.startsWith("java.") || className.startsWith("jdk.") || className.startsWith("sun.");
    }

    static String simpleName(String className) {
        return className.substring(Math.max(className.lastIndexOf('.'), className.lastIndexOf('/')) + 1);
    }
}
