package dev.gatun;

import dev.gatun.jit.Kernel;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.lift.Intrinsics;
import dev.gatun.runtime.backend.GroupItem;
import dev.gatun.runtime.launch.Allocation;
import dev.gatun.runtime.launch.ApiTypes;
import dev.gatun.runtime.launch.Launcher;
import org.jspecify.annotations.Nullable;

/** Explains this package's types to the launch path and, through it, to the compiler. */
enum PublicTypes implements ApiTypes {
    INSTANCE;

    /** Built by the first compilation, so that opening a device does not wait for it. */
    private static final class Table {
        static final Intrinsics INTRINSICS = Intrinsics.standard()
                .withConstant(Constant.class)
                .withDeviceArray(ByteArray.class, Element.BYTE)
                .withDeviceArray(ShortArray.class, Element.SHORT)
                .withDeviceArray(IntArray.class, Element.INT)
                .withDeviceArray(LongArray.class, Element.LONG)
                .withDeviceArray(FloatArray.class, Element.FLOAT)
                .withDeviceArray(DoubleArray.class, Element.DOUBLE);
    }

    @Override
    public Kernel lift(Object body, Space space) {
        // The JDK checks who calls trySetAccessible, and this is the module that users open their packages to.
        return Kernel.lift(body, kernelInterface(space), space, Table.INTRINSICS, member -> member.trySetAccessible());
    }

    private static Class<?> kernelInterface(Space space) {
        return switch (space) {
            case LINE -> IndexKernel.class;
            case PLANE -> IndexKernel2D.class;
            case VOLUME -> IndexKernel3D.class;
            case LONG_LINE -> LongIndexKernel.class;
            case GRID -> throw new IllegalArgumentException("a grid has no index kernel");
        };
    }

    @Override
    public void call(Object body, GroupItem item) {
        ((GroupKernel) body).run(new WorkItem(item));
    }

    @Override
    public Launcher launcherOf(Object device) {
        return ((Device) device).launcher();
    }

    @Override
    public @Nullable Allocation allocationOf(Object value) {
        return value instanceof DeviceArray<?> array ? array.allocation() : null;
    }
}
