import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gatun.Device;
import dev.gatun.DeviceException;
import dev.gatun.DeviceStream;
import dev.gatun.FloatArray;
import dev.gatun.cuda.CudaDevice;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Arrays;
import java.util.List;

/**
 * Calls cuBLAS on Gatun's arrays, between two Java kernels on one stream, without JNI and without a copy.
 *
 * <p>Usage: {@code gatun run examples/Cublas.java [LIBRARY]}, where LIBRARY is the path of libcublas if the system does not
 * find it.
 */
public class Cublas implements AutoCloseable {
    private static final int N = 512;
    private static final int NO_TRANSPOSE = 0;

    private final CudaDevice cuda;
    private final SymbolLookup library;
    private final MemorySegment handle;

    public static void main(String[] args) {
        try (Device device = Device.open("cuda");
                Cublas cublas = new Cublas(CudaDevice.of(device), find(args));
                DeviceStream stream = device.newStream()) {
            System.out.printf("device   %s%n", device.info());
            FloatArray a = device.floats((long) N * N);
            FloatArray b = device.floats((long) N * N);
            FloatArray c = device.floats((long) N * N);

            stream.forEach(N, N, (column, row) -> {
                a.set(row * N + column, left(row, column));
                b.set(row * N + column, right(row, column));
            });
            cublas.multiply(stream, a, b, c);
            stream.forEach(c.length(), i -> c.set(i, Math.max(0, c.get(i))));
            stream.sync();
            check(c.toArray());
        } catch (DeviceException e) {
            System.err.println(e.getMessage());
            System.exit(2);
        }
    }

    /** cuBLAS works in the context that is current when its handle is made. */
    private Cublas(CudaDevice cuda, SymbolLookup library) {
        this.cuda = cuda;
        this.library = library;
        MemorySegment out = Arena.ofAuto().allocate(ADDRESS);
        cuda.inContext(() -> call("cublasCreate_v2", out));
        handle = out.get(ADDRESS, 0);
    }

    /** Queues c = a b for matrices that are stored by rows. cuBLAS reads columns, so the factors change places. */
    private void multiply(DeviceStream stream, FloatArray a, FloatArray b, FloatArray c) {
        MemorySegment one = Arena.ofAuto().allocateFrom(JAVA_FLOAT, 1);
        MemorySegment zero = Arena.ofAuto().allocateFrom(JAVA_FLOAT, 0);
        // Naming the arrays keeps their memory until the product has run, even if they are closed sooner.
        cuda.enqueue(
                stream,
                nativeStream -> {
                    call("cublasSetStream_v2", handle, nativeStream);
                    call(
                            "cublasSgemm_v2",
                            handle,
                            NO_TRANSPOSE,
                            NO_TRANSPOSE,
                            N,
                            N,
                            N,
                            one,
                            pointer(b),
                            N,
                            pointer(a),
                            N,
                            zero,
                            pointer(c),
                            N);
                },
                a,
                b,
                c);
    }

    @Override
    public void close() {
        cuda.inContext(() -> call("cublasDestroy_v2", handle));
    }

    private static MemorySegment pointer(FloatArray array) {
        return MemorySegment.ofAddress(array.unsafeAddress());
    }

    /** Links at each call, for brevity. A real program keeps its handles, or has jextract write them. */
    private void call(String function, Object... arguments) {
        MemoryLayout[] types = Arrays.stream(arguments)
                .map(each -> each instanceof Integer ? JAVA_INT : ADDRESS)
                .toArray(MemoryLayout[]::new);
        MemorySegment address =
                library.find(function).orElseThrow(() -> new DeviceException("the library has no " + function));
        int status;
        try {
            status = (int) Linker.nativeLinker()
                    .downcallHandle(address, FunctionDescriptor.of(JAVA_INT, types))
                    .invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException("cannot call " + function, e);
        }
        if (status != 0) {
            throw new DeviceException(function + " failed with status " + status);
        }
    }

    private static SymbolLookup find(String[] args) {
        List<String> names = args.length > 0
                ? List.of(args)
                : List.of("libcublas.so.13", "libcublas.so.12", "cublas64_13.dll", "cublas64_12.dll");
        for (String name : names) {
            try {
                return SymbolLookup.libraryLookup(name, Arena.global());
            } catch (IllegalArgumentException absent) {
                // The next may be there.
            }
        }
        throw new DeviceException("cuBLAS cannot be loaded as " + String.join(" or ", names)
                + "\nusage: gatun run examples/Cublas.java [LIBRARY]");
    }

    /** The elements are small whole numbers, so every order of summing gives the same. */
    private static void check(float[] product) {
        for (int i = 0; i < product.length; i++) {
            float sum = 0;
            for (int k = 0; k < N; k++) {
                sum += left(i / N, k) * right(k, i % N);
            }
            if (product[i] != Math.max(0, sum)) {
                throw new AssertionError("the results differ at " + i);
            }
        }
        System.out.println("results  equal");
    }

    private static float left(int row, int column) {
        return (row + 2 * column) % 7 - 3;
    }

    private static float right(int row, int column) {
        return (3 * row + column) % 5 - 2;
    }
}
