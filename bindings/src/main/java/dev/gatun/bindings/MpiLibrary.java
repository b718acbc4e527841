package dev.gatun.bindings;

import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The one MPI library of this process. Loading one can replace the JVM's signal handlers, so nothing does that but {@link #load}. */
public final class MpiLibrary {
    private static volatile Library library = new Library.Missing("no MPI library is loaded");

    private MpiLibrary() {}

    /**
     * Loads the first library that is found, unless one is loaded. Each file is sought by the system's own search, and then in the folders.
     *
     * @param files names or paths, the best first
     * @return why none could be loaded, or nothing
     */
    public static synchronized Optional<String> load(List<String> files, List<Path> folders) {
        String absent = "no MPI library was found (" + String.join(" or ", files) + ")";
        String reason = absent;
        for (String file : files) {
            if (library instanceof Library.Loaded) break;
            Library found = Library.load(file, folders, absent);
            if (found instanceof Library.Missing missing) {
                if (reason.equals(absent)) reason = missing.reason();
            } else if (provides(found, "MPI_Iallgatherv")) {
                library = found;
            } else {
                reason = file + " is not a library of MPI 3 or later";
            }
        }
        return library instanceof Library.Loaded ? Optional.empty() : Optional.of(reason);
    }

    /** Returns whether the loaded library has the ABI of Open MPI. Any other is taken to have MPICH's. */
    public static boolean isOpenMpi() {
        return provides(library, "ompi_mpi_comm_world");
    }

    /**
     * Returns the address of one of the library's functions or variables.
     *
     * @throws UnsatisfiedLinkError with the reason, if no library is loaded or it lacks the symbol
     */
    public static MemorySegment address(String symbol) {
        return library.address(symbol);
    }

    private static boolean provides(Library candidate, String symbol) {
        return candidate instanceof Library.Loaded loaded
                && loaded.symbols().find(symbol).isPresent();
    }
}
