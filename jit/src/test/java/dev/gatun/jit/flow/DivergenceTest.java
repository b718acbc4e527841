package dev.gatun.jit.flow;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Parser;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DivergenceTest {
    private static final String LOOP = """
            function loop line
            b0:
              jump b1(0:i32)
            b1(v0:i32):
              v1:bool = lt v0, LIMIT
              branch v1, b2, b3(v0)
            b2:
              v2:i32 = add v0, 1:i32
              v3:i32 = add index.0:i32, v0
              v4:i32 = min v3, slot.3:i32
              v5:i32 = mul v3, 3:i32
              jump b1(v2)
            b3(v6:i32):
              return
            """;

    @Test
    void aCounterIsUniformEvenWhenLanesLeaveAtDifferentTimes() {
        assertEquals("UNIFORM VARYING UNIFORM CONSECUTIVE MOSTLY_CONSECUTIVE VARYING VARYING", spreads("index.0:i32"));
    }

    @Test
    void whatLeavesALoopWithAllLanesStaysUniform() {
        assertEquals("UNIFORM UNIFORM UNIFORM CONSECUTIVE MOSTLY_CONSECUTIVE VARYING UNIFORM", spreads("slot.3:i32"));
    }

    private static String spreads(String limit) {
        Function function = Parser.parse(LOOP.replace("LIMIT", limit));
        Divergence divergence = new Divergence(new Loops(new Flow(function)));
        return function.blocks().stream()
                .flatMap(block -> Stream.concat(block.parameters().stream(), block.nodes().stream()))
                .map(node -> divergence.of(node).name())
                .collect(Collectors.joining(" "));
    }
}
