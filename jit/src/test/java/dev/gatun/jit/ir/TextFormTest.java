package dev.gatun.jit.ir;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextFormTest {
    private static final String SUM = """
            function sum line
            table 0300000005000000
            b0:
              v0:bool = below index.0:i32, 2:i32
              check.6 v0, index.0:i32, -1.5:f64
              v1:i32 = load.int table.0:i64, index.0:i32
              jump b1(0:i32, 0.5:f32)
            b1(v2:i32, v3:f32):
              v4:bool = lt v2, v1
              branch v4, b2, b3(v3)
            b2:
              v5:i32 = add v2, 1:i32
              v6:f32 = min v3, #7f800000:f32
              v7:f32 = add v6, slot.3:f32
              jump b1(v5, v7)
            b3(v8:f32) cold:
              store.float address.4:i64, index.0:i32, v8
              return
            """;

    @Test
    void whatIsParsedPrintsTheSame() {
        assertEquals(SUM, Parser.parse(SUM).toString());
    }

    @Test
    void aCopyPrintsTheSame() {
        assertEquals(SUM, Copier.copy(Parser.parse(SUM)).toString());
    }

    @Test
    void theInterpreterRunsLoopsTablesAndStores() {
        Bytes memory = new Bytes(8);
        long[] slots = {2, 1, 1, Float.floatToRawIntBits(2f), 0};
        assertTrue(new Interpreter(Parser.parse(SUM), memory).run(slots, 1, 0, 0, new long[FaultRecord.WORDS]));
        assertEquals(10.5f, memory.buffer.getFloat(4));
    }

    @Test
    void aFailedCheckFillsTheRecordAndEndsTheItem() {
        long[] record = new long[FaultRecord.WORDS];
        assertFalse(new Interpreter(Parser.parse(SUM), new Bytes(0)).run(new long[5], 2, 0, 0, record));
        assertArrayEquals(new long[] {7, 2, Double.doubleToRawLongBits(-1.5)}, Arrays.copyOf(record, 3));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "v4:bool = lt v2, v1 | v4:bool = lt v2, v99 | line 9: v99 is not defined",
                "jump b1(v5, v7)     | jump b9(v5, v7)      | line 15: b9 is not a block",
                "branch v4, b2, b3(v3) | branch v4, b2      | line 10: something is missing"
            })
    void anErrorNamesItsLine(String right, String wrong, String message) {
        assertEquals(
                message,
                assertThrows(IllegalArgumentException.class, () -> Parser.parse(SUM.replace(right, wrong)))
                        .getMessage());
    }
}
