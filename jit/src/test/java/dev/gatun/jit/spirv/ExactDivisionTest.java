package dev.gatun.jit.spirv;

import static org.junit.jupiter.api.Assertions.assertEquals;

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
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No processor here divides inexactly, so the error that OpenCL allows a GPU is put in. */
class ExactDivisionTest {
    private static final float[] EDGES = {
        0,
        Float.MIN_VALUE,
        3 * Float.MIN_VALUE,
        Math.nextDown(Float.MIN_NORMAL),
        Float.MIN_NORMAL,
        0.5f,
        Math.nextDown(1f),
        1,
        Math.nextUp(1f),
        Math.nextDown(2f),
        2,
        3,
        Math.nextDown(4f),
        Float.MAX_VALUE,
        Float.POSITIVE_INFINITY,
        Float.NaN
    };

    @ParameterizedTest
    @ValueSource(ints = {-3, -1, 0, 1, 3})
    void quotientsAndRootsAreJavasThoughTheDeviceErrs(int ulps) {
        Function function = new Function("divide", Space.LINE);
        Builder b = new Builder(function);
        ExactDivision exact = new ExactDivision(b, guess -> b.bitcast(Type.F32, b.op(Op.ADD, b.bitsOf(guess), ulps)));
        Node x = b.load(Element.FLOAT, b.i64(0), b.i32(0));
        Node y = b.load(Element.FLOAT, b.i64(0), b.i32(1));
        b.store(Element.FLOAT, b.i64(0), b.i32(0), exact.divide(x, y));
        b.store(Element.FLOAT, b.i64(0), b.i32(1), exact.root(x));
        Bytes memory = new Bytes(8);
        Interpreter interpreter = new Interpreter(function, memory);

        for (float top : EDGES) {
            for (float bottom : EDGES) {
                check(interpreter, memory, top, -bottom);
                check(interpreter, memory, -top, -bottom);
            }
        }
        SplittableRandom random = new SplittableRandom(ulps);
        for (int k = 0; k < 40_000; k++) {
            float bottom = Float.intBitsToFloat(random.nextInt());
            check(interpreter, memory, Float.intBitsToFloat(random.nextInt()), bottom);
            // Quotients that are exact, or halfway between two subnormal numbers.
            float whole = random.nextInt(1, 4096);
            check(interpreter, memory, whole * whole, whole);
            check(interpreter, memory, whole * Float.MIN_VALUE, 1 << random.nextInt(6));
        }
    }

    private static void check(Interpreter interpreter, Bytes memory, float x, float y) {
        memory.store(Element.FLOAT, 0, Float.floatToRawIntBits(x));
        memory.store(Element.FLOAT, 4, Float.floatToRawIntBits(y));
        interpreter.run(new long[3], 0, 0, 0, new long[FaultRecord.WORDS]);
        assertEquals(x / y, Float.intBitsToFloat((int) memory.load(Element.FLOAT, 0)), () -> "%a / %a".formatted(x, y));
        assertEquals(
                (float) Math.sqrt(x),
                Float.intBitsToFloat((int) memory.load(Element.FLOAT, 4)),
                () -> "sqrt %a".formatted(x));
    }
}
