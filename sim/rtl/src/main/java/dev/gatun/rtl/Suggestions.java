package dev.gatun.rtl;

import java.util.List;
import java.util.Locale;

/** The message for a name that a design does not have. */
final class Suggestions {
    private static final int MOST = 8;

    private Suggestions() {}

    static IllegalArgumentException absent(Design design, String what, String name, List<String> names) {
        String last = name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
        List<String> alike = names.stream()
                .filter(other ->
                        names.size() <= MOST || other.toLowerCase(Locale.ROOT).contains(last))
                .limit(MOST)
                .toList();
        return new IllegalArgumentException(design + " has no " + what + " " + name + ". "
                + (alike.isEmpty() ? "" : "It has " + String.join(", ", alike) + ". ")
                + "What no output depends on is there only with DesignSource.keepUnread.");
    }
}
