package dev.gatun.collectives;

import dev.gatun.DeviceArray;
import org.jspecify.annotations.Nullable;

/** What carries a {@link Communicator}'s calls, whose arguments are already checked. */
interface Transport {
    long[][] allGather(long[] values);

    boolean exchange(int peer, @Nullable DeviceArray<?> send, @Nullable DeviceArray<?> receive);

    void close();
}
