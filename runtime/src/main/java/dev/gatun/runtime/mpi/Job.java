package dev.gatun.runtime.mpi;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a launcher such as mpirun or srun has told this process through its environment. */
public record Job(Map<String, String> environment) {
    private static final String CHOICE = "GATUN_MPI";
    private static final String OPEN_MPI_SIZE = "OMPI_COMM_WORLD_SIZE";
    private static final String PMI_SIZE = "PMI_SIZE";
    private static final List<String> OPEN_MPI = List.of("libmpi.so.40");
    private static final List<String> MPICH = List.of("libmpich.so.12", "libmpi.so.12");

    public static Job ofThisProcess() {
        return new Job(System.getenv());
    }

    public boolean isLaunched() {
        return !get(CHOICE).equals("off")
                && Stream.of(OPEN_MPI_SIZE, PMI_SIZE, "PMI_RANK", "PMI_ID", "PMIX_RANK")
                        .anyMatch(name -> !get(name).isEmpty());
    }

    /** The number of ranks that the launcher started, or 0 if it does not say. */
    int size() {
        for (String name : List.of(OPEN_MPI_SIZE, PMI_SIZE, "SLURM_STEP_NUM_TASKS")) {
            if (get(name).matches("\\d{1,9}")) return Integer.parseInt(get(name));
        }
        return 0;
    }

    /** A library works only under a launcher that speaks its protocol. */
    List<String> libraries() {
        if (!get(CHOICE).isEmpty() && !get(CHOICE).equals("off")) return List.of(get(CHOICE));
        if (!get(OPEN_MPI_SIZE).isEmpty()) return OPEN_MPI;
        boolean pmi = !get("PMI_RANK").isEmpty() || !get("PMI_ID").isEmpty();
        return pmi ? MPICH : Stream.concat(OPEN_MPI.stream(), MPICH.stream()).toList();
    }

    /** Where the library may be if the system's search does not know: beside a launcher on the PATH, or where modules put it. */
    List<Path> folders() {
        List<Path> roots = new ArrayList<>();
        for (String name : List.of("OPAL_PREFIX", "MPI_HOME", "I_MPI_ROOT")) {
            if (!get(name).isEmpty()) roots.add(Path.of(get(name)));
        }
        for (String folder : get("PATH").split(File.pathSeparator, -1)) {
            if (!folder.isEmpty() && Files.exists(Path.of(folder, "mpiexec"))) roots.add(Path.of(folder, ".."));
        }
        roots.addAll(List.of(Path.of("/usr/lib64/openmpi"), Path.of("/usr/lib64/mpich")));
        return roots.stream()
                .flatMap(root -> Stream.of("lib", "lib64", "lib/release").map(root::resolve))
                .toList();
    }

    private String get(String name) {
        return environment.getOrDefault(name, "").strip();
    }
}
