package dev.gatun.collectives;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A rank's place among those on its machine.
 *
 * @param sharers how many of them, itself included, may run on any of its processors
 */
record Node(int rank, int size, int sharers) {
    /** All ranks call this. */
    static Node find(int rank, Transport transport) {
        long[] allowed = allowedProcessors().toLongArray();
        long[] mine = Arrays.copyOf(allowed, allowed.length + 1);
        byte[] name = read("/proc/sys/kernel/hostname").getBytes(StandardCharsets.UTF_8);
        mine[allowed.length] = UUID.nameUUIDFromBytes(name).getLeastSignificantBits();
        return among(rank, transport.allGather(mine));
    }

    /** @param all for each rank, a bit for each processor that it may use, and then a hash of its machine's name */
    static Node among(int rank, long[][] all) {
        int before = 0;
        int size = 0;
        int sharers = 0;
        for (int other = 0; other < all.length; other++) {
            if (all[other][all[other].length - 1] != all[rank][all[rank].length - 1]) continue;
            size++;
            if (other < rank) before++;
            if (all[rank].length == 1 || processors(all[other]).intersects(processors(all[rank]))) sharers++;
        }
        return new Node(before, size, sharers);
    }

    /** The processors of this rank's share, which is at least one. */
    int lanes(int processors) {
        return Math.max(1, processors / sharers);
    }

    private static BitSet processors(long[] message) {
        return BitSet.valueOf(Arrays.copyOf(message, message.length - 1));
    }

    private static BitSet allowedProcessors() {
        BitSet allowed = new BitSet();
        Matcher list = Pattern.compile("Cpus_allowed_list:\\s*([\\d,-]+)").matcher(read("/proc/self/status"));
        for (String range : list.find() ? list.group(1).split(",", -1) : new String[0]) {
            String[] ends = range.split("-", -1);
            allowed.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
        }
        return allowed;
    }

    /** Without /proc all ranks seem to share one machine, which errs towards too few lanes. */
    private static String read(String file) {
        try {
            return Files.readString(Path.of(file));
        } catch (IOException e) {
            return "";
        }
    }
}
