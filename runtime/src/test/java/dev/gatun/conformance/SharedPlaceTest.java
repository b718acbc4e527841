package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.gatun.Atomics;
import dev.gatun.Grid;
import dev.gatun.WorkItem;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Which calls are the same barrier or shared array, and which lengths are known at launch. */
class SharedPlaceTest extends DeviceSuite {
    private static final int SIZE = 21;

    private sealed interface Role {
        int value();

        default int mirrored(WorkItem item) {
            int[] values = item.sharedInts(SIZE);
            values[item.localX()] = value();
            item.barrier();
            return values[SIZE - 1 - item.localX()];
        }
    }

    private record Plain(int value) implements Role {}

    private record Negated(int number) implements Role {
        @Override
        public int value() {
            return -number;
        }
    }

    @Test
    void classesThatInheritAMethodShareItsBarrierAndItsArray() {
        int[] out = new int[SIZE];
        device.launch(Grid.of(1, SIZE), item -> {
            int x = item.localX();
            Role role = x % 3 == 0 ? new Plain(x) : new Negated(x);
            out[x] = role.mirrored(item);
        });
        assertArrayEquals(
                IntStream.range(0, SIZE)
                        .map(x -> SIZE - 1 - x)
                        .map(x -> x % 3 == 0 ? x : -x)
                        .toArray(),
                out);
    }

    private static int length(int n, int parts) {
        if (parts == 0) return n / 3 + n / 5;
        return switch (n % 4) {
            case 0 -> Math.ceilDiv(n, parts);
            case 1 -> n > 100 ? Math.floorDiv(n, parts) / 7 : Integer.highestOneBit(n);
            default -> Math.max(1, n / parts / parts);
        };
    }

    @Test
    void branchesOnCapturedValuesMayChooseALength() {
        for (int n : new int[] {40, 41, 42, 401}) {
            for (int parts : new int[] {0, 3}) {
                int[] out = new int[2];
                device.launch(Grid.of(1, SIZE), item -> {
                    int[] first = item.sharedInts(length(n, parts));
                    int[] second = item.sharedInts(1);
                    Atomics.add(first, first.length - 1, 1);
                    Atomics.add(second, 0, 2);
                    item.barrier();
                    if (item.localX() > 0) return;
                    out[0] = first.length;
                    out[1] = first[first.length - 1] + 100 * second[0];
                });
                assertArrayEquals(new int[] {length(n, parts), 201 * SIZE}, out);
            }
        }
    }
}
