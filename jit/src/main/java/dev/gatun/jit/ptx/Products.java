package dev.gatun.jit.ptx;

import dev.gatun.jit.flow.Divergence;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Copier;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Product;
import dev.gatun.jit.ir.Product.Factor;
import dev.gatun.jit.ir.Type;
import dev.gatun.jit.opt.LoopForm;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Writes {@link Op#PRODUCT} for tensor cores.
 *
 * <p>Hopper's {@code wgmma} reads both tiles from shared memory, and needs four warps to issue it together. So it serves where the
 * whole group is known to come. It runs on after it is issued, until a sum is used or the next barrier, and so hides the copies
 * that follow it. Everywhere else each warp loads its parts with {@code ldmatrix}, and multiplies them with {@code mma}.
 */
final class Products {
    private static final int HOPPER = 90;

    /** The depth of one instruction. */
    private static final int STEP = 16;

    private static final int ROW_BYTES = Product.PANEL * Short.BYTES;

    /** The high word of a tile's descriptor: the swizzle of 128 bytes, and the distance between sets of eight rows. */
    private static final int LAYOUT = (1 << 30) | (8 * ROW_BYTES / 16);

    private final Text text;
    private final Map<Node, List<String>> sums = new HashMap<>();
    private boolean byWarpgroups;

    /** The wait needs whole warps too, so it cannot always be put off. */
    private boolean waitsAtOnce;

    /** Whether no product has been issued since this block last waited. */
    private boolean settled;

    Products(Function function, Text text, int architecture) {
        this.text = text;
        if (architecture != HOPPER || !function.has(Op.PRODUCT)) return;
        Set<Op> partly = partlyReached(function);
        byWarpgroups = !partly.contains(Op.PRODUCT);
        waitsAtOnce = partly.contains(Op.SUM) || partly.contains(Op.BARRIER);
        if (byWarpgroups) text.requireHopper();
    }

    /** The operations that are done, or whose values are used, where some items of the group may be missing. */
    private static Set<Op> partlyReached(Function function) {
        Function copy = Copier.copy(function);
        List<Block> twins = List.copyOf(copy.blocks());
        Divergence divergence = Divergence.ofGroup(LoopForm.close(copy));
        Set<Op> found = EnumSet.noneOf(Op.class);
        for (int b = 0; b < twins.size(); b++) {
            Block block = function.blocks().get(b);
            boolean whole = divergence.runsWithAll(twins.get(b));
            List<Node> seen = new ArrayList<>();
            for (int k = 0; k < block.nodes().size(); k++) {
                Node node = block.nodes().get(k);
                if (!whole) {
                    seen.add(node);
                    Collections.addAll(seen, node.operands());
                } else if (node.op() == Op.CHECK) {
                    whole = divergence.of(twins.get(b).nodes().get(k).operand(0)) == Divergence.Spread.UNIFORM;
                }
            }
            for (Edge edge : whole ? List.<Edge>of() : block.exits()) seen.addAll(edge.arguments());
            for (Node node : seen) found.add(node.op());
        }
        return found;
    }

    void startBlock() {
        settled = waitsAtOnce;
    }

    /** Comes before any use of values. */
    void beforeUsing(List<Node> values) {
        for (Node value : values) {
            if (value.op() == Op.SUM) settle();
        }
    }

    /** After a barrier the tiles may be written, and {@code wgmma} may read what was written before it. */
    void beforeBarrier() {
        settle();
        if (byWarpgroups) text.add("fence.proxy.async.shared::cta");
    }

    private void settle() {
        if (byWarpgroups && !settled) text.add("wgmma.wait_group.sync.aligned 0");
        settled = true;
    }

    void sum(Node node) {
        text.alias(node, Objects.requireNonNull(sums.get(node.operand(0))).get((int) node.immediate()));
    }

    void product(Node node) {
        text.require(80);
        List<String> registers = new ArrayList<>();
        for (int k = Product.FIRST_SUM; k < node.arity(); k++)
            registers.add(text.compute(Type.F32, "mov.f32", text.of(node.operand(k))));
        sums.put(node, registers);
        String left = start(node.operand(0), node.operand(1));
        String right = start(node.operand(2), node.operand(3));
        if (byWarpgroups) byWarpgroup(Product.of(node), left, right, registers);
        else byWarp(Product.of(node), left, right, registers);
    }

    private String start(Node address, Node index) {
        return text.compute(Type.I32, "mad.lo.s32", text.of(index) + ", 2, " + text.shared(address));
    }

    private void byWarpgroup(Product shape, String left, String right, List<String> registers) {
        String type = shape.bfloat() ? ".bf16" : ".f16";
        String instruction = "wgmma.mma_async.sync.aligned.m64n" + shape.columns() + "k16.f32" + type + type;
        String flags = ", 1, 1, 1, " + (shape.left().depthAlongRows() ? 0 : 1) + ", "
                + (shape.right().depthAlongRows() ? 0 : 1);
        List<String> lines = new ArrayList<>();
        for (int k = 0; k < shape.depth(); k += STEP) {
            String second = descriptor(right, shape.right(), 0, k);
            for (int band = 0; band < shape.bands(); band++) {
                String first = descriptor(left, shape.left(), band * Product.BAND, k);
                lines.add(instruction + " " + list(registers, band * shape.sumsInBand(), shape.sumsInBand()) + ", "
                        + first + ", " + second + flags);
            }
        }
        text.add("wgmma.fence.sync.aligned");
        lines.forEach(text::add);
        text.add("wgmma.commit_group.sync.aligned");
        settled = false;
        if (waitsAtOnce) settle();
    }

    /** Its low word has the address, and above that the distance between panels, both in units of 16 bytes. */
    private String descriptor(String start, Factor factor, int outer, int inner) {
        int panels = factor.depthAlongRows() ? 1 : factor.rows() * ROW_BYTES / 16;
        String address = text.compute(Type.I32, "bfe.u32", start + ", 4, 14");
        String low =
                text.compute(Type.I32, "add.s32", address + ", " + ((panels << 16) + factor.index(outer, inner) / 8));
        return text.compute(
                Type.I64, "mov.b64", "{" + low + ", " + text.compute(Type.I32, "mov.s32", "" + LAYOUT) + "}");
    }

    private void byWarp(Product shape, String left, String right, List<String> registers) {
        String type = shape.bfloat() ? ".bf16" : ".f16";
        String instruction = "mma.sync.aligned.m16n8k16.row.col.f32" + type + type + ".f32 ";
        // Each eight lanes name the rows of one of four 8 x 8 matrices, in the order in which mma takes them.
        String ownOfLeft = laneOffset(
                shape.left(), text.compute(Type.I32, "add.s32", bits(3, 1, 8) + ", " + bits(5, 2, 16)), bits(4, 1, 8));
        String ownOfRight = laneOffset(shape.right(), bits(4, 1, 8), bits(3, 1, 8));
        for (int k = 0; k < shape.depth(); k += STEP) {
            List<List<String>> bands = new ArrayList<>();
            for (int band = 0; band < shape.bands(); band++)
                bands.add(load(left, ownOfLeft, shape.left(), band * Product.BAND, k));
            for (int column = 0; column < shape.columns(); column += STEP) {
                List<String> second = load(right, ownOfRight, shape.right(), column, k);
                for (int band = 0; band < shape.bands(); band++) {
                    for (int half = 0; half < 2; half++) {
                        String own = list(registers, band * shape.sumsInBand() + column / 2 + 4 * half, 4);
                        text.add(instruction + own + ", " + list(bands.get(band), 0, 4) + ", "
                                + list(second, 2 * half, 2) + ", " + own);
                    }
                }
            }
        }
    }

    /** Some bits of the thread's number, times a factor. */
    private String bits(int first, int count, int factor) {
        String thread = text.compute(Type.I32, "mov.u32", "%tid.x");
        return text.compute(
                Type.I32,
                "mul.lo.s32",
                text.compute(Type.I32, "bfe.u32", thread + ", " + first + ", " + count) + ", " + factor);
    }

    /** The byte in the first panel at which this lane's row of the 8 x 8 matrix at a place starts. */
    private String laneOffset(Factor factor, String outer, String inner) {
        String row =
                text.compute(Type.I32, "add.s32", (factor.depthAlongRows() ? outer : inner) + ", " + bits(0, 3, 1));
        String column = text.compute(Type.I32, "shl.b32", (factor.depthAlongRows() ? inner : outer) + ", 1");
        return text.compute(
                Type.I32,
                "mad.lo.s32",
                row + ", " + ROW_BYTES + ", " + text.compute(Type.I32, "xor.b32", column + ", " + bits(0, 3, 16)));
    }

    private List<String> load(String start, String laneOffset, Factor factor, int outer, int inner) {
        int offset = factor.index(outer, inner) * Short.BYTES;
        String swizzled = text.compute(Type.I32, "xor.b32", laneOffset + ", " + offset % ROW_BYTES);
        String address = text.compute(Type.I32, "add.s32", start + ", " + swizzled);
        List<String> loaded = new ArrayList<>();
        for (int k = 0; k < 4; k++) loaded.add(text.freshPair());
        text.add("ldmatrix.sync.aligned.m8n8.x4" + (factor.depthAlongRows() ? "" : ".trans") + ".shared.b16 "
                + list(loaded, 0, 4) + ", [" + address + "+" + (offset & -ROW_BYTES) + "]");
        return loaded;
    }

    private static String list(List<String> registers, int first, int count) {
        return "{" + String.join(", ", registers.subList(first, first + count)) + "}";
    }
}
