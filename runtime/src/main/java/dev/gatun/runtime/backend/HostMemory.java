package dev.gatun.runtime.backend;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** How much memory this process may use. Asking the JVM would need the module jdk.management, and take a while. */
public final class HostMemory {
    /** A container's limit, under each version of Linux's control groups. */
    private static final List<String> LIMITS =
            List.of("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes");

    private static final class Found {
        static final long CAPACITY = find();
    }

    private HostMemory() {}

    /** The machine's memory or its container's limit, or {@link Long#MAX_VALUE} if the system does not say. */
    public static long capacity() {
        return Found.CAPACITY;
    }

    /** The capacity, or else a guess from the JVM's limit on its heap, which by default is a quarter of it. */
    public static long likelyCapacity() {
        return capacity() != Long.MAX_VALUE
                ? capacity()
                : 4 * Math.min(Runtime.getRuntime().maxMemory(), Long.MAX_VALUE / 4);
    }

    private static long find() {
        long kibibytes = firstNumber("/proc/meminfo");
        long bytes = kibibytes == Long.MAX_VALUE ? kibibytes : kibibytes << 10;
        for (String limit : LIMITS) {
            bytes = Math.min(bytes, firstNumber(limit));
        }
        return bytes;
    }

    private static long firstNumber(String file) {
        try (BufferedReader reader = new BufferedReader(new FileReader(file, StandardCharsets.US_ASCII))) {
            return Long.parseLong(String.valueOf(reader.readLine()).replaceAll("\\D", ""));
        } catch (IOException | NumberFormatException _) {
            return Long.MAX_VALUE;
        }
    }
}
