package dev.gatun.ze;

import dev.gatun.runtime.stub.Binder;
import dev.gatun.runtime.ze.UserModule;
import java.util.List;

/**
 * Kernels that came as SPIR-V, built for one device. It is thread-safe.
 *
 * {@snippet :
 * interface Blas {
 *     // kernel void saxpy(int n, float a, global const float* x, global float* y)
 *     void saxpy(DeviceStream stream, Grid grid, int n, float a, FloatArray x, FloatArray y);
 * }
 *
 * try (ZeModule module = ZeDevice.of(device).load(Path.of("blas.spv"))) {
 *     module.bind(Blas.class).saxpy(stream, Grid.covering(n, 256), n, 2f, x, y);
 *     stream.sync();
 * }
 * }
 *
 * <p>Nothing checks such a kernel's accesses. One that faults may {@linkplain dev.gatun.DeviceLostException lose the GPU}. A module
 * is closed with its device, or some time after it and its stubs have become unreachable.
 */
public final class ZeModule implements AutoCloseable {
    private final UserModule module;

    ZeModule(UserModule module) {
        this.module = module;
    }

    /**
     * Implements an interface with stubs that launch this module's kernels, as {@link dev.gatun.cuda.CudaModule#bind} does. A
     * method takes a {@link dev.gatun.DeviceStream} unless it is to wait, then the {@link dev.gatun.Grid}, whose groups are
     * work-groups, and then the kernel's arguments.
     *
     * <table class="striped">
     *   <caption>Arguments</caption>
     *   <tr><th>Java</th><th>OpenCL C</th></tr>
     *   <tr><td>a primitive</td><td>a number of that size and sort</td></tr>
     *   <tr><td>a {@link dev.gatun.DeviceArray}, or null</td><td>a {@code global} or {@code constant} pointer to its elements</td></tr>
     *   <tr><td>a segment from this GPU's {@link dev.gatun.Device#allocatePinned}</td><td>such a pointer to the host's memory</td></tr>
     *   <tr><td>an {@code int}</td><td>a {@code local} pointer to that many bytes for each group</td></tr>
     *   <tr><td>a record, such as {@link dev.gatun.Float4}</td><td>a struct with the same members in order, or a vector</td></tr>
     * </table>
     *
     * <p>The number, sizes and sorts of the parameters are checked, and what each pointer points to, but not a struct's members.
     * There is no {@link dev.gatun.bind.SharedBytes}, and no way to pass an image. A stub throws {@link IllegalArgumentException} for
     * a grid or local memory past the kernel's limits, or a group size other than one that the kernel requires.
     *
     * @param <T> the interface
     * @param type its class
     * @return a thread-safe object that works until this module is closed
     * @throws IllegalArgumentException if a method has no kernel or does not match it, naming both
     * @throws IllegalStateException if this module is closed
     */
    public <T> T bind(Class<T> type) {
        return Binder.bind(module::find, type);
    }

    /** {@return the names of the kernels, sorted} */
    public List<String> kernels() {
        return module.kernels();
    }

    /** {@return the warnings of the driver's compiler, or an empty string} */
    public String log() {
        return module.log();
    }

    /**
     * Closes this module without waiting. It is unloaded after the launches that have been queued, and the recordings that use it.
     * Closing it again does nothing.
     */
    @Override
    public void close() {
        module.close();
    }

    /** {@return where it came from, and its device} */
    @Override
    public String toString() {
        return module + " on " + module.gpu().device();
    }
}
