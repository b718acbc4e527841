package dev.gatun.runtime.cuda;

import dev.gatun.bindings.cuda.Cuda;
import dev.gatun.runtime.gpu.GpuContext;
import dev.gatun.runtime.gpu.GpuStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.function.Consumer;

/** A {@code CUgraphExec}. */
final class CudaGraph implements GpuContext.Graph {
    private static final List<String> FUNCTIONS = List.of(
            "cuStreamBeginCapture_v2",
            "cuStreamEndCapture",
            "cuGraphInstantiateWithFlags",
            "cuGraphLaunch",
            "cuGraphDestroy",
            "cuGraphExecDestroy");

    private static volatile boolean linked;

    private final Context context;
    private final MemorySegment handle;

    private CudaGraph(Context context, MemorySegment handle) {
        this.context = context;
        this.handle = handle;
    }

    /** The capture is relaxed, which lets a virtual thread end it on another carrier, and other threads go on with their calls. */
    static CudaGraph capture(Context context, Consumer<GpuStream> work) {
        GpuStream capturing = context.newStream();
        MemorySegment stream = capturing.handle();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(ValueLayout.ADDRESS);
            int mode = Cuda.CU_STREAM_CAPTURE_MODE_RELAXED();
            link();
            context.enter();
            Driver.check("cuStreamBeginCapture", Cuda.cuStreamBeginCapture_v2(stream, mode));
            int ended;
            MemorySegment graph = MemorySegment.NULL;
            try {
                try {
                    work.accept(capturing);
                } finally {
                    context.enter();
                    ended = Cuda.cuStreamEndCapture(stream, out);
                    graph = out.get(ValueLayout.ADDRESS, 0);
                }
                Driver.check("cuStreamEndCapture", ended);
                context.enter();
                Driver.check("cuGraphInstantiate", Cuda.cuGraphInstantiateWithFlags(out, graph, 0));
                return new CudaGraph(context, out.get(ValueLayout.ADDRESS, 0));
            } finally {
                if (graph.address() != 0 && context.tryEnter()) {
                    Context.warn("cuGraphDestroy", Cuda.cuGraphDestroy(graph));
                }
            }
        } finally {
            capturing.destroy();
        }
    }

    @Override
    public void queue(GpuStream stream) {
        MemorySegment target = stream.handle();
        context.enter();
        Driver.check("cuGraphLaunch", Cuda.cuGraphLaunch(handle, target));
    }

    @Override
    public void destroy() {
        if (context.tryEnter()) {
            Context.warn("cuGraphExecDestroy", Cuda.cuGraphExecDestroy(handle));
        }
    }

    /** See {@link Driver#link}. Few programs record, so these wait for the first that does. */
    private static void link() {
        if (!linked) {
            FUNCTIONS.forEach(Driver::require);
            linked = true;
        }
    }
}
