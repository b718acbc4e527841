package dev.gatun.compile;

/**
 * A kernel that could not be compiled or loaded.
 *
 * @param kernel the kernel's name
 * @param device the device's name
 * @param exception what a launch that runs would throw
 */
public record CompileFailure(String kernel, String device, RuntimeException exception) {}
