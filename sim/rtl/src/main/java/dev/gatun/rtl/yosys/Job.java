package dev.gatun.rtl.yosys;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What Yosys is to read.
 *
 * @param parameters for the top module, each as a Verilog literal without spaces or quotes
 * @param fourState whether to leave out the optimisations, some of which change what is x
 * @param readers those to try, in order
 */
public record Job(
        List<Path> files,
        @Nullable String top,
        Map<String, String> parameters,
        Map<String, String> defines,
        List<Path> includes,
        boolean keepUnread,
        boolean fourState,
        List<Reader> readers) {
    boolean isSystemVerilog() {
        return files.stream().anyMatch(file -> file.toString().endsWith(".sv"));
    }
}
