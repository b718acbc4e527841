package dev.gatun.cli.workloads;

import dev.gatun.Device;
import dev.gatun.IntArray;
import dev.gatun.dispatch.Arguments;
import dev.gatun.dispatch.ElementType;
import dev.gatun.dispatch.Operation;
import java.io.Serializable;
import java.util.List;

/**
 * How many steps each point takes to escape, so that neighbouring items diverge. Its extents are the width and the height,
 * its argument the counts. Near the set's edge an orbit is chaotic, and {@code float} gives a quite different count.
 */
final class Mandelbrot {
    private static final int MOST_STEPS = 256;

    private Mandelbrot() {}

    static Operation.Builder operation() {
        return Operation.named("mandelbrot", ElementType.INT)
                .writes(IntArray.class)
                .inputs(extents -> List.of((Object) new int[Samples.length(extents)]))
                .reference(Mandelbrot::reference)
                .implementation("float", (device, call) -> run(device, call, Mandelbrot::inFloat))
                .implementation("double", (device, call) -> run(device, call, Mandelbrot::inDouble));
    }

    private interface Escape extends Serializable {
        int steps(int x, int y, int width, int height);
    }

    private static double[] reference(Arguments call) {
        int width = (int) call.extent(0);
        int height = (int) call.extent(1);
        return Samples.tabulate(width * height, i -> inDouble(i % width, i / width, width, height));
    }

    private static void run(Device device, Arguments call, Escape escape) {
        int width = (int) call.extent(0);
        int height = (int) call.extent(1);
        IntArray counts = call.get(0, IntArray.class);
        device.forEach(width, height, (x, y) -> counts.set(y * width + x, escape.steps(x, y, width, height)));
    }

    private static int inFloat(int x, int y, int width, int height) {
        float cr = -2f + 3f * x / width;
        float ci = -1f + 2f * y / height;
        float zr = 0;
        float zi = 0;
        int step = 0;
        for (; step < MOST_STEPS && zr * zr + zi * zi <= 4f; step++) {
            float next = zr * zr - zi * zi + cr;
            zi = 2f * zr * zi + ci;
            zr = next;
        }
        return step;
    }

    private static int inDouble(int x, int y, int width, int height) {
        double cr = -2 + 3.0 * x / width;
        double ci = -1 + 2.0 * y / height;
        double zr = 0;
        double zi = 0;
        int step = 0;
        for (; step < MOST_STEPS && zr * zr + zi * zi <= 4; step++) {
            double next = zr * zr - zi * zi + cr;
            zi = 2 * zr * zi + ci;
            zr = next;
        }
        return step;
    }
}
