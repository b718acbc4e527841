import dev.gatun.Device;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;

/**
 * Traces a scene of spheres on the best device, and again with a parallel stream to compare time and result. The code is
 * plain Java over records: Gatun keeps each {@link Vec3} in registers, and reads the {@code Sphere[]} as it is at launch.
 *
 * <p>Usage: {@code gatun run examples/RayTracer.java [WIDTH HEIGHT]}. It writes a new PNG in the current folder.
 */
public class RayTracer {
    record Vec3(float x, float y, float z) {
        Vec3 plus(Vec3 v) {
            return new Vec3(x + v.x, y + v.y, z + v.z);
        }

        Vec3 minus(Vec3 v) {
            return new Vec3(x - v.x, y - v.y, z - v.z);
        }

        Vec3 times(float factor) {
            return new Vec3(x * factor, y * factor, z * factor);
        }

        float dot(Vec3 v) {
            return x * v.x + y * v.y + z * v.z;
        }

        Vec3 unit() {
            return times(1 / (float) Math.sqrt(dot(this)));
        }
    }

    /** The direction has length 1. */
    record Ray(Vec3 origin, Vec3 direction) {
        Vec3 at(float distance) {
            return origin.plus(direction.times(distance));
        }
    }

    /** {@code mirror} is the share of the light that is reflected, from 0 to 1. */
    record Material(Vec3 colour, float mirror, boolean chequered) {
        Vec3 colourAt(Vec3 point) {
            boolean dark = chequered && ((int) Math.floor(point.x()) + (int) Math.floor(point.z()) & 1) != 0;
            return colour.times(dark ? 0.35f : 1);
        }
    }

    record Sphere(Vec3 centre, float radius, Material material) {
        /** How far along the ray its near side is, or infinity. */
        float distance(Ray ray) {
            Vec3 offset = centre.minus(ray.origin());
            float along = offset.dot(ray.direction());
            float inside = along * along - offset.dot(offset) + radius * radius;
            if (inside < 0 || along < 0) return Float.POSITIVE_INFINITY;
            return along - (float) Math.sqrt(inside);
        }
    }

    record Hit(Sphere sphere, float distance) {}

    static final int BOUNCES = 5;

    /** Each pixel is the mean of this many rays in each direction. */
    static final int SAMPLES = 2;

    /** How far from a surface a ray starts, so that rounding does not make it hit that surface again. */
    static final float LIFT = 0.002f;

    static final Vec3 EYE = new Vec3(0, 2.2f, -9);
    static final Vec3 SUN = new Vec3(-0.6f, 0.7f, -0.5f).unit();
    static final Vec3 HORIZON = new Vec3(0.9f, 0.9f, 0.85f);
    static final Vec3 ZENITH = new Vec3(0.1f, 0.3f, 0.9f);

    static int pixel(Sphere[] scene, int width, int height, int x, int y) {
        Vec3 sum = new Vec3(0, 0, 0);
        for (int sample = 0; sample < SAMPLES * SAMPLES; sample++) {
            float right = (x + (sample % SAMPLES + 0.5f) / SAMPLES - 0.5f * width) / height;
            float up = (0.3f * height - y - (sample / SAMPLES + 0.5f) / SAMPLES) / height;
            sum = sum.plus(trace(scene, new Ray(EYE, new Vec3(right, up, 1.5f).unit())));
        }
        return channel(sum.x()) << 16 | channel(sum.y()) << 8 | channel(sum.z());
    }

    /** A sum of samples as a byte, with a gamma of 2. */
    static int channel(float sum) {
        return Math.min(255, (int) (255 * (float) Math.sqrt(sum / (SAMPLES * SAMPLES))));
    }

    static Vec3 trace(Sphere[] scene, Ray ray) {
        Vec3 light = new Vec3(0, 0, 0);
        float share = 1;
        for (int bounce = 0; bounce < BOUNCES && share > 0; bounce++) {
            Hit hit = nearest(scene, ray);
            if (hit == null) {
                float height = Math.abs(ray.direction().y());
                return light.plus(
                        HORIZON.times(1 - height).plus(ZENITH.times(height)).times(share));
            }
            Vec3 point = ray.at(hit.distance());
            Vec3 normal = point.minus(hit.sphere().centre()).unit();
            Vec3 start = point.plus(normal.times(LIFT));
            float sun = normal.dot(SUN);
            if (sun <= 0 || isBlocked(scene, new Ray(start, SUN))) sun = 0;
            Material material = hit.sphere().material();
            light = light.plus(material.colourAt(point).times(share * (1 - material.mirror()) * (0.15f + sun)));
            share *= material.mirror();
            ray = new Ray(
                    start,
                    ray.direction().minus(normal.times(2 * ray.direction().dot(normal))));
        }
        return light;
    }

    /** Returns null if the ray reaches the sky. */
    static Hit nearest(Sphere[] scene, Ray ray) {
        Sphere nearest = null;
        float least = Float.POSITIVE_INFINITY;
        for (Sphere sphere : scene) {
            float distance = sphere.distance(ray);
            if (distance < least) {
                least = distance;
                nearest = sphere;
            }
        }
        return nearest == null ? null : new Hit(nearest, least);
    }

    static boolean isBlocked(Sphere[] scene, Ray ray) {
        for (Sphere sphere : scene) {
            if (sphere.distance(ray) < Float.POSITIVE_INFINITY) return true;
        }
        return false;
    }

    /** A chequered ground, three large spheres, and a ring of small ones. */
    static Sphere[] scene() {
        float ground = 300;
        List<Sphere> spheres = new ArrayList<>(List.of(
                new Sphere(new Vec3(0, -ground, 0), ground, new Material(new Vec3(0.7f, 0.7f, 0.65f), 0.12f, true)),
                new Sphere(new Vec3(0, 1.3f, 1), 1.3f, new Material(new Vec3(0.9f, 0.9f, 0.9f), 0.85f, false)),
                new Sphere(new Vec3(-2.4f, 0.9f, 0.3f), 0.9f, new Material(new Vec3(0.9f, 0.1f, 0.05f), 0.15f, false)),
                new Sphere(new Vec3(2.4f, 0.9f, 0.3f), 0.9f, new Material(new Vec3(1, 0.65f, 0.1f), 0.45f, false))));
        Random random = new Random(3);
        int small = 28;
        for (int k = 0; k < small; k++) {
            double angle = 2 * Math.PI * k / small;
            float radius = random.nextFloat(0.18f, 0.36f);
            Vec3 centre = new Vec3((float) (4.2 * Math.cos(angle)), radius - 0.02f, (float) (3 * Math.sin(angle) + 1));
            Vec3 colour = new Vec3(random.nextFloat(), random.nextFloat(), random.nextFloat());
            spheres.add(new Sphere(centre, radius, new Material(colour, k % 3 * 0.2f, false)));
        }
        return spheres.toArray(new Sphere[0]);
    }

    public static void main(String[] args) {
        System.setProperty("java.awt.headless", "true");
        if (args.length != 0 && (args.length != 2 || !isSize(args[0]) || !isSize(args[1]))) {
            throw exit(2, "usage: gatun run examples/RayTracer.java [WIDTH HEIGHT], each from 1 to 9999");
        }
        int width = args.length == 0 ? 1280 : Integer.parseInt(args[0]);
        int height = args.length == 0 ? 720 : Integer.parseInt(args[1]);
        Sphere[] scene = scene();
        int[] pixels = new int[width * height];
        int[] expected = new int[pixels.length];

        try (Device device = Device.best()) {
            System.out.printf("picture  %d x %d, %d spheres%n", width, height, scene.length);
            System.out.printf("device   %s%n", device.info());

            double gatun = bestMillis(() -> device.forEach(width, height, (x, y) -> {
                pixels[y * width + x] = pixel(scene, width, height, x, y);
            }));
            double stream = bestMillis(() -> IntStream.range(0, expected.length)
                    .parallel()
                    .forEach(i -> expected[i] = pixel(scene, width, height, i % width, i / width)));

            System.out.printf("gatun    %.3f ms, any copies included%n", gatun);
            System.out.printf("stream   %.3f ms, %.2f times as long%n", stream, stream / gatun);
        }

        int difference = Arrays.mismatch(pixels, expected);
        if (difference >= 0) {
            throw exit(1, "the results differ at x = " + difference % width + ", y = " + difference / width);
        }
        System.out.println("results  equal");

        var image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        image.setRGB(0, 0, width, height, pixels, 0, width);
        System.out.println("wrote    " + write(image));
    }

    private static boolean isSize(String text) {
        return text.matches("[1-9][0-9]{0,3}");
    }

    /** The first run compiles, so it is not the best. */
    private static double bestMillis(Runnable work) {
        long best = Long.MAX_VALUE;
        for (int run = 0; run < 3; run++) {
            long start = System.nanoTime();
            work.run();
            best = Math.min(best, System.nanoTime() - start);
        }
        return best / 1e6;
    }

    /** Writes the first of spheres.png, spheres-2.png and so on that does not exist. */
    private static Path write(BufferedImage image) {
        for (int number = 1; ; number++) {
            Path file = Path.of(number == 1 ? "spheres.png" : "spheres-" + number + ".png");
            try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)) {
                ImageIO.write(image, "png", out);
                return file;
            } catch (FileAlreadyExistsException _) {
                // Try the next name.
            } catch (IOException e) {
                throw exit(1, "cannot write " + file + ": " + e);
            }
        }
    }

    private static Error exit(int status, String message) {
        System.err.println(message);
        System.exit(status);
        return new AssertionError("exit does not return");
    }
}
