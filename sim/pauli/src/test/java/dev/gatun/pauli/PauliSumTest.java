package dev.gatun.pauli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PauliSumTest {
    @TempDir
    Path folder;

    private static final PauliSum SAMPLE = PauliSum.parse(130, "0.5*Z0 Z1 - X3 + 2 + 1e-300*Y64 X129");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0.5*Z0 Z1 - X3",
                "-X3+.5Z0Z1",
                "5e-1 * Z_1 * Z_0 \u2212 1.*X3",
                "0.5*ZZII - IIIX",
                "0.25 Z0 Z1 + -X3 + 0.25*Z1 I2 Z0 + Y2 - Y2",
                "# a Hamiltonian\r\n0.5 Z0 Z1 # first\r\n\r\n-1 X3\r\n",
                "0.5*Z0\u00a0Z1 -\n X3 + 0*I"
            })
    void aSumReadsTheSameHoweverItIsWritten(String text) {
        assertEquals(
                PauliSum.builder(4)
                        .add(-1, "X3")
                        .add(0.5, PauliString.of("ZZ", 1, 0))
                        .build(),
                PauliSum.parse(4, text));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""            | 1 | found the end
            Z0 +          | 5 | found the end
            0.5*          | 5 | expected I, X, Y or Z
            Z4            | 1 | past the last qubit, which is 3
            Z99999999999  | 1 | past the last qubit
            X1 Z1         | 4 | qubit 1 is in this term twice
            Z0 + XZ       | 6 | has 2 of 4 letters
            Z0 X          | 5 | the number of a qubit
            Z0 2 X1       | 4 | found '2'
            1,5*Z0        | 2 | found ','
            2j*Z0         | 2 | found 'j'
            z0            | 1 | found 'z'
            1e999*Z0      | 1 | too large
            1e308+1e308   | 7 | too large
            """)
    void aBadSumIsRefusedWithItsColumn(String text, int column, String reason) {
        PauliFormatException thrown = assertThrows(PauliFormatException.class, () -> PauliSum.parse(4, text));
        assertTrue(thrown.getMessage().contains(reason), thrown.getMessage());
        assertEquals(List.of(1, column), List.of(thrown.line(), thrown.column()));
    }

    @Test
    void theLeftmostLetterIsQubitZero() {
        PauliString string = PauliString.parse("XIZY");
        assertEquals("X0 Z2 Y3", string.toString());
        assertEquals("XIZYI", string.toDenseLabel(5));
        assertEquals(List.of(3, 'Z', 'I'), List.of(string.weight(), string.letter(2), string.letter(900)));
        assertArrayEquals(new int[] {0, 2, 3}, string.support());
        assertTrue(string.commutesWith(PauliString.parse("Z0 X2 X1023")));
        assertFalse(string.commutesWith(PauliString.parse("Z0")));
        assertEquals(PauliString.identity(), PauliString.parse("III"));
        assertThrows(PauliFormatException.class, () -> PauliString.parse("X1024"));
    }

    @Test
    void sumsAddScaleAndPrintAsTheyParse() {
        assertEquals(SAMPLE, PauliSum.parse(130, SAMPLE.toString()));
        assertEquals(SAMPLE.times(2).hashCode(), SAMPLE.plus(SAMPLE).hashCode());
        assertEquals(0, SAMPLE.plus(SAMPLE.times(-1)).size());
        assertEquals(5.25, SAMPLE.overlap(SAMPLE));
        assertEquals(-0.5 - 1 + 2, SAMPLE.expectation(State.of("10r+" + "0".repeat(126))));
    }

    @Test
    void theSampleOfVersion1Loads() throws IOException {
        try (InputStream in = PauliSumTest.class.getResourceAsStream("version-1.sum")) {
            Files.copy(in, folder.resolve("old"));
        }
        assertEquals(SAMPLE, PauliSum.load(folder.resolve("old")));
    }

    @Test
    void aSavedSumLoadsWholeOrNotAtAll() throws IOException {
        Path file = folder.resolve("sum");
        PauliSum.builder(3).build().save(file);
        assertEquals(0, PauliSum.load(file).size());
        SAMPLE.save(file);
        assertEquals(SAMPLE, PauliSum.read(130, file));
        assertThrows(PauliFormatException.class, () -> PauliSum.read(129, file));
        try (Stream<Path> files = Files.list(folder)) {
            assertEquals(List.of(file), files.toList());
        }
        byte[] whole = Files.readAllBytes(file);
        for (int at = 0; at < whole.length; at++) {
            byte[] damaged = whole.clone();
            damaged[at] ^= 0x40;
            for (byte[] bytes : List.of(damaged, Arrays.copyOf(whole, at))) {
                Files.write(file, bytes);
                assertTrue(assertThrows(PauliFormatException.class, () -> PauliSum.load(file))
                        .getMessage()
                        .startsWith(file + ": "));
            }
        }
    }

    @Test
    void badGatesAndStatesAreRefused() {
        double[][] zeros = new double[2][2];
        for (Executable call : List.<Executable>of(
                () -> Circuit.builder(1025),
                () -> Circuit.builder(2).cx(1, 1),
                () -> Circuit.builder(2).h(2),
                () -> Circuit.builder(2).rx(0, Double.NaN),
                () -> Circuit.builder(2).rotation(PauliString.parse("Z2"), 1),
                () -> Circuit.builder(2).unitary(0, new double[][] {{1, 1}, {0, 1}}, zeros),
                () -> Circuit.builder(2).unitary(0, 1, new double[][] {{1, 0}, {0, 1}}, zeros),
                () -> Circuit.builder(2).noise(Noise.twoQubitDepolarising(0.1), 0),
                () -> Noise.pauli(0.5, 0.5, 0.1),
                () -> Noise.dephasing(Double.NaN),
                () -> State.of("0x"),
                () -> State.product(new double[] {1, 1, 0}),
                () -> State.preparedBy(Circuit.builder(1).t(0).build()),
                () -> State.stabilizedBy("X0", "Z0"),
                () -> State.stabilizedBy("Z0 Z1", "-Z0 Z1"),
                () -> State.stabilizedBy("2*Z0"))) {
            assertThrows(IllegalArgumentException.class, call);
        }
    }
}
