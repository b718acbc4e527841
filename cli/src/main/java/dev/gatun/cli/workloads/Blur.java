package dev.gatun.cli.workloads;

import dev.gatun.Device;
import dev.gatun.FloatArray;
import dev.gatun.dispatch.Arguments;
import dev.gatun.dispatch.ElementType;
import dev.gatun.dispatch.Operation;
import java.util.List;

/** The mean of 5 x 5 pixels, with the edge repeated. Its extents are the width and the height, its arguments the two images. */
final class Blur {
    private static final int RADIUS = 2;
    private static final int SPAN = 2 * RADIUS + 1;
    private static final float WEIGHT = 1f / (SPAN * SPAN);

    private Blur() {}

    static Operation.Builder operation() {
        return Operation.named("blur", ElementType.FLOAT)
                .reads(FloatArray.class)
                .writes(FloatArray.class)
                .inputs(extents -> {
                    int n = Samples.length(extents);
                    return List.of(Samples.floats(n, 1), new float[n]);
                })
                .reference(Blur::reference)
                .implementation("direct", Blur::direct)
                .implementation("two-pass", Blur::twoPass);
    }

    private static double[] reference(Arguments call) {
        int width = (int) call.extent(0);
        int height = (int) call.extent(1);
        float[] in = call.get(0, float[].class);
        return Samples.tabulate(in.length, i -> {
            int x = i % width;
            int y = i / width;
            double sum = 0;
            for (int dy = -RADIUS; dy <= RADIUS; dy++) {
                for (int dx = -RADIUS; dx <= RADIUS; dx++) {
                    sum += in[clamp(y + dy, height) * width + clamp(x + dx, width)];
                }
            }
            return sum / (SPAN * SPAN);
        });
    }

    private static void direct(Device device, Arguments call) {
        int width = (int) call.extent(0);
        int height = (int) call.extent(1);
        FloatArray in = call.get(0, FloatArray.class);
        FloatArray out = call.get(1, FloatArray.class);
        device.forEach(width, height, (x, y) -> {
            float sum = 0;
            for (int dy = -RADIUS; dy <= RADIUS; dy++) {
                for (int dx = -RADIUS; dx <= RADIUS; dx++) {
                    sum += in.get(clamp(y + dy, height) * width + clamp(x + dx, width));
                }
            }
            out.set(y * width + x, sum * WEIGHT);
        });
    }

    /** Ten reads for each pixel and not 25, at the price of a second launch and an image between the two. */
    private static void twoPass(Device device, Arguments call) {
        int width = (int) call.extent(0);
        int height = (int) call.extent(1);
        FloatArray in = call.get(0, FloatArray.class);
        FloatArray out = call.get(1, FloatArray.class);
        try (FloatArray rows = device.floats(in.length())) {
            device.forEach(width, height, (x, y) -> {
                float sum = 0;
                for (int dx = -RADIUS; dx <= RADIUS; dx++) {
                    sum += in.get(y * width + clamp(x + dx, width));
                }
                rows.set(y * width + x, sum);
            });
            device.forEach(width, height, (x, y) -> {
                float sum = 0;
                for (int dy = -RADIUS; dy <= RADIUS; dy++) {
                    sum += rows.get(clamp(y + dy, height) * width + x);
                }
                out.set(y * width + x, sum * WEIGHT);
            });
        }
    }

    private static int clamp(int value, int size) {
        return Math.min(Math.max(value, 0), size - 1);
    }
}
