package dev.gatun.ze;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.function.Executable;

final class Messages {
    private Messages() {}

    static void assertHas(String text, String... parts) {
        for (String part : parts) assertTrue(text.contains(part), () -> part + " is not in: " + text);
    }

    static <T extends Throwable> T assertRefused(Class<T> type, Executable work, String... parts) {
        T thrown = assertThrows(type, work);
        assertHas(thrown.getMessage(), parts);
        return thrown;
    }
}
