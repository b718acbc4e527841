package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Device;
import dev.gatun.IndexKernel;
import dev.gatun.KernelCompileException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The constructs that are outside the kernel language. */
class RefusalTest extends RefusalSuite {
    private static int staticCount;

    private static final class Counter {
        int count;

        synchronized int read() {
            return count;
        }
    }

    @Test
    @SuppressWarnings("AssignmentExpression") // Each kernel has to be on one line.
    void objectsThatEscapeAreRefused() {
        Counter[] kept = new Counter[3];
        refused(
                "let an object escape into a captured array",
                "Write its fields",
                line(),
                i -> (kept[i] = new Counter()).count);
        Link shared = new Link(null);
        refused(
                "let an object escape into the field Link.next",
                "Write its fields",
                line(),
                i -> (shared.next = new Link(null)) == shared ? 1 : 0);
    }

    private static final class Link {
        Link next;

        Link(Link next) {
            this.next = next;
        }
    }

    @Test
    void aListThatGrowsInALoopIsRefused() {
        refused("let a chain of Link objects escape", "Keep the data in an array", line(), line() + 4, i -> {
            Link list = null;
            for (int k = 0; k < i; k++) list = new Link(list);
            return list == null ? 0 : 1;
        });
    }

    @Test
    void aMutableObjectThatTwoVariablesCarryAroundALoopIsRefused() {
        refused("let a mutable Counter escape", "Create it before the loop", line(), line() + 9, i -> {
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
        refused(
                "write an array between building an exception's message",
                "in the throw statement",
                line(),
                line() + 4,
                i -> {
                    String before = Arrays.toString(cells);
                    cells[i] = 1;
                    throw new IllegalStateException(before);
                });
    }

    @Test
    void arraysOfUnknownOrGreatLengthAreRefused() {
        refused(
                "create local arrays of 32776 bytes in all: the limit is 32768",
                "a part for each item",
                line(),
                i -> new int[8193].length + i);
        refused(
                "create an array of more than 64 objects",
                "arrays of primitives",
                line(),
                i -> new Object[65].length + i);
        refused("create an array unless its length is a constant", "as a Constant", line(), i -> new int[i + 1].length);
    }

    @Test
    @SuppressWarnings("AssignmentExpression") // The kernel has to be on one line.
    void storingAReferenceInACapturedArrayIsRefused() {
        int[][] rows = new int[3][1];
        refused("store a reference in a captured array", "its index", line(), i -> (rows[i] = rows[0]).length);
    }

    @Test
    void theIdentityOfBoxesIsRefused() {
        refused(
                "compare strings, boxes or objects of earlier iterations by identity",
                "what they hold",
                IDENTITY_LINE,
                i -> identical(i, 7) ? 1 : 0);
    }

    private static final int IDENTITY_LINE = line() + 4;

    @SuppressWarnings("ReferenceEquality")
    private static boolean identical(Object first, Object second) {
        return first == second;
    }

    @Test
    void aCapturedLambdaMustBeSerializable() {
        IntUnaryOperator plain = v -> v + 1;
        refused(
                "call a captured IntUnaryOperator lambda",
                "an IntOp, a FloatBinaryOp or another of their kin",
                line(),
                i -> plain.applyAsInt(i) + 1);
    }

    @Test
    void stringsAreRefused() {
        String text = "abc".repeat(N);
        refused("call String.charAt: it has strings only for", "char[]", line(), i -> text.charAt(i) + 1);
        refused("call String.length: it has strings only for", "char[]", line(), i -> ("item " + i).length());
    }

    @Test
    void collectionsAreRefused() {
        List<Integer> list = new ArrayList<>(List.of(1, 2, 3));
        refused(
                "call ArrayList.get: it has no collections",
                "Copy the collection into an array",
                line(),
                i -> list.get(i) + 1);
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
        refused(
                "use recursion: RefusalTest.factorial calls itself",
                "as a loop",
                RECURSION_LINE,
                i -> factorial(i) + 1);
        refused("use recursion: RefusalTest.even calls itself", "as a loop", RECURSION_LINE + 8, i -> even(i) ? 1 : 0);
    }

    @Test
    void catchIsRefused() {
        refused("catch exceptions", "around the launch", line(), line() + 5, i -> {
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
        refused("catch exceptions, or use try with finally", "Test for the condition", line(), line() + 5, i -> {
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
        refused(
                "call RefusalTest$Counter.read, which is synchronized",
                "Items do not lock",
                line(),
                i -> counter.read() + i);
        refused("use synchronized", "Items do not lock", line(), line() + 3, i -> {
            synchronized (counter) {
                return i;
            }
        });
    }

    @Test
    void writingFieldsIsRefused() {
        Counter counter = new Counter();
        refused("write the field Counter.count", "Write results to an array", line(), i -> counter.count = i);
        refused("write the field RefusalTest.staticCount", "Write results to an array", line(), i -> staticCount += i);
    }

    @Test
    void nativeMethodsAreRefused() {
        refused("call System.nanoTime, which is native", "before the launch", line(), i -> (int) System.nanoTime() + i);
    }

    @Test
    void strictMathIsRefusedWhereItIsNotExact() {
        refused("call StrictMath.sin, which would", "Math's method", line(), i -> (int) StrictMath.sin(i));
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
    void theCommonestJdkCallsNameWhatToUseInstead() {
        refused("call Math.random", "new SplittableRandom(seed + i)", line(), i -> (int) (Math.random() * i));
        AtomicInteger counter = new AtomicInteger();
        refused("call AtomicInteger.addAndGet", "dev.gatun.Atomics", line(), i -> counter.addAndGet(i) + 1);
        ByteBuffer buffer = ByteBuffer.allocate(3);
        refused("call HeapByteBuffer.get", "MemorySegment.ofBuffer", line(), i -> buffer.get(i) + 1);
        refused(
                "call IntStream.range",
                "as a loop",
                line(),
                i -> IntStream.range(0, i).sum());
        List<Integer> list = List.of(1, 2, 3);
        refused("call List.get: it has no collections", "Copy the collection", line(), i -> list.get(i) + 1);
    }

    @Test
    void aKernelMayAskADeviceForItsLimitsButNotAllocate() {
        Device own = device;
        int[] sizes = new int[1];
        same(1, i -> sizes[i] = own.maxGroupSize());
        refused("call Device.floats, which is for the host", "before or after", line(), i ->
                (int) own.floats(i).length());
    }

    @Test
    void printingIsRefused() {
        refused("call PrintStream.println", "the jvm device", line() + 1, i -> {
            System.out.println(i);
            return i;
        });
    }
}
