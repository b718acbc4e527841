package dev.gatun.pauli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class QasmTest {
    private static final String START = "OPENQASM 2.0;\ninclude \"qelib1.inc\";\nqreg q[3];\ncreg c[3];\n";

    @TempDir
    Path folder;

    /** What a circuit makes of a sum with a different coefficient for each qubit's X and Z, which tells any two unitaries apart. */
    private static PauliSum image(Circuit circuit) {
        PauliSum.Builder sum = PauliSum.builder(127);
        for (int qubit = 0; qubit < circuit.qubits(); qubit++)
            sum.add(Math.sqrt(qubit + 2), "X" + qubit).add(Math.log(qubit + 2), "Z" + qubit);
        return Placement.on(Devices.one()).propagate(circuit, sum.build(), Direction.BACKWARDS, Truncation.none());
    }

    private static void assertSameUnitary(Circuit expected, Circuit actual) {
        assertEquals(expected.qubits(), actual.qubits());
        assertEquals(0, image(expected).plus(image(actual).times(-1)).norm(), 1e-12);
    }

    @Test
    void realFilesGiveQiskitsValues() throws IOException {
        for (String[] row : ReferenceData.rows("qasm/expected.csv")) {
            Circuit circuit = Circuit.readQasm(ReferenceData.file("qasm/" + row[0]));
            Truncation policy = Truncation.cutoff(circuit.qubits() < 8 ? 0 : 1e-13);
            Estimate estimate =
                    Placement.on(Devices.one()).expectation(circuit, PauliSum.parse(127, row[1]), State.zero(), policy);
            assertEquals(Double.parseDouble(row[2]), estimate.value(), 1e-9, row[0] + " " + row[1]);
        }
    }

    @ParameterizedTest
    @CsvSource({"qb_inverseqft_n4, 13", "qb_ipea_n2, 29", "qb_vqe_uccsd_n4, 225"})
    void realFilesThatAreNoListOfGatesAreRefusedWithTheirLine(String name, int line) {
        Path file = ReferenceData.file("qasm/reject/" + name + ".qasm");
        String message = assertThrows(PauliFormatException.class, () -> Circuit.readQasm(file))
                .getMessage();
        assertTrue(message.startsWith(file + ":" + line + ":"), message);
    }

    static Stream<Object[]> gates() {
        Matrix x = Matrix.pauli("X");
        Matrix sx = Matrix.rotation("X", Math.PI / 2).times(Math.sqrt(0.5), Math.sqrt(0.5));
        Matrix swap = Matrix.real(1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1);
        Matrix u = phase(0.5).times(Matrix.rotation("Y", 0.3)).times(phase(0.7));
        Matrix z = Matrix.pauli("Z");
        return Stream.of(
                        Map.entry("u3(.3,.5,.7)", u),
                        Map.entry(
                                "u2(.5,.7)",
                                phase(0.5)
                                        .times(Matrix.rotation("Y", Math.PI / 2))
                                        .times(phase(0.7))),
                        Map.entry(
                                "r(.3,.5)",
                                phase(0.5).times(Matrix.rotation("X", 0.3)).times(phase(-0.5))),
                        Map.entry("sxdg", sx.adjoint()),
                        Map.entry(
                                "ch",
                                Matrix.real(1, 1, 1, -1)
                                        .times(Math.sqrt(0.5), 0)
                                        .controlled()),
                        Map.entry("csx", sx.controlled()),
                        Map.entry("csdg", phase(-Math.PI / 2).controlled()),
                        Map.entry("cry(.3)", Matrix.rotation("Y", 0.3).controlled()),
                        Map.entry("cu1(.3)", phase(0.3).controlled()),
                        Map.entry("cu3(.3,.5,.7)", u.controlled()),
                        Map.entry(
                                "cu(.3,.5,.7,.2)",
                                u.times(Math.cos(0.2), Math.sin(0.2)).controlled()),
                        Map.entry("rzx(.3)", Matrix.rotation("ZX", 0.3)),
                        Map.entry(
                                "iswap",
                                Matrix.real(1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1)
                                        .plus(Matrix.real(0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0)
                                                .times(0, 1))),
                        Map.entry(
                                "ecr",
                                Matrix.pauli("XI")
                                        .plus(Matrix.pauli("YX").times(-1, 0))
                                        .times(Math.sqrt(0.5), 0)),
                        Map.entry("dcx", x.controlled().on(2, 1, 0).times(x.controlled())),
                        Map.entry("ccx", x.controlled().controlled()),
                        Map.entry("ccz", z.controlled().controlled()),
                        Map.entry("cswap", swap.controlled()),
                        Map.entry("rccx", choice(z, Matrix.pauli("Y")).controlled()),
                        Map.entry(
                                "rc3x",
                                choice(z, Matrix.pauli("Y"))
                                        .times(0, 1)
                                        .controlled()
                                        .controlled()),
                        Map.entry("c3sqrtx", sx.controlled().controlled().controlled()),
                        Map.entry(
                                "c4x", x.controlled().controlled().controlled().controlled()),
                        Map.entry("ctrl(3) @ x", x.controlled().controlled().controlled()),
                        Map.entry(
                                "inv @ ctrl @ pow(2) @ U(.3,.5,.7)",
                                u.times(u).adjoint().controlled()))
                .map(entry -> new Object[] {entry.getKey(), entry.getValue()});
    }

    private static Matrix phase(double angle) {
        return choice(Matrix.real(1), Matrix.real(1).times(Math.cos(angle), Math.sin(angle)));
    }

    private static Matrix choice(Matrix ifZero, Matrix ifOne) {
        return Matrix.real(1, 0, 0, 0)
                .beside(ifZero)
                .plus(Matrix.real(0, 0, 0, 1).beside(ifOne));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("gates")
    void aStandardGateIsItsMatrix(String gate, Matrix matrix) {
        int qubits = Integer.numberOfTrailingZeros(matrix.side);
        String operands = IntStream.range(0, qubits).mapToObj(k -> "$" + k).collect(Collectors.joining(","));
        Matrix[] sums = {new Matrix(matrix.side), new Matrix(matrix.side)};
        for (int qubit = 0; qubit < qubits; qubit++) {
            Matrix local = Matrix.pauli("X")
                    .times(Math.sqrt(qubit + 2), 0)
                    .plus(Matrix.pauli("Z").times(Math.log(qubit + 2), 0));
            sums[0] = sums[0].plus(local.on(qubits, qubit));
        }
        image(Circuit.parseQasm(gate + " " + operands + ";"))
                .forEach((string, value) -> sums[1] =
                        sums[1].plus(Matrix.pauli(string.toDenseLabel(qubits)).times(-value, 0)));
        Matrix difference = matrix.adjoint().times(sums[0]).times(matrix).plus(sums[1]);
        assertEquals(0, difference.traceWith(difference), 1e-24);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "qreg a[1]; creg m[2]; qreg b[2]; h a; cx a[0],b; rz(-2^2/8) b[1]; barrier a,b; measure b -> m;",
                "OPENQASM 3; include 'stdgates.inc'; qubit _a; qubit[2] b; bit[2] h; h _a; cx _a, b[0:1]; p(-sqrt(.25)) b[-1]; h = measure b;",
                "OPENQASM 3.0; h $0; cx $0,$1; bit c = measure $1; /* and\n then */ CX $0,$2; gphase(1); delay[20ns] $2; rz(-π/τ) $2; measure $2;",
                "gate x(t) a,b { h a; } gate two() a,b { barrier a; CX a,b; } gate z(pi) a { u1(-pi) a; } qreg q[3]; x(1) q[0],q[1]; two q[0],q[1]; two() q[0],q[2]; z(1/2) q[2];",
                "const int n = 3; const float[64] t = 2**-1; qubit[n] q;\n#pragma any ' text\ngate g a, b { s b; cx a, b; }\nU(pi/2,0,pi) q[0]; cx q[0], q[1]; g q[0], q[2]; inv @ g q[0], q[2]; ctrl @ x q[0], q[n-1]; pow(-2) @ rz(t/2) q[2];"
            })
    void oneCircuitReadsTheSameInEachDialect(String text) {
        assertSameUnitary(Circuit.builder(3).h(0).cx(0, 1).cx(0, 2).rz(2, -0.5).build(), Circuit.parseQasm(text));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            if(c==1) x q[0];                    | 1  | 'if' is not supported
            reset q[0];                         | 1  | 'reset' is not supported
            measure q[1] -> c[1]; h q;          | 23 | qubit 1 is already measured
            h r[0];                             | 3  | unknown register 'r'
            H q[0];                             | 1  | unknown gate 'H'
            h q[3];                             | 3  | index 3 is outside 'q'
            h q[0.5];                           | 5  | a whole number
            h c[0];                             | 3  | has bits, not qubits
            cx q[0],q[0];                       | 1  | one qubit twice
            cx q[0];                            | 1  | acts on 2 qubits, not 1
            rx q[0];                            | 1  | takes 1 parameters, not 0
            rx(1/0) q[0];                       | 1  | comes to Infinity
            rx(theta) q[0];                     | 4  | unknown name 'theta'
            rx(1 q[0];                          | 6  | expected ')'
            qreg r[2]; cx q,r;                  | 12 | different sizes
            qreg q[2];                          | 6  | declared twice
            qreg r[1022];                       | 6  | at most 1,024 qubits
            h $1024;                            | 3  | at most 1,024 qubits
            measure q -> c[0];                  | 1  | 3 qubits cannot be measured into 1 bits
            gate h a { h a; }                   | 12 | uses itself
            gate f a { g a; } gate g a { f a; } | 12 | unknown gate 'g'
            gate f a { } gate f a { }           | 19 | defined twice
            gate f a { h q; }                   | 14 | one of the qubits of 'f'
            gate f a { h a;                     | 16 | found the end
            opaque f(t) a,b; f(1) q[0],q[1];    | 18 | opaque
            input float t;                      | 1  | 'input' is not supported
            ctrl @ t q[0], q[1];                | 1  | ctrl works only
            pow(1e9) @ x q[0];                  | 1  | expands past the limit
            include "other.inc";                | 9  | only qelib1.inc
            h q[0] /* ;                         | 8  | the comment does not end
            """)
    void whatIsRefusedHasItsLineAndColumn(String statement, int column, String reason) {
        PauliFormatException thrown =
                assertThrows(PauliFormatException.class, () -> Circuit.parseQasm(START + statement));
        assertTrue(thrown.getMessage().contains(reason), thrown.getMessage());
        assertEquals(List.of(5, column), List.of(thrown.line(), thrown.column()));
    }

    @Test
    void aMissingSemicolonIsBlamedOnItsOwnLine() {
        assertEquals(
                5,
                assertThrows(PauliFormatException.class, () -> Circuit.parseQasm(START + "h q[0]\n\nx q[1];"))
                        .line());
    }

    @Test
    void definitionsThatExplodeOrNestTooDeeplyAreRefusedUnexpanded() {
        Map<String, String> texts = Map.of(
                chain(60, "x a;", 2),
                "expands past the limit",
                chain(99, "", 5),
                "expands past the limit",
                chain(20, "rx(" + "1+".repeat(50_000) + "1) a;", 2),
                "expands past the limit",
                chain(20_000, "x a;", 1),
                "nest more than 100 deep",
                START + "rx(" + "(".repeat(100_000) + "1) q;",
                "nests more than 100 deep",
                START + "rx(" + "-".repeat(100_000) + "1) q;",
                "nests more than 100 deep");
        texts.forEach((text, reason) -> {
            String message = assertThrows(PauliFormatException.class, () -> Circuit.parseQasm(text))
                    .getMessage();
            assertTrue(message.contains(reason), message);
        });
        assertEquals(1, Circuit.parseQasm(chain(99, "x a;", 1)).size());
    }

    private static String chain(int depth, String leaf, int calls) {
        StringBuilder text = new StringBuilder(START + "gate g0 a {" + leaf + "}\n");
        for (int k = 1; k <= depth; k++)
            text.append("gate g" + k + " a {" + ("g" + (k - 1) + " a;").repeat(calls) + "}\n");
        return text + "g" + depth + " q[0];";
    }

    @Test
    void filesReadAlikeInAnyEncodingAndWithAnyLineEnd() throws IOException {
        Path file = folder.resolve("circuit.qasm");
        Files.writeString(folder.resolve("own gates.inc"), "include \"own gates.inc\"; gate g a { t a; }");
        for (String charset : List.of("UTF-8", "UTF-16LE", "UTF-16BE", "ISO-8859-1")) {
            for (String end : List.of("\n", "\r\n", "\r")) {
                for (String mark : List.of(charset.startsWith("UTF") ? "\uFEFF" : "")) {
                    String text =
                            mark + (START + "// café\ninclude \"own gates.inc\";\n\tg q[2];\n").replace("\n", end);
                    Files.write(file, text.getBytes(Charset.forName(charset)));
                    assertSameUnitary(Circuit.builder(3).t(2).build(), Circuit.readQasm(file));
                    Files.write(file, (text + " nothing q;").getBytes(Charset.forName(charset)));
                    assertEquals(
                            file + ":8:2: unknown gate 'nothing'",
                            assertThrows(PauliFormatException.class, () -> Circuit.readQasm(file))
                                    .getMessage());
                }
            }
        }
    }

    @Test
    void noiseFollowsEachGateOnItsQubits() {
        Noise one = Noise.dephasing(0.1);
        Noise two = Noise.twoQubitDepolarising(0.2);
        assertSameUnitary(
                Circuit.builder(3)
                        .h(0)
                        .noise(one, 0)
                        .cx(0, 2)
                        .noise(one, 0)
                        .noise(one, 2)
                        .noise(two, 0, 2)
                        .build(),
                Circuit.parseQasm(START + "h q[0]; barrier q; cx q[0],q[2];").withNoise(one, two));
    }
}
