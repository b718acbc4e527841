package dev.gatun.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ProgressDisplayTest {
    private static String shown(boolean terminal) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ProgressDisplay display =
                new ProgressDisplay(new PrintStream(bytes, true, StandardCharsets.UTF_8), terminal)) {
            for (int done = 0; done <= 500; done++) {
                display.show(done, 500, "a\nstep " + "of a long name ".repeat(9));
            }
        }
        return bytes.toString(StandardCharsets.UTF_8);
    }

    @Test
    void aLogGetsOneLineAtEachTenth() {
        List<String> lines = shown(false).lines().toList();
        assertEquals(11, lines.size());
        assertTrue(lines.get(5).startsWith("[==========          ] 250/500 a step"), lines.get(5));
    }

    @Test
    void aTerminalGetsOneLineThatFitsAndIsErased() {
        String shown = shown(true);
        assertFalse(shown.contains("\n"), shown);
        assertTrue(shown.contains("100%") && shown.contains("500/500"), shown);
        List<String> frames = Pattern.compile("\r").splitAsStream(shown).toList();
        assertTrue(frames.stream().allMatch(frame -> frame.length() < 80), shown);
        assertTrue(frames.getLast().isBlank(), shown);
    }
}
