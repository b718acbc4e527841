package dev.gatun.dispatch;

/**
 * Where a {@link Router} runs a call.
 *
 * @param device the device's name, or {@link Measurement#REFERENCE}
 * @param implementation the implementation's name, or {@link Measurement#REFERENCE}
 */
public record Route(String device, String implementation) {}
