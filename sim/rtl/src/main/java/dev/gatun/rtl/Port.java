package dev.gatun.rtl;

/**
 * A port of a design's top module.
 *
 * @param name its name
 * @param direction which way it carries values
 * @param width its number of bits
 */
public record Port(String name, Direction direction, int width) {
    /** Which way a port carries values. */
    public enum Direction {
        /** Into the design. */
        INPUT,
        /** Out of it. */
        OUTPUT,
        /** Both ways. Its value is the OR of what is set and what the design drives. */
        INOUT
    }
}
