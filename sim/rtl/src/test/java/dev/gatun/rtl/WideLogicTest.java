package dev.gatun.rtl;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BinaryOperator;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Operators at the widths where Icarus has faults of its own, against {@link BigInteger}. */
class WideLogicTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "1, false",
        "33, true",
        "64, false",
        "64, true",
        "65, false",
        "128, true",
        "200, false",
        "257, true",
        "2048, false"
    })
    void operatorsEqualBigIntegers(int width, boolean signed) throws IOException {
        Map<String, BinaryOperator<BigInteger>> operators = new LinkedHashMap<>();
        BigInteger modulus = BigInteger.ONE.shiftLeft(width);
        BigInteger most = BigInteger.valueOf(width);
        operators.put("a + b", BigInteger::add);
        operators.put("a - b", BigInteger::subtract);
        operators.put("a * b", BigInteger::multiply);
        operators.put("a / b", (a, b) -> b.signum() == 0 ? b : a.divide(b));
        operators.put("a % b", (a, b) -> b.signum() == 0 ? b : a.remainder(b));
        operators.put("a << b", (a, b) -> a.shiftLeft(b.mod(modulus).min(most).intValue()));
        operators.put(
                "a >> b",
                (a, b) -> a.mod(modulus).shiftRight(b.mod(modulus).min(most).intValue()));
        operators.put("a >>> b", (a, b) -> a.shiftRight(b.mod(modulus).min(most).intValue()));
        operators.put("a < b", (a, b) -> BigInteger.valueOf(a.compareTo(b) < 0 ? 1 : 0));
        operators.put("^a", (a, _) -> BigInteger.valueOf(a.mod(modulus).bitCount() & 1));
        if (width <= 257) operators.put("a ** b", (a, b) -> power(a, b, modulus));
        List<String> expressions = List.copyOf(operators.keySet());
        StringBuilder ports = new StringBuilder("input " + (signed ? "signed" : "") + " [" + (width - 1) + ":0] a, b");
        StringBuilder body = new StringBuilder();
        for (int k = 0; k < expressions.size(); k++) {
            ports.append(", output [%d:0] y%d".formatted(width - 1, k));
            body.append("assign y%d = %s;\n".formatted(k, expressions.get(k)));
        }
        Random random = new Random(width);
        try (Simulator simulator = Tools.source(folder, "module top(" + ports + ");\n" + body + "endmodule")
                .load()
                .newSimulator()) {
            for (int row = 0; row < 200; row++) {
                BigInteger a = operand(width, signed, random);
                BigInteger b = operand(width, signed, random);
                simulator.signal("a").set(a);
                simulator.signal("b").set(b);
                for (int k = 0; k < expressions.size(); k++) {
                    assertEquals(
                            operators.get(expressions.get(k)).apply(a, b).mod(modulus),
                            simulator.signal("y" + k).getBig(),
                            expressions.get(k) + " of " + a + " and " + b);
                }
            }
        }
    }

    private static BigInteger operand(int width, boolean signed, Random random) {
        BigInteger bits = Bench.value(width, random);
        return signed && bits.testBit(width - 1) ? bits.subtract(BigInteger.ONE.shiftLeft(width)) : bits;
    }

    private static BigInteger power(BigInteger base, BigInteger exponent, BigInteger modulus) {
        return exponent.signum() >= 0 || base.abs().equals(BigInteger.ONE)
                ? base.modPow(exponent.abs(), modulus)
                : BigInteger.ZERO;
    }
}
