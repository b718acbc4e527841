package dev.gatun.jit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.lift.Intrinsics;
import dev.gatun.jit.lift.Refusal;
import dev.gatun.jit.ptx.PtxEmitter;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;

class KernelTest {
    interface Body extends Serializable {
        void run(int i);
    }

    private final int[] a = new int[100];
    private final int[] other = new int[10];

    @Test
    void checksGoExactlyWhenTheLaunchCannotFailThem() {
        assertEquals(0, checksLeft(i -> a[i] = 1, 100));
        assertEquals(1, checksLeft(i -> a[i] = 1, 101));
        assertEquals(0, checksLeft(i -> a[99 - 3 * i] = 1, 34));
        assertEquals(1, checksLeft(i -> a[99 - 3 * i] = 1, 35));
        assertEquals(1, checksLeft(i -> a[(i << 24) >> 24] = 1, 200));
    }

    @Test
    void conditionsClampsAndCountersNarrowAnIndex() {
        assertEquals(0, checksLeft(i -> a[i] = i > 0 && i + 1 < a.length ? a[i - 1] + a[i + 1] : 0, 100));
        assertEquals(0, checksLeft(i -> a[i] = other[i < 3 ? 0 : i > 12 ? 9 : i - 3], 100));
        assertEquals(0, checksLeft(i -> a[i] = other[i % other.length] + a[a[i] & 63], 100));
        assertEquals(
                0,
                checksLeft(
                        i -> {
                            for (int j = other.length - 1; j >= 0; j--) a[i * other.length + j] = other[j];
                        },
                        10));
    }

    @Test
    void onlyTheCheckThatDependsOnDataStays() {
        assertEquals(1, checksLeft(i -> a[i] = other[a[i]], 100));
    }

    @Test
    void theCostGrowsWithACountedLoopAndIsUnboundedWithoutOne() {
        Body triangle = i -> {
            for (int j = 0; j < i; j++) a[0] += j;
        };
        long ratio = analyse(lift(triangle), triangle, 100_000).itemCost()
                / analyse(lift(triangle), triangle, 1000).itemCost();
        assertTrue(ratio > 90 && ratio <= 100, "ratio " + ratio);
        Body chase = i -> {
            for (int j = i; j != 0; j = a[j]) other[0] = j;
        };
        assertEquals(Long.MAX_VALUE, analyse(lift(chase), chase, 10).itemCost());
    }

    @Test
    void aKernelKnowsWhichArraysItWrites() {
        assertEquals(
                List.of("a true", "other false"),
                lift(i -> a[i] = other[i]).arrays().stream()
                        .map(use -> use.name() + " " + use.written())
                        .toList());
    }

    @Test
    void aNullInPlaceOfAnArrayIsAnotherShape() {
        Arguments arguments = lift(filling(a)).newArguments();
        assertTrue(arguments.read(filling(other)));
        assertFalse(arguments.read(filling(null)));
    }

    @Test
    void theSquareRootOfAFloatNeedsNoDoubles() {
        float[] x = new float[1];
        String code = lift(i -> x[i] = (float) Math.sqrt(x[i]))
                .specialise(new BitSet(), new Object[0])
                .function()
                .toString();
        assertTrue(code.contains("f32 = sqrt") && !code.contains("f64"), code);
    }

    @Test
    void ptxKeepsEachRoundingAndNeverTraps() {
        float[] x = new float[1];
        String ptx = PtxEmitter.emit(lift(i -> x[i] = x[i] * x[0] + 1)
                .specialise(new BitSet(), new Object[0])
                .function());
        assertTrue(ptx.contains("mul.rn.f32") && ptx.contains("add.rn.f32") && !ptx.contains("trap"), ptx);
    }

    @Test
    void callsThatMultiplyWithoutEndAreRefusedWithTheLimit() {
        Tree tree = new Tree(40);
        Refusal refusal = assertThrows(Refusal.class, () -> lift(i -> a[i] = level(tree, i)));
        assertTrue(refusal.getMessage().contains("more than 200000 bytecode instructions"), refusal.getMessage());
    }

    @Test
    void callsNestedTooDeeplyAreRefusedWithTheLimit() {
        Tree tree = new Tree(200);
        Refusal refusal = assertThrows(Refusal.class, () -> lift(i -> a[i] = level(tree, i)));
        assertTrue(refusal.getMessage().contains("more than 100 deep"), refusal.getMessage());
    }

    @Test
    void aClassFileOfAFutureVersionIsLifted() throws ReflectiveOperationException, IOException {
        String name = Filler.class.getName();
        byte[] bytes;
        try (InputStream in = Filler.class.getResourceAsStream("/" + name.replace('.', '/') + ".class")) {
            bytes = in.readAllBytes();
        }
        var loader = new ClassLoader(getClass().getClassLoader()) {
            final Class<?> filler = defineClass(name, bytes, 0, bytes.length);

            @Override
            public InputStream getResourceAsStream(String resource) {
                return new java.io.ByteArrayInputStream(
                        ByteBuffer.wrap(bytes.clone()).putShort(6, (short) 200).array());
            }
        };
        Object body = loader.filler.getConstructor().newInstance();
        Kernel kernel = Kernel.lift(
                body,
                Setting.of(Space.LINE),
                new Language(IntConsumer.class, Intrinsics.standard(), AccessibleObject::trySetAccessible));
        assertEquals("cells", kernel.arrays().getFirst().name());
    }

    public static final class Filler implements IntConsumer {
        public final int[] cells = new int[1];

        @Override
        public void accept(int i) {
            cells[i] = i;
        }
    }

    private static final class Tree {
        final Tree child;

        Tree(int depth) {
            child = depth == 0 ? null : new Tree(depth - 1);
        }
    }

    private static int level(Tree tree, int x) {
        return tree == null ? x * x : level(tree.child, x) + level(tree.child, x + 1);
    }

    private static Body filling(int[] array) {
        return i -> array[i] = i;
    }

    private static Kernel lift(Body body) {
        return Kernel.lift(
                body,
                Setting.of(Space.LINE),
                new Language(Body.class, Intrinsics.standard(), AccessibleObject::trySetAccessible));
    }

    private static Arguments analyse(Kernel kernel, Body body, int items) {
        Arguments arguments = kernel.newArguments();
        assertTrue(arguments.read(body));
        for (int k = 0; k < kernel.arrays().size(); k++) arguments.bind(k, 0, Array.getLength(arguments.array(k)));
        arguments.analyse(items, 1, 1);
        return arguments;
    }

    private static long checksLeft(Body body, int items) {
        Kernel kernel = lift(body);
        Function function = kernel.specialise(analyse(kernel, body, items).proven(), new Object[0])
                .function();
        return function.blocks().stream()
                .flatMap(block -> block.nodes().stream())
                .filter(node -> node.op() == Op.CHECK)
                .count();
    }
}
