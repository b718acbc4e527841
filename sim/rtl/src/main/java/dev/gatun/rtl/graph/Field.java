package dev.gatun.rtl.graph;

/** So many bits of an operand, from one place in it to another in the result. */
public record Field(int from, int width, int to) {}
