package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrowsExactly;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.gatun.Device;
import dev.gatun.Grid;
import dev.gatun.GroupKernel;
import dev.gatun.IntArray;
import dev.gatun.KernelCompileException;
import dev.gatun.WorkItem;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Groups that fault, disagree or ask for too much: the launch throws, never hangs, and leaves the device usable. */
class GroupFaultTest extends HostModelSuite {
    private <T extends Throwable> T fails(Class<T> type, Grid grid, GroupKernel kernel) {
        T thrown = assertThrowsExactly(type, () -> device.launch(grid, kernel));
        int[] out = new int[2 * 8];
        device.launch(Grid.of(2, 8), item -> {
            item.barrier();
            out[item.globalX()] = item.localX();
        });
        assertEach(out, i -> i % 8);
        return thrown;
    }

    @Test
    void aBadIndexOfASharedArrayIsThrownWithItsLine() {
        int[] out = new int[3 * 70];
        String start = nextLine();
        GroupKernel kernel = item -> {
            int[] cells = item.sharedInts(70);
            cells[item.localX() + (item.globalX() == 139 ? 1 : 0)] = 1;
            item.barrier();
            out[item.globalX()] = cells[69 - item.localX()];
        };
        Throwable thrown = fails(ArrayIndexOutOfBoundsException.class, Grid.of(3, 70), kernel);
        assertEquals("Index 70 out of bounds for length 70", thrown.getMessage());
        assertTrue(thrown.getStackTrace()[0].toString().contains(after(start, 2)));
    }

    @Test
    void aFaultBetweenBarriersOfALoopDoesNotHangTheOthers() {
        for (int culprit : new int[] {0, 31, 32, 99}) {
            int[] out = new int[2 * 100];
            GroupKernel kernel = item -> {
                for (int round = 0; round < 5; round++) {
                    item.barrier();
                    if (round == 2 && item.globalX() == culprit)
                        throw new UnsupportedOperationException("item " + culprit);
                    out[item.globalX()] += item.subgroup().sum(1);
                }
            };
            assertEquals(
                    "item " + culprit,
                    fails(UnsupportedOperationException.class, Grid.of(2, 100), kernel)
                            .getMessage());
        }
    }

    @Test
    void everyItemMayFault() {
        int[] zeros = new int[64];
        fails(ArithmeticException.class, Grid.of(5, 64), item -> {
            item.barrier();
            int quotient = 1 / zeros[item.localX()];
            item.barrier();
            zeros[0] = quotient;
        });
    }

    @Test
    void aFaultEndsALoopOfBarriersThatWaitsForTheFaultedItem() {
        int[] zero = {0};
        fails(ArithmeticException.class, Grid.of(2, 40), item -> {
            int[] done = item.sharedInts(1);
            boolean more = true;
            while (more) {
                item.barrier();
                if (item.localX() == 35) done[0] = 1 + 1 / zero[0];
                item.barrier();
                more = done[0] == 0;
            }
        });
    }

    @Test
    void aFaultEndsTheWaitOfOtherGroups() {
        int[] zero = {0};
        try (IntArray tickets = device.ints(1);
                IntArray ready = device.ints(500)) {
            fails(ArithmeticException.class, Grid.of(500, 4), item -> {
                if (item.localX() == 0) {
                    int own = tickets.atomicAdd(0, 1);
                    while (own > 0 && ready.getAcquire(own - 1) == 0) {}
                    ready.setRelease(own, own == 100 ? 1 / zero[0] : 1);
                }
                item.barrier();
            });
        }
    }

    @Test
    @SuppressWarnings("DuplicateBranches") // The two calls are two barriers.
    void itemsAtDifferentBarriersAreReportedWithBothLines() {
        assumeFalse(deviceName.startsWith("cuda"), "needs a device that compares barriers");
        for (int split : new int[] {1, 8, 32, 63}) {
            String start = nextLine();
            GroupKernel kernel = item -> {
                if (item.localX() < split) item.barrier();
                else item.barrier();
            };
            Throwable thrown = fails(IllegalStateException.class, Grid.of(2, 64), kernel);
            assertMentions(thrown, "different barriers", after(start, 1), after(start, 2));
        }
    }

    @Test
    void oneHelpersBarrierReachedThroughDifferentCallsIsTwoBarriers() {
        assumeFalse(deviceName.startsWith("cuda"), "needs a device that compares barriers");
        GroupKernel kernel = item -> {
            if (item.localX() % 2 == 0) meet(item);
            meet(item);
        };
        assertMentions(fails(IllegalStateException.class, Grid.of(1, 10), kernel), "different barriers");
    }

    private static void meet(WorkItem item) {
        item.barrier();
    }

    @Test
    void membersAtDifferentOperationsAreReported() {
        int[] out = new int[64];
        String start = nextLine();
        GroupKernel kernel = item -> {
            if (item.localX() % 2 == 0) out[item.localX()] = item.subgroup().sum(1);
            else out[item.localX()] = item.subgroup().ballot(true);
        };
        Throwable thrown = fails(IllegalStateException.class, Grid.of(1, 64), kernel);
        assertMentions(thrown, "different subgroup operations");
        assertTrue(
                thrown.getMessage().contains(after(start, 1))
                        || thrown.getMessage().contains(after(start, 2)),
                thrown.getMessage());
    }

    @Test
    void aMemberThatSkipsAnOperationAndComesToTheNextIsReported() {
        int[] out = new int[64];
        GroupKernel kernel = item -> {
            int value = item.localX();
            if (value % 4 != 3) value = item.subgroup().shuffleXor(value, 1);
            out[item.localX()] = item.subgroup().max(value);
        };
        assertMentions(fails(IllegalStateException.class, Grid.of(1, 64), kernel), "different subgroup operations");
    }

    @Test
    void aGroupPastTheLimitIsRefusedWithTheLimit() {
        int most = Integer.MAX_VALUE;
        for (Grid grid : List.of(Grid.of(1, 1025), Grid.of(1, 1, 33, 32), Grid.of(1, 1, 1, most, most, most))) {
            assertMentions(fails(IllegalArgumentException.class, grid, _ -> {}), device.maxGroupSize(), device.name());
        }
    }

    @Test
    void sharedArraysPastTheLimitAreRefusedWithTheLimit() {
        int[] out = new int[1];
        int half = device.maxSharedBytes() / 2 / Float.BYTES;
        for (int length : new int[] {half + 1, Integer.MAX_VALUE}) {
            GroupKernel kernel = item -> out[0] = item.sharedFloats(half).length + item.sharedInts(length).length;
            assertMentions(fails(IllegalArgumentException.class, Grid.of(1, 1), kernel), device.maxSharedBytes());
        }
        GroupKernel constant = item -> out[0] = (int) item.sharedLongs(1 << 29)[out[0]];
        assertMentions(fails(IllegalArgumentException.class, Grid.of(1, 1), constant), device.maxSharedBytes());
        assertEquals(0, out[0]);
    }

    @Test
    void aNegativeSharedLengthThrowsAsANewArrayDoes() {
        int[] out = new int[1];
        int length = -out.length;
        fails(NegativeArraySizeException.class, Grid.of(1, 1), item -> out[0] = item.sharedBytes(length).length);
    }

    @Test
    void aSharedArrayInALoopOrOfAVaryingLengthIsRefused() {

        int[] out = new int[8];
        String start = nextLine();
        GroupKernel inLoop = item -> {
            for (int k = 0; k < out.length; k++) out[k] = item.sharedInts(8)[k];
        };
        GroupKernel varying = item -> out[0] = item.sharedInts(1 + item.localX())[0];
        if (deviceName.equals("jvm")) {
            // It refuses no kernel code.
            Arrays.fill(out, 1);
            device.launch(Grid.of(1, 8), inLoop);
            assertArrayEquals(new int[8], out);
            return;
        }
        assertMentions(fails(KernelCompileException.class, Grid.of(1, 8), inLoop), after(start, 1), "loop");
        assertMentions(fails(KernelCompileException.class, Grid.of(1, 8), varying), after(start, 3), "length");
    }

    @Test
    void misuseThrowsBeforeAnyItemRunsAndAnEmptyGridRunsNone() {
        int[] ran = new int[1];
        IntArray closed = device.ints(1);
        closed.close();
        fails(IllegalStateException.class, Grid.of(1, 1), _ -> closed.set(0, ++ran[0]));
        try (Device other = Device.open("jvm")) {
            IntArray foreign = other.ints(1);
            fails(IllegalArgumentException.class, Grid.of(1, 1), _ -> foreign.set(0, ++ran[0]));
        }
        for (Grid empty : List.of(Grid.of(0, 8), Grid.of(8, 0), Grid.covering(5, 0, 4, 4)))
            device.launch(empty, _ -> ran[0]++);
        assertEquals(0, ran[0]);
    }
}
