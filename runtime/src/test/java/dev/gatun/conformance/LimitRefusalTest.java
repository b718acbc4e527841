package dev.gatun.conformance;

import dev.gatun.IntArray;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

/** Uses of the kernel language that go past what can be compiled. */
class LimitRefusalTest extends RefusalSuite {
    private static final class Tree {
        static final int LINE = line() + 12;

        int value;
        Tree left;
        Tree right;

        Tree(int depth, boolean forks) {
            left = depth == 0 ? null : new Tree(depth - 1, forks);
            right = depth == 0 || !forks ? null : new Tree(depth - 1, true);
        }

        int sum(boolean values) {
            return (values ? value : 1)
                    + (left == null ? 0 : left.sum(values) + (right == null ? 0 : right.sum(values)));
        }
    }

    private static final class Fault extends RuntimeException {
        private static final long serialVersionUID = 1;

        int code;

        Fault(Object detail) {
            super(String.valueOf(detail));
        }
    }

    private static final class Cell {
        int value;
    }

    @Test
    void tooManyCapturedValuesOrObjectsAreRefused() {
        Tree tree = new Tree(10, true);
        int last = Tree.LINE + 3;
        refused("read more than 381 captured values", "Pack them into an array", Tree.LINE, last, i -> tree.sum(true));
        refused("reach more than 1024 objects", "into arrays", Tree.LINE, last, i -> tree.sum(false));
    }

    @Test
    void aLongCapturedChainIsRefusedInALoopAndInNestedCalls() {
        Tree chain = new Tree(120, false);
        refused("follow a chain of more than 64 objects", "into an array", line(), line() + 5, i -> {
            int length = 0;
            for (Tree at = chain; at != null; at = at.left) length++;
            return length;
        });
        refused("nest calls more than 100 deep", "as a loop", Tree.LINE, Tree.LINE + 3, i -> chain.sum(false));
    }

    @Test
    void aChainThatIsTooLongCanBeWalkedFromAnArray() {
        Tree chain = new Tree(120, false);
        refused("follow a chain", "captures an array that holds its root", line(), line() + 5, i -> {
            int length = 0;
            for (Tree at = chain; at != null; at = at.left) length++;
            return length;
        });
        Tree[] root = {chain};
        int[] lengths = new int[3];
        same(3, i -> {
            for (Tree at = root[0]; at != null; at = at.left) lengths[i]++;
        });
    }

    @Test
    void recursionOverTheElementsOfAnArrayIsRefused() {
        Tree[] forest = {new Tree(3, true)};
        refused("use recursion", "as a loop", Tree.LINE, Tree.LINE + 3, i -> forest[i].sum(true));
    }

    @Test
    void aNewObjectInSeveralElementsOrALongNewArrayCannotLeaveItsIteration() {
        refused("let a mutable Cell escape", "Create it before the loop", line(), line() + 9, i -> {
            Cell[] cells = new Cell[3];
            for (int k = 0; k <= i; k++) {
                Cell cell = new Cell();
                for (int n = 0; n <= k; n++) cells[n] = cell;
            }
            return ++cells[0].value + cells[i].value;
        });
        refused("let a mutable Cell escape", "Create it before the loop", line(), line() + 9, i -> {
            Cell[] cells = new Cell[3];
            for (int k = 0; k <= i; k++) {
                cells[k] = new Cell();
                cells[0] = cells[k];
            }
            return ++cells[0].value + cells[i].value;
        });
        refused("let a long local array escape", "Create it before the loop", line(), line() + 5, i -> {
            int[] cells = {};
            for (int k = 0; k <= i; k++) cells = new int[100];
            return cells[i];
        });
    }

    @Test
    void cloningAnArrayOfUnknownLengthIsRefused() {
        int[] cells = new int[3];
        refused("clone an array whose length is not a constant", "Arrays.copyOf", line(), i -> cells.clone()[i]);
    }

    @Test
    void writingWhatAnArrayOfObjectsHoldsIsRefused() {
        Cell[] cells = {new Cell()};
        refused("write the field Cell.value", "Write results to an array", line(), i -> cells[i].value++);
        refused("store a reference in a captured array", "its index", line(), line() + 4, i -> {
            System.arraycopy(cells, 0, cells, i, 1);
            return 0;
        });
    }

    @Test
    void theJdksPrivateStateIsRefused() {
        OptionalInt optional = OptionalInt.of(1);
        refused(
                "call OptionalInt.orElse, which would use OptionalInt.isPresent",
                "capture it",
                line(),
                i -> optional.orElse(i));
    }

    @Test
    void theHostsMethodsOfADeviceArrayAreRefused() {
        try (IntArray array = device.ints(3)) {
            refused("call IntArray.toArray", "before or after the launch", line(), i -> array.toArray()[i]);
        }
    }

    @Test
    void segmentsHaveOnlyElementAccess() {
        MemorySegment s = MemorySegment.ofArray(new long[2]);
        MemorySegment[] all = {s};
        ValueLayout.OfInt ints = ValueLayout.JAVA_INT;
        refused("call MemorySegment.mismatch", "getAtIndex", line(), i -> (int) s.mismatch(s));
        refused("read or write an address", "JAVA_LONG", line(), i -> s.get(ValueLayout.ADDRESS, 0) == null ? 0 : 1);
        refused("use a MemorySegment or a layout that comes from", "by itself", line(), i -> all[i].get(ints, 0));
        refused(
                "compute an alignment as it runs",
                "Constant",
                line(),
                i -> s.asSlice(0, 4, i).get(ints, 0));
        refused(
                "compute an argument of withByteAlignment",
                "Constant",
                line(),
                i -> s.get(ints.withByteAlignment(i), 0));
        refused(
                "call withByteAlignment on this layout",
                "capture it",
                line(),
                i -> s.get(ints.withByteAlignment(3), 0));
        refused("make a layout from an object of its own", "capture it", line(), i -> s.get(ints.withName("n" + i), 0));
    }

    @Test
    @SuppressWarnings("ReferenceEquality")
    void stringsCannotBeComparedOrSwitchedOn() {
        String text = String.valueOf(N);
        refused("compare strings or classes", "before the launch", line(), i -> text == "301" ? 1 : 0);
        refused("switch on a string", "char[]", line(), line() + 5, i -> switch (text) {
            case null -> 0;
            case "a" -> 1;
            case String _ -> 2;
        });
        refused(
                "call StringBuilder.length",
                "char[]",
                line(),
                i -> new StringBuilder().append(i).length());
    }

    @Test
    void anExceptionCanOnlyBeMadeAndThrown() {
        refused("use the field code of an exception", "its constructor", line(), i -> new Fault(i).code);
        refused("call Throwable.getCause on an exception", "its constructor", line(), line() + 3, i -> {
            return new Fault(i).getCause() == null ? 0 : 1;
        });
        refused("let its own Cell escape in an exception", "make it a record", line(), line() + 3, i -> {
            throw new Fault(new Cell());
        });
    }

    @Test
    void whatOnlyTheHostComputesForAMessageCannotBeUsed() {
        List<Object> things = new ArrayList<>(List.of(1));
        List<int[]> arrays = new ArrayList<>();
        refused("test the class of what a message is built from", "char[]", line(), line() + 3, i -> {
            throw new Fault(things.get(i) instanceof Integer ? 1 : 2);
        });
        refused("use the array that a message is built from", "char[]", line(), line() + 3, i -> {
            throw new Fault(arrays.get(i).length);
        });
    }

    @Test
    void aMessageHasALimitedNumberOfParts() {
        int[] v = new int[20];
        refused("build an exception from more than 16 numbers", "Shorten", line(), line() + 5, i -> {
            int[] first = {v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7], v[8]};
            int[] second = {v[9], v[10], v[11], v[12], v[13], v[14], v[15], v[16]};
            throw new Fault(Arrays.toString(first) + Arrays.toString(second));
        });
        refused("build a string in a loop", "in a method that the throw statement calls", line(), line() + 6, i -> {
            String text = "";
            for (int k = 0; k < i; k++) text += k;
            if (v[i] > 0) throw new Fault(text);
            return 0;
        });
        refused("build an exception in more than 200 steps", "Shorten", line(), line() + 3, i -> {
            throw new Fault(sixtyFour(sixtyFour(sixtyFour(sixtyFour("")))));
        });
    }

    private static String sixtyFour(String text) {
        return eight(eight(eight(eight(eight(eight(eight(eight(text))))))));
    }

    private static String eight(String text) {
        return text.strip().trim().strip().trim().strip().trim().strip().trim();
    }
}
