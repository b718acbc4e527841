package dev.gatun;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

class GridTest {
    @Test
    void aCoveringGridRoundsUp() {
        assertEquals(Grid.of(4, 256), Grid.covering(769, 256));
        assertEquals(Grid.of(3, 256), Grid.covering(768, 256));
        Grid box = Grid.covering(9, 8, 1, 4, 4, 2);
        assertEquals("3 x 2 x 1 groups of 4 x 4 x 2 items", box.toString());
        assertEquals(List.of(6L, 32L), List.of(box.groupCount(), box.groupSize()));
    }

    @Test
    void aJavaKernelsPositionsMustFitAnInt() {
        Grid wide = Grid.of(1 << 23, 256);
        try (Device device = Device.open("jvm")) {
            String message = assertThrows(IllegalArgumentException.class, () -> device.launch(wide, _ -> {}))
                    .getMessage();
            assertTrue(message.contains("2147483648 items") && message.contains("2147483647"), message);
        }
    }

    @Test
    void numbersThatMakeNoGridAreRefused() {
        int most = Integer.MAX_VALUE;
        assertThrows(IllegalArgumentException.class, () -> Grid.of(-1, 8));
        assertThrows(IllegalArgumentException.class, () -> Grid.of(1, 1, 8, -8));
        assertThrows(IllegalArgumentException.class, () -> Grid.covering(8, 0));
        assertThrows(IllegalArgumentException.class, () -> Grid.covering(-1, 8));
        assertThrows(IllegalArgumentException.class, () -> Grid.of(most, most, most, 1, 1, 1));
        assertEquals(most, Grid.of(most, 1).groupCount());
        String message = assertThrows(IllegalArgumentException.class, () -> Grid.of(1, 1L << 31, 1, 256))
                .getMessage();
        assertTrue(message.contains("along y") && message.contains("2147483647"), message);
    }
}
