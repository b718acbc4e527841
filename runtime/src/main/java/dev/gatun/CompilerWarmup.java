package dev.gatun;

import dev.gatun.jit.Arguments;
import dev.gatun.jit.Kernel;
import dev.gatun.jit.Variant;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.ir.Space;
import dev.gatun.runtime.backend.Provider;
import dev.gatun.runtime.threads.Background;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Compiles a tiny kernel in the background while a driver starts.
 *
 * <p>Most of a process's first compilation is loading and linking the compiler's classes. A GPU driver takes some
 * tenths of a second to start, which hides that.
 */
final class CompilerWarmup implements Runnable {
    private static final AtomicBoolean STARTED = new AtomicBoolean();
    private static final int ITEMS = 4;

    private final Consumer<Function> emitter;

    CompilerWarmup(Consumer<Function> emitter) {
        this.emitter = emitter;
    }

    /** Does nothing after the first call. */
    static void start(Provider provider) {
        if (!STARTED.getAndSet(true)) {
            Background.start("gatun-compiler-warmup", new CompilerWarmup(provider::warmEmitter));
        }
    }

    @Override
    public void run() {
        try (Device jvm =
                Device.open("jvm", DeviceOptions.defaults().withLanes(1).withoutStore())) {
            float[] x = new float[ITEMS];
            FloatArray y = jvm.floats(x);
            float scale = x.length;
            IndexKernel body = i -> y.set(i, scale * x[i] + y.get(i));

            Kernel kernel = Kernel.lift(body, Setting.of(Space.LINE), PublicTypes.INSTANCE.language(Space.LINE));
            Arguments arguments = kernel.newArguments();
            if (arguments.read(body)) {
                for (int k = 0; k < kernel.arrays().size(); k++) {
                    arguments.bind(k, 0, ITEMS);
                }
                arguments.analyse(ITEMS, 1, 1);
                Variant variant = kernel.specialise(arguments.proven(), arguments.objects());
                emitter.accept(variant.function());
            }
            jvm.forEach(ITEMS, body);
        }
    }
}
