package dev.gatun.jit.opt;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Bytes;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.FaultRecord;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Interpreter;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.ir.Type;
import dev.gatun.jit.range.Formulas;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DivisionTest {
    @ParameterizedTest
    @EnumSource(names = {"I32", "I64"})
    void theHostsReciprocalDividesEveryEdgeValueExactly(Type type) {
        Element element = Element.holding(type);
        Function function = new Function("divide", Space.LINE);
        Builder b = new Builder(function);
        Node n = b.load(element, b.i64(0), b.i32(0));
        Node d = function.leaf(Op.SLOT, type, 3);
        b.store(element, b.i64(0), b.i32(1), b.op(Op.DIV, n, d));
        b.store(element, b.i64(0), b.i32(2), b.op(Op.REM, n, d));
        Optimiser.special(function);
        Formulas derived = HoistToHost.run(function, 4);
        assertFalse(function.toString().matches("(?s).*= (div|rem|reciprocal) .*"), function.toString());

        Bytes memory = new Bytes(24);
        Interpreter interpreter = new Interpreter(function, memory);
        long[] slots = new long[4 + derived.count()];
        List<Long> values = edgeValues(type);
        for (long divisor : values) {
            if (divisor == 0) continue;
            slots[3] = divisor;
            derived.evaluate(slots, new long[derived.scratchWords()], slots, 4);
            for (long dividend : values) {
                memory.store(element, 0, dividend);
                interpreter.run(slots, 0, 0, 0, new long[FaultRecord.WORDS]);
                assertEquals(type.normalise(dividend / divisor), element.extend(memory.load(element, element.bytes())));
                assertEquals(dividend % divisor, element.extend(memory.load(element, 2L * element.bytes())));
            }
        }
    }

    private static List<Long> edgeValues(Type type) {
        List<Long> values = new ArrayList<>();
        Random random = new Random(1);
        for (int bit = 0; bit < type.bits(); bit++) {
            for (long value : new long[] {(1L << bit) - 1, 1L << bit, (1L << bit) + 1, random.nextLong() >> bit}) {
                values.add(type.normalise(value));
                values.add(type.normalise(-value));
            }
        }
        return values;
    }
}
