package dev.gatun.lanes;

/**
 * A name for a part of the state, which lets the user of a saved image find it.
 *
 * @param name the name
 * @param offset where the part starts
 * @param bytes its size
 */
public record Symbol(String name, int offset, int bytes) {}
