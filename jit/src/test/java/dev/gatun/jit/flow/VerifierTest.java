package dev.gatun.jit.flow;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Parser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerifierTest {
    private static final String DIAMOND = """
            function diamond line
            b0:
              v0:bool = lt index.0:i32, 4:i32
              branch v0, b1, b2
            b1:
              v1:i32 = add index.0:i32, 1:i32
              jump b3(v1)
            b2:
              jump b3(7:i32)
            b3(v2:i32):
              store.int address.3:i64, index.0:i32, v2
              return
            """;

    @Test
    void aRightFunctionPasses() {
        assertTrue(Verifier.verify(Parser.parse(DIAMOND)));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "jump b3(7:i32) | jump b3(v1)       | does not dominate",
                "jump b3(7:i32) | jump b3           | wrong number of arguments",
                "jump b3(7:i32) | jump b3(7:i64)    | an argument has the wrong type",
                "jump b3(7:i32) | jump b0           | the entry has inputs",
                "branch v0,     | branch 1:i32,     | not a bool",
                "= add index    | = sqrt index      | the operands of sqrt",
                "store.int      | store.float       | the operands of store"
            })
    void aWrongOneIsRefusedWithTheReason(String right, String wrong, String reason) {
        Function function = Parser.parse(DIAMOND.replace(right, wrong));
        String message = assertThrows(IllegalStateException.class, () -> Verifier.verify(function))
                .getMessage();
        assertTrue(message.contains(reason), message);
    }
}
