package dev.gatun.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Checks, before a long run, that its result will have somewhere to go. */
final class OutputFile {
    private OutputFile() {}

    static void requireWritable(Path file) {
        Path folder = file.toAbsolutePath().getParent();
        if (folder == null || Files.isDirectory(file))
            throw new BadInputException(file + ": this is a folder; name a file");
        if (!Files.isDirectory(folder)) throw new BadInputException(file + ": there is no folder " + folder);
        if (!Files.isWritable(Files.exists(file) ? file : folder))
            throw new BadInputException(file + ": permission denied");
    }

    static void requireApart(Path output, List<Path> inputs) throws IOException {
        for (Path input : inputs) {
            if (Files.exists(output) && Files.isSameFile(input, output)) {
                throw new BadInputException(output + " is an input, and would be overwritten");
            }
        }
    }
}
