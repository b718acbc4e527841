package dev.gatun.bindings;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds NVRTC as {@link NvrtcLibrary} describes.
 *
 * @param files the library's names, the best first
 * @param usualRoots where toolkits are if no variable says so
 */
record NvrtcSearch(List<String> files, Map<String, String> environment, List<Path> usualRoots) {
    private static final String VARIABLE = "GATUN_NVRTC";
    private static final List<String> ROOT_VARIABLES = List.of("CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX");
    private static final List<String> LIBRARY_FOLDERS = List.of("lib64", "lib", "bin/x64", "bin", "Library/bin");

    /** A driver function that CUDA 13.0 brought. An older driver cannot load what NVRTC 13 makes. */
    private static final String SINCE_CUDA_13 = "cuCtxSynchronize_v2";

    /** An NVRTC function that CUDA 12.0 brought. */
    private static final String SINCE_NVRTC_12 = "nvrtcGetLTOIR";

    static NvrtcSearch onThisSystem() {
        List<String> files = System.getProperty("os.name").startsWith("Windows")
                ? List.of("nvrtc64_130_0.dll", "nvrtc64_120_0.dll")
                : List.of("libnvrtc.so.13", "libnvrtc.so.12");
        boolean olderDriver = CudaLibrary.problem().isEmpty() && !CudaLibrary.provides(SINCE_CUDA_13);
        return new NvrtcSearch(
                olderDriver ? files.reversed() : files,
                System.getenv(),
                List.of(Path.of("/usr/local/cuda"), Path.of("/opt/cuda")));
    }

    Library load() {
        try {
            String chosen = environment.getOrDefault(VARIABLE, "");
            return chosen.isBlank() ? search() : loadChosen(Path.of(chosen).toAbsolutePath());
        } catch (IllegalCallerException denied) {
            return Library.denied();
        } catch (InvalidPathException e) {
            return new Library.Missing("a variable that says where NVRTC is holds no path: " + e.getMessage());
        }
    }

    private Library loadChosen(Path chosen) {
        if (Files.isRegularFile(chosen)) {
            return loadFile(chosen);
        }
        for (String file : files) {
            if (Files.exists(chosen.resolve(file))) {
                return loadFile(chosen.resolve(file));
            }
        }
        return new Library.Missing(VARIABLE + " names " + chosen + ", which "
                + (Files.exists(chosen) ? "has no " + String.join(" or ", files) : "does not exist"));
    }

    private Library search() {
        List<Path> namedRoots = new ArrayList<>();
        for (String variable : ROOT_VARIABLES) {
            String root = environment.getOrDefault(variable, "");
            if (!root.isBlank()) {
                namedRoots.add(Path.of(root).toAbsolutePath());
            }
        }
        List<Library> failures = new ArrayList<>();
        for (String file : files) {
            Optional<Library> found = under(namedRoots, file, failures)
                    .or(() -> Library.open(file))
                    .or(() -> under(usualRoots, file, failures));
            if (found.isPresent()) {
                return found.get();
            }
        }
        if (!failures.isEmpty()) {
            return failures.getFirst();
        }
        return new Library.Missing("NVRTC is not installed (" + String.join(" and ", files)
                + " were not found); it comes" + " with the CUDA toolkit, and " + VARIABLE + " can name its folder");
    }

    private static Optional<Library> under(List<Path> roots, String file, List<Library> failures) {
        for (Path root : roots) {
            for (String folder : LIBRARY_FOLDERS) {
                Path candidate = root.resolve(folder).resolve(file);
                if (Files.exists(candidate)) {
                    Library library = loadFile(candidate);
                    if (library instanceof Library.Loaded) {
                        return Optional.of(library);
                    }
                    failures.add(library);
                }
            }
        }
        return Optional.empty();
    }

    private static Library loadFile(Path file) {
        if (!(Library.open(file.toString()).orElse(null) instanceof Library.Loaded library)) {
            return new Library.Missing(Library.unloadable(file));
        }
        if (library.symbols().find(SINCE_NVRTC_12).isEmpty()) {
            return new Library.Missing(file + " is not NVRTC of CUDA 12.0 or later");
        }
        loadBuiltins(file);
        return library;
    }

    /** NVRTC opens a second library by its name alone, and not every build looks beside itself. A loaded one is found. */
    private static void loadBuiltins(Path file) {
        try (DirectoryStream<Path> builtins =
                Files.newDirectoryStream(file.resolveSibling(""), "{libnvrtc-builtins.so.*,nvrtc-builtins64_*.dll}")) {
            for (Path each : builtins) {
                Library.open(each.toString());
            }
        } catch (IOException | DirectoryIteratorException unlisted) {
            // If NVRTC does not find it either, the log of each compilation names it.
        }
    }
}
