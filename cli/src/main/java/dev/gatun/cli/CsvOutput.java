package dev.gatun.cli;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Rows of CSV on standard output. */
final class CsvOutput implements AutoCloseable {
    private final Writer out = new BufferedWriter(
            new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), StandardCharsets.UTF_8));

    /** A file's name or an escaped identifier may have a comma, or start as a spreadsheet's formula does. */
    static String text(String name) {
        String inert = "=+-@\t\r".indexOf(name.charAt(0)) >= 0 ? "'" + name : name;
        return inert.chars().anyMatch(c -> ",\"\r\n".indexOf(c) >= 0) ? '"' + inert.replace("\"", "\"\"") + '"' : inert;
    }

    static String hex(BigInteger value) {
        return "0x" + (value.bitLength() < Long.SIZE ? Long.toHexString(value.longValue()) : value.toString(16));
    }

    void row(List<String> cells) throws IOException {
        out.append(String.join(",", cells)).append('\n');
    }

    void flush() throws IOException {
        out.flush();
    }

    @Override
    public void close() throws IOException {
        flush();
    }
}
