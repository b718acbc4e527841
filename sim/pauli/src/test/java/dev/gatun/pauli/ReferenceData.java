package dev.gatun.pauli;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The folder of others' results and circuits, which is not shipped: GATUN_PAULI_DATA, or else shared/pauli beside the checkout. */
final class ReferenceData {
    private ReferenceData() {}

    static Path file(String name) {
        Path file = Path.of(System.getenv().getOrDefault("GATUN_PAULI_DATA", "../../../shared/pauli"), name);
        assumeTrue(Files.exists(file), "needs the reference data: set GATUN_PAULI_DATA");
        return file;
    }

    /** Without the header. */
    static List<String[]> rows(String name) {
        try {
            return Files.readAllLines(file(name)).stream()
                    .skip(1)
                    .map(line -> line.split(",", -1))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
