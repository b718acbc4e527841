package dev.gatun.runtime.cuda;

import dev.gatun.bindings.cuda.Cuda;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.function.Consumer;

/** The driver's calls for graphs. */
final class GraphCalls {
    private static final List<String> FUNCTIONS = List.of(
            "cuStreamBeginCapture_v2",
            "cuStreamEndCapture",
            "cuGraphInstantiateWithFlags",
            "cuGraphLaunch",
            "cuGraphDestroy",
            "cuGraphExecDestroy");

    private static volatile boolean linked;

    private GraphCalls() {}

    /**
     * Returns an executable graph of what {@code work} queues on the stream that it is given. The capture is relaxed, which
     * lets a virtual thread end it on another carrier, and other threads go on with their own calls.
     */
    static MemorySegment capture(Context context, Consumer<MemorySegment> work) {
        MemorySegment stream = context.createStream();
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
                    work.accept(stream);
                } finally {
                    context.enter();
                    ended = Cuda.cuStreamEndCapture(stream, out);
                    graph = out.get(ValueLayout.ADDRESS, 0);
                }
                Driver.check("cuStreamEndCapture", ended);
                context.enter();
                Driver.check("cuGraphInstantiate", Cuda.cuGraphInstantiateWithFlags(out, graph, 0));
                return out.get(ValueLayout.ADDRESS, 0);
            } finally {
                if (graph.address() != 0 && context.tryEnter()) {
                    Context.warn("cuGraphDestroy", Cuda.cuGraphDestroy(graph));
                }
            }
        } finally {
            context.destroyStream(stream);
        }
    }

    static void launch(Context context, MemorySegment graph, MemorySegment stream) {
        context.enter();
        Driver.check("cuGraphLaunch", Cuda.cuGraphLaunch(graph, stream));
    }

    static void destroy(Context context, MemorySegment graph) {
        if (context.tryEnter()) {
            Context.warn("cuGraphExecDestroy", Cuda.cuGraphExecDestroy(graph));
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
