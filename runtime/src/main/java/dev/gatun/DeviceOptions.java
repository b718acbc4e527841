package dev.gatun;

import dev.gatun.runtime.lanes.LaneSettings;
import dev.gatun.runtime.store.DiskStore;
import dev.gatun.runtime.store.Store;
import dev.gatun.x86.Isa;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Immutable settings for opening a device.
 *
 * <p>The devices {@code cpu} and {@code jvm} spread a launch over <em>lanes</em>. The first lane is the thread that
 * launches. The others are threads of the device, which start when there is work and end after two idle seconds. A GPU
 * uses up to eight lanes to copy large Java arrays.
 *
 * {@snippet :
 * DeviceOptions options = DeviceOptions.defaults().withLanes(4).withThreadFactory(Thread.ofPlatform().daemon().factory());
 * try (Device device = Device.open("cpu", options)) {
 *     device.forEach(n, i -> y[i] += a * x[i]);
 * }
 * }
 */
public final class DeviceOptions {
    /** More than any machine has processors, and few enough that a launch can look at each. */
    private static final int MAX_LANES = 4096;

    private static final String CACHE_VARIABLE = "GATUN_MEMORY_CACHE";

    private final LaneSettings lanes;

    private final @Nullable InstructionSet instructionSet;

    /** Negative if it has not been set. */
    private final long cacheBytes;

    /** Null if it has not been set. */
    private final @Nullable Store store;

    private DeviceOptions(
            LaneSettings lanes, @Nullable InstructionSet instructionSet, long cacheBytes, @Nullable Store store) {
        this.store = store;
        this.cacheBytes = cacheBytes;
        this.instructionSet = instructionSet;
        this.lanes = lanes;
    }

    /** {@return one lane for each available processor, on virtual threads} */
    public static DeviceOptions defaults() {
        return new DeviceOptions(new LaneSettings(Runtime.getRuntime().availableProcessors(), null), null, -1, null);
    }

    /**
     * {@return these options with another number of lanes}
     *
     * @param count the most threads that work on one launch, its caller included; with 1 the device starts no thread
     * @throws IllegalArgumentException if the count is not between 1 and 4096
     */
    public DeviceOptions withLanes(int count) {
        if (count < 1 || count > MAX_LANES) {
            throw new IllegalArgumentException("The number of lanes must be from 1 to " + MAX_LANES + ", not " + count);
        }
        return new DeviceOptions(new LaneSettings(count, lanes.factory()), instructionSet, cacheBytes, store);
    }

    /**
     * {@return these options with another source of threads for the lanes}
     *
     * @param factory makes unstarted threads; if it throws or returns null, launches go on with fewer lanes
     */
    public DeviceOptions withThreadFactory(ThreadFactory factory) {
        return new DeviceOptions(
                new LaneSettings(lanes.count(), Objects.requireNonNull(factory, "factory")),
                instructionSet,
                cacheBytes,
                store);
    }

    /**
     * {@return these options with the instruction set that {@code cpu} must use}
     *
     * <p>Without this option, {@code cpu} uses the one that the environment variable {@code GATUN_CPU} names, as {@code
     * avx2} or {@code avx512}, or else the widest that the machine has. Any other value of the variable is an {@link
     * IllegalArgumentException} when {@code cpu} is opened or listed. On a machine without the chosen set, {@code cpu} is
     * not available. Other devices ignore the choice.
     *
     * @param set the instructions to compile kernels to
     */
    public DeviceOptions withInstructionSet(InstructionSet set) {
        return new DeviceOptions(lanes, Objects.requireNonNull(set, "set"), cacheBytes, store);
    }

    /**
     * {@return these options with another limit on the memory that the device keeps of closed arrays, for later ones}
     *
     * <p>Without this option, the limit is the number in the environment variable {@code GATUN_MEMORY_CACHE}, or else an
     * eighth of a GPU's memory and 256 MiB on other devices. With 0, each array has an allocation of exactly its size, as
     * tools such as compute-sanitizer need.
     *
     * @param bytes the limit
     * @throws IllegalArgumentException if the limit is negative
     */
    public DeviceOptions withMemoryCache(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("The limit on the memory cache must not be negative: " + bytes);
        }
        return new DeviceOptions(lanes, instructionSet, bytes, store);
    }

    /**
     * {@return these options with another folder in which compiled kernels and tuners' picks are kept, up to 512 MiB}
     *
     * <p>Without this option, the device uses the {@linkplain dev.gatun.compile.CompileStore#standard() standard store}. A
     * folder that other users can write to is not used. Nothing that goes wrong with a store is an error: it is logged, and
     * the kernel is compiled.
     *
     * @param folder it is made when it is first needed
     */
    public DeviceOptions withStore(Path folder) {
        return withStore(folder, DiskStore.USUAL_LIMIT);
    }

    /**
     * {@return these options with another store, as for {@link #withStore(Path)}, and another limit on its size}
     *
     * @param folder it is made when it is first needed
     * @param limit the bytes past which the least recently used entries are removed
     * @throws IllegalArgumentException if the limit is negative
     */
    public DeviceOptions withStore(Path folder, long limit) {
        return new DeviceOptions(lanes, instructionSet, cacheBytes, DiskStore.in(folder, DiskStore.checkLimit(limit)));
    }

    /** {@return these options without a store, so that the device reads and writes no file} */
    public DeviceOptions withoutStore() {
        return new DeviceOptions(lanes, instructionSet, cacheBytes, Store.NONE);
    }

    Store store() {
        return store != null ? store : Objects.requireNonNullElse(DiskStore.standard(), Store.NONE);
    }

    /** Returns a negative number if the choice is the back end's. */
    long cacheBytes() {
        String text = cacheBytes >= 0 ? null : System.getenv(CACHE_VARIABLE);
        if (text == null || text.isBlank()) {
            return cacheBytes;
        }
        if (!text.strip().matches("[0-9]{1,18}")) {
            throw new IllegalArgumentException(CACHE_VARIABLE + ": \"" + text + "\" is not a number of bytes");
        }
        return Long.parseLong(text.strip());
    }

    @Nullable
    Isa isa() {
        return instructionSet == null ? null : instructionSet.isa();
    }

    LaneSettings lanes() {
        return lanes;
    }
}
