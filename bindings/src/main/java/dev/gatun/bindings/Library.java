package dev.gatun.bindings;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A native library, or the reason for its absence. */
sealed interface Library {
    /** Returns a function's address, or throws {@link UnsatisfiedLinkError} with the reason. */
    MemorySegment address(String function);

    record Loaded(String name, SymbolLookup symbols) implements Library {
        @Override
        public MemorySegment address(String function) {
            Optional<MemorySegment> address = symbols.find(function);
            if (address.isEmpty()) {
                throw new UnsatisfiedLinkError(name + " has no function " + function + "; a newer version may have it");
            }
            return address.get();
        }
    }

    record Missing(String reason) implements Library {
        @Override
        public MemorySegment address(String function) {
            throw new UnsatisfiedLinkError("cannot call " + function + ": " + reason);
        }
    }

    /**
     * Loads {@code file} by the system's own search, or else from the first of {@code folders} that has a sound one.
     *
     * @param absent the reason to give if there is no such file
     */
    static Library load(String file, List<Path> folders, String absent) {
        try {
            Optional<Library> found = open(file);
            String reason = absent;
            for (int i = 0; found.isEmpty() && i < folders.size(); i++) {
                Path candidate = folders.get(i).resolve(file);
                if (Files.exists(candidate)) {
                    found = open(candidate.toString());
                    reason = unloadable(candidate);
                }
            }
            return found.orElse(new Missing(reason));
        } catch (IllegalCallerException denied) {
            return denied();
        }
    }

    static Library denied() {
        Module module = Library.class.getModule();
        return new Missing("native access is denied; run java with --enable-native-access="
                + (module.isNamed() ? module.getName() : "ALL-UNNAMED"));
    }

    static String unloadable(Path file) {
        return file + " cannot be loaded: it is damaged, is for another processor, or needs a library that is missing";
    }

    /** Loads a file by its path, or by its name and the system's own search. */
    static Optional<Library> open(String name) {
        try {
            return Optional.of(new Loaded(name, SymbolLookup.libraryLookup(name, Arena.global())));
        } catch (IllegalArgumentException notLoadable) {
            return Optional.empty();
        }
    }
}
