package dev.gatun.cuda;

import dev.gatun.DeviceArray;
import dev.gatun.DeviceStream;
import dev.gatun.Grid;
import dev.gatun.LaunchTarget;
import dev.gatun.bind.Aligned;
import dev.gatun.bind.KernelName;
import dev.gatun.bind.SharedBytes;
import dev.gatun.runtime.cuda.ForeignFunction;
import dev.gatun.runtime.cuda.ForeignModule;
import dev.gatun.runtime.stub.Binder;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;

/**
 * Kernels that were written in CUDA C++ or PTX, loaded on one device. It is thread-safe.
 *
 * {@snippet :
 * interface Blas {
 *     // __global__ void saxpy(int n, float a, const float* x, float* y)
 *     void saxpy(DeviceStream stream, Grid grid, int n, float a, FloatArray x, FloatArray y);
 * }
 *
 * try (CudaModule module = CudaDevice.of(device).load(Path.of("blas.ptx"))) {
 *     Blas blas = module.bind(Blas.class);
 *     blas.saxpy(stream, Grid.covering(n, 256), n, 2f, x, y);
 *     stream.sync();
 * }
 * }
 *
 * <p>Nothing checks such a kernel's accesses. One that faults usually {@linkplain dev.gatun.DeviceLostException loses the GPU}.
 * A module is closed with its device, or some time after it, its functions and its stubs have become unreachable.
 */
public final class CudaModule implements AutoCloseable {
    private final ForeignModule module;
    private final String log;

    CudaModule(ForeignModule module, String log) {
        this.module = module;
        this.log = log;
    }

    /**
     * Implements an interface with stubs that launch this module's kernels, and allocate nothing.
     *
     * <p>Each abstract method is {@code void}, and launches the kernel that has its name or its {@link KernelName}. Among
     * overloads and the instances of a template, that is the one that the arguments fit. The parameters are, in order:
     *
     * <ol>
     *   <li>a {@link DeviceStream} or a {@link LaunchTarget} to queue on; without one, a call waits for its kernel;
     *   <li>the {@link Grid}, whose groups are CUDA's blocks;
     *   <li>if it is wanted, an {@code int} that is marked {@link SharedBytes};
     *   <li>the kernel's arguments.
     * </ol>
     *
     * <table class="striped">
     *   <caption>Arguments</caption>
     *   <tr><th>Java</th><th>CUDA C++</th></tr>
     *   <tr><td>{@code boolean}, {@code byte}, {@code short}, {@code char}, {@code int}, {@code long}</td>
     *       <td>an integer or enum of that size; a {@code long} may be a raw pointer, and a {@code short} a {@code __half}</td></tr>
     *   <tr><td>{@code float}, {@code double}</td><td>the same</td></tr>
     *   <tr><td>a {@link DeviceArray}</td><td>a pointer to its elements; null is the null pointer</td></tr>
     *   <tr><td>a {@link MemorySegment} from {@link dev.gatun.Device#allocatePinned}</td><td>a pointer to the host's memory</td></tr>
     *   <tr><td>a record of any of these</td><td>a struct with the same members in order; see {@link Aligned}</td></tr>
     * </table>
     *
     * <p>The number and the sizes of the parameters are always checked. PTX also tells integers, floating-point numbers and
     * structs apart, and a mangled name tells what a pointer points to. Nothing tells a struct's members.
     *
     * <p>A stub throws what a launch of a lambda does for a closed or another device's array or stream, and {@link
     * IllegalArgumentException} for a grid or shared bytes past the kernel's limits. In a named module, the interface and its
     * records are public in an exported package, or their package is open to {@code dev.gatun.runtime}.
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

    /**
     * {@return a kernel, for its attributes, its occupancy, or launches whose arguments are not known in advance}
     *
     * @param name its symbol, or its name in C++, from which namespaces and a template's arguments may be left out: {@code
     *     _ZN4blas5scaleIfEEvPT_}, {@code blas::scale<float>} or {@code scale}
     * @throws IllegalArgumentException if no kernel or several have that name, with a list
     * @throws IllegalStateException if this module is closed
     */
    public CudaFunction function(String name) {
        List<ForeignFunction> found = module.find(Objects.requireNonNull(name, "name"));
        if (found.size() > 1) {
            throw new IllegalArgumentException(name + " may be any of "
                    + found.stream().map(ForeignFunction::symbol).toList() + " in " + module);
        }
        return new CudaFunction(found.getFirst(), module.gpu());
    }

    /**
     * {@return an array over a {@code __device__} or {@code __constant__} variable} It starts with the variable's value, and the
     * module stays loaded until it is closed. Write a constant only while no kernel of this module is running.
     *
     * @param <D> the kind of array
     * @param name the variable's symbol, or its name in C++, from which namespaces may be left out
     * @param type the class of the array, such as {@code FloatArray.class}
     * @throws IllegalArgumentException if no variable or several have that name, or its size or address does not suit the elements
     * @throws IllegalStateException if this module is closed
     */
    public <D extends DeviceArray<?>> D global(String name, Class<D> type) {
        return module.variable(Objects.requireNonNull(name, "name"), type);
    }

    /** {@return the symbols of the kernels, sorted; before CUDA 12.4, a compressed fatbin's are missing} */
    public List<String> kernels() {
        return module.kernels();
    }

    /** {@return NVRTC's warnings if it compiled this module, or an empty string} */
    public String log() {
        return log;
    }

    /**
     * {@return the {@code CUmodule}, which is valid while this module is open and reachable}
     *
     * @throws IllegalStateException if this module is closed
     */
    public MemorySegment handle() {
        return module.handle();
    }

    /**
     * Closes this module without waiting. It is unloaded after the launches that have been queued, and the recordings that
     * use it. Closing it again does nothing.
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
