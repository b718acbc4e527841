package dev.gatun.runtime.gpu;

import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.ir.Type;
import dev.gatun.runtime.backend.Step;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Kernels that copy memory. A queue uses them while an earlier kernel may yet fault, since the driver's own copy cannot be
 * skipped. Each moves the widest unit that both ends and the size allow, and is loaded when it is first needed.
 */
final class CopyKernels {
    private static final int[] UNITS = {16, 4, 1};
    private static final int TARGET_SLOT = Space.EXTENT_SLOTS;

    private final GpuContext context;
    private final ReentrantLock lock = new ReentrantLock();
    private final Map<Integer, GpuCode> loaded = new HashMap<>();

    CopyKernels(GpuContext context) {
        this.context = context;
    }

    void queue(Step copy, KernelStream kernels, GpuStream stream) {
        long[] slots = {copy.bytes() / unit(copy), 1, 1, copy.target(), copy.source()};
        kernels.launch(load(copy), slots, KernelStream.tag(copy.ticket(), true), stream);
    }

    GpuCode load(Step copy) {
        lock.lock();
        try {
            return loaded.computeIfAbsent(unit(copy), unit -> context.build(function(unit)));
        } finally {
            lock.unlock();
        }
    }

    void close() {
        loaded.values().forEach(GpuCode::release);
    }

    private static int unit(Step copy) {
        int k = 0;
        while ((copy.target() | copy.source() | copy.bytes()) % UNITS[k] != 0) {
            k++;
        }
        return UNITS[k];
    }

    static Function function(int unit) {
        Builder b = new Builder(new Function("copy" + unit, Space.LONG_LINE));
        Element element = unit == 1 ? Element.BYTE : Element.INT;
        int count = unit / element.bytes();
        Node first = b.op(Op.MUL, b.function().leaf(Op.INDEX, Type.I64, 0), count);
        Node[] values = new Node[count];
        for (int k = 0; k < count; k++) {
            values[k] =
                    b.load(element, b.function().leaf(Op.ADDRESS, Type.I64, TARGET_SLOT + 1), b.op(Op.ADD, first, k));
        }
        for (int k = 0; k < count; k++) {
            b.store(element, b.function().leaf(Op.ADDRESS, Type.I64, TARGET_SLOT), b.op(Op.ADD, first, k), values[k]);
        }
        return b.function();
    }
}
