package dev.gatun.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Device;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
    void anUnknownDeviceIsBadInput() {
        Outcome.ofGatun(folder, "abacus", "run", EXAMPLE).assertBadInput("abacus");
    }

    private Outcome sharpen(String picture) {
        return Outcome.ofGatun(folder, DEVICE, "run", EXAMPLE, picture);
    }

    private BufferedImage read(String name) throws IOException {
        return ImageIO.read(folder.resolve(name).toFile());
    }
}
