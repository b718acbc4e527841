import dev.gatun.Device;
import dev.gatun.DeviceException;
import dev.gatun.DeviceStream;
import dev.gatun.FloatArray;
import dev.gatun.Grid;
import dev.gatun.bind.SharedBytes;
import dev.gatun.cuda.CudaDevice;
import dev.gatun.cuda.CudaModule;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Launches a kernel that was written in CUDA C++, on one stream with Java kernels.
 *
 * <p>Usage: {@code gatun run examples/ExistingKernel.java examples/smooth.cu}, which needs NVRTC. The file may also be what
 * {@code nvcc --ptx}, {@code --cubin} or {@code --fatbin} makes of it.
 */
public class ExistingKernel {
    private static final int N = 1_000_003;
    private static final int GROUP = 256;

    /** {@code struct Window}. */
    record Window(int radius, float weight) {}

    interface Filters {
        /** {@code smooth<<<grid, block, bytes, stream>>>(n, window, in, out)}. */
        void smooth(
                DeviceStream stream,
                Grid grid,
                @SharedBytes int bytes,
                int n,
                Window window,
                FloatArray in,
                FloatArray out);
    }

    public static void main(String[] args) {
        if (args.length != 1) {
            exit("usage: gatun run examples/ExistingKernel.java examples/smooth.cu");
        }
        Path file = Path.of(args[0]);
        try (Device device = Device.open("cuda")) {
            CudaDevice cuda = CudaDevice.of(device);
            CudaModule module = args[0].endsWith(".cu") ? cuda.compile(file) : cuda.load(file);
            Filters filters = module.bind(Filters.class);
            System.out.printf("device     %s%n", device.info());
            System.out.printf("kernel     %s%n", module.function("smooth"));
            System.out.printf(
                    "occupancy  %.0f%%%n", 100 * module.function("smooth").occupancy(GROUP, 0));
            run(device, filters);
        } catch (IOException e) {
            exit("cannot read " + file + ": " + e);
        } catch (DeviceException | IllegalArgumentException e) {
            exit(e.getMessage());
        }
    }

    private static void run(Device device, Filters filters) {
        Window window = new Window(4, 1f / 9);
        int bytes = (GROUP + 2 * window.radius()) * Float.BYTES;
        FloatArray signal = device.floats(N);
        FloatArray smoothed = device.floats(N);
        try (DeviceStream stream = device.newStream()) {
            stream.forEach(N, i -> signal.set(i, sample(i)));
            filters.smooth(stream, Grid.covering(N, GROUP), bytes, N, window, signal, smoothed);
            stream.sync();
        }

        float[] result = smoothed.toArray();
        for (int i = 0; i < N; i++) {
            float sum = 0;
            for (int at = Math.max(0, i - window.radius()); at <= Math.min(N - 1, i + window.radius()); at++) {
                sum += sample(at);
            }
            if (result[i] != sum * window.weight()) {
                throw new AssertionError("the results differ at " + i);
            }
        }
        System.out.println("results    equal");
    }

    private static float sample(int i) {
        return i % 17;
    }

    private static void exit(String message) {
        System.err.println(message);
        System.exit(2);
    }
}
