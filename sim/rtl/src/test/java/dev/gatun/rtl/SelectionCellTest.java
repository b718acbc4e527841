package dev.gatun.rtl;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cells that a ready netlist can have, and that no Verilog operator reliably becomes. */
class SelectionCellTest {
    @TempDir
    Path folder;

    private final List<String> ports = new ArrayList<>();
    private int nextBit = 2;

    private List<Integer> port(String name, String direction, int width) {
        List<Integer> bits = IntStream.range(nextBit, nextBit + width).boxed().toList();
        nextBit += width;
        ports.add("\"%s\": {\"direction\": \"%s\", \"bits\": %s}".formatted(name, direction, bits));
        return bits;
    }

    @ParameterizedTest
    @CsvSource({"1, 1, false", "5, 3, false", "64, 2, false", "70, 4, false", "1, 1, true", "70, 3, true"})
    void bmuxDemuxAndBwmuxSelectAsYosysDefinesThem(int width, int selectWidth, boolean fourState) throws IOException {
        int all = width << selectWidth;
        List<Integer> arms = port("arms", "input", all);
        List<Integer> select = port("select", "input", selectWidth);
        List<Integer> a = port("a", "input", width);
        List<Integer> b = port("b", "input", width);
        List<Integer> mask = port("mask", "input", width);
        String cells = """
                "p": {"type": "$bmux", "connections": {"A": %s, "S": %s, "Y": %s}},
                "q": {"type": "$demux", "connections": {"A": %s, "S": %s, "Y": %s}},
                "r": {"type": "$bwmux", "connections": {"A": %s, "B": %s, "S": %s, "Y": %s}}
                """.formatted(
                        arms,
                        select,
                        port("picked", "output", width),
                        a,
                        select,
                        port("spread", "output", all),
                        a,
                        b,
                        mask,
                        port("merged", "output", width));
        Path json = Files.writeString(
                folder.resolve("top.json"),
                "{\"modules\": {\"top\": {\"ports\": {%s}, \"cells\": {%s}}}}"
                        .formatted(String.join(", ", ports), cells));
        Random random = new Random(width);
        DesignSource source = Design.from(json).noCache();
        try (Simulator simulator =
                (fourState ? source.fourState() : source).load().newSimulator()) {
            for (int row = 0; row < 100; row++) {
                BigInteger choices = set(simulator, "arms", all, random);
                int place =
                        width * set(simulator, "select", selectWidth, random).intValue();
                BigInteger x = set(simulator, "a", width, random);
                BigInteger y = set(simulator, "b", width, random);
                BigInteger m = set(simulator, "mask", width, random);
                assertEquals(
                        choices.shiftRight(place).mod(BigInteger.ONE.shiftLeft(width)),
                        simulator.signal("picked").getBig());
                assertEquals(x.shiftLeft(place), simulator.signal("spread").getBig());
                assertEquals(
                        x.andNot(m).or(y.and(m)), simulator.signal("merged").getBig());
            }
        }
    }

    private static BigInteger set(Simulator simulator, String name, int width, Random random) {
        BigInteger value = new BigInteger(width, random);
        simulator.signal(name).set(value);
        return value;
    }
}
