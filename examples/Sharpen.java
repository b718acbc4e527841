import dev.gatun.Device;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;

/**
 * Sharpens a picture on the best device, and again with a parallel stream to compare time and result.
 *
 * <p>Usage: {@code gatun run examples/Sharpen.java [PICTURE]}. It writes a new PNG in the current folder.
 */
public class Sharpen {
    private static final float AMOUNT = 1.5f;

    public static void main(String[] args) {
        System.setProperty("java.awt.headless", "true");
        if (args.length > 1) {
            throw exit(2, "usage: gatun run examples/Sharpen.java [PICTURE]");
        }
        Picture picture = args.length == 0 ? Picture.of(draw(1920, 1080)) : read(Path.of(args[0]));
        int width = picture.width();
        int height = picture.height();
        int[] pixels = picture.pixels();
        int[] result = new int[pixels.length];
        int[] expected = new int[pixels.length];

        try (Device device = Device.best()) {
            System.out.printf("picture  %d x %d%n", width, height);
            System.out.printf("device   %s%n", device.info());

            double gatun = bestMillis(() -> device.forEach(width, height, (x, y) -> {
                result[y * width + x] = sharpen(pixels, width, height, x, y);
            }));
            double stream =
                    bestMillis(() -> IntStream.range(0, height).parallel().forEach(y -> {
                        for (int x = 0; x < width; x++) {
                            expected[y * width + x] = sharpen(pixels, width, height, x, y);
                        }
                    }));

            System.out.printf("gatun    %.3f ms, any copies included%n", gatun);
            System.out.printf("stream   %.3f ms, %.2f times as long%n", stream, stream / gatun);
        }

        int difference = Arrays.mismatch(result, expected);
        if (difference >= 0) {
            throw exit(1, "the results differ at x = " + difference % width + ", y = " + difference / width);
        }
        System.out.println("results  equal");

        int type = picture.opaque() ? BufferedImage.TYPE_INT_RGB : BufferedImage.TYPE_INT_ARGB;
        var output = new BufferedImage(width, height, type);
        output.setRGB(0, 0, width, height, result, 0, width);
        String name =
                args.length == 0 ? "drawing" : Path.of(args[0]).getFileName().toString();
        System.out.println("wrote    " + write(output, name.replaceFirst("\\.[^.]*$", "") + "-sharpened"));
    }

    /** An unsharp mask: moves each colour away from its Gaussian mean over 5 x 5 pixels. Alpha is kept. */
    static int sharpen(int[] pixels, int width, int height, int x, int y) {
        int red = 0;
        int green = 0;
        int blue = 0;
        for (int dy = -2; dy <= 2; dy++) {
            for (int dx = -2; dx <= 2; dx++) {
                int neighbour = pixels[clamp(y + dy, height - 1) * width + clamp(x + dx, width - 1)];
                int weight = binomial(dy) * binomial(dx);
                red += weight * ((neighbour >> 16) & 0xff);
                green += weight * ((neighbour >> 8) & 0xff);
                blue += weight * (neighbour & 0xff);
            }
        }
        int pixel = pixels[y * width + x];
        return (pixel & 0xff000000)
                | (boost((pixel >> 16) & 0xff, red) << 16)
                | (boost((pixel >> 8) & 0xff, green) << 8)
                | boost(pixel & 0xff, blue);
    }

    /** The weights 1 4 6 4 1, whose products add up to 256. */
    static int binomial(int offset) {
        return offset == 0 ? 6 : Math.abs(offset) == 1 ? 4 : 1;
    }

    static int boost(int value, int weightedSum) {
        return clamp((int) (value + AMOUNT * (value - weightedSum / 256f) + 0.5f), 255);
    }

    static int clamp(int value, int most) {
        return Math.min(Math.max(value, 0), most);
    }

    /** The best of a second's runs, so that neither side is charged for compiling. */
    private static double bestMillis(Runnable work) {
        work.run();
        long best = Long.MAX_VALUE;
        long stop = System.nanoTime() + 1_000_000_000L;
        for (int run = 0; run < 3 || System.nanoTime() < stop; run++) {
            long start = System.nanoTime();
            work.run();
            best = Math.min(best, System.nanoTime() - start);
        }
        return best / 1e6;
    }

    /** Soft rings that grow closer outwards. */
    private static BufferedImage draw(int width, int height) {
        var picture = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                double radius = Math.hypot(x - width / 2.0, y - height / 2.0);
                int ring = (int) (50 * Math.tanh(2 * Math.sin(radius * radius / 4000)));
                int red = 60 + 130 * x / width + ring;
                int green = 60 + 130 * y / height + ring;
                picture.setRGB(x, y, (red << 16) | (green << 8) | (170 + ring));
            }
        }
        return picture;
    }

    private static Picture read(Path file) {
        try {
            return Picture.read(file);
        } catch (IOException e) {
            throw exit(2, file + ": " + e.getMessage());
        }
    }

    /** Writes NAME.png, or NAME-2.png and so on: no file is overwritten. */
    private static Path write(BufferedImage picture, String name) {
        for (int copy = 1; ; copy++) {
            Path file = Path.of(name + (copy == 1 ? "" : "-" + copy) + ".png").toAbsolutePath();
            try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)) {
                ImageIO.write(picture, "png", out);
                return file;
            } catch (FileAlreadyExistsException taken) {
                continue;
            } catch (IOException e) {
                throw exit(1, file + ": cannot be written: " + e);
            }
        }
    }

    /** Does not return; callers throw its result so that the compiler knows. */
    private static Error exit(int status, String message) {
        System.err.println(message);
        System.exit(status);
        return new AssertionError();
    }
}
