import dev.gatun.Constant;
import dev.gatun.Device;
import dev.gatun.FloatArray;
import dev.gatun.Grid;
import dev.gatun.LaunchTarget;
import dev.gatun.compile.WarmUp;
import dev.gatun.tune.Tunable;
import dev.gatun.tune.TuningKey;
import java.util.List;

/**
 * Transposes a matrix in whichever of several ways is fastest on this machine. A second run finds the ranking in the store.
 *
 * <p>Usage: {@code gatun run examples/TunedTranspose.java [SIZE]}.
 */
public class TunedTranspose {
    record Call(int n, FloatArray in, FloatArray out) {}

    static final Tunable<Call> TRANSPOSE = Tunable.<Call>builder("transpose", call -> TuningKey.ofSizes(call.n()))
            .candidate("plain", TunedTranspose::plain)
            .sweep("tile", List.of(8, 16, 32), TunedTranspose::tiled)
            .scratch((call, scratch) -> new Call(call.n(), call.in(), scratch.output(call.out())))
            .build();

    public static void main(String[] args) {
        int n = (int) Argument.count(args, "TunedTranspose.java [SIZE]", 2000, 8192);
        try (Device device = Device.best()) {
            Call call = new Call(n, device.floats((long) n * n), device.floats((long) n * n));
            device.forEach(call.in().length(), i -> call.in().set(i, i % 1009));

            WarmUp.Report report = WarmUp.run(() -> TRANSPOSE.run(device, call));
            System.out.printf("device   %s%n", device.info());
            System.out.printf(
                    "ranking  %s%n", report.statistics().tuning().measured() > 0 ? "measured" : "from the store");
            for (Tunable.Timing timing : TRANSPOSE.ranking(device, call)) {
                System.out.printf(
                        "  %-8s %9.3f ms%n", timing.candidate(), timing.time().toNanos() / 1e6);
            }

            TRANSPOSE.run(device, call);
            float[] out = call.out().toArray();
            for (int i = 0; i < out.length; i++) {
                if (out[i] != (i % n * n + i / n) % 1009) {
                    throw new AssertionError("the results differ at " + i);
                }
            }
            System.out.println("results  equal");
        }
    }

    static void plain(LaunchTarget target, Call call) {
        int n = call.n();
        target.forEach(n, n, (x, y) -> call.out().set(y * n + x, call.in().get(x * n + y)));
    }

    /** Turns each tile in shared memory, so that both the reads and the writes go along rows. */
    static void tiled(LaunchTarget target, Call call, Constant<Integer> side) {
        int n = call.n();
        target.launch(Grid.covering(n, n, side.get(), side.get()), item -> {
            // The spare column keeps a column's elements in different banks of a GPU's shared memory.
            int pitch = side.get() + 1;
            float[] tile = item.sharedFloats(side.get() * pitch);
            if (item.globalX() < n && item.globalY() < n) {
                tile[item.localY() * pitch + item.localX()] = call.in().get(item.globalY() * n + item.globalX());
            }
            item.barrier();
            int column = item.groupY() * side.get() + item.localX();
            int row = item.groupX() * side.get() + item.localY();
            if (column < n && row < n) {
                call.out().set(row * n + column, tile[item.localX() * pitch + item.localY()]);
            }
        });
    }
}
