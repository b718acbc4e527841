package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.gatun.IndexKernel;
import dev.gatun.KernelCompileException;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;

/** A refusal names the construct, its line, the calls that lead there and a way out, and comes before anything runs. */
abstract class RefusalSuite extends DeviceSuite {
    interface Part extends Serializable {
        int at(int i);
    }

    @BeforeEach
    void onlyCompiledDevicesRefuse() {
        assumeFalse(deviceName.equals("jvm"), "jvm refuses no kernel");
    }

    /** The caller's line. */
    static int line() {
        return StackWalker.getInstance()
                .walk(frames -> frames.skip(1).findFirst())
                .orElseThrow()
                .getLineNumber();
    }

    private static final int CALL_LINE = line() + 3;

    private static int through(Part part, int i) {
        return part.at(i);
    }

    /** Requires a refusal whose first line is about a line of the test's file from {@code first} to {@code last}. */
    void refused(String construct, String wayOut, int first, int last, Part part) {
        int[] out = new int[3];
        int kernelLine = line() + 3;
        IndexKernel kernel = i -> {
            out[i] = 1;
            out[i] += through(part, i);
        };
        for (int attempt = 0; attempt < 2; attempt++) {
            String message = assertThrows(KernelCompileException.class, () -> device.forEach(3, kernel))
                    .getMessage();
            List<String> lines = message.lines().toList();
            String file = getClass().getSimpleName() + ".java:";
            assertTrue(
                    IntStream.rangeClosed(first, last)
                            .anyMatch(line -> message.startsWith(file + line + ": a kernel cannot " + construct)),
                    () -> "not \"" + construct + "\" at line " + first + ": " + message);
            assertTrue(lines.getLast().contains(wayOut), message);
            String chain = String.join("\n", lines.subList(lines.size() - 3, lines.size() - 1));
            assertTrue(
                    chain.matches(calledFrom("through", CALL_LINE) + "\n" + calledFrom("lambda\\S+", kernelLine)),
                    message);
            assertArrayEquals(new int[3], out, "nothing may run");
        }
        same(3, i -> out[i] = 1);
    }

    private static String calledFrom(String method, int line) {
        return "    called from RefusalSuite." + method + " \\(RefusalSuite.java:" + line + "\\)";
    }

    /** For a part that follows a call of {@link #line} among the arguments, on the same line or the next. */
    void refused(String construct, String wayOut, int line, Part part) {
        refused(construct, wayOut, line, line + 1, part);
    }
}
