import dev.gatun.Device;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * The ray tracer of examples/RayTracer.java with bare floats in place of its records, operation for operation. It times
 * both on a device and as parallel streams, in turns, and requires one picture from all four.
 */
public class FlatRayTracer {
    // Where each number is among the floats of one sphere.
    private static final int X = 0, Y = 1, Z = 2, RADIUS = 3, RED = 4, GREEN = 5, BLUE = 6, MIRROR = 7, CHEQUERED = 8;
    private static final int STRIDE = 9;

    private static final int SAMPLES = RayTracer.SAMPLES;
    private static final float LIFT = RayTracer.LIFT;
    private static final float EYE_X = RayTracer.EYE.x(), EYE_Y = RayTracer.EYE.y(), EYE_Z = RayTracer.EYE.z();
    private static final float SUN_X = RayTracer.SUN.x(), SUN_Y = RayTracer.SUN.y(), SUN_Z = RayTracer.SUN.z();
    private static final float HORIZON_R = RayTracer.HORIZON.x(), ZENITH_R = RayTracer.ZENITH.x();
    private static final float HORIZON_G = RayTracer.HORIZON.y(), ZENITH_G = RayTracer.ZENITH.y();
    private static final float HORIZON_B = RayTracer.HORIZON.z(), ZENITH_B = RayTracer.ZENITH.z();

    private static final int ROUNDS = 15;

    /** A stream is slower, so it runs in every third round. */
    private static final int STREAM_PERIOD = 3;

    static int pixel(float[] scene, int count, int width, int height, int x, int y) {
        float sumR = 0, sumG = 0, sumB = 0;
        for (int sample = 0; sample < SAMPLES * SAMPLES; sample++) {
            float right = (x + (sample % SAMPLES + 0.5f) / SAMPLES - 0.5f * width) / height;
            float up = (0.3f * height - y - (sample / SAMPLES + 0.5f) / SAMPLES) / height;
            float scale = 1 / (float) Math.sqrt(right * right + up * up + 1.5f * 1.5f);
            float ox = EYE_X, oy = EYE_Y, oz = EYE_Z;
            float dx = right * scale, dy = up * scale, dz = 1.5f * scale;
            float r = 0, g = 0, b = 0;
            float share = 1;
            for (int bounce = 0; bounce < RayTracer.BOUNCES && share > 0; bounce++) {
                int nearest = -1;
                float least = Float.POSITIVE_INFINITY;
                for (int k = 0; k < count; k++) {
                    float distance = distance(scene, k * STRIDE, ox, oy, oz, dx, dy, dz);
                    if (distance < least) {
                        least = distance;
                        nearest = k;
                    }
                }
                if (nearest < 0) {
                    float high = Math.abs(dy);
                    r += (HORIZON_R * (1 - high) + ZENITH_R * high) * share;
                    g += (HORIZON_G * (1 - high) + ZENITH_G * high) * share;
                    b += (HORIZON_B * (1 - high) + ZENITH_B * high) * share;
                    break;
                }
                int at = nearest * STRIDE;
                float px = ox + dx * least, py = oy + dy * least, pz = oz + dz * least;
                float nx = px - scene[at + X], ny = py - scene[at + Y], nz = pz - scene[at + Z];
                scale = 1 / (float) Math.sqrt(nx * nx + ny * ny + nz * nz);
                nx *= scale;
                ny *= scale;
                nz *= scale;
                ox = px + nx * LIFT;
                oy = py + ny * LIFT;
                oz = pz + nz * LIFT;
                float sun = nx * SUN_X + ny * SUN_Y + nz * SUN_Z;
                if (sun <= 0 || isBlocked(scene, count, ox, oy, oz)) sun = 0;
                boolean dark = scene[at + CHEQUERED] != 0 && ((int) Math.floor(px) + (int) Math.floor(pz) & 1) != 0;
                float tint = dark ? 0.35f : 1;
                float mirror = scene[at + MIRROR];
                float weight = share * (1 - mirror) * (0.15f + sun);
                r += scene[at + RED] * tint * weight;
                g += scene[at + GREEN] * tint * weight;
                b += scene[at + BLUE] * tint * weight;
                share *= mirror;
                float twice = 2 * (dx * nx + dy * ny + dz * nz);
                dx -= nx * twice;
                dy -= ny * twice;
                dz -= nz * twice;
            }
            sumR += r;
            sumG += g;
            sumB += b;
        }
        return RayTracer.channel(sumR) << 16 | RayTracer.channel(sumG) << 8 | RayTracer.channel(sumB);
    }

    static float distance(float[] scene, int at, float ox, float oy, float oz, float dx, float dy, float dz) {
        float x = scene[at + X] - ox, y = scene[at + Y] - oy, z = scene[at + Z] - oz;
        float along = x * dx + y * dy + z * dz;
        float inside = along * along - (x * x + y * y + z * z) + scene[at + RADIUS] * scene[at + RADIUS];
        if (inside < 0 || along < 0) return Float.POSITIVE_INFINITY;
        return along - (float) Math.sqrt(inside);
    }

    static boolean isBlocked(float[] scene, int count, float ox, float oy, float oz) {
        for (int k = 0; k < count; k++) {
            if (distance(scene, k * STRIDE, ox, oy, oz, SUN_X, SUN_Y, SUN_Z) < Float.POSITIVE_INFINITY) return true;
        }
        return false;
    }

    static float[] flatten(RayTracer.Sphere[] spheres) {
        float[] scene = new float[spheres.length * STRIDE];
        for (int k = 0; k < spheres.length; k++) {
            RayTracer.Vec3 centre = spheres[k].centre();
            RayTracer.Material material = spheres[k].material();
            RayTracer.Vec3 colour = material.colour();
            float[] numbers = {
                centre.x(),
                centre.y(),
                centre.z(),
                spheres[k].radius(),
                colour.x(),
                colour.y(),
                colour.z(),
                material.mirror(),
                material.chequered() ? 1 : 0
            };
            System.arraycopy(numbers, 0, scene, k * STRIDE, STRIDE);
        }
        return scene;
    }

    /** The arguments are a device, a width and a height. */
    public static void main(String[] args) {
        int width = Integer.parseInt(args[1]);
        int height = Integer.parseInt(args[2]);
        RayTracer.Sphere[] spheres = RayTracer.scene();
        float[] scene = flatten(spheres);
        int count = spheres.length;
        Map<String, Double> best = new LinkedHashMap<>();
        try (Device device = Device.open(args[0])) {
            Map<String, Consumer<int[]>> ways = new LinkedHashMap<>();
            ways.put(
                    "records stream",
                    out -> IntStream.range(0, out.length)
                            .parallel()
                            .forEach(i -> out[i] = RayTracer.pixel(spheres, width, height, i % width, i / width)));
            ways.put(
                    "floats stream",
                    out -> IntStream.range(0, out.length)
                            .parallel()
                            .forEach(i -> out[i] = pixel(scene, count, width, height, i % width, i / width)));
            ways.put(
                    "records gatun",
                    out -> device.forEach(
                            width,
                            height,
                            (x, y) -> out[y * width + x] = RayTracer.pixel(spheres, width, height, x, y)));
            ways.put(
                    "floats gatun",
                    out -> device.forEach(
                            width, height, (x, y) -> out[y * width + x] = pixel(scene, count, width, height, x, y)));
            int[] expected = null;
            int[] out = new int[width * height];
            for (int round = 0; round < ROUNDS; round++) {
                for (var way : ways.entrySet()) {
                    if (way.getKey().endsWith("stream") && round % STREAM_PERIOD != 0) continue;
                    Arrays.fill(out, 0);
                    long start = System.nanoTime();
                    way.getValue().accept(out);
                    best.merge(way.getKey(), (System.nanoTime() - start) / 1e6, Math::min);
                    if (expected == null) expected = out.clone();
                    if (!Arrays.equals(out, expected))
                        throw new AssertionError(way.getKey() + " gives another picture");
                }
            }
        }
        best.forEach((way, millis) -> System.out.printf(java.util.Locale.ROOT, "%s %.3f ms%n", way, millis));
    }
}
