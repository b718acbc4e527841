package dev.gatun.runtime.lanes;

import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * How a device makes its lanes.
 *
 * @param count the number of lanes, the caller's included
 * @param factory makes the threads, or is null for virtual threads
 */
public record LaneSettings(int count, @Nullable ThreadFactory factory) {}
