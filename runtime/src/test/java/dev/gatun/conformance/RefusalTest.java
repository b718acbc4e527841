package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.gatun.IndexKernel;
import dev.gatun.KernelCompileException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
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
    @SuppressWarnings("AssignmentExpression") // Each kernel has to be on one line.
    void objectsThatEscapeAreRefused() {
        Counter[] kept = new Counter[3];
        refused("escape", line(), i -> (kept[i] = new Counter()).count);
        Link shared = new Link(null);
        refused("escape", line(), i -> (shared.next = new Link(null)) == shared ? 1 : 0);
    }

    private static final class Link {
        Link next;

        Link(Link next) {
            this.next = next;
        }
    }

    @Test
    void aListThatGrowsInALoopIsRefused() {
        refused("escape", line(), line() + 4, i -> {
            Link list = null;
            for (int k = 0; k < i; k++) list = new Link(list);
            return list == null ? 0 : 1;
        });
    }

    @Test
    void aMutableObjectThatTwoVariablesCarryAroundALoopIsRefused() {
        refused("escape", line(), line() + 9, i -> {
            Counter first = new Counter();
            Counter second = first;
            for (int k = 0; k < i; k++) {
                first.count += second.count + 1;
                first = new Counter();
                second = first;
            }
            return first.count;
        });
    }

    @Test
    void aMessageFromAnArrayThatIsThenWrittenIsRefused() {
        int[] cells = new int[3];
        refused("message", line(), line() + 4, i -> {
            String before = Arrays.toString(cells);
            cells[i] = 1;
            throw new IllegalStateException(before);
        });
    }

    @Test
    void arraysOfUnknownOrGreatLengthAreRefused() {
        refused("32768", line(), i -> new int[8193].length + i);
        refused("64", line(), i -> new Object[65].length + i);
        refused("array", line(), i -> new int[i + 1].length);
    }

    @Test
    void storingAReferenceInACapturedArrayIsRefused() {
        int[][] rows = new int[3][1];
        refused("store a reference", line(), i -> (rows[i] = rows[0]).length);
    }

    @Test
    void theIdentityOfBoxesIsRefused() {
        refused("identity", line() + 5, i -> identical(i, 7) ? 1 : 0);
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean identical(Object first, Object second) {
        return first == second;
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
    void strictMathIsRefusedWhereItIsNotExact() {
        refused("StrictMath", line(), i -> (int) StrictMath.sin(i));
        double[] x = any.doubles(N);
        double[] out = new double[N];
        List<IndexKernel> kernels = List.of(
                i -> out[i] = StrictMath.pow(x[i], 1.5 - i % 4),
                i -> out[i] = StrictMath.exp(x[i]),
                i -> out[i] = StrictMath.log(x[i]),
                i -> out[i] = StrictMath.cbrt(x[i]),
                i -> out[i] = StrictMath.hypot(x[i], i),
                i -> out[i] = StrictMath.atan(x[i]));
        for (IndexKernel kernel : kernels) {
            // Which of them read the JDK's private tables depends on its version.
            try {
                device.forEach(1, kernel);
            } catch (KernelCompileException refusal) {
                assertTrue(refusal.getMessage().contains("StrictMath"), refusal.getMessage());
                continue;
            }
            same(kernel);
        }
    }

    @Test
    void printingIsRefused() {
        refused("print", line() + 1, i -> {
            System.out.println(i);
            return i;
        });
    }
}
