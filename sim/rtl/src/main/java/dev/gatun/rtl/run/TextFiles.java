package dev.gatun.rtl.run;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Opens text as editors and spreadsheets save it: UTF-8, or what a byte order mark says. */
public final class TextFiles {
    private TextFiles() {}

    public static BufferedReader open(Path file) throws IOException {
        InputStream in = new BufferedInputStream(Files.newInputStream(file));
        try {
            in.mark(1);
            boolean wide = in.read() >= 0xfe;
            in.reset();
            BufferedReader text = new BufferedReader(
                    new InputStreamReader(in, wide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8));
            text.mark(1);
            if (text.read() != '\ufeff') text.reset();
            return text;
        } catch (IOException e) {
            in.close();
            throw e;
        }
    }
}
