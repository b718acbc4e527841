package dev.gatun.cli.workloads;

import dev.gatun.Device;
import dev.gatun.FloatArray;
import dev.gatun.Grid;
import dev.gatun.IndexKernel;
import dev.gatun.KernelOption;
import dev.gatun.dispatch.Arguments;
import dev.gatun.dispatch.ElementType;
import dev.gatun.dispatch.Operation;
import java.util.List;

/**
 * The pull along x of some bodies on others. Its extents are how many are pulled and how many pull. Its arguments are the
 * x, y and z of as many bodies as the greater of those, and the forces.
 */
final class NBody {
    private static final float SOFTENING = 0.01f;
    private static final int GROUP = 128;

    private NBody() {}

    static Operation.Builder operation() {
        return Operation.named("nbody", ElementType.FLOAT)
                .reads(FloatArray.class)
                .reads(FloatArray.class)
                .reads(FloatArray.class)
                .writes(FloatArray.class)
                .inputs(extents -> {
                    int n = Samples.length(Math.max(extents[0], extents[1]));
                    return List.of(
                            Samples.floats(n, 1),
                            Samples.floats(n, 2),
                            Samples.floats(n, 3),
                            new float[(int) extents[0]]);
                })
                .reference(NBody::reference)
                // Pulls from both sides cancel. One alone is about this strong.
                .errorFloor(1)
                .implementation("direct", (device, call) -> direct(device, call))
                .implementation("fast-math", (device, call) -> direct(device, call, KernelOption.FAST_MATH))
                .implementation("tiled", (device, _) -> Samples.hasCheapBarriers(device), NBody::tiled);
    }

    private static double[] reference(Arguments call) {
        int sources = (int) call.extent(1);
        float[] x = call.get(0, float[].class);
        float[] y = call.get(1, float[].class);
        float[] z = call.get(2, float[].class);
        return Samples.tabulate((int) call.extent(0), i -> {
            double force = 0;
            for (int j = 0; j < sources; j++) {
                double dx = (double) x[j] - x[i];
                double dy = (double) y[j] - y[i];
                double dz = (double) z[j] - z[i];
                double square = dx * dx + dy * dy + dz * dz + SOFTENING;
                force += dx / (square * Math.sqrt(square));
            }
            return force;
        });
    }

    private static void direct(Device device, Arguments call, KernelOption... options) {
        int sources = (int) call.extent(1);
        FloatArray x = call.get(0, FloatArray.class);
        FloatArray y = call.get(1, FloatArray.class);
        FloatArray z = call.get(2, FloatArray.class);
        FloatArray forces = call.get(3, FloatArray.class);
        IndexKernel kernel = i -> {
            float force = 0;
            for (int j = 0; j < sources; j++) {
                force += pull(x.get(j) - x.get(i), y.get(j) - y.get(i), z.get(j) - z.get(i));
            }
            forces.set(i, force);
        };
        device.forEach(call.extent(0), kernel, options);
    }

    /** A group shares each tile of bodies. Summing tile by tile also loses fewer digits. */
    private static void tiled(Device device, Arguments call) {
        int targets = (int) call.extent(0);
        int sources = (int) call.extent(1);
        FloatArray x = call.get(0, FloatArray.class);
        FloatArray y = call.get(1, FloatArray.class);
        FloatArray z = call.get(2, FloatArray.class);
        FloatArray forces = call.get(3, FloatArray.class);
        device.launch(Grid.covering(targets, GROUP), item -> {
            float[] tileX = item.sharedFloats(GROUP);
            float[] tileY = item.sharedFloats(GROUP);
            float[] tileZ = item.sharedFloats(GROUP);
            // Items past the end still fetch their part of each tile.
            int i = Math.min(item.globalX(), targets - 1);
            float ownX = x.get(i);
            float ownY = y.get(i);
            float ownZ = z.get(i);
            float force = 0;
            for (int from = 0; from < sources; from += GROUP) {
                int count = Math.min(GROUP, sources - from);
                int k = item.localX();
                if (k < count) {
                    tileX[k] = x.get(from + k);
                    tileY[k] = y.get(from + k);
                    tileZ[k] = z.get(from + k);
                }
                item.barrier();
                float part = 0;
                for (int j = 0; j < count; j++) {
                    part += pull(tileX[j] - ownX, tileY[j] - ownY, tileZ[j] - ownZ);
                }
                force += part;
                item.barrier();
            }
            if (item.globalX() < targets) {
                forces.set(item.globalX(), force);
            }
        });
    }

    private static float pull(float dx, float dy, float dz) {
        float square = dx * dx + dy * dy + dz * dz + SOFTENING;
        return dx / (square * (float) Math.sqrt(square));
    }
}
