package dev.gatun.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Device;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RayTracerIT {
    private static final String EXAMPLE =
            Outcome.ROOT.resolve("examples/RayTracer.java").toString();

    @TempDir
    Path folder;

    @Test
    void itAgreesWithTheStreamAndSavesTheScene() throws IOException {
        String device = Device.list().getFirst().name();
        List<String> lines =
                Outcome.ofGatun(folder, device, "run", EXAMPLE, "160", "90").lines();
        assertTrue(lines.contains("results  equal"), lines::toString);
        BufferedImage picture = ImageIO.read(folder.resolve("spheres.png").toFile());
        assertEquals(90, picture.getHeight());
        int ball = picture.getRGB(42, 43);
        assertTrue((ball >> 16 & 255) > (ball >> 8 & 255) + 60, "the left sphere is red");
    }
}
