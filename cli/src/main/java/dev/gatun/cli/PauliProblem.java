package dev.gatun.cli;

import dev.gatun.pauli.Circuit;
import dev.gatun.pauli.Noise;
import dev.gatun.pauli.PauliSum;
import dev.gatun.pauli.State;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of {@code gatun pauli} that say what to compute. */
final class PauliProblem {
    private static final String NOISES =
            "depolarising=P, depolarising2=P, dephasing=P, damping=GAMMA or pauli=PX,PY,PZ";

    record Inputs(String name, Circuit circuit, PauliSum observable, State state) {}

    @Parameters(paramLabel = "FILE.qasm", description = "The circuit, in OpenQASM 2 or 3.")
    private Path file = Path.of("");

    @Option(
            names = "--observable",
            paramLabel = "SUM",
            description = "What to measure at the end, such as \"0.5*Z0 Z1 - X3\".")
    private @Nullable String observable;

    @Option(
            names = "--observable-file",
            paramLabel = "FILE",
            description = "The same from a text file, or a sum that --save wrote.")
    private @Nullable Path observableFile;

    @Option(
            names = "--state",
            paramLabel = "LABEL",
            description =
                    "The state at the start: one of 0, 1, +, -, r and l for each qubit, from qubit 0 on. All are 0 by default.")
    private @Nullable String state;

    @Option(
            names = "--noise",
            paramLabel = "KIND=P",
            description = "A channel after every gate: " + NOISES
                    + ". depolarising2 follows two-qubit gates, and the others act on each qubit of a gate.")
    private List<String> noise = new ArrayList<>();

    List<Path> files() {
        return observableFile == null ? List.of(file) : List.of(file, observableFile);
    }

    Inputs read() throws IOException {
        if ((observable == null) == (observableFile == null)) {
            throw new BadInputException("Give either --observable, such as \"0.5*Z0 Z1 - X3\", or --observable-file");
        }
        Noise[] channels = new Noise[noise.size()];
        for (int k = 0; k < channels.length; k++) channels[k] = channel(noise.get(k));
        Circuit circuit = Circuit.readQasm(file);
        int qubits = circuit.qubits();
        PauliSum sum = observableFile != null
                ? PauliSum.read(qubits, observableFile)
                : BadInputException.from(
                        "--observable", () -> PauliSum.parse(qubits, Objects.requireNonNull(observable)));
        String label = Objects.requireNonNullElse(state, "0".repeat(qubits));
        if (label.length() != qubits) {
            throw new BadInputException("--state has " + label.length() + " qubits, and the circuit has " + qubits);
        }
        return new Inputs(
                String.valueOf(file.getFileName()),
                channels.length == 0 ? circuit : circuit.withNoise(channels),
                sum,
                BadInputException.from("--state", () -> State.of(label)));
    }

    /** A decimal number, or a power such as 2^-12. */
    static double number(String option, String text) {
        String plain = text.strip().replace("**", "^");
        if (plain.matches("(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?") && Double.isFinite(Double.parseDouble(plain))) {
            return Double.parseDouble(plain);
        }
        if (plain.matches("2\\^-?\\d{1,3}")) return Math.scalb(1.0, Integer.parseInt(plain.substring(2)));
        if (plain.matches("10\\^-?\\d{1,2}")) return Double.parseDouble("1e" + plain.substring(3));
        throw new BadInputException(option + ": " + text + " is not a number from 0 up, such as 0.001, 1e-4 or 2^-12");
    }

    private static Noise channel(String text) {
        String option = "--noise " + text;
        String[] parts = text.split("[=:,]", -1);
        String kind = parts[0].strip().toLowerCase(Locale.ROOT).replace("depolarizing", "depolarising");
        if (parts.length != (kind.equals("pauli") ? 4 : 2))
            throw new BadInputException(option + ": expected " + NOISES);
        double p = number(option, parts[1]);
        return BadInputException.from(option, () -> switch (kind) {
            case "depolarising" -> Noise.depolarising(p);
            case "depolarising2" -> Noise.twoQubitDepolarising(p);
            case "dephasing" -> Noise.dephasing(p);
            case "damping", "amplitude-damping" -> Noise.amplitudeDamping(p);
            case "pauli" -> Noise.pauli(p, number(option, parts[2]), number(option, parts[3]));
            default -> throw new BadInputException(option + ": expected " + NOISES);
        });
    }
}
