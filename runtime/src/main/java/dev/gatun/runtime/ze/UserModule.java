package dev.gatun.runtime.ze;

import dev.gatun.jit.spirv.Features;
import dev.gatun.runtime.gpu.ForeignKernel;
import dev.gatun.runtime.gpu.LoadedModule;
import dev.gatun.runtime.image.SpirvImage;
import dev.gatun.runtime.image.Symbol;
import dev.gatun.runtime.launch.Resource;
import dev.gatun.runtime.trace.Trace;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;

/** A user's SPIR-V, built for one device. It is closed when neither it nor any of its kernels is reachable. */
public final class UserModule {
    private final ZeGpu gpu;
    private final SpirvImage image;
    private final Program program;
    private final LoadedModule loaded;
    private final ReentrantLock lock = new ReentrantLock();
    private final Map<String, UserKernel> made = new HashMap<>();

    private UserModule(ZeGpu gpu, SpirvImage image, List<String> flags) {
        this.gpu = gpu;
        this.image = image;
        String line = (Program.LARGE_ARRAYS_FLAG + " " + String.join(" ", flags)).strip();
        program = Program.ofSpirv(gpu.context(), image.bytes(), line, "The module is " + image.origin() + ".\n");
        loaded = new LoadedModule(this, gpu, image.origin(), program::destroy);
    }

    public static UserModule load(ZeGpu gpu, SpirvImage image, List<String> flags) {
        // The compiler's own message would only name a capability's number.
        Features features = gpu.hardware().features();
        if (image.needsDoubles() && !features.doubles()) {
            throw new IllegalArgumentException(
                    image.origin() + " uses double, and " + gpu.device() + " has no double precision");
        }
        if (image.needsLongAtomics() && !features.longAtomics()) {
            throw new IllegalArgumentException(
                    image.origin() + " uses 64-bit atomics, and " + gpu.device() + " has none");
        }
        Trace.Compile event = Trace.compile();
        UserModule module = gpu.whileOpen(() -> new UserModule(gpu, image, flags));
        if (event != null) {
            event.finish(gpu.device().name(), image.origin(), "load");
        }
        return module;
    }

    public ZeGpu gpu() {
        return gpu;
    }

    public List<String> kernels() {
        return List.copyOf(image.kernels().keySet());
    }

    public String log() {
        return program.log();
    }

    /** The kernels that a name may mean, of which there is at least one. */
    public List<ForeignKernel> find(String name) {
        Resource used = loaded.use();
        lock.lock();
        try {
            List<ForeignKernel> found = new ArrayList<>();
            for (Symbol symbol : Symbol.matching(name, image.kernels().keySet())) {
                SpirvImage.Kernel declared =
                        Objects.requireNonNull(image.kernels().get(symbol.symbol()));
                found.add(made.computeIfAbsent(
                        symbol.symbol(), text -> new UserKernel(this, symbol, declared, program.kernel(text))));
            }
            if (found.isEmpty()) {
                throw new IllegalArgumentException(
                        this + " has no kernel " + name + ". It has " + String.join(", ", kernels()));
            }
            return found;
        } finally {
            lock.unlock();
            used.endUse();
            Reference.reachabilityFence(this);
        }
    }

    public void close() {
        loaded.closeLater();
    }

    @Override
    public String toString() {
        return image.origin();
    }

    Resource use() {
        return loaded.use();
    }
}
