package dev.gatun.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Device;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharpenIT {
    private static final String EXAMPLE =
            Outcome.ROOT.resolve("examples/Sharpen.java").toString();
    private static final String DEVICE = Device.list().getFirst().name();

    @TempDir
    Path folder;

    @Test
    void withoutAPictureItDrawsOneAndAgreesWithTheStream() throws IOException {
        List<String> lines = Outcome.ofGatun(folder, DEVICE, "run", EXAMPLE).lines();
        assertTrue(lines.get(1).startsWith("device   " + DEVICE), lines::toString);
        assertTrue(lines.contains("results  equal"), lines::toString);
        assertEquals(1920, read("drawing-sharpened.png").getWidth());
    }

    @Test
    void aGreyEdgeOvershootsAndFlatPartsKeepTheirLevel() throws IOException {
        var edge = new BufferedImage(8, 1, BufferedImage.TYPE_BYTE_GRAY);
        edge.getRaster().setSamples(0, 0, 8, 1, 0, new int[] {64, 64, 64, 64, 96, 96, 96, 96});
        ImageIO.write(edge, "png", folder.resolve("my edge.png").toFile());
        sharpen("my edge.png").lines();
        // The step of 32 has the weights 1/16 and 5/16 in the means beside it, and the amount is 1.5.
        assertArrayEquals(
                new int[] {64, 64, 61, 49, 111, 99, 96, 96},
                read("my edge-sharpened.png").getRaster().getSamples(0, 0, 8, 1, 0, (int[]) null));
    }

    @Test
    void oneTranslucentPixelIsKeptAndNoFileIsOverwritten() throws IOException {
        var dot = new BufferedImage(1, 1, BufferedImage.TYPE_INT_ARGB);
        dot.setRGB(0, 0, 0x80123456);
        ImageIO.write(dot, "png", folder.resolve("dot.png").toFile());
        Files.writeString(folder.resolve("dot-sharpened.png"), "precious");
        sharpen("dot.png").lines();
        assertEquals(0x80123456, read("dot-sharpened-2.png").getRGB(0, 0));
        assertEquals("precious", Files.readString(folder.resolve("dot-sharpened.png")));
    }

    @Test
    void anIndexedPictureKeepsItsColour() throws IOException {
        var dot = new BufferedImage(1, 1, BufferedImage.TYPE_BYTE_INDEXED);
        dot.setRGB(0, 0, 0xff3366cc);
        ImageIO.write(dot, "gif", folder.resolve("dot.gif").toFile());
        sharpen("dot.gif").lines();
        assertEquals(0xff3366cc, read("dot-sharpened.png").getRGB(0, 0));
    }

    @Test
    void aPictureInPrintersInksKeepsItsColour() throws IOException {
        // A TIFF of one CMYK pixel, which is at offset 8. The pairs are its directory's tags and values.
        int[][] tags = {{256, 1}, {257, 1}, {258, 8}, {259, 1}, {262, 5}, {273, 8}, {277, 4}, {278, 1}, {279, 4}};
        ByteBuffer tiff = ByteBuffer.allocate(128).putInt(0x4d4d002a).putInt(12).putInt(0x37a5d700);
        tiff.putShort((short) tags.length);
        for (int[] tag : tags) {
            tiff.putShort((short) tag[0]).putShort((short) 3).putInt(1).putInt(tag[1] << 16);
        }
        Files.write(folder.resolve("print.tif"), tiff.array());
        sharpen("print.tif").lines();
        assertEquals(0xffc85a28, read("print-sharpened.png").getRGB(0, 0));
    }

    @Test
    void aMissingForeignOrCutPictureIsBadInput() throws IOException {
        sharpen("absent.png").assertBadInput("absent.png: no such file");
        Files.writeString(folder.resolve("text.png"), "not a picture");
        sharpen("text.png").assertBadInput("text.png: not a PNG");
        Path cut = folder.resolve("cut.png");
        ImageIO.write(new BufferedImage(64, 64, BufferedImage.TYPE_INT_RGB), "png", cut.toFile());
        Files.write(cut, Arrays.copyOf(Files.readAllBytes(cut), 45));
        sharpen("cut.png").assertBadInput("cut.png: cannot read this picture");
    }

    @Test
    void aCutJpegIsBadInput() throws IOException {
        byte[] whole = jpegWithAWhiteCorner();
        Files.write(folder.resolve("cut.jpg"), Arrays.copyOf(whole, whole.length - 12));
        sharpen("cut.jpg").assertBadInput("cut.jpg: cannot read this picture: part of it is missing");
    }

    /** The data is a TIFF header and a directory whose one entry is the orientation, in either byte order. */
    @ParameterizedTest
    @CsvSource({
        "4d4d002a 00000008 0001 0112 0003 00000001 00060000, 32, 31, 0",
        "49492a00 08000000 0100 1201 0300 01000000 08000000, 32, 0, 63",
        "4d4d002a 00000008 0001 0112 0003 00000001 00030000, 64, 63, 31",
        "4d4d002a 7fffff00 0001 0112 0003 00000001 00060000, 64, 0, 0"
    })
    void aPhotoIsTurnedAsItsExifDataSays(String tiff, int width, int whiteX, int whiteY) throws IOException {
        byte[] plain = jpegWithAWhiteCorner();
        var photo = new ByteArrayOutputStream();
        photo.write(HexFormat.of().parseHex(("ffd8 ffe1 0022 457869660000" + tiff + "00000000").replace(" ", "")));
        photo.write(plain, 2, plain.length - 2);
        Files.write(folder.resolve("photo.jpg"), photo.toByteArray());
        sharpen("photo.jpg").lines();
        BufferedImage result = read("photo-sharpened.png");
        assertEquals(width, result.getWidth());
        assertTrue((result.getRGB(whiteX, whiteY) & 0xff) > 200);
    }

    @Test
    void anUnknownDeviceIsBadInput() {
        Outcome.ofGatun(folder, "abacus", "run", EXAMPLE).assertBadInput("abacus");
    }

    /** 64 x 32 pixels, black but for the top left. */
    private static byte[] jpegWithAWhiteCorner() throws IOException {
        var picture = new BufferedImage(64, 32, BufferedImage.TYPE_INT_RGB);
        for (int i = 0; i < 256; i++) picture.setRGB(i % 16, i / 16, 0xffffff);
        var bytes = new ByteArrayOutputStream();
        ImageIO.write(picture, "jpeg", bytes);
        return bytes.toByteArray();
    }

    private Outcome sharpen(String picture) {
        return Outcome.ofGatun(folder, DEVICE, "run", EXAMPLE, picture);
    }

    private BufferedImage read(String name) throws IOException {
        return ImageIO.read(folder.resolve(name).toFile());
    }
}
