package dev.gatun.pauli;

import dev.gatun.LongArray;
import dev.gatun.collectives.CollectiveException;
import dev.gatun.collectives.Communicator;
import java.util.Arrays;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One partition's dealings with the others.
 *
 * <p>Every message starts with the sender's state. A partition that fails sends one last message that says so, which stands in for
 * whatever the others are waiting for, and they all stop on reading it. All work ends with a message, so there always is one to stand in for.
 */
final class Team {
    private static final long WELL = 0;
    private static final long FAILED = 1;

    private final Communicator communicator;
    private final boolean apart;

    /** @param apart whether the partitions are in different processes, which may have been given different inputs */
    Team(Communicator communicator, boolean apart) {
        this.communicator = communicator;
        this.apart = apart;
    }

    static long[] join(long first, long... rest) {
        long[] all = new long[1 + rest.length];
        all[0] = first;
        System.arraycopy(rest, 0, all, 1, rest.length);
        return all;
    }

    static long most(long[][] parts, int at) {
        long most = Long.MIN_VALUE;
        for (long[] part : parts) most = Math.max(most, part[at]);
        return most;
    }

    static long[] sums(long[][] parts) {
        long[] sums = new long[parts[0].length];
        for (long[] part : parts) {
            for (int k = 0; k < sums.length; k++) sums[k] += part[k];
        }
        return sums;
    }

    int rank() {
        return communicator.rank();
    }

    int size() {
        return communicator.size();
    }

    int ranksOnNode() {
        return communicator.ranksOnNode();
    }

    boolean isApart() {
        return apart;
    }

    /** Whether this partition runs on the thread that called. */
    boolean isCallers() {
        return apart || rank() == 0;
    }

    /** Returns every partition's numbers. */
    long[][] agree(long... mine) {
        long[][] all = communicator.allGather(join(WELL, mine));
        for (int rank = 0; rank < all.length; rank++) {
            long state = all[rank][0];
            all[rank] = Arrays.copyOfRange(all[rank], 1, all[rank].length);
            if (state != WELL) throw Failure.decode(rank, all[rank]);
        }
        return all;
    }

    /** Throws on every rank unless all have the same fingerprint of some things, which the message names. */
    void requireSame(String things, LongSupplier fingerprint) {
        if (!apart) return;
        long[][] all = agree(things.hashCode(), fingerprint.getAsLong());
        for (int rank = 1; rank < all.length; rank++) {
            if (Arrays.equals(all[0], all[rank])) continue;
            boolean alike = all[0].length == all[rank].length && all[0][0] == all[rank][0];
            throw new IllegalArgumentException(
                    "Ranks 0 and " + rank + (alike ? " have different " + things : " made different calls"));
        }
    }

    boolean exchange(int peer, @Nullable LongArray send, @Nullable LongArray receive) {
        return communicator.exchange(peer, send, receive);
    }

    /**
     * Runs work that all partitions run. If it throws on any, all throw a {@link Failure} for the lowest of those.
     *
     * @param gates says how many this partition has applied
     */
    <T> T run(Supplier<T> work, IntSupplier gates) {
        try {
            T result = work.get();
            agree();
            return result;
        } catch (Failure | CollectiveException told) {
            throw told;
        } catch (RuntimeException | Error thrown) {
            Failure own = new Failure(rank(), gates.getAsInt(), thrown, true);
            long[][] all = communicator.allGather(join(FAILED, own.encode()));
            for (int rank = 0; rank < rank(); rank++) {
                if (all[rank][0] != WELL)
                    throw Failure.decode(rank, Arrays.copyOfRange(all[rank], 1, all[rank].length));
            }
            throw own;
        }
    }

    void leave() {
        communicator.close();
    }
}
