package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.gatun.IndexKernel;
import dev.gatun.KernelCompileException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A refusal names the construct, its line and the calls that lead there, and comes before anything runs. */
class RefusalTest extends DeviceSuite {
    private static int staticCount;

    private interface Part extends Serializable {
        int at(int i);
    }

    private static final class Counter {
        int count;

        synchronized int read() {
            return count;
        }
    }

    @BeforeEach
    void onlyCompiledDevicesRefuse() {
        assumeFalse(deviceName.equals("jvm"), "jvm refuses no kernel");
    }

    private static int line() {
        return StackWalker.getInstance()
                .walk(frames -> frames.skip(1).findFirst())
                .orElseThrow()
                .getLineNumber();
    }

    private static final int CALL_LINE = line() + 3;

    private static int through(Part part, int i) {
        return part.at(i);
    }

    /** Requires a refusal that has the keyword and points at a line from {@code first} to {@code last}. */
    private void refused(String keyword, int first, int last, Part part) {
        int[] out = new int[3];
        int kernelLine = line() + 3;
        IndexKernel kernel = i -> {
            out[i] = 1;
            out[i] += through(part, i);
        };
        for (int attempt = 0; attempt < 2; attempt++) {
            String message = assertThrows(KernelCompileException.class, () -> device.forEach(3, kernel))
                    .getMessage();
            assertTrue(message.toLowerCase(Locale.ROOT).contains(keyword.toLowerCase(Locale.ROOT)), message);
            boolean placed = false;
            for (int line = first; line <= last; line++) placed |= mentions(message, "", line);
            assertTrue(placed, "no mention of line " + first + " in " + message);
            assertTrue(mentions(message, "called from .*through.*", CALL_LINE), message);
            assertTrue(mentions(message, "called from .*", kernelLine), message);
            assertArrayEquals(new int[3], out, "nothing may run");
        }
        same(3, i -> out[i] = 1);
    }

    private void refused(String keyword, int line, Part part) {
        refused(keyword, line, line, part);
    }

    private static boolean mentions(String message, String prefix, int line) {
        return message.lines().anyMatch(text -> text.matches(".*" + prefix + "RefusalTest\\.java:" + line + "\\b.*"));
    }

    @Test
    void newObjectsAreRefused() {
        refused("Counter", line(), i -> new Counter().count + i);
    }

    @Test
    void newArraysAreRefused() {
        refused("array", line(), i -> new int[i + 1].length);
    }

    @Test
    void arraysOfReferencesAreRefused() {
        int[][] rows = new int[3][1];
        refused("array", line(), i -> rows[i][0]);
    }

    @Test
    void boxingIsRefused() {
        refused("box", line(), i -> Integer.valueOf(i).compareTo(7));
    }

    @Test
    void lambdasMadeInAKernelAreRefused() {
        refused("lambda", line(), i -> ((Part) v -> v + i).at(1));
    }

    @Test
    void aCapturedLambdaMustBeSerializable() {
        IntUnaryOperator plain = v -> v + 1;
        refused("Serializable", line(), i -> plain.applyAsInt(i) + 1);
    }

    @Test
    void stringsAreRefused() {
        String text = "abc".repeat(N);
        refused("string", line(), i -> text.charAt(i) + 1);
        refused("string", line(), i -> ("item " + i).length());
    }

    @Test
    void collectionsAreRefused() {
        List<Integer> list = new ArrayList<>(List.of(1, 2, 3));
        refused("List", line(), i -> list.get(i) + 1);
    }

    private static final int RECURSION_LINE = line() + 3;

    private static int factorial(int n) {
        return n < 2 ? 1 : n * factorial(n - 1);
    }

    private static boolean even(int n) {
        return n == 0 || odd(n - 1);
    }

    private static boolean odd(int n) {
        return n != 0 && even(n - 1);
    }

    @Test
    void recursionIsRefused() {
        refused("recurs", RECURSION_LINE, i -> factorial(i) + 1);
        refused("recurs", RECURSION_LINE + 8, i -> even(i) ? 1 : 0);
    }

    @Test
    void catchIsRefused() {
        refused("catch", line(), line() + 5, i -> {
            try {
                return 6 / i;
            } catch (ArithmeticException _) {
                return 0;
            }
        });
    }

    @Test
    void finallyIsRefused() {
        int[] done = new int[3];
        refused("finally", line(), line() + 5, i -> {
            try {
                return 6 / (i + 1);
            } finally {
                done[i] = 1;
            }
        });
    }

    @Test
    void synchronizedIsRefused() {
        Counter counter = new Counter();
        refused("synchronized", line(), i -> counter.read() + i);
        refused("synchronized", line(), line() + 3, i -> {
            synchronized (counter) {
                return i;
            }
        });
    }

    @Test
    void writingFieldsIsRefused() {
        Counter counter = new Counter();
        refused("field", line(), i -> counter.count = i);
        refused("field", line(), i -> staticCount += i);
    }

    @Test
    void nativeMethodsAreRefused() {
        refused("nanoTime", line(), i -> (int) System.nanoTime() + i);
    }

    @Test
    void inexactStrictMathIsRefused() {
        refused("StrictMath", line(), i -> (int) StrictMath.sin(i));
        refused("StrictMath", line(), i -> (int) StrictMath.pow(i, 1.5));
    }

    @Test
    void printingIsRefused() {
        refused("print", line() + 1, i -> {
            System.out.println(i);
            return i;
        });
    }
}
