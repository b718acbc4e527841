package dev.gatun.x86;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.FaultRecord;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Interpreter;
import dev.gatun.jit.ir.Memory;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.ir.Type;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Functions without vectors, as a simulator builds them, go through the same selector and allocator as kernels. */
class ScalarCodeTest {
    private static final int WORDS = 48;
    private static final List<Op> OPS = List.of(
            Op.ADD,
            Op.SUB,
            Op.MUL,
            Op.MUL_HIGH,
            Op.DIV,
            Op.REM,
            Op.MIN,
            Op.MAX,
            Op.XOR,
            Op.XOR,
            Op.ADD,
            Op.OR,
            Op.SHR,
            Op.ROTATE_LEFT,
            Op.LT,
            Op.BELOW);

    @Test
    void loopsThatPermuteMoreValuesThanThereAreRegistersEqualTheInterpreter() throws Throwable {
        for (int seed = 0; seed < 60; seed++) compare(random(new Random(seed), 3 * seed), seed);
    }

    @Test
    void aBlockOfManyOperationsSharesItsSpillSlots() throws Throwable {
        Image image = compare(random(new Random(1), 100_000), 1);
        assertTrue(image.arenaBytes() < 8192, image.arenaBytes() + " bytes");
    }

    private static Function random(Random random, int operations) {
        Function function = new Function("step", Space.LINE);
        Builder b = new Builder(function);
        Node state = function.leaf(Op.ADDRESS, Type.I64, 0);
        Block loop = function.newBlock();
        Edge entry = b.block().jump(loop);
        List<Node> values = new ArrayList<>();
        for (int k = 0; k < WORDS; k++) {
            entry.add(b.load(Element.LONG, state, b.i64(k)));
            values.add(loop.addParameter(Type.I64));
        }
        entry.add(b.i32(0));
        Node round = loop.addParameter(Type.I32);
        b.moveTo(loop);
        for (int k = 0; k < operations; k++) {
            Op op = OPS.get(random.nextInt(OPS.size()));
            Node x = values.get(random.nextInt(WORDS));
            Node y = values.get(random.nextInt(WORDS));
            Node result = b.op(op, x, op.form() == Op.Form.SHIFT ? b.convert(Type.I32, y) : y);
            if (result.type().isBool()) result = b.select(result, y, b.i64(random.nextLong()));
            int place = random.nextInt(WORDS);
            values.set(place, b.op(Op.ADD, values.get(place), result));
        }
        Block done = b.fork(b.op(Op.LT, round, 5));
        List<Node> next = new ArrayList<>(values);
        Collections.shuffle(next, random);
        next.add(b.op(Op.ADD, round, 1));
        b.block().jump(loop).addAll(next);
        b.moveTo(done);
        for (int k = 0; k < WORDS; k++) b.store(Element.LONG, state, b.i64(k), values.get(k));
        return function;
    }

    private static Image compare(Function function, int seed) throws Throwable {
        long[] expected = new Random(seed).longs(WORDS).toArray();
        Image image = X86Compiler.assemble(function, 1, Isa.AVX2);
        long[] actual = execute(image, expected);
        Memory memory = new Memory() {
            @Override
            public long load(Element element, long address) {
                return expected[(int) (address / Long.BYTES)];
            }

            @Override
            public void store(Element element, long address, long bits) {
                expected[(int) (address / Long.BYTES)] = bits;
            }
        };
        new Interpreter(function, memory).run(new long[1], 0, 0, 0, new long[FaultRecord.WORDS]);
        assertArrayEquals(expected, actual, "seed " + seed);
        return image;
    }

    private static long[] execute(Image image, long[] initial) throws Throwable {
        Path processor = Path.of("/proc/cpuinfo");
        assumeTrue(
                Files.exists(processor) && Files.readString(processor).contains(" avx2 "),
                "needs Linux on x86-64 with AVX2");
        Linker linker = Linker.nativeLinker();
        var mprotect = linker.downcallHandle(
                linker.defaultLookup().find("mprotect").orElseThrow(),
                FunctionDescriptor.of(
                        ValueLayout.JAVA_INT, ValueLayout.ADDRESS, ValueLayout.JAVA_LONG, ValueLayout.JAVA_INT));
        try (Arena owner = Arena.ofConfined()) {
            MemorySegment code = owner.allocate((image.code().length + 4095L) & -4096, 4096)
                    .copyFrom(MemorySegment.ofArray(image.code()));
            MemorySegment state = owner.allocateFrom(ValueLayout.JAVA_LONG, initial);
            MemorySegment arena = owner.allocate(image.arenaBytes(), Abi.ARENA_ALIGNMENT);
            arena.set(ValueLayout.ADDRESS, Abi.slotOffset(0), state);
            int readAndExecute = 5;
            int readAndWrite = 3;
            assertEquals(0, (int) mprotect.invokeExact(code, code.byteSize(), readAndExecute));
            linker.downcallHandle(code, FunctionDescriptor.ofVoid(ValueLayout.ADDRESS))
                    .invokeExact(arena);
            assertEquals(0, (int) mprotect.invokeExact(code, code.byteSize(), readAndWrite));
            return state.toArray(ValueLayout.JAVA_LONG);
        }
    }
}
