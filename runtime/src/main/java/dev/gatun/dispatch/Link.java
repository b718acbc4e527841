package dev.gatun.dispatch;

import java.util.List;

/**
 * The measured cost of lending an array to a device for one call: making room there, copying one way, and freeing the room.
 * A Java array on {@code cpu} or {@code jvm} is used in place, which costs little.
 *
 * @param home where the array is: a device's name, or {@link #JAVA}
 * @param device the name of the device that runs the call
 * @param output whether the call writes the array, so that the copy leads back home
 * @param samples the times that were measured, by ascending size
 */
public record Link(String home, String device, boolean output, List<Sample> samples) {
    /** The home of a Java array. */
    public static final String JAVA = "java";

    /**
     * The median time at one size.
     *
     * @param bytes the array's size
     * @param nanos the time
     */
    public record Sample(long bytes, double nanos) {}

    /**
     * Checks the samples.
     *
     * @throws IllegalArgumentException unless there are two or more, with ascending sizes and finite, positive times
     */
    public Link {
        samples = List.copyOf(samples);
        boolean sound = samples.size() >= 2;
        long before = 0;
        for (Sample sample : samples) {
            sound &= sample.bytes() > before && sample.nanos() > 0 && sample.nanos() <= Double.MAX_VALUE;
            before = sample.bytes();
        }
        if (!sound) {
            throw new IllegalArgumentException("No link has the samples " + samples);
        }
    }

    /**
     * {@return the expected time: latency + bytes / bandwidth, with the two that fit the samples around this size}
     *
     * @param bytes the array's size
     */
    public double nanos(long bytes) {
        int upper = 1;
        while (upper < samples.size() - 1 && samples.get(upper).bytes() < bytes) {
            upper++;
        }
        Sample low = samples.get(upper - 1);
        Sample high = samples.get(upper);
        double slope = Math.max(0, high.nanos() - low.nanos()) / (high.bytes() - low.bytes());
        return low.nanos() + slope * Math.max(0, bytes - low.bytes());
    }
}
