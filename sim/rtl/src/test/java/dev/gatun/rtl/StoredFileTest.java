package dev.gatun.rtl;

import static dev.gatun.rtl.Tools.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.gatun.lanes.InvalidImageException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Images and checkpoints. The samples are of {@link SimulatorTest#COUNTER}, after 7 cycles with {@code by} at 5. */
class StoredFileTest {
    @TempDir
    Path folder;

    private Path sample(String name) throws IOException {
        try (InputStream in = StoredFileTest.class.getResourceAsStream(name)) {
            return Files.write(folder.resolve(name), in.readAllBytes());
        }
    }

    private Design counter() throws IOException {
        return Design.from(sample("counter-1.image")).noCache().load();
    }

    @Test
    void theSamplesOfVersionOneGoOnWhereTheyStopped() throws IOException {
        try (Simulator simulator = counter().newSimulator()) {
            simulator.restore(Checkpoint.load(sample("counter-1.checkpoint")));
            simulator.run(3);
            assertEquals(
                    List.of(50L, 10L, 100L),
                    List.of(simulator.signal("low").get(), simulator.cycles(), simulator.time()));
            assertArrayEquals(
                    new long[] {5, 5, 0, 0, 5, 5, 5, 0, 0, 5},
                    simulator.memory("words").dump());
        }
    }

    @Test
    void aCheckpointRepeatsTheFutureInAnotherSimulator() throws IOException {
        Path image = folder.resolve("saved");
        Design design = counter();
        design.save(image);
        try (Simulator first = design.newSimulator(SimulatorOptions.defaults().withRandomState(3));
                Simulator second = Design.from(image).noCache().lanes(4).load().newSimulator()) {
            first.clock("clk", 7);
            first.signal("by").set(-3);
            first.run(5);
            first.checkpoint().save(folder.resolve("state"));
            first.run(2);
            second.run(99);
            second.restore(Checkpoint.load(folder.resolve("state")));
            second.run(2);
            assertEquals(49, second.time());
            assertEquals(7 * 253, second.signal("low").get());
            assertArrayEquals(
                    first.memory("words").dump(), second.memory("words").dump());
        }
    }

    @Test
    void aCheckpointOfAnotherDesignChangesNothing() throws IOException {
        Checkpoint checkpoint = Checkpoint.load(sample("counter-1.checkpoint"));
        try (Simulator simulator = Tools.source(folder, SimulatorTest.COUNTER.replace("4:13", "4:12"))
                .load()
                .newSimulator()) {
            assertRefused(IllegalArgumentException.class, () -> simulator.restore(checkpoint), "another size of words");
            assertEquals(0, simulator.signal("low").get());
        }
    }

    @Test
    void damagedAndTruncatedFilesAreRefused() throws IOException {
        for (String name : List.of("counter-1.image", "counter-1.checkpoint")) {
            Path file = sample(name);
            Executable load = name.endsWith("image") ? Design.from(file)::load : () -> Checkpoint.load(file);
            byte[] whole = Files.readAllBytes(file);
            for (int k = 0; k < whole.length; k += 1 + k / 20) {
                Files.write(file, Arrays.copyOf(whole, k));
                assertRefused(InvalidImageException.class, load, name + " is refused");
                byte[] changed = whole.clone();
                changed[k] ^= 4;
                Files.write(file, changed);
                assertRefused(InvalidImageException.class, load, name + " is refused");
            }
            whole[7] = 2;
            Files.write(file, sealed(whole));
            assertRefused(InvalidImageException.class, load, "of a later release");
        }
    }

    @Test
    void codeForAnotherProcessorIsCompiledAgainAndABrokenLaneImageIsRefused() throws IOException {
        Path file = folder.resolve("saved");
        counter().save(file);
        byte[] whole = Files.readAllBytes(file);
        int start = new String(whole, StandardCharsets.ISO_8859_1).indexOf("GTNL");
        byte[] lanes = counter().compiled(false).image().toBytes();
        // The processor's name follows the version, and the code would trap.
        lanes[12] = '?';
        String text = new String(lanes, StandardCharsets.ISO_8859_1);
        for (int at = text.indexOf("SUAT"); at >= 0; at = text.indexOf("SUAT", at + 1)) lanes[at + 4] = (byte) 0xcc;
        System.arraycopy(sealed(lanes), 0, whole, start, lanes.length);
        Files.write(file, sealed(whole));
        try (Simulator simulator = Design.from(file).noCache().load().newSimulator()) {
            simulator.signal("by").set(2);
            simulator.run(4);
            assertEquals(8, simulator.signal("low").get());
        }
        whole[start + 40] ^= 1;
        Files.write(file, sealed(whole));
        assertRefused(InvalidImageException.class, Design.from(file)::load, "saved is refused", "checksum");
    }

    private static byte[] sealed(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, bytes.length - 4);
        return ByteBuffer.wrap(bytes)
                .putInt(bytes.length - 4, (int) crc.getValue())
                .array();
    }
}
