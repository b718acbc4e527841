package dev.gatun.rtl;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;

/** A test bench as data: clocks with their periods, of which the first has 10, and for each cycle the inputs that change. */
record Bench(Map<String, Integer> clocks, List<Map<String, BigInteger>> rows) {
    /** Values are often small or at an edge. An input of one bit that is named like a reset is seldom active. */
    static Bench random(Design design, Map<String, Integer> clocks, int cycles, long seed) {
        Random random = new Random(seed);
        List<Map<String, BigInteger>> rows = new ArrayList<>();
        for (int cycle = 0; cycle < cycles; cycle++) {
            rows.add(new LinkedHashMap<>());
            for (Port port : design.ports()) {
                if (port.direction() != Port.Direction.INPUT || clocks.containsKey(port.name())) continue;
                boolean resets = port.width() == 1 && port.name().matches("(?i).*(rst|reset)");
                rows.getLast()
                        .put(
                                port.name(),
                                resets
                                        ? BigInteger.valueOf(cycle == 0 || random.nextInt(20) == 0 ? 1 : 0)
                                        : value(port.width(), random));
            }
        }
        return new Bench(clocks, rows);
    }

    static BigInteger value(int width, Random random) {
        BigInteger all = BigInteger.ONE.shiftLeft(width).subtract(BigInteger.ONE);
        return switch (random.nextInt(8)) {
            case 0 -> new BigInteger(Math.min(width, 3), random);
            case 1 -> all.xor(new BigInteger(Math.min(width, 2), random));
            case 2 -> BigInteger.ONE.shiftLeft(random.nextInt(3) == 0 ? width - 1 : random.nextInt(width));
            case 3 -> new BigInteger(1 + random.nextInt(width), random);
            default -> new BigInteger(width, random);
        };
    }

    static List<Port> outputs(Design design) {
        return design.ports().stream()
                .filter(port -> port.direction() != Port.Direction.INPUT)
                .toList();
    }

    List<String> trace(Design design) {
        return trace(design, SimulatorOptions.defaults(), _ -> {});
    }

    /** The outputs at the end of each cycle, in binary and with spaces between them. */
    List<String> trace(Design design, SimulatorOptions options, Consumer<Simulator> preparation) {
        List<String> lines = new ArrayList<>();
        try (Simulator simulator = design.newSimulator(options.withPrinter(_ -> {}))) {
            preparation.accept(simulator);
            clocks.forEach(simulator::clock);
            for (Map<String, BigInteger> row : rows) {
                row.forEach((name, value) -> simulator.signal(name).set(value));
                if (!clocks.isEmpty()) simulator.step();
                List<String> values = new ArrayList<>();
                for (Port port : outputs(design))
                    values.add(simulator.signal(port.name()).getBits());
                lines.add(String.join(" ", values));
            }
        }
        return lines;
    }
}
