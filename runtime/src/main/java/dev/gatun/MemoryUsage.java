package dev.gatun;

/**
 * The memory of one {@link Device}'s arrays at one moment, in bytes. Slices and arrays that wrap other memory do not count.
 *
 * @param arrays how many arrays have memory: those that are open, and closed ones that some work still uses
 * @param used the sum of their sizes
 * @param peak the most that {@code used} has been
 * @param cached what the device keeps of closed arrays for later ones, and {@link Device#trimMemory} would give back
 * @param reserved what the device has taken for arrays from the driver or the system: the used, its rounding, and the cached
 * @param capacity the size of the GPU's memory; for {@code cpu} and {@code jvm} that of the machine's or the container's, or
 *     {@link Long#MAX_VALUE} if the system does not say
 */
public record MemoryUsage(long arrays, long used, long peak, long cached, long reserved, long capacity) {}
