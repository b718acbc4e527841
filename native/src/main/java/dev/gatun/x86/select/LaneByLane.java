package dev.gatun.x86.select;

import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Type;
import dev.gatun.x86.machine.Address;
import java.util.ArrayList;
import java.util.List;

/** Does what has no vector instructions as a scalar operation for each lane, by way of the arena. */
final class LaneByLane {
    interface Scalar {
        int apply(int[] operands);
    }

    private final Emitter out;
    private final Values values;
    private final Transfers transfers;
    /** Room for two operands and a result, which all uses share. */
    private final List<Address> areas = new ArrayList<>();

    LaneByLane(Emitter out, Values values, Transfers transfers) {
        this.out = out;
        this.values = values;
        this.transfers = transfers;
    }

    int[] apply(Type result, Scalar operation, Node... operands) {
        while (areas.size() <= operands.length)
            areas.add(out.program().reserve(2 * out.isa().vectorBytes()));
        for (int k = 0; k < operands.length; k++) transfers.storeVector(areas.get(k + 1), values.of(operands[k]));
        Element made = Element.holding(result);
        for (int lane = 0; lane < out.isa().lanes(); lane++) {
            int[] scalars = new int[operands.length];
            for (int k = 0; k < scalars.length; k++) {
                Element element = Element.holding(operands[k].type());
                scalars[k] = transfers.loadScalar(element, areas.get(k + 1).plus(lane * element.bytes()));
            }
            transfers.storeScalar(made, areas.getFirst().plus(lane * made.bytes()), operation.apply(scalars));
        }
        return transfers.loadVector(made, areas.getFirst());
    }
}
