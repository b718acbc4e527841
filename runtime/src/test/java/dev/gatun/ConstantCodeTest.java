package dev.gatun;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a {@link Constant} does to the code, and to the cache. */
class ConstantCodeTest {
    private final List<Function> loaded = new ArrayList<>();
    private final InterpreterBackend backend = new InterpreterBackend("interpreter", loaded::add);

    private static int horner(Device device, Constant<Integer> degree, int x) {
        int[] cell = {x};
        device.forEach(1, i -> {
            int[] powers = new int[degree.get() % 16 + 1];
            powers[0] = degree.get();
            for (int k = 1; k < powers.length; k++) powers[k] = powers[k - 1] * cell[i];
            cell[i] = powers[powers.length - 1];
        });
        return cell[0];
    }

    @Test
    void itsLoopsAreUnrolledAndItsArraysTakeNoMemory() {
        try (Device device = new Device(backend)) {
            assertEquals(9 * 512, horner(device, Constant.of(9), 2));
        }
        List<Block> blocks = loaded.getFirst().blocks();
        assertEquals(1, blocks.size());
        List<Op> accesses = blocks.getFirst().nodes().stream()
                .map(Node::op)
                .filter(op -> op.accessesMemory() || op == Op.SELECT)
                .toList();
        assertEquals(List.of(Op.LOAD, Op.STORE), accesses);
    }

    @Test
    void anArrayWhoseIndexStaysUnknownGoesToMemory() {
        Constant<Integer> bins = Constant.of(32);
        int[] values = {5, 31, 5, 7};
        try (Device device = new Device(backend)) {
            device.forEach(1, i -> {
                int[] counts = new int[bins.get()];
                for (int value : values) counts[value]++;
                values[i] = counts[values[i]];
            });
        }
        assertEquals(2, values[0]);
        assertEquals(128, loaded.getFirst().privateBytes());
        assertFalse(loaded.getFirst().has(Op.SELECT));
    }

    @Test
    void anEqualValueFindsTheSameCode() {
        try (Device device = new Device(backend)) {
            for (int x = 0; x < 4; x++) assertEquals(1009 * x, horner(device, Constant.of(1009), x));
        }
        assertEquals(1, backend.loads.get());
    }

    @Test
    void onlyTheRecentlyUsedValuesKeepTheirCode() {
        try (Device device = new Device(backend)) {
            for (int value = 16; value <= 16 * 100; value += 16) {
                assertEquals(value, horner(device, Constant.of(value), 5));
                assertEquals(3, horner(device, Constant.of(1), 3));
            }
            assertEquals(101, backend.loads.get());
            assertEquals(64, backend.liveCode.get());
            assertEquals(16, horner(device, Constant.of(16), 5));
            assertEquals(102, backend.loads.get());
        }
    }

    @Test
    void aConstantHasAValue() {
        assertThrows(NullPointerException.class, () -> Constant.of(null));
        assertEquals(Constant.of(5000), Constant.of(5000));
        assertEquals("Constant[2.5]", Constant.of(2.5).toString());
    }
}
