package dev.gatun.pauli;

import dev.gatun.pauli.text.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs the parsers, and turns their refusals into the exported exception. */
final class Texts {
    private Texts() {}

    static <T> T read(Supplier<T> parser) {
        try {
            return parser.get();
        } catch (Source.Refusal refusal) {
            throw exported(refusal);
        }
    }

    static <T> T read(Path file, Function<Source, T> parser) throws IOException {
        try {
            return parser.apply(Source.read(file));
        } catch (Source.Refusal refusal) {
            throw exported(refusal);
        }
    }

    private static PauliFormatException exported(Source.Refusal refusal) {
        return new PauliFormatException(String.valueOf(refusal.getMessage()), refusal.line(), refusal.column());
    }
}
