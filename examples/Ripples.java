import dev.gatun.lanes.LaneImage;
import dev.gatun.lanes.LaneMachine;
import dev.gatun.lanes.LaneProgram;
import dev.gatun.lanes.Storage;
import dev.gatun.lanes.Task;
import dev.gatun.lanes.Value;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Embeds a simulator of waves on a string through {@code dev.gatun.lanes} alone. The string's stiffness is compiled into the code, each
 * lane has a stretch of it, and the waits between neighbours follow from what their tasks touch.
 *
 * <pre>gatun run examples/Ripples.java [steps]</pre>
 */
public class Ripples {
    static final int POINTS = 40_000;
    static final int LANES = 4;
    static final double STIFFNESS = 0.25;

    // The state has the height of each point, then its speed.
    static final int HEIGHTS = 0;
    static final int SPEEDS = Double.BYTES * POINTS;

    public static void main(String[] args) throws IOException {
        long steps = Argument.count(args, "Ripples.java [steps]", 5_000, 10_000_000);
        double[] heights = new double[POINTS];
        Arrays.setAll(heights, k -> Math.max(0, 1 - Math.abs(k - POINTS / 2) / 100.0));

        // An image can be stored, and loading it needs no compiler.
        LaneImage image = LaneImage.of(program().compile().toBytes());
        if (image.problem().isPresent()) {
            System.err.println("The image cannot run here: " + image.problem().get());
            System.exit(1);
        }
        try (LaneMachine machine = image.map()) {
            machine.state("heights").copyFrom(MemorySegment.ofArray(heights));
            LaneMachine.Entry step = machine.entry("step");
            for (long k = 0; k < steps; k++) {
                step.run();
            }
            System.out.printf("steps    %d, of which %d ran in parallel%n", steps, machine.parallelRuns());
            boolean equal = Arrays.equals(
                    inJava(heights, steps), machine.state("heights").toArray(ValueLayout.JAVA_DOUBLE));
            System.out.println("results  " + (equal ? "equal" : "DIFFERENT"));
            System.exit(equal ? 0 : 1);
        }
    }

    static LaneProgram program() {
        LaneProgram program = new LaneProgram(2 * Double.BYTES * POINTS);
        program.symbol("heights", HEIGHTS, Double.BYTES * POINTS);
        List<Task> pulls = new ArrayList<>();
        List<Task> moves = new ArrayList<>();
        for (int lane = 0; lane < LANES; lane++) {
            int first = Math.max(1, lane * POINTS / LANES);
            int count = Math.min(POINTS - 1, (lane + 1) * POINTS / LANES) - first;
            int height = HEIGHTS + Double.BYTES * first;
            int speed = SPEEDS + Double.BYTES * first;
            pulls.add(program.task(
                    "pull " + lane,
                    lane,
                    code -> code.repeat(code.constant(count), k -> {
                        Value here = code.load(Storage.DOUBLE, height, count, k);
                        Value left = code.load(Storage.DOUBLE, height - Double.BYTES, count, k);
                        Value right = code.load(Storage.DOUBLE, height + Double.BYTES, count, k);
                        Value pull = left.sub(here).add(right.sub(here)).mul(code.constant(STIFFNESS));
                        code.store(
                                Storage.DOUBLE,
                                speed,
                                count,
                                k,
                                code.load(Storage.DOUBLE, speed, count, k).add(pull));
                    })));
            moves.add(program.task(
                    "move " + lane,
                    lane,
                    code -> code.repeat(code.constant(count), k -> {
                        Value here = code.load(Storage.DOUBLE, height, count, k);
                        code.store(
                                Storage.DOUBLE, height, count, k, here.add(code.load(Storage.DOUBLE, speed, count, k)));
                    })));
        }
        program.kernel("step", Stream.concat(pulls.stream(), moves.stream()).toList());
        return program;
    }

    static double[] inJava(double[] start, long steps) {
        double[] heights = start.clone();
        double[] speeds = new double[POINTS];
        for (long step = 0; step < steps; step++) {
            for (int k = 1; k < POINTS - 1; k++) {
                speeds[k] += ((heights[k - 1] - heights[k]) + (heights[k + 1] - heights[k])) * STIFFNESS;
            }
            for (int k = 1; k < POINTS - 1; k++) {
                heights[k] += speeds[k];
            }
        }
        return heights;
    }
}
