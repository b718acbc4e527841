package dev.gatun.runtime.cuda;

import dev.gatun.DeviceArray;
import dev.gatun.bindings.CudaLibrary;
import dev.gatun.bindings.cuda.Cuda;
import dev.gatun.runtime.gpu.LoadedModule;
import dev.gatun.runtime.image.ModuleImage;
import dev.gatun.runtime.image.Parameter;
import dev.gatun.runtime.image.Symbol;
import dev.gatun.runtime.launch.Resource;
import dev.gatun.runtime.trace.Trace;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A module that Gatun did not make. It is closed when neither it nor any of its functions is reachable. */
public final class ForeignModule {
    private final CudaGpu gpu;
    private final String origin;
    private final Map<String, List<Parameter>> declared;
    private final Set<String> variables;
    private final MemorySegment handle;
    private final LoadedModule loaded;
    private final Set<String> kernels = new TreeSet<>();
    private final Map<String, ForeignFunction> functions = new ConcurrentHashMap<>();

    private ForeignModule(CudaGpu gpu, ModuleImage image) {
        this.gpu = gpu;
        origin = image.origin();
        declared = image.kernels();
        variables = image.variables();
        Context context = gpu.context();
        MemorySegment module = context.loadModule(image.bytes(), "The module is " + origin + ".\n");
        handle = module;
        loaded = new LoadedModule(this, gpu, origin, () -> context.unloadModule(module));
        try {
            kernels.addAll(listKernels());
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    public static ForeignModule load(CudaGpu gpu, ModuleImage image) {
        Trace.Compile event = Trace.compile();
        ForeignModule module = gpu.whileOpen(() -> new ForeignModule(gpu, image));
        if (event != null) {
            event.finish(gpu.device().name(), image.origin(), "load");
        }
        return module;
    }

    public CudaGpu gpu() {
        return gpu;
    }

    public List<String> kernels() {
        return List.copyOf(kernels);
    }

    public MemorySegment handle() {
        return whileOpen(() -> handle);
    }

    /** The kernels that a name may mean, of which there is at least one. */
    public List<ForeignFunction> find(String name) {
        return whileOpen(() -> {
            List<Symbol> symbols = Symbol.matching(name, kernels);
            List<ForeignFunction> found = new ArrayList<>();
            // An older driver does not list what a compressed fatbin has, but finds it by its symbol.
            for (Symbol symbol : symbols.isEmpty() ? List.of(Symbol.of(name)) : symbols) {
                ForeignFunction function = function(symbol);
                if (function != null) {
                    found.add(function);
                }
            }
            if (found.isEmpty()) {
                throw absent("kernel", name, kernels);
            }
            return found;
        });
    }

    /** An array over a variable, which keeps the module loaded. */
    public <D extends DeviceArray<?>> D variable(String name, Class<D> type) {
        return whileOpen(() -> {
            List<Symbol> symbols = Symbol.matching(name, variables);
            if (symbols.size() > 1) {
                throw new IllegalArgumentException(name + " may be any of " + symbols + " in " + origin);
            }
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment text = arena.allocateFrom(
                        symbols.isEmpty() ? name : symbols.getFirst().symbol());
                long[] place = Queries.pairUnless(
                        Cuda.CUDA_ERROR_NOT_FOUND(),
                        gpu.context(),
                        "cuModuleGetGlobal_v2",
                        (address, bytes) -> Cuda.cuModuleGetGlobal_v2(address, bytes, handle, text));
                if (place == null) {
                    throw absent("variable", name, variables);
                }
                return gpu.types().borrow(gpu.device(), type, place[0], place[1], loaded);
            }
        });
    }

    /** Does not wait: the module is unloaded after the work that uses it. */
    public void close() {
        loaded.closeLater();
    }

    @Override
    public String toString() {
        return origin;
    }

    /** Begins a use, which the caller ends. */
    Resource use() {
        return loaded.use();
    }

    <T> T whileOpen(Supplier<T> work) {
        Resource used = use();
        try {
            gpu.context().enter();
            return work.get();
        } finally {
            used.endUse();
            Reference.reachabilityFence(this);
        }
    }

    private IllegalArgumentException absent(String what, String name, Set<String> symbols) {
        List<String> known =
                symbols.stream().map(symbol -> Symbol.of(symbol).toString()).toList();
        return new IllegalArgumentException(origin + " has no " + what + " " + name
                + (known.isEmpty() ? "" : ". It has " + String.join(", ", known)));
    }

    private @Nullable ForeignFunction function(Symbol symbol) {
        ForeignFunction known = functions.get(symbol.symbol());
        if (known != null) {
            return known;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocateFrom(symbol.symbol());
            long[] found = Queries.pairUnless(
                    Cuda.CUDA_ERROR_NOT_FOUND(),
                    gpu.context(),
                    "cuModuleGetFunction",
                    (out, _) -> Cuda.cuModuleGetFunction(out, handle, text));
            if (found == null) {
                return null;
            }
            MemorySegment kernel = MemorySegment.ofAddress(found[0]);
            functions.putIfAbsent(
                    symbol.symbol(), new ForeignFunction(this, symbol, kernel, parameters(symbol, kernel)));
            return functions.get(symbol.symbol());
        }
    }

    /** Null if nothing tells. The driver's sizes count, since it is the driver that reads the arguments. */
    private @Nullable List<Parameter> parameters(Symbol symbol, MemorySegment function) {
        List<Parameter> read = declared.get(symbol.symbol());
        if (!CudaLibrary.provides("cuFuncGetParamInfo")) {
            return read == null ? null : symbol.refine(read);
        }
        List<Parameter> parameters = new ArrayList<>();
        while (true) {
            int k = parameters.size();
            long[] place = Queries.pairUnless(
                    Cuda.CUDA_ERROR_INVALID_VALUE(),
                    gpu.context(),
                    "cuFuncGetParamInfo",
                    (offset, size) -> Cuda.cuFuncGetParamInfo(function, k, offset, size));
            if (place == null) {
                return symbol.refine(parameters);
            }
            boolean agrees = read != null && k < read.size() && read.get(k).bytes() == place[1];
            parameters.add(agrees ? Objects.requireNonNull(read).get(k) : Parameter.ofSize((int) place[1]));
        }
    }

    /** The driver knows from 12.4 on, also for a compressed fatbin. */
    private Set<String> listKernels() {
        if (!declared.isEmpty() || !CudaLibrary.provides("cuModuleEnumerateFunctions")) {
            return declared.keySet();
        }
        Context context = gpu.context();
        int count =
                Queries.integer(context, "cuModuleGetFunctionCount", out -> Cuda.cuModuleGetFunctionCount(out, handle));
        Set<String> symbols = new HashSet<>();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment handles = arena.allocate(ValueLayout.ADDRESS, count);
            if (count > 0) {
                Queries.integer(
                        context,
                        "cuModuleEnumerateFunctions",
                        _ -> Cuda.cuModuleEnumerateFunctions(handles, count, handle));
            }
            for (int k = 0; k < count; k++) {
                MemorySegment function = handles.getAtIndex(ValueLayout.ADDRESS, k);
                long name = Queries.pair(context, "cuFuncGetName", (out, _) -> Cuda.cuFuncGetName(out, function))[0];
                symbols.add(MemorySegment.ofAddress(name)
                        .reinterpret(Integer.MAX_VALUE)
                        .getString(0));
            }
        }
        return symbols;
    }
}
