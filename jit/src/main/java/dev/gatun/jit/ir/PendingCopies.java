package dev.gatun.jit.ir;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** An interpreted item's asynchronous copies. Each arrives as late as it may, so that a missing wait shows. */
final class PendingCopies {
    private static final int BYTES = 16;

    private final Deque<Map<Long, byte[]>> batches = new ArrayDeque<>();
    private Map<Long, byte[]> open = new HashMap<>();

    void start(Memory global, long source, long target, int count) {
        if (source % BYTES != 0 || target % BYTES != 0) throw new AssertionError("a copy is not aligned");
        byte[] bytes = new byte[BYTES];
        for (int k = 0; k < count; k++) bytes[k] = (byte) global.load(Element.BYTE, source + k);
        open.put(target, bytes);
    }

    void commit() {
        batches.add(open);
        open = new HashMap<>();
    }

    void await(Memory shared, int pending) {
        while (batches.size() > pending) {
            batches.pop().forEach((target, bytes) -> {
                for (int k = 0; k < BYTES; k++) shared.store(Element.BYTE, target + k, bytes[k]);
            });
        }
    }
}
