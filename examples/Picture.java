import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.color.ICC_ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.Raster;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;

/** A picture as a viewer shows it: ARGB pixels, row by row. {@link Sharpen} reads its input with this. */
record Picture(int width, int height, int[] pixels, boolean opaque) {
    private static final int UPRIGHT = 1;
    private static final int ORIENTATION_TAG = 0x0112;
    private static final int EXIF = 0x45786966;
    private static final short JPEG_START = (short) 0xffd8;
    private static final short JPEG_APP1 = (short) 0xffe1;
    private static final short JPEG_SCAN = (short) 0xffda;

    static Picture of(BufferedImage image) {
        return new Picture(
                image.getWidth(), image.getHeight(), pixelsOf(image), image.getTransparency() == Transparency.OPAQUE);
    }

    /** The exception's message says what is wrong with the file. */
    static Picture read(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new IOException(Files.isDirectory(file) ? "this is a folder, not a picture" : "no such file");
        }
        if (!Files.isReadable(file)) {
            throw new IOException("no permission to read this file");
        }
        if (Files.size(file) > Integer.MAX_VALUE / 2) {
            throw new IOException("this file is too large");
        }
        byte[] bytes = Files.readAllBytes(file);
        return of(decode(bytes)).turned(orientation(ByteBuffer.wrap(bytes)));
    }

    private static BufferedImage decode(byte[] bytes) throws IOException {
        ImageInputStream input = new MemoryCacheImageInputStream(new ByteArrayInputStream(bytes));
        Iterator<ImageReader> readers = ImageIO.getImageReaders(input);
        if (!readers.hasNext()) {
            throw new IOException("not a PNG, JPEG, GIF, BMP or TIFF picture");
        }
        ImageReader reader = readers.next();
        List<String> warnings = new ArrayList<>();
        reader.addIIOReadWarningListener((_, warning) -> warnings.add(warning));
        try (input) {
            reader.setInput(input, true, true);
            BufferedImage image = reader.read(0);
            // The JPEG decoder fills in what is missing, and only warns.
            if (warnings.stream().anyMatch(warning -> warning.matches("(?is).*(truncated|premature end).*"))) {
                throw new IOException("part of it is missing");
            }
            return image;
        } catch (IOException | RuntimeException e) {
            // The decoders throw unchecked exceptions too for some damaged files.
            throw new IOException("cannot read this picture: " + e.getMessage(), e);
        } finally {
            reader.dispose();
        }
    }

    /** The pixels as ARGB. getRGB takes grey levels, and inks without a profile, for linear light, which brightens them. */
    private static int[] pixelsOf(BufferedImage picture) {
        int width = picture.getWidth();
        int[] pixels = picture.getRGB(0, 0, width, picture.getHeight(), null, 0, width);
        ColorModel model = picture.getColorModel();
        ColorSpace space = model.getColorSpace();
        boolean inks = space.getType() == ColorSpace.TYPE_CMYK && !(space instanceof ICC_ColorSpace);
        if (inks || space.getType() == ColorSpace.TYPE_GRAY) {
            Raster raster = picture.getRaster();
            for (int i = 0; i < pixels.length; i++) {
                float[] parts =
                        model.getNormalizedComponents(raster.getDataElements(i % width, i / width, null), null, 0);
                pixels[i] &= 0xff000000;
                for (int colour = 0; colour < 3; colour++) {
                    float level = inks ? (1 - parts[colour]) * (1 - parts[3]) : parts[0];
                    pixels[i] |= Math.clamp(Math.round(255 * level), 0, 255) << (16 - 8 * colour);
                }
            }
        }
        return pixels;
    }

    /** Cameras store the sensor's rows, and an EXIF orientation from 1 to 8 that says how to mirror and turn them. */
    private Picture turned(int orientation) {
        if (orientation <= UPRIGHT || orientation > 8) {
            return this;
        }
        boolean sideways = orientation >= 5;
        boolean mirrorX = List.of(2, 3, 7, 8).contains(orientation);
        boolean mirrorY = List.of(3, 4, 6, 7).contains(orientation);
        int[] shown = new int[pixels.length];
        for (int i = 0; i < pixels.length; i++) {
            int x = mirrorX ? width - 1 - i % width : i % width;
            int y = mirrorY ? height - 1 - i / width : i / width;
            shown[sideways ? x * height + y : y * width + x] = pixels[i];
        }
        return sideways ? new Picture(height, width, shown, opaque) : new Picture(width, height, shown, opaque);
    }

    /** ImageIO does not read EXIF data. A JPEG keeps it in a segment, in the form of a TIFF file. */
    private static int orientation(ByteBuffer file) {
        try {
            if (file.getShort(0) != JPEG_START) {
                return tiffOrientation(file);
            }
            for (int at = 2; file.getShort(at) != JPEG_SCAN; at += 2 + file.getChar(at + 2)) {
                if (file.getShort(at) == JPEG_APP1 && file.getInt(at + 4) == EXIF) {
                    return tiffOrientation(file.slice(at + 10, file.getChar(at + 2) - 8));
                }
            }
            return UPRIGHT;
        } catch (IndexOutOfBoundsException damaged) {
            // Viewers ignore damaged EXIF data too.
            return UPRIGHT;
        }
    }

    private static int tiffOrientation(ByteBuffer tiff) {
        tiff.order(tiff.get(0) == 'I' ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
        if (tiff.get(0) != tiff.get(1) || tiff.getShort(2) != 42) {
            return UPRIGHT;
        }
        int directory = tiff.getInt(4);
        for (int k = 0; k < tiff.getChar(directory); k++) {
            int entry = directory + 2 + 12 * k;
            if (tiff.getChar(entry) == ORIENTATION_TAG) {
                return tiff.getChar(entry + 8);
            }
        }
        return UPRIGHT;
    }
}
