package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;

/** A suite whose expected values do not come from calling the kernel, so that it tests {@code jvm} too. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class HostModelSuite extends DeviceSuite {
    static void assertEach(int[] actual, IntUnaryOperator expected) {
        assertArrayEquals(IntStream.range(0, actual.length).map(expected).toArray(), actual);
    }

    /** The place of the caller's next line, as messages give it. */
    static String nextLine() {
        StackTraceElement caller = new Throwable().getStackTrace()[1];
        return caller.getFileName() + ":" + (caller.getLineNumber() + 1);
    }

    /** The place so many lines after one that {@link #nextLine} gave. */
    static String after(String place, int lines) {
        int colon = place.indexOf(':') + 1;
        return place.substring(0, colon) + (Integer.parseInt(place.substring(colon)) + lines);
    }

    static void assertMentions(Throwable thrown, Object... parts) {
        for (Object part : parts) {
            assertTrue(thrown.getMessage().contains(part.toString()), "no \"" + part + "\" in: " + thrown.getMessage());
        }
    }
}
