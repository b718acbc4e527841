package dev.gatun.conformance;

import dev.gatun.IntArray;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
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
        refusedHere("follow a chain of more than 64 objects", "into an array", 4, i -> {
            int length = 0;
            for (Tree at = chain; at != null; at = at.left) length++;
            return length;
        });
        refused("nest calls more than 100 deep", "as a loop", Tree.LINE, Tree.LINE + 3, i -> chain.sum(false));
    }

    @Test
    void recursionOverTheElementsOfAnArrayIsRefused() {
        Tree[] forest = {new Tree(3, true)};
        refused("use recursion", "as a loop", Tree.LINE, Tree.LINE + 3, i -> forest[i].sum(true));
    }

    @Test
    void aNewObjectInSeveralElementsOrALongNewArrayCannotLeaveItsIteration() {
        refusedHere("let a mutable Cell escape", "Create it before the loop", 8, i -> {
            Cell[] cells = new Cell[3];
            for (int k = 0; k <= i; k++) {
                Cell cell = new Cell();
                for (int n = 0; n <= k; n++) cells[n] = cell;
            }
            return ++cells[0].value + cells[i].value;
        });
        refusedHere("let a mutable Cell escape", "Create it before the loop", 8, i -> {
            Cell[] cells = new Cell[3];
            for (int k = 0; k <= i; k++) {
                cells[k] = new Cell();
                cells[0] = cells[k];
            }
            return ++cells[0].value + cells[i].value;
        });
        refusedHere("let a long local array escape", "Create it before the loop", 4, i -> {
            int[] cells = {};
            for (int k = 0; k <= i; k++) cells = new int[100];
            return cells[i];
        });
    }

    @Test
    void cloningAnArrayOfUnknownLengthIsRefused() {
        int[] cells = new int[3];
        refusedHere("clone an array whose length is not a constant", "Arrays.copyOf", 1, i -> cells.clone()[i]);
    }

    @Test
    void writingWhatAnArrayOfObjectsHoldsIsRefused() {
        Cell[] cells = {new Cell()};
        refusedHere("write the field Cell.value", "Write results to an array", 1, i -> cells[i].value++);
        refusedHere("store a reference in a captured array", "its index", 3, i -> {
            System.arraycopy(cells, 0, cells, i, 1);
            return 0;
        });
    }

    @Test
    void theJdksPrivateStateIsRefused() {
        AtomicInteger counter = new AtomicInteger();
        refusedHere("call AtomicInteger.get, which would use AtomicInteger.value", "capture it", 2, i -> counter.get());
    }

    @Test
    void theHostsMethodsOfADeviceArrayAreRefused() {
        try (IntArray array = device.ints(3)) {
            refusedHere("call IntArray.toArray", "before or after the launch", 1, i -> array.toArray()[i]);
        }
    }

    @Test
    void segmentsHaveOnlyElementAccess() {
        MemorySegment s = MemorySegment.ofArray(new long[2]);
        MemorySegment[] all = {s};
        ValueLayout.OfInt ints = ValueLayout.JAVA_INT;
        refusedHere("call MemorySegment.mismatch", "getAtIndex", 1, i -> (int) s.mismatch(s));
        refusedHere("read or write an address", "JAVA_LONG", 1, i -> s.get(ValueLayout.ADDRESS, 0) == null ? 0 : 1);
        refusedHere("use a MemorySegment or a layout that comes from", "by itself", 2, i -> all[i].get(ints, 0));
        refusedHere(
                "compute an alignment as it runs",
                "Constant",
                1,
                i -> s.asSlice(0, 4, i).get(ints, 0));
        refusedHere(
                "compute an argument of withByteAlignment", "Constant", 2, i -> s.get(ints.withByteAlignment(i), 0));
        refusedHere("call withByteAlignment on this layout", "capture it", 2, i -> s.get(ints.withByteAlignment(3), 0));
        refusedHere("make a layout from an object of its own", "capture it", 2, i -> s.get(ints.withName("n" + i), 0));
    }

    @Test
    @SuppressWarnings("ReferenceEquality")
    void stringsCannotBeComparedOrSwitchedOn() {
        String text = String.valueOf(N);
        refusedHere("compare strings or classes", "before the launch", 1, i -> text == "301" ? 1 : 0);
        refusedHere("switch on a string", "char[]", 4, i -> switch (text) {
            case null -> 0;
            case "a" -> 1;
            case String _ -> 2;
        });
        refusedHere(
                "call StringBuilder.length",
                "char[]",
                1,
                i -> new StringBuilder().append(i).length());
    }

    @Test
    void anExceptionCanOnlyBeMadeAndThrown() {
        refusedHere("use the field code of an exception", "its constructor", 1, i -> new Fault(i).code);
        refusedHere("call Throwable.getCause on an exception", "its constructor", 2, i -> {
            return new Fault(i).getCause() == null ? 0 : 1;
        });
        refusedHere("let its own Cell escape in an exception", "make it a record", 2, i -> {
            throw new Fault(new Cell());
        });
    }

    @Test
    void whatOnlyTheHostComputesForAMessageCannotBeUsed() {
        List<Object> things = new ArrayList<>(List.of(1));
        List<int[]> arrays = new ArrayList<>();
        refusedHere("test the class of what a message is built from", "char[]", 2, i -> {
            throw new Fault(things.get(i) instanceof Integer ? 1 : 2);
        });
        refusedHere("use the array that a message is built from", "char[]", 2, i -> {
            throw new Fault(arrays.get(i).length);
        });
    }

    @Test
    void aMessageHasALimitedNumberOfParts() {
        int[] v = new int[20];
        refusedHere("build an exception from more than 16 numbers", "Shorten", 4, i -> {
            int[] first = {v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7], v[8]};
            int[] second = {v[9], v[10], v[11], v[12], v[13], v[14], v[15], v[16]};
            throw new Fault(Arrays.toString(first) + Arrays.toString(second));
        });
        refusedHere("build a string in a loop", "in a method that the throw statement calls", 5, i -> {
            String text = "";
            for (int k = 0; k < i; k++) text += k;
            if (v[i] > 0) throw new Fault(text);
            return 0;
        });
        refusedHere("build an exception in more than 200 steps", "Shorten", 2, i -> {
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
