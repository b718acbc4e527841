package dev.gatun.collectives;

import dev.gatun.DeviceArray;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One rank's end of a group of ranks. All ranks make the same calls in the same order, and each call waits for the ranks that it
 * involves. An interrupt does not end a wait, and stays set. One thread at a time may use a communicator.
 *
 * {@snippet :
 * long total = 0;
 * for (long[] part : communicator.allGather(myCount)) total += part[0];
 * communicator.exchange(communicator.rank() ^ 1, outgoing, incoming);
 * }
 */
public final class Communicator implements AutoCloseable {
    private static final int MOST_IN_PROCESS = 256;

    private final int rank;
    private final int size;
    private final Transport transport;
    private final AtomicBoolean closed = new AtomicBoolean();

    private Communicator(int rank, int size, Transport transport) {
        this.rank = rank;
        this.size = size;
        this.transport = transport;
    }

    /**
     * {@return the communicators of a new group whose ranks are threads of this process, in order of rank}
     *
     * @param ranks from 1 to 256
     * @throws IllegalArgumentException if the number is out of range
     */
    public static List<Communicator> inProcess(int ranks) {
        if (ranks < 1 || ranks > MOST_IN_PROCESS) {
            throw new IllegalArgumentException("A process has 1 to " + MOST_IN_PROCESS + " ranks, not " + ranks);
        }
        List<Communicator> group = new ArrayList<>();
        for (Transport transport : Mailboxes.connect(ranks)) {
            group.add(new Communicator(group.size(), ranks, transport));
        }
        return List.copyOf(group);
    }

    /** {@return this rank's number, from 0} */
    public int rank() {
        return rank;
    }

    /** {@return the number of ranks} */
    public int size() {
        return size;
    }

    /**
     * Gives every rank the numbers of every rank.
     *
     * @param values this rank's numbers; the ranks may give different counts
     * @return new arrays with each rank's numbers, in order of rank
     * @throws CollectiveException if a rank has left, or makes another call
     * @throws IllegalStateException if this communicator is closed
     */
    public long[][] allGather(long... values) {
        requireOpen();
        return transport.allGather(Objects.requireNonNull(values, "values"));
    }

    /**
     * Sends an array to a rank that makes the same call, and receives that rank's. Within a process the elements go from device to
     * device. Wait for the streams that use the arrays first. A rank that has nothing to give, or no room, still takes part with
     * null, so that its peer does not wait for ever.
     *
     * @param peer another rank
     * @param send the array to send, or null
     * @param receive an array of the class and length that the peer sends, or null to discard that
     * @return whether {@code receive} was written, which needs both it and the peer's {@code send}
     * @throws IllegalArgumentException if the peer is no other rank, or sends another class or length
     * @throws CollectiveException if the peer has left, or makes another call
     * @throws IllegalStateException if this communicator or an array is closed
     */
    public boolean exchange(int peer, @Nullable DeviceArray<?> send, @Nullable DeviceArray<?> receive) {
        requireOpen();
        if (peer == rank || peer < 0 || peer >= size) {
            throw new IllegalArgumentException("Rank " + rank + " of " + size + " cannot exchange with rank " + peer);
        }
        return transport.exchange(peer, send, receive);
    }

    /** Leaves the group. Calls of other ranks that wait for this one then throw. Closing twice does nothing. */
    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            transport.close();
        }
    }

    /** {@return text such as {@code rank 1 of 4}} */
    @Override
    public String toString() {
        return "rank " + rank + " of " + size;
    }

    private void requireOpen() {
        if (closed.get()) {
            throw new IllegalStateException("The communicator of " + this + " is closed");
        }
    }
}
