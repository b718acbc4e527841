package dev.gatun.cli.workloads;

import dev.gatun.Device;
import dev.gatun.FloatArray;
import dev.gatun.dispatch.Arguments;
import dev.gatun.dispatch.ElementType;
import dev.gatun.dispatch.Operation;
import java.io.Serializable;
import java.util.List;

/** {@code out = a * x + y}, which memory limits. Its arguments are a, x, y and out. */
final class Saxpy {
    private Saxpy() {}

    static Operation.Builder operation() {
        return Operation.named("saxpy", ElementType.FLOAT)
                .takes(Float.class)
                .reads(FloatArray.class)
                .reads(FloatArray.class)
                .writes(FloatArray.class)
                .inputs(extents -> {
                    int n = Samples.length(extents);
                    return List.of(1.7f, Samples.floats(n, 1), Samples.floats(n, 2), new float[n]);
                })
                .reference(Saxpy::reference)
                .implementation("plain", (device, call) -> run(device, call, (a, x, y) -> a * x + y))
                .implementation("fma", (device, call) -> run(device, call, (a, x, y) -> Math.fma(a, x, y)));
    }

    private interface Formula extends Serializable {
        float apply(float a, float x, float y);
    }

    private static double[] reference(Arguments call) {
        double a = call.get(0, Float.class);
        float[] x = call.get(1, float[].class);
        float[] y = call.get(2, float[].class);
        return Samples.tabulate(x.length, i -> a * x[i] + y[i]);
    }

    private static void run(Device device, Arguments call, Formula formula) {
        float a = call.get(0, Float.class);
        FloatArray x = call.get(1, FloatArray.class);
        FloatArray y = call.get(2, FloatArray.class);
        FloatArray out = call.get(3, FloatArray.class);
        device.forEach(call.extent(0), i -> out.set(i, formula.apply(a, x.get(i), y.get(i))));
    }
}
