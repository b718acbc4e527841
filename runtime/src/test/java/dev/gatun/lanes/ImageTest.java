package dev.gatun.lanes;

import static dev.gatun.lanes.Programs.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.DeviceException;
import dev.gatun.runtime.schedule.Contents;
import dev.gatun.runtime.schedule.ImageFormat;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ImageTest {
    private final byte[] bytes = Programs.squares().toBytes();

    @TempDir
    Path folder;

    @Test
    void theSameProgramGivesTheSameBytesWhichRunAfterLoading() throws IOException {
        Path file = folder.resolve("squares.image");
        Programs.squares().save(file);
        assertArrayEquals(bytes, Files.readAllBytes(file));
        LaneImage image = LaneImage.load(file);
        assertEquals(new Symbol("total", 16, 8), image.symbols().get(1));
        assertEquals(385, Programs.sumOfSquares(image, 10, LaneMachine.Mode.PARALLEL));
    }

    @ParameterizedTest
    @EnumSource
    void theSampleOfVersionOneRuns(LaneMachine.Mode mode) throws IOException {
        try (InputStream in = ImageTest.class.getResourceAsStream("squares-1.image")) {
            assertEquals(385, Programs.sumOfSquares(LaneImage.of(in.readAllBytes()), 10, mode));
        }
    }

    @Test
    void everyTruncationAndEveryChangedByteIsRefused() {
        for (int k = 0; k < bytes.length; k++) {
            byte[] cut = Arrays.copyOf(bytes, k);
            assertThrows(InvalidImageException.class, () -> LaneImage.of(cut));
            byte[] changed = bytes.clone();
            changed[k] ^= (byte) (1 << (k % 8));
            assertThrows(InvalidImageException.class, () -> LaneImage.of(changed));
        }
    }

    @Test
    void nonsenseUnderARightChecksumIsRefusedOrReadsBackAsItIs() {
        int refused = 0;
        for (int k = 0; k < bytes.length - 4; k++) {
            for (int value : new int[] {0, 2, 0x7f, 0xff}) {
                byte[] changed = withByte(k, value);
                try {
                    LaneImage image = LaneImage.of(changed);
                    assertEquals(2, image.lanes());
                } catch (InvalidImageException _) {
                    refused++;
                }
            }
        }
        assertTrue(refused > 400, "refused " + refused);
        assertRefused(InvalidImageException.class, () -> LaneImage.of(withByte(7, 2)), "version 2, of a later release");
    }

    @ParameterizedTest
    @CsvSource({
        "0, 1, its own lane",
        "2, 1, an unknown lane",
        "1, 0, no task",
        "1, 2, a task that is not listed before it"
    })
    void aBadScheduleIsRefused(int lane, int count, String problem) {
        Contents sound = ImageFormat.read(bytes);
        Contents.Kernel kernel = sound.kernels().getFirst();
        List<Contents.Step> steps =
                List.of(kernel.steps().getFirst(), new Contents.Step(1, List.of(new Schedule.Wait(lane, count))));
        byte[] bad = changed(sound.processor(), new Contents.Kernel("step", kernel.entry(), steps));
        assertRefused(
                InvalidImageException.class,
                () -> LaneImage.of(bad),
                "the kernel step has a bad schedule: the task add waits for " + problem);
    }

    @Test
    void anOffsetIntoTheMiddleOfCodeIsRefused() {
        Contents sound = ImageFormat.read(bytes);
        Contents.Kernel kernel = sound.kernels().getFirst();
        byte[] bad = changed(sound.processor(), new Contents.Kernel("step", kernel.entry() + 16, kernel.steps()));
        assertRefused(InvalidImageException.class, () -> LaneImage.of(bad), "is no entry");
    }

    @Test
    void codeForAnotherProcessorIsNeverMapped() throws IOException {
        LaneImage image =
                LaneImage.of(changed("NEON", ImageFormat.read(bytes).kernels().getFirst()));
        assertEquals(Optional.of("it is for another kind of processor: NEON"), image.problem());
        assertRefused(DeviceException.class, image::map, "NEON");
    }

    @Test
    void aCacheFindsOnlyTheSameKeyOfTheSameSimulator() {
        byte[] key = {1, 2};
        ImageCache.in(folder, ImageTest.class).put(key, "squares", bytes);
        assertArrayEquals(bytes, ImageCache.in(folder, ImageTest.class).get(key).orElseThrow());
        assertTrue(ImageCache.in(folder, ImageTest.class).get(new byte[] {1}).isEmpty());
        assertTrue(ImageCache.in(folder, Test.class).get(key).isEmpty());
    }

    private byte[] changed(String processor, Contents.Kernel kernel) {
        Contents sound = ImageFormat.read(bytes);
        return ImageFormat.write(new Contents(
                processor,
                sound.stateBytes(),
                sound.arenas(),
                sound.symbols(),
                sound.tasks(),
                List.of(kernel),
                sound.routines(),
                sound.code()));
    }

    private byte[] withByte(int at, int value) {
        byte[] changed = bytes.clone();
        changed[at] = (byte) value;
        CRC32C crc = new CRC32C();
        crc.update(changed, 0, changed.length - 4);
        return ByteBuffer.wrap(changed)
                .putInt(changed.length - 4, (int) crc.getValue())
                .array();
    }
}
