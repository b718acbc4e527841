package dev.gatun.compile;

import dev.gatun.Device;
import dev.gatun.runtime.launch.Watcher;
import dev.gatun.runtime.launch.Watchers;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reports how the kernels that a program launches compile for a {@link Target}.
 *
 * <p>The launches still run, on their own device, which may be of any kind. Before each, its kernel is compiled as a
 * device of the target's kind would compile it for that launch's arguments. If such a device would refuse the kernel, the
 * launch throws {@link dev.gatun.KernelCompileException}, even on {@code jvm}.
 *
 * <p>Each piece of code is reported once. One lambda has several if its launches capture objects of different classes,
 * or if their arguments rule out different checks. A launch without items has none.
 */
public final class Inspector implements AutoCloseable {
    private final Watcher watcher;

    private Inspector(@Nullable Device device, Target target, Consumer<? super KernelReport> listener) {
        watcher = new Reporter(device, Objects.requireNonNull(target, "target"), listener);
        Watchers.add(watcher);
    }

    /**
     * Runs some work, and reports the kernels that any thread launches on one device meanwhile.
     *
     * @param device the device that the work uses
     * @param target what to compile for
     * @param work launches the kernels; what it throws is passed on
     * @return the reports, in the order of their first launches; empty if nothing was launched on the device
     * @throws dev.gatun.KernelCompileException if the work lets a refusal out
     */
    public static List<KernelReport> inspect(Device device, Target target, Runnable work) {
        List<KernelReport> reports = new CopyOnWriteArrayList<>();
        try (var _ = new Inspector(Objects.requireNonNull(device, "device"), target, reports::add)) {
            work.run();
        }
        return List.copyOf(reports);
    }

    /**
     * Starts to report the kernels that are launched on any device of this process.
     *
     * @param target what to compile for
     * @param listener is called by the launching thread before the kernel runs, and so perhaps by several threads at once;
     *     what it throws ends that launch
     * @return the inspector, which reports until it is closed
     */
    public static Inspector watchAll(Target target, Consumer<? super KernelReport> listener) {
        return new Inspector(null, target, Objects.requireNonNull(listener, "listener"));
    }

    /** Stops reporting the launches that begin from now on. Closing again does nothing. */
    @Override
    public void close() {
        Watchers.remove(watcher);
    }
}
