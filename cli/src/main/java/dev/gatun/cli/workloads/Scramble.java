package dev.gatun.cli.workloads;

import dev.gatun.IntArray;
import dev.gatun.dispatch.ElementType;
import dev.gatun.dispatch.Operation;
import java.util.List;

/** A hash of each index, which integer arithmetic limits. Its argument is the hashes. */
final class Scramble {
    private static final int ROUNDS = 32;

    private Scramble() {}

    static Operation.Builder operation() {
        return Operation.named("scramble", ElementType.INT)
                .writes(IntArray.class)
                .inputs(extents -> List.of((Object) new int[Samples.length(extents)]))
                .reference(call -> Samples.tabulate((int) call.extent(0), Scramble::hash))
                .implementation("plain", (device, call) -> {
                    IntArray hashes = call.get(0, IntArray.class);
                    device.forEach(call.extent(0), i -> hashes.set(i, hash(i)));
                });
    }

    private static int hash(int index) {
        int h = index;
        for (int round = 0; round < ROUNDS; round++) {
            h = Integer.rotateLeft(h * 0x2c1b3c6d, 13) ^ (h >>> 15) ^ round;
        }
        return h;
    }
}
