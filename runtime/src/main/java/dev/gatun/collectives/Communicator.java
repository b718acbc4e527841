package dev.gatun.collectives;

import dev.gatun.Device;
import dev.gatun.DeviceArray;
import dev.gatun.DeviceOptions;
import dev.gatun.runtime.mpi.Job;
import dev.gatun.runtime.mpi.World;
import java.time.Duration;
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
    private final Node node;
    private final AtomicBoolean closed = new AtomicBoolean();

    private Communicator(int rank, int size, Transport transport, Node node) {
        this.node = node;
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
            int rank = group.size();
            group.add(new Communicator(rank, ranks, transport, new Node(rank, ranks, ranks)));
        }
        return List.copyOf(group);
    }

    /** {@return whether a launcher of MPI, such as {@code mpirun} or {@code srun}, started this process} It is false if {@code GATUN_MPI} is {@code off}. */
    public static boolean isLaunched() {
        return Job.ofThisProcess().isLaunched();
    }

    /**
     * Starts MPI, and returns this process's rank of the job. It loads the library of Open MPI or of MPICH's kin, whichever suits the launcher,
     * or the file that the environment variable {@code GATUN_MPI} names. Every rank must {@linkplain #close close} its communicator before it
     * exits.
     *
     * @param timeout how long any one call waits for other ranks
     * @return the communicator
     * @throws CollectiveException if there is no such library, or it does not start
     * @throws IllegalArgumentException if the timeout is not positive
     * @throws IllegalStateException if it has been called before
     */
    public static Communicator mpi(Duration timeout) {
        if (!timeout.isPositive()) throw new IllegalArgumentException("A timeout must be positive, not " + timeout);
        World world = MpiTransport.translating(() -> World.start(Job.ofThisProcess(), timeout));
        Transport transport = new MpiTransport(world);
        return new Communicator(world.rank(), world.size(), transport, Node.find(world.rank(), transport));
    }

    /** {@return this rank's number, from 0} */
    public int rank() {
        return rank;
    }

    /** {@return the number of ranks} */
    public int size() {
        return size;
    }

    /** {@return the number of ranks on this rank's machine, itself included} */
    public int ranksOnNode() {
        return node.size();
    }

    /** {@return the default options of a device, with this rank's share of the processors that it may use as the number of lanes} */
    public DeviceOptions deviceOptions() {
        return DeviceOptions.defaults()
                .withLanes(node.lanes(Runtime.getRuntime().availableProcessors()));
    }

    /** {@return the {@linkplain #deviceName(String) name for this rank} of the kind of device that {@link Device#best()} would open} */
    public String deviceName() {
        String chosen = System.getenv().getOrDefault("GATUN_DEVICE", "").strip();
        return deviceName(chosen.isEmpty() ? Device.list().getFirst().name().replace(":0", "") : chosen);
    }

    /**
     * {@return the name of a device for this rank} The ranks on a machine take its GPUs of one kind in turn.
     *
     * @param kind {@code cuda} or {@code ze}; any other name, such as {@code cpu} or {@code cuda:1}, is returned as it is
     */
    public String deviceName(String kind) {
        if (!kind.equals("cuda") && !kind.equals("ze")) return kind;
        long count = Device.list().stream()
                .filter(device -> device.name().startsWith(kind + ":"))
                .count();
        return kind + ":" + node.rank() % Math.max(1, count);
    }

    /**
     * Gives every rank the numbers of every rank.
     *
     * @param values this rank's numbers; the ranks may give different counts, of under 2 GiB in all
     * @return new arrays with each rank's numbers, in order of rank
     * @throws CollectiveException if a rank has left or makes another call, or the timeout passes
     * @throws IllegalStateException if this communicator is closed
     */
    public long[][] allGather(long... values) {
        requireOpen();
        return transport.allGather(Objects.requireNonNull(values, "values"));
    }

    /**
     * Sends an array of any size to a rank that makes the same call, and receives that rank's. Within a process the elements go from device to
     * device. Wait for the streams that use the arrays first. A rank that has nothing to give, or no room, still takes part with
     * null, so that its peer does not wait for ever.
     *
     * @param peer another rank
     * @param send the array to send, or null
     * @param receive an array of the class and length that the peer sends, or null to discard that
     * @return whether {@code receive} was written, which needs both it and the peer's {@code send}
     * @throws IllegalArgumentException if the peer is no other rank, or sends another class or length
     * @throws CollectiveException if the peer has left or makes another call, or the timeout passes
     * @throws IllegalStateException if this communicator or an array is closed
     */
    public boolean exchange(int peer, @Nullable DeviceArray<?> send, @Nullable DeviceArray<?> receive) {
        requireOpen();
        if (peer == rank || peer < 0 || peer >= size) {
            throw new IllegalArgumentException("Rank " + rank + " of " + size + " cannot exchange with rank " + peer);
        }
        return transport.exchange(peer, send, receive);
    }

    /**
     * Leaves the group. Calls of other ranks that wait for this one then throw. Closing twice does nothing.
     *
     * <p>Under MPI it waits until all ranks have left. If a call has timed out or MPI has failed, it aborts the job instead, which <strong>ends
     * this process</strong> and the others with the status 1.
     */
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
