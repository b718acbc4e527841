package dev.gatun;

import dev.gatun.jit.Language;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.lift.Intrinsics;
import dev.gatun.jit.lift.Primitive;
import dev.gatun.runtime.backend.GroupItem;
import dev.gatun.runtime.backend.Groups;
import dev.gatun.runtime.launch.Allocation;
import dev.gatun.runtime.launch.ApiTypes;
import dev.gatun.runtime.launch.Launcher;
import dev.gatun.runtime.launch.Resource;
import dev.gatun.runtime.launch.Sink;
import dev.gatun.runtime.modes.StreamModes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Explains this package's types to the launch path and, through it, to the compiler. */
enum PublicTypes implements ApiTypes {
    INSTANCE;

    /** Built by the first compilation, so that opening a device does not wait for it. */
    private static final class Table {
        private static final Map<String, Primitive> ELEMENTS = Map.of("get", Primitive.LOAD, "set", Primitive.STORE);
        private static final Map<String, Primitive> BITS =
                Map.of("getBits", Primitive.LOAD, "setBits", Primitive.STORE);

        static final Intrinsics INTRINSICS = Intrinsics.standard()
                .withConstant(Constant.class)
                .withHostTypes(Device.class, DeviceStream.class, DeviceEvent.class, Recording.class)
                .withDeviceArray(ByteArray.class, Element.BYTE, ELEMENTS)
                .withDeviceArray(ShortArray.class, Element.SHORT, ELEMENTS)
                .withDeviceArray(IntArray.class, Element.INT, atomics(true))
                .withDeviceArray(LongArray.class, Element.LONG, atomics(true))
                .withDeviceArray(FloatArray.class, Element.FLOAT, atomics(true))
                .withDeviceArray(DoubleArray.class, Element.DOUBLE, atomics(true))
                .withDeviceArray(HalfArray.class, Element.SHORT, BITS)
                .withDeviceArray(BFloat16Array.class, Element.SHORT, BITS)
                .withApi(Atomics.class, atomics(false))
                .withApi(WorkItem.class, ofItem())
                .withApi(Unroll.class, Map.of("times", Primitive.UNROLL))
                .withApi(
                        TensorCores.class,
                        Map.of(
                                "present", Primitive.HAS_TENSOR_CORES,
                                "constant", Primitive.CONSTANT,
                                "canCopy", Primitive.CAN_COPY,
                                "copy", Primitive.COPY,
                                "commit", Primitive.COMMIT,
                                "await", Primitive.AWAIT,
                                "product", Primitive.PRODUCT))
                .withApi(Tile.class, Fragment.class)
                .withApi(Subgroup.class, Shuffles.class, Alignment.class, BFloat16.class, FloatMath.class)
                .withApi(Float4.class, Int4.class, Long2.class, Double2.class);

        private static Map<String, Primitive> atomics(boolean ofDeviceArray) {
            Map<String, Primitive> table = new HashMap<>(ofDeviceArray ? ELEMENTS : Map.of("fence", Primitive.FENCE));
            table.put(ofDeviceArray ? "atomicAdd" : "add", Primitive.ADD);
            table.put(ofDeviceArray ? "atomicMin" : "min", Primitive.MIN);
            table.put(ofDeviceArray ? "atomicMax" : "max", Primitive.MAX);
            table.put(ofDeviceArray ? "atomicAnd" : "and", Primitive.AND);
            table.put(ofDeviceArray ? "atomicOr" : "or", Primitive.OR);
            table.put(ofDeviceArray ? "atomicXor" : "xor", Primitive.XOR);
            table.put(ofDeviceArray ? "atomicExchange" : "exchange", Primitive.EXCHANGE);
            table.put(ofDeviceArray ? "atomicCompareAndExchange" : "compareAndExchange", Primitive.COMPARE_EXCHANGE);
            table.put("getAcquire", Primitive.ACQUIRE);
            table.put("setRelease", Primitive.RELEASE);
            return table;
        }

        private static Map<String, Primitive> ofItem() {
            Map<String, Primitive> table = new HashMap<>(Map.of(
                    "local", Primitive.LOCAL,
                    "group", Primitive.GROUP,
                    "groupCount", Primitive.GROUP_COUNT,
                    "size", Primitive.SIZE,
                    "members", Primitive.MEMBERS,
                    "vote", Primitive.BALLOT,
                    "exchange", Primitive.SHUFFLE,
                    "barrier", Primitive.BARRIER,
                    "sharedTile", Primitive.SHARED_TILE));
            for (String kind : List.of("Bytes", "Shorts", "Ints", "Longs", "Floats", "Doubles")) {
                table.put("shared" + kind, Primitive.SHARED);
            }
            return table;
        }
    }

    @Override
    public Language language(Space space) {
        // The JDK checks who calls trySetAccessible, and this is the module that users open their packages to.
        return new Language(kernelInterface(space), Table.INTRINSICS, member -> member.trySetAccessible());
    }

    @Override
    public @Nullable StreamModes modesOf(Object target) {
        Sink sink = ((LaunchTarget) target).sink();
        return sink == null ? launcherOf(target).modes() : sink.modes();
    }

    private static Class<?> kernelInterface(Space space) {
        return switch (space) {
            case LINE -> IndexKernel.class;
            case PLANE -> IndexKernel2D.class;
            case VOLUME -> IndexKernel3D.class;
            case LONG_LINE -> LongIndexKernel.class;
            case GRID -> GroupKernel.class;
        };
    }

    @Override
    public void call(Object body, GroupItem item) {
        ((GroupKernel) body).run(new WorkItem(item));
    }

    @Override
    public @Nullable Sink sinkOf(Object target) {
        return ((LaunchTarget) target).sink();
    }

    @Override
    public <D extends DeviceArray<?>> D borrow(
            Object device, Class<D> type, long address, long bytes, Resource lender) {
        ArrayType<D> kind = ArrayType.of(type);
        int each = kind.element().bytes();
        if (bytes % each != 0) {
            throw new IllegalArgumentException("A " + type.getSimpleName() + " cannot cover " + bytes
                    + " bytes, since each element takes " + each);
        }
        return kind.around(
                (Device) device,
                launcherOf(device).allocator().borrow(type, kind.element(), address, bytes / each, lender));
    }

    @Override
    public <D extends DeviceArray<?>> D wrapForCall(Object device, Class<D> type, Object javaArray) {
        ArrayType<D> kind = ArrayType.of(type);
        return kind.around(
                (Device) device, launcherOf(device).allocator().wrapForCall(type, kind.element(), javaArray));
    }

    @Override
    public Groups groupsOf(Object grid) {
        return ((Grid) grid).groups();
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
