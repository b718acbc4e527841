package dev.gatun.jit.opt;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.jit.flow.Flow;
import dev.gatun.jit.flow.Loop;
import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.flow.Verifier;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Bytes;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.FaultRecord;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Interpreter;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Parser;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.ir.Type;
import java.util.List;
import org.junit.jupiter.api.Test;

class OptimiserTest {
    @Test
    void equalValuesLoadsAndChecksAreMadeOnceUntilAStore() {
        assertOptimises("""
                b0:
                  v0:bool = below index.0:i32, slot.4:i32
                  check.0 v0
                  v1:i32 = load.int address.3:i64, index.0:i32
                  v2:bool = below index.0:i32, slot.4:i32
                  check.1 v2
                  v3:i32 = load.int address.3:i64, index.0:i32
                  v4:i32 = mul v1, v3
                  v5:i32 = mul v4, v4
                  store.int address.5:i64, index.0:i32, v4
                  v6:i32 = load.int address.3:i64, index.0:i32
                  store.int address.5:i64, 0:i32, v6
                  return
                """, """
                b0:
                  v0:bool = below index.0:i32, slot.4:i32
                  check.0 v0
                  v1:i32 = load.int address.3:i64, index.0:i32
                  v2:i32 = mul v1, v1
                  store.int address.5:i64, index.0:i32, v2
                  v3:i32 = load.int address.3:i64, index.0:i32
                  store.int address.5:i64, 0:i32, v3
                  return
                """);
    }

    @Test
    void aConstantLoopIsUnrolledAndFolded() {
        assertOptimises("""
                b0:
                  jump b1(1:i32, 0:i32)
                b1(v0:i32, v1:i32):
                  v2:bool = lt v0, 100:i32
                  branch v2, b2, b3
                b2:
                  v3:i32 = add v1, v0
                  v4:i32 = mul v0, 3:i32
                  jump b1(v4, v3)
                b3:
                  store.int address.3:i64, index.0:i32, v1
                  return
                """, """
                b0:
                  store.int address.3:i64, index.0:i32, 121:i32
                  return
                """);
    }

    @Test
    void aCheapBranchBecomesASelectButALoadIsNeverRunEarly() {
        assertOptimises("""
                b0:
                  v0:bool = lt index.0:i32, 9:i32
                  branch v0, b1, b2(5:i32)
                b1:
                  v1:i32 = xor index.0:i32, 3:i32
                  jump b2(v1)
                b2(v2:i32):
                  v3:bool = eq v2, 0:i32
                  branch v3, b3, b4(v2)
                b3:
                  v4:i32 = load.int address.3:i64, 0:i32
                  jump b4(v4)
                b4(v5:i32):
                  store.int address.3:i64, index.0:i32, v5
                  return
                """, """
                b0:
                  v0:bool = lt index.0:i32, 9:i32
                  v1:i32 = xor index.0:i32, 3:i32
                  v2:i32 = select v0, v1, 5:i32
                  v3:bool = eq v2, 0:i32
                  branch v3, b1, b2(v2)
                b1:
                  v4:i32 = load.int address.3:i64, 0:i32
                  jump b2(v4)
                b2(v5:i32):
                  store.int address.3:i64, index.0:i32, v5
                  return
                """);
    }

    @Test
    void aLoopLosesItsInvariantArithmeticLoadsAndChecks() {
        Function function = Parser.parse("""
                function f line
                b0:
                  jump b1(0:i32, 0.0:f32)
                b1(v0:i32, v1:f32):
                  v2:bool = lt v0, slot.5:i32
                  branch v2, b2, b3
                b2:
                  v3:bool = below index.0:i32, slot.4:i32
                  check.0 v3
                  v4:f32 = load.float address.3:i64, index.0:i32
                  v5:f32 = sqrt v4
                  v6:f32 = add v1, v5
                  v7:i32 = add v0, 1:i32
                  jump b1(v7, v6)
                b3:
                  store.float address.3:i64, index.0:i32, v1
                  return
                """);
        Optimiser.general(function);
        Optimiser.special(function);
        assertTrue(Verifier.verify(function));
        Loop loop = new Loops(new Flow(function)).all().getFirst();
        List<Op> left = loop.blocks().stream()
                .flatMap(block -> block.nodes().stream())
                .map(Node::op)
                .toList();
        assertEquals(List.of(Op.LT, Op.ADD, Op.ADD), left);
    }

    @Test
    void noPassRecursesOverAFunctionOfAMillionOperations() {
        Function function = new Function("chain", Space.LINE);
        Builder b = new Builder(function);
        Node value = function.leaf(Op.INDEX, Type.I32, 0);
        int expected = 5;
        for (int k = 1; k <= 500_000; k++) {
            value = b.op(Op.XOR, b.op(Op.MUL, value, 3), k);
            expected = (expected * 3) ^ k;
            if (k % 10 != 0) continue;
            Block next = function.newBlock();
            b.block().jump(next).add(value);
            value = next.addParameter(Type.I32);
            b.moveTo(next);
        }
        b.store(Element.INT, b.i64(0), b.i32(0), value);
        Optimiser.clean(function);
        Optimiser.hoist(function);
        Bytes memory = new Bytes(4);
        new Interpreter(function, memory).run(new long[3], 5, 0, 0, new long[FaultRecord.WORDS]);
        assertEquals(expected, memory.buffer.getInt(0));
    }

    private static void assertOptimises(String before, String after) {
        Function function = Parser.parse("function f line\n" + before);
        Optimiser.general(function);
        assertEquals("function f line\n" + after, function.toString());
    }
}
