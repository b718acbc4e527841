package dev.gatun.x86;

/**
 * Position-independent code with its constants. It is entered at its first byte, which must be at a multiple of 64.
 *
 * @param arenaBytes how much of a lane's arena the code uses
 */
@SuppressWarnings("ArrayRecordComponent") // Images are never compared.
public record Image(byte[] code, int arenaBytes) {}
