package dev.gatun.bindings;

import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.List;

/**
 * Where a system keeps the CUDA driver, and which drivers will do.
 *
 * @param system the operating system, as the property {@code os.name} has it
 * @param folders where to look when the system's own search finds nothing
 */
record CudaSearch(String system, List<Path> folders) {
    /** First exported by CUDA 12.0, so it tells the version without the cost of a first downcall. */
    private static final String SINCE_CUDA_12 = "cuGetProcAddress_v2";

    /** Container runtimes and WSL mount the driver in folders that the loader's cache may not list. */
    static CudaSearch onThisSystem() {
        return new CudaSearch(
                System.getProperty("os.name"),
                List.of(
                        Path.of("/usr/local/nvidia/lib64"),
                        Path.of("/usr/local/nvidia/lib"),
                        Path.of("/usr/lib/wsl/lib"),
                        Path.of("/run/opengl-driver/lib"),
                        Path.of("/usr/lib/x86_64-linux-gnu"),
                        Path.of("/usr/lib64")));
    }

    Library load() {
        if (ValueLayout.ADDRESS.byteSize() != Long.BYTES) {
            return new Library.Missing("CUDA needs a 64-bit JVM");
        }
        if (system.startsWith("Linux")) {
            return load("libcuda.so.1");
        }
        if (system.startsWith("Windows")) {
            return load("nvcuda.dll");
        }
        return new Library.Missing("NVIDIA has no CUDA driver for " + system);
    }

    Library load(String file) {
        Library library = Library.load(file, folders, "no NVIDIA driver is installed (" + file + " was not found)");
        if (library instanceof Library.Loaded loaded
                && loaded.symbols().find(SINCE_CUDA_12).isEmpty()) {
            return new Library.Missing(
                    "the NVIDIA driver (" + loaded.name() + ") is older than CUDA 12.0; install release 525 or later");
        }
        return library;
    }
}
