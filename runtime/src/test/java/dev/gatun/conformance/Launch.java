package dev.gatun.conformance;

import dev.gatun.Device;
import dev.gatun.IndexKernel;
import dev.gatun.IndexKernel2D;
import dev.gatun.IndexKernel3D;
import dev.gatun.LongIndexKernel;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** A kernel with its range, which can be launched on a device or called as plain Java, one item at a time. */
public record Launch(Object kernel, int items, Consumer<Device> onDevice, IntConsumer item) {
    public static Launch of(int n, IndexKernel kernel) {
        return new Launch(kernel, n, device -> device.forEach(n, kernel), kernel::run);
    }

    public static Launch of(int w, int h, IndexKernel2D kernel) {
        return new Launch(kernel, w * h, device -> device.forEach(w, h, kernel), i -> kernel.run(i % w, i / w));
    }

    public static Launch of(int w, int h, int d, IndexKernel3D kernel) {
        IntConsumer item = i -> kernel.run(i % w, i / w % h, i / w / h);
        return new Launch(kernel, w * h * d, device -> device.forEach(w, h, d, kernel), item);
    }

    public static Launch ofLong(int n, LongIndexKernel kernel) {
        return new Launch(kernel, n, device -> device.forEachLong(n, kernel), kernel::run);
    }
}
