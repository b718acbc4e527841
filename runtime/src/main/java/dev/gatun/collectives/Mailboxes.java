package dev.gatun.collectives;

import dev.gatun.DeviceArray;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** The transport between threads: a queue of messages for each ordered pair of ranks. */
final class Mailboxes implements Transport {
    /** Ranks mostly arrive together, and waking a parked thread takes about as long as this. */
    private static final long SPIN_NANOS = 30_000;

    private record Offer(@Nullable DeviceArray<?> array) {}

    /** The receiver has finished with the array on offer. */
    private record Receipt() {}

    private record Farewell() {}

    private final int rank;
    private final int size;
    private final List<BlockingQueue<Object>> queues;

    private Mailboxes(int rank, int size, List<BlockingQueue<Object>> queues) {
        this.rank = rank;
        this.size = size;
        this.queues = queues;
    }

    static List<Transport> connect(int size) {
        List<BlockingQueue<Object>> queues = new ArrayList<>();
        for (int k = 0; k < size * size; k++) queues.add(new LinkedBlockingQueue<>());
        List<Transport> ends = new ArrayList<>();
        for (int rank = 0; rank < size; rank++) ends.add(new Mailboxes(rank, size, queues));
        return ends;
    }

    @Override
    public long[][] allGather(long[] values) {
        long[][] all = new long[size][];
        for (int peer = 0; peer < size; peer++) post(peer, values.clone());
        for (int peer = 0; peer < size; peer++) all[peer] = take(peer, long[].class);
        return all;
    }

    @Override
    public boolean exchange(int peer, @Nullable DeviceArray<?> send, @Nullable DeviceArray<?> receive) {
        post(peer, new Offer(send));
        DeviceArray<?> sent = take(peer, Offer.class).array();
        try {
            if (sent == null || receive == null) return false;
            copy(sent, receive);
            return true;
        } finally {
            post(peer, new Receipt());
            take(peer, Receipt.class);
        }
    }

    @Override
    public void close() {
        for (int peer = 0; peer < size; peer++) post(peer, new Farewell());
    }

    @SuppressWarnings("unchecked") // The copy compares the classes.
    private static <A> void copy(DeviceArray<?> from, DeviceArray<A> to) {
        to.copyFrom((DeviceArray<A>) from);
    }

    private void post(int peer, Object message) {
        queues.get(rank * size + peer).add(message);
    }

    private <T> T take(int peer, Class<T> expected) {
        BlockingQueue<Object> queue = queues.get(peer * size + rank);
        Object message = await(queue);
        if (expected.isInstance(message)) return expected.cast(message);
        // Others may be waiting for what this rank would have sent next.
        close();
        if (message instanceof Farewell) {
            queue.add(message);
            throw new CollectiveException("Rank " + peer + " left while rank " + rank + " waited for it");
        }
        throw new CollectiveException("Ranks " + rank + " and " + peer + " made different calls");
    }

    private static Object await(BlockingQueue<Object> queue) {
        for (long start = System.nanoTime(); queue.isEmpty() && System.nanoTime() - start < SPIN_NANOS; ) {
            Thread.onSpinWait();
        }
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return queue.take();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) Thread.currentThread().interrupt();
        }
    }
}
