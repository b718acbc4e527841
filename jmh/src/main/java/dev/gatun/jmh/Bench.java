package dev.gatun.jmh;

import dev.gatun.Device;
import dev.gatun.DeviceException;
import dev.gatun.DeviceInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;

/** The entry point of {@code scripts/bench}. */
public final class Bench {
    private static final String USAGE = """
            usage: scripts/bench [DEVICE] [SECTION...]
                   scripts/bench --chart FILE.svg   workloads and others on each device, and a chart of the ratios

            DEVICE is cpu, cuda:N or jvm; the best one if left out. All sections run if none is named.

              workloads   six kernels beside a parallel stream, and ISPC (cpu) or nvcc (cuda)
              others      six more: a sparse product, a stencil, k-means, a search, bytes and a hash
              groups      tiled products and subgroup sums beside nvcc (cuda), or parallel streams
              library     the kernel library beside CUB and cuBLAS (cuda), or the JDK and OpenBLAS
              raytracer   records beside bare floats, each also as a parallel stream
              launch      the cost of a blocking launch; on cuda, beside cuLaunchKernel and a wait in C
              queued      a launch on a stream and a replay; on cuda, beside C and JCuda
              copies      from and to Java arrays and pinned memory; on cuda, beside the driver's rates
              compile     the first launch of four kernels in a warm JVM
              store       first launches from an empty and a warm store, and compiling in a batch
              modes       what launch modes and statistics add to a launch
              soak        memory over a million rounds of allocate, launch and close
              routing     a routed call beside the best fixed choice, and the cost of a look-up
              startup     from main to the first result, in fresh JVMs
              captured    saxpy over captured float[] beside a parallel stream
              rtl         the RTL simulator beside Verilator: speed, start-up, and the cost of a step
              batch       thousands of instances of a design beside one Verilator on each core
              lanes       64 processor cores on several lanes
              netlists    compile time and memory up to a million cells
              pauli       the 127-qubit circuit at three cutoffs; on cpu, beside a scan in C++ and by lanes
              ranks       the same on MPI ranks beside one process, with their memory and traffic; needs mpirun

            The baselines need ispc and g++, or nvcc, on the PATH. For rtl, batch and lanes, put
            scripts/with-rtl-tools --verilator before the command.""";

    private enum Section {
        WORKLOADS,
        OTHERS,
        GROUPS,
        LIBRARY,
        RAYTRACER,
        LAUNCH,
        QUEUED,
        COPIES,
        COMPILE,
        STORE,
        MODES,
        SOAK,
        ROUTING,
        STARTUP,
        CAPTURED,
        RTL,
        BATCH,
        LANES,
        NETLISTS,
        PAULI,
        RANKS;

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }

        void run(String device) throws IOException, RunnerException {
            switch (this) {
                case WORKLOADS -> new WorkloadReport(device).printFirst();
                case OTHERS -> new WorkloadReport(device).printOthers();
                case GROUPS -> GroupReport.print(device);
                case LIBRARY -> LibraryReport.print(device);
                case RAYTRACER -> RayTracerReport.print(device);
                case LAUNCH -> LatencyReport.printLaunches(device);
                case QUEUED -> QueuedReport.print(device);
                case COPIES -> CopyReport.print(device);
                case COMPILE -> CompileReport.print(device);
                case STORE -> StoreReport.print(device);
                case MODES -> StoreReport.printModes(device);
                case SOAK -> Soak.print(device);
                case ROUTING -> RoutingReport.print(device);
                case STARTUP -> StartupReport.print(device);
                case CAPTURED -> LatencyReport.printCaptured(device);
                case RTL -> RtlReport.print();
                case BATCH -> RtlBatchReport.print(device);
                case LANES -> RtlLanesReport.print();
                case NETLISTS -> RtlScaleReport.print();
                case PAULI -> PauliReport.print(device, false);
                case RANKS -> PauliReport.print(device, true);
            }
        }
    }

    private Bench() {}

    public static void main(String[] args) throws IOException {
        Locale.setDefault(Locale.ROOT);
        if (args.length == 2 && args[0].equals("--chart")) {
            WorkloadReport.chart(Path.of(args[1]));
            return;
        }
        Set<Section> sections = EnumSet.noneOf(Section.class);
        String name = null;
        for (String argument : args) {
            Optional<Section> section = Arrays.stream(Section.values())
                    .filter(candidate -> candidate.word().equals(argument))
                    .findFirst();
            if (section.isPresent()) {
                sections.add(section.get());
            } else if (argument.equals("--help") || argument.equals("-h")) {
                System.out.println(USAGE);
                return;
            } else if (name == null) {
                name = argument;
            } else {
                System.err.printf("bench: %s is not a section%n%s%n", argument, USAGE);
                System.exit(2);
            }
        }
        System.exit(run(name, sections.isEmpty() ? EnumSet.allOf(Section.class) : sections));
    }

    private static int run(@Nullable String name, Set<Section> sections) {
        DeviceInfo device;
        try (Device opened = name == null ? Device.best() : Device.open(name)) {
            device = opened.info();
        } catch (IllegalArgumentException | DeviceException e) {
            System.err.printf("bench: %s%n%s%n", e.getMessage(), USAGE);
            return 2;
        }
        int cores = Runtime.getRuntime().availableProcessors();
        System.out.printf("%s; %d cores; Java %s%n", device, cores, Runtime.version());

        int status = 0;
        for (Section section : sections) {
            System.out.println();
            try {
                section.run(device.name());
            } catch (IOException | RunnerException e) {
                System.err.println("bench: the section " + section.word() + " failed");
                e.printStackTrace(System.err);
                status = 1;
            }
        }
        return status;
    }
}
