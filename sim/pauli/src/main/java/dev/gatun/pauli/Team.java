package dev.gatun.pauli;

import dev.gatun.LongArray;
import dev.gatun.collectives.CollectiveException;
import dev.gatun.collectives.Communicator;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One partition's dealings with the others.
 *
 * <p>Every message starts with the sender's state. A partition that fails sends one last message that says so, which stands in for
 * whatever the others are waiting for, and they all stop on reading it. All work ends with a message, so there always is one to stand in for.
 */
final class Team {
    private static final long WELL = -1;

    /** Another partition has failed, and this one stops for that alone. */
    static final class PeerFailed extends RuntimeException {
        PeerFailed() {
            super(null, null, false, false);
        }
    }

    private final Communicator communicator;

    Team(Communicator communicator) {
        this.communicator = communicator;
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

    /** Returns every partition's numbers. */
    long[][] agree(long... mine) {
        long[][] all = communicator.allGather(join(WELL, mine));
        for (int rank = 0; rank < all.length; rank++) {
            if (all[rank][0] != WELL) throw new PeerFailed();
            all[rank] = Arrays.copyOfRange(all[rank], 1, all[rank].length);
        }
        return all;
    }

    boolean exchange(int peer, @Nullable LongArray send, @Nullable LongArray receive) {
        return communicator.exchange(peer, send, receive);
    }

    /** Runs work that all partitions run. If it throws on one, it throws on all. */
    <T> T run(Supplier<T> work) {
        T result;
        try {
            result = work.get();
        } catch (PeerFailed | CollectiveException told) {
            throw told;
        } catch (RuntimeException | Error failure) {
            communicator.allGather(WELL + 1);
            throw failure;
        }
        agree();
        return result;
    }

    void leave() {
        communicator.close();
    }
}
