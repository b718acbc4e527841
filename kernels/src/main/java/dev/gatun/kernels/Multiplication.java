package dev.gatun.kernels;

import dev.gatun.BFloat16Array;
import dev.gatun.Constant;
import dev.gatun.Device;
import dev.gatun.HalfArray;
import dev.gatun.LaunchTarget;
import dev.gatun.tune.Tunable;
import dev.gatun.tune.TuningKey;

/**
 * One matrix product, and its candidates. Without tensor cores each element is one chain of fused multiply-adds in the order of the
 * inner index, whatever the blocks are, so the bits are the same on every device.
 */
record Multiplication<T>(Factor<T> a, Factor<T> b, int depth, Column<T> c, Constant<Boolean> accumulates) {
    private static final Tunable<Multiplication<?>> TUNABLE = Tunable.<Multiplication<?>>builder(
                    "multiply",
                    call -> TuningKey.ofSizes(call.rows(), call.columns(), call.depth)
                            .with(call.a.column().array())
                            .with(call.a.innerIsNear().get())
                            .with(call.b.innerIsNear().get()))
            .sweep(
                    "tensor cores",
                    TensorProduct.SIZES,
                    (device, call, size) -> call.usesTensorCores(device) && size.suits(device, call),
                    (target, call, size) -> TensorProduct.run(target, call, size))
            .sweep(
                    "blocks",
                    BlockProduct.SIZES,
                    (device, call, size) -> device.isGpu() && !call.usesTensorCores(device) && size.suits(device, call),
                    (target, call, size) -> BlockProduct.run(target, call, size))
            .sweep(
                    "panels",
                    PanelProduct.SIZES,
                    (device, _, size) -> size.suits(device),
                    (target, call, size) -> PanelProduct.run(target, call, size))
            .measureOnRequest()
            .build();

    int rows() {
        return a.extent();
    }

    int columns() {
        return b.extent();
    }

    void run(LaunchTarget target) {
        if (c.length() == 0) return;
        if (depth > 0) TUNABLE.run(target, this);
        else if (!accumulates.get())
            target.forEachLong(c.length(), i -> c.set(i, c.kind().nearest(0)));
    }

    /** What an element's sum starts from. */
    T initial(int row, int column) {
        return accumulates.get() && row < rows() && column < columns()
                ? c.get((long) row * columns() + column)
                : c.kind().nearest(0);
    }

    /** Whether there are enough blocks of a size for a large GPU. */
    boolean fills(int blockRows, int blockColumns) {
        return (long) Math.ceilDiv(rows(), blockRows) * Math.ceilDiv(columns(), blockColumns) >= 100;
    }

    private boolean usesTensorCores(Device device) {
        return device.hasTensorCores()
                && (a.column().array() instanceof HalfArray || a.column().array() instanceof BFloat16Array);
    }
}
