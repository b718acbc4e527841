package dev.gatun.rtl.codegen;

import dev.gatun.lanes.LaneProgram;
import dev.gatun.lanes.Task;
import dev.gatun.rtl.DesignException;
import dev.gatun.rtl.graph.Slot;
import dev.gatun.rtl.model.Lowering;
import dev.gatun.rtl.model.Model;
import dev.gatun.rtl.model.Update;
import dev.gatun.rtl.netlist.Netlist;
import dev.gatun.rtl.run.Compiled;
import dev.gatun.rtl.run.Control;
import dev.gatun.rtl.run.Element;
import dev.gatun.rtl.run.Layout;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;

/** The steps from a netlist to its code, and the layout of the state. What two lanes write never shares a pair of cache lines. */
public final class DesignCompiler {
    /** A lane with fewer nodes would finish in less time than it takes to start it. */
    public static final int LANE_NODES = 3000;

    private static final int LINE_BYTES = 128;

    private long end = Control.END;

    private DesignCompiler() {}

    /**
     * How to compile.
     *
     * @param allWires whether the host can read every wire, or only ports and registers
     * @param laneNodes the least work that is worth a lane
     */
    public static Compiled compile(Netlist netlist, boolean allWires, int lanes, int laneNodes) {
        Model model = Lowering.of(netlist, allWires);
        // A test that splits a small design among lanes gets stages too.
        int stageNodes = laneNodes < LANE_NODES ? 40 * laneNodes : Partition.GROUP_NODES;
        List<Share> edge =
                Stages.of(Partition.of(Control.EDGE, model.graph, model.blocks, lanes, laneNodes), stageNodes);
        List<Share> observation =
                Stages.of(Partition.of(Control.OBSERVE, model.graph, model.observation, lanes, laneNodes), stageNodes);
        Share detecting = new Share(Clockwork.DETECT, 0);
        detecting.updates.addAll(model.detection);
        List<Share> detection = Stages.of(List.of(detecting), stageNodes);

        DesignCompiler compiler = new DesignCompiler();
        compiler.place(model.common);
        compiler.placeTargets(detection);
        compiler.placeTargets(edge);
        for (Slot array : model.arrays) compiler.place(List.of(array));
        int sharedBytes = (int) compiler.end;
        compiler.placeTargets(observation);

        LaneProgram program = new LaneProgram((int) compiler.end);
        program.kernel(Control.EDGE, tasks(program, edge));
        program.kernel(Control.OBSERVE, tasks(program, observation));
        Clockwork clockwork = new Clockwork(
                model,
                program,
                (int) compiler.end,
                tasks(program, detection.subList(0, detection.size() - 1)),
                detecting);
        return new Compiled(layout(model, netlist.netCount(), sharedBytes, clockwork), program.compile());
    }

    private static List<Task> tasks(LaneProgram program, List<Share> shares) {
        return shares.stream()
                .map(share -> program.task(share.name, share.lane, code -> ShareWriter.write(share, code)))
                .toList();
    }

    private void placeTargets(List<Share> shares) {
        for (Share share : shares) {
            List<Slot> slots = new ArrayList<>();
            for (Update update : share.updates) slots.addAll(update.targets());
            place(slots);
        }
    }

    private void place(List<Slot> slots) {
        for (Slot slot : slots) {
            if (slot.isPlaced()) continue;
            int bytes = Element.storage(slot.width()).bytes();
            end = Math.ceilDiv(end, bytes) * bytes;
            slot.placeAt((int) end);
            end += (long) bytes * slot.length();
            if (end > LaneProgram.MAX_STATE_BYTES - LINE_BYTES)
                throw new DesignException(
                        "The design's registers and memories take more than 1 GiB, which is the limit");
        }
        end = Math.ceilDiv(end, LINE_BYTES) * LINE_BYTES;
    }

    private static Layout layout(Model model, int netCount, int sharedBytes, Clockwork clockwork) {
        int[] offsets = new int[netCount];
        byte[] shifts = new byte[netCount];
        BitSet stored = new BitSet();
        for (Model.Home home : model.homes) {
            for (int k = 0; k < home.nets().length; k++) {
                int net = home.nets()[k];
                if (net < Netlist.FIRST_NET || net >= netCount) continue;
                offsets[net] = home.slots().get(k / Long.SIZE).offset() + k % Long.SIZE / Byte.SIZE;
                shifts[net] = (byte) (k % Byte.SIZE);
                stored.set(net, home.settable());
            }
        }
        return new Layout(
                offsets,
                shifts,
                stored,
                sharedBytes,
                model.elements.stream().map(Supplier::get).toList(),
                model.effects.stream().map(Supplier::get).toList(),
                clockwork.clocks,
                clockwork.alone);
    }
}
