package dev.gatun.runtime.cuda;

import dev.gatun.DeviceException;
import dev.gatun.bindings.NvrtcLibrary;
import dev.gatun.bindings.nvrtc.Nvrtc;
import dev.gatun.cuda.CudaCompileException;
import dev.gatun.runtime.image.ModuleImage;
import dev.gatun.runtime.image.SourceText;
import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntBiFunction;

/** Compiles CUDA C++ with NVRTC, which needs no context. */
public final class RuntimeCompiler {
    private static final List<String> TOOLKIT_VARIABLES = List.of("CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX");
    private static final List<String> USUAL_TOOLKITS = List.of("/usr/local/cuda", "/opt/cuda");

    /** A module, and the compiler's warnings. */
    public record Result(ModuleImage image, String log) {}

    private RuntimeCompiler() {}

    public static Optional<String> problem() {
        return NvrtcLibrary.problem();
    }

    /**
     * Makes a cubin, which loads on any driver of NVRTC's major version. For a GPU that is newer than NVRTC, it makes PTX.
     *
     * @param capability such as 90; an architecture among the options replaces it
     */
    public static Result compile(String name, String source, List<String> options, int capability) {
        if (problem().isPresent()) {
            throw new DeviceException("Cannot compile " + name + ": "
                    + problem().orElseThrow() + ". A module from nvcc --ptx loads without NVRTC.");
        }
        if (source.indexOf(0) >= 0) {
            throw new IllegalArgumentException(name + " is not text. Pass a cubin or a fatbin to CudaDevice.load.");
        }
        if (source.lines().anyMatch(line -> line.startsWith(".version ")) && source.contains(".target")) {
            throw new IllegalArgumentException(name + " is PTX already. Pass it to CudaDevice.load.");
        }
        try (Arena arena = Arena.ofConfined()) {
            List<String> all = new ArrayList<>(options);
            if (options.stream()
                    .noneMatch(option -> option.startsWith("-arch") || option.startsWith("--gpu-architecture"))) {
                all.add("--gpu-architecture=" + architecture(arena, capability));
            }
            all.addAll(toolkitIncludes());
            MemorySegment list = arena.allocate(ValueLayout.ADDRESS, all.size());
            for (int k = 0; k < all.size(); k++) {
                list.setAtIndex(ValueLayout.ADDRESS, k, arena.allocateFrom(all.get(k)));
            }
            MemorySegment holder = arena.allocate(ValueLayout.ADDRESS);
            check(
                    "nvrtcCreateProgram",
                    Nvrtc.nvrtcCreateProgram(
                            holder,
                            arena.allocateFrom(source),
                            arena.allocateFrom(name),
                            0,
                            MemorySegment.NULL,
                            MemorySegment.NULL));
            try {
                MemorySegment program = holder.get(ValueLayout.ADDRESS, 0);
                int result = Nvrtc.nvrtcCompileProgram(program, all.size(), list);
                String log = text(output(arena, program, Nvrtc::nvrtcGetProgramLogSize, Nvrtc::nvrtcGetProgramLog))
                        .strip();
                if (result != 0) {
                    throw new CudaCompileException(name + " does not compile (" + describe(result) + "):\n" + log, log);
                }
                String ptx = text(output(arena, program, Nvrtc::nvrtcGetPTXSize, Nvrtc::nvrtcGetPTX));
                byte[] cubin = output(arena, program, Nvrtc::nvrtcGetCUBINSize, Nvrtc::nvrtcGetCUBIN);
                if (cubin.length == 0 && ptx.isBlank()) {
                    throw new IllegalArgumentException(
                            "With the options " + options + ", NVRTC makes neither PTX nor a cubin of " + name);
                }
                return new Result(
                        cubin.length == 0 ? ModuleImage.ofPtx(name, ptx) : ModuleImage.of(name, cubin, ptx), log);
            } finally {
                Nvrtc.nvrtcDestroyProgram(holder);
            }
        }
    }

    private static String architecture(Arena arena, int capability) {
        MemorySegment count = arena.allocate(ValueLayout.JAVA_INT);
        check("nvrtcGetNumSupportedArchs", Nvrtc.nvrtcGetNumSupportedArchs(count));
        MemorySegment supported = arena.allocate(ValueLayout.JAVA_INT, count.get(ValueLayout.JAVA_INT, 0));
        check("nvrtcGetSupportedArchs", Nvrtc.nvrtcGetSupportedArchs(supported));
        int best = Arrays.stream(supported.toArray(ValueLayout.JAVA_INT))
                .filter(each -> each <= capability)
                .max()
                .orElseThrow(() -> new DeviceException(
                        "This NVRTC no longer compiles for sm_" + capability + ". Name an older one in GATUN_NVRTC."));
        return (best == capability ? "sm_" : "compute_") + best;
    }

    /** NVRTC has no headers of its own, such as cuda_fp16.h. */
    private static List<String> toolkitIncludes() {
        List<String> roots = new ArrayList<>();
        TOOLKIT_VARIABLES.forEach(variable -> roots.add(System.getenv().getOrDefault(variable, "")));
        roots.addAll(USUAL_TOOLKITS);
        for (String root : roots) {
            for (String folder : List.of("include", "targets/x86_64-linux/include")) {
                File include = new File(root, folder);
                if (!root.isBlank() && new File(include, "cuda_fp16.h").isFile()) {
                    return List.of("--include-path=" + include, "--include-path=" + new File(include, "cccl"));
                }
            }
        }
        return List.of();
    }

    private static byte[] output(
            Arena arena,
            MemorySegment program,
            ToIntBiFunction<MemorySegment, MemorySegment> size,
            ToIntBiFunction<MemorySegment, MemorySegment> content) {
        MemorySegment count = arena.allocate(ValueLayout.JAVA_LONG);
        check("Reading NVRTC's output", size.applyAsInt(program, count));
        MemorySegment bytes = arena.allocate(count.get(ValueLayout.JAVA_LONG, 0));
        if (bytes.byteSize() > 0) {
            check("Reading NVRTC's output", content.applyAsInt(program, bytes));
        }
        return bytes.toArray(ValueLayout.JAVA_BYTE);
    }

    private static String text(byte[] bytes) {
        return SourceText.tidy(new String(bytes, StandardCharsets.UTF_8));
    }

    private static void check(String call, int result) {
        if (result != 0) {
            throw new DeviceException(call + " failed with " + describe(result));
        }
    }

    private static String describe(int result) {
        return Nvrtc.nvrtcGetErrorString(result).reinterpret(Integer.MAX_VALUE).getString(0);
    }
}
