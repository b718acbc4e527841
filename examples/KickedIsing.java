import dev.gatun.Device;
import dev.gatun.pauli.Circuit;
import dev.gatun.pauli.Estimate;
import dev.gatun.pauli.PauliSum;
import dev.gatun.pauli.Placement;
import dev.gatun.pauli.State;
import dev.gatun.pauli.Truncation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * IBM's kicked Ising experiment on 127 qubits (Kim and others, Nature 618, 500). It writes the 20-step circuit to kicked-ising.qasm for
 * {@code gatun pauli}, and plots the magnetisation after a few steps against the kick's angle in magnetisation.svg.
 */
public final class KickedIsing {
    private static final int QUBITS = 127;
    private static final int ANGLES = 16;

    private KickedIsing() {}

    public static void main(String[] args) throws IOException {
        int steps = (int) Argument.count(args, "KickedIsing.java [STEPS]", 5, 20);
        Files.writeString(Path.of("kicked-ising.qasm"), qasm(20, 7 * Math.PI / 32));

        PauliSum.Builder mean = PauliSum.builder(QUBITS);
        for (int qubit = 0; qubit < QUBITS; qubit++) mean.add(1.0 / QUBITS, "Z" + qubit);
        Truncation policy = Truncation.cutoff(steps <= 5 ? 1e-10 : 1e-5);
        double[] curve = new double[ANGLES + 1];
        System.out.println("angle   magnetisation  peak terms");
        try (Device device = Device.best()) {
            for (int k = 0; k <= ANGLES; k++) {
                double angle = k * Math.PI / 2 / ANGLES;
                // The first kicks leave a product state. Starting from that saves the gates that would make the most
                // terms.
                double[][] kicked = new double[QUBITS][];
                Arrays.fill(kicked, new double[] {0, -Math.sin(angle), Math.cos(angle)});
                Circuit whole = Circuit.parseQasm(qasm(steps, angle));
                Circuit rest = whole.slice(QUBITS, whole.size());
                Estimate estimate = Placement.on(device).expectation(rest, mean.build(), State.product(kicked), policy);
                curve[k] = estimate.value();
                System.out.printf(
                        Locale.ROOT,
                        "%.4f  %13.6f  %10d%n",
                        angle,
                        curve[k],
                        estimate.propagation().peakTerms());
            }
        }
        Files.writeString(Path.of("magnetisation.svg"), plot(curve, steps));
        System.out.println("Wrote kicked-ising.qasm and magnetisation.svg");
    }

    private static String qasm(int steps, double angle) {
        StringBuilder step = new StringBuilder("rx(" + angle + ") q;\n");
        for (int[] edge : heavyHexagons()) step.append("rzz(-pi/2) q[" + edge[0] + "], q[" + edge[1] + "];\n");
        return "OPENQASM 2.0;\ninclude \"qelib1.inc\";\nqreg q[127];\n"
                + step.toString().repeat(steps);
    }

    /** Seven rows of 15 qubits, less two corners. Between two rows, a qubit bridges every fourth column. */
    private static List<int[]> heavyHexagons() {
        List<int[]> edges = new ArrayList<>();
        for (int row = 0; row < 7; row++) {
            for (int column = row == 6 ? 1 : 0; column < (row == 0 ? 13 : 14); column++) {
                edges.add(new int[] {qubit(row, column), qubit(row, column + 1)});
            }
            for (int k = 0; k < 4 && row < 6; k++) {
                int column = 4 * k + 2 * (row % 2);
                edges.add(new int[] {qubit(row, column), 19 * row + 14 + k});
                edges.add(new int[] {19 * row + 14 + k, qubit(row + 1, column)});
            }
        }
        edges.sort(Arrays::compare);
        return edges;
    }

    private static int qubit(int row, int column) {
        return 19 * row + column - (row == 0 ? 0 : row == 6 ? 2 : 1);
    }

    private static String plot(double[] curve, int steps) {
        StringBuilder svg = new StringBuilder(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 580 400' font-family='sans-serif' font-size='13' text-anchor='middle'>\n"
                        + "<rect width='100%' height='100%' fill='white'/>\n");
        svg.append("<text x='300' y='24'>Magnetisation of 127 qubits after " + steps + " steps</text>\n");
        svg.append("<text x='300' y='388'>Angle of the kick</text>\n");
        String[] angles = {"0", "&#960;/8", "&#960;/4", "3&#960;/8", "&#960;/2"};
        for (int k = 0; k <= 4; k++) {
            svg.append(String.format(
                    Locale.ROOT,
                    "<path d='M%1$d 40V340M60 %2$dH540' stroke='#ddd'/><text x='%1$d' y='364'>%3$s</text><text x='34' y='%4$d'>%5$.2f</text>\n",
                    60 + 120 * k,
                    340 - 75 * k,
                    angles[k],
                    344 - 75 * k,
                    k / 4.0));
        }
        StringBuilder points = new StringBuilder();
        for (int k = 0; k < curve.length; k++) {
            long y = Math.round(340 - 300 * curve[k]);
            points.append(60 + 30 * k).append(',').append(y).append(' ');
            svg.append("<circle cx='" + (60 + 30 * k) + "' cy='" + y + "' r='3.5' fill='#0b62a4'/>\n");
        }
        return svg + "<polyline points='" + points + "' fill='none' stroke='#0b62a4' stroke-width='2'/></svg>\n";
    }
}
