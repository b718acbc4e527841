package dev.gatun.x86.select;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import dev.gatun.x86.Abi;
import dev.gatun.x86.machine.Address;
import dev.gatun.x86.machine.Bank;
import dev.gatun.x86.machine.Opcode;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The virtual registers that hold each node. */
final class Values {
    private final Emitter out;
    private final Function function;
    private final int[] @Nullable [] registers;
    /** The masks that the current block has also needed in their other layout. */
    private final Map<Node, int[]> converted = new HashMap<>();

    private final int[] useCounts;

    Values(Emitter out, Function function) {
        this.out = out;
        this.function = function;
        registers = new int[function.nodeCount()][];
        useCounts = new int[function.nodeCount()];
        for (Block block : function.blocks()) {
            for (Node node : block.nodes()) {
                for (int k = 0; k < node.arity(); k++) useCounts[node.operand(k).id()]++;
            }
            for (Edge edge : block.exits()) {
                for (int k = 0; k < edge.arity(); k++)
                    useCounts[edge.argument(k).id()]++;
            }
        }
    }

    static boolean isImmediate(Node node) {
        return node.isConstant() && node.immediate() == (int) node.immediate();
    }

    static boolean isArena(Node node) {
        return node.op() == Op.ARGUMENT && node.immediate() == 0;
    }

    /** Whether a value has one use, not counting branches. */
    boolean isUsedOnce(Node value) {
        return useCounts[value.id()] == 1;
    }

    /** Where the host, or the function's own entry, has put a leaf. */
    static @Nullable Address home(Node leaf) {
        return switch (leaf.op()) {
            case SLOT, ADDRESS -> Address.inArena(Abi.slotOffset((int) leaf.immediate()));
            case ARGUMENT -> leaf.immediate() == 0 ? null : Address.inArena(Abi.argumentOffset((int) leaf.immediate()));
            default -> null;
        };
    }

    static int registerCount(Type type) {
        return type.isVector() && type.isWide() ? 2 : 1;
    }

    Bank bank(Type type) {
        if (type == Type.VBOOL && out.isAvx512()) return Bank.MASK;
        return type.isVector() || type.isFloating() ? Bank.VECTOR : Bank.GENERAL;
    }

    void startBlock() {
        converted.clear();
    }

    void define(Node node, int... holding) {
        registers[node.id()] = holding;
    }

    /** One register, or two halves. A mask is in the layout in which it was made. */
    int[] of(Node node) {
        int[] known = registers[node.id()];
        if (known == null) registers[node.id()] = known = leaf(node);
        return known;
    }

    /** The one register of a node that is not a vector of 64-bit lanes. */
    int one(Node node) {
        return node.type() == Type.VBOOL ? mask(node, false)[0] : of(node)[0];
    }

    /** A register with the low 32 bits of a scalar integer, and anything above them. */
    int low(Node node) {
        return one(node.op() == Op.CONVERT && node.operand(0).type().isInteger() ? node.operand(0) : node);
    }

    /** A mask, for lanes of 64 bits or of 32. */
    int[] mask(Node node, boolean wide) {
        int[] own = of(node);
        if ((own.length == 2) == wide) return own;
        if (node.isConstant()) return new int[] {own[0], own[0]};
        return converted.computeIfAbsent(node, _ -> wide ? split(own[0]) : new int[] {whole(own)});
    }

    private int[] split(int mask) {
        if (!out.isAvx512()) return out.widen("vpmovsxdq a", mask);
        return new int[] {mask, out.add(Opcode.KSHIFTRW, mask).with(Byte.SIZE).result};
    }

    private int whole(int[] halves) {
        return out.isAvx512() ? out.add(Opcode.KUNPCKBW, halves[1], halves[0]).result : out.narrow(halves);
    }

    private int[] leaf(Node node) {
        Type type = node.type();
        if (node.op() == Op.LANES) {
            int first = out.sequence(type.isWide(), 0, 1);
            return type.isWide()
                    ? new int[] {first, out.sequence(true, out.isa().lanes() / 2, 1)}
                    : new int[] {first};
        }
        int[] holding = new int[registerCount(type)];
        Arrays.fill(holding, uniformLeaf(node, type));
        return holding;
    }

    private int uniformLeaf(Node node, Type type) {
        Address home = home(node);
        if (home != null) return out.loaded(type.isFloating() ? broadcast(type) : Opcode.MOV, home);
        return switch (node.op()) {
            case ARGUMENT -> out.loaded(Opcode.LEA, Address.inArena(0));
            case TABLE ->
                out.loaded(
                        Opcode.LEA, out.program().addConstant(function.tables().get((int) node.immediate())));
            case CONST -> {
                if (type == Type.VBOOL) yield out.maskConstant(node.immediate() != 0);
                yield bank(type) == Bank.VECTOR
                        ? out.vectorConstant(type.isWide(), node.immediate())
                        : out.generalConstant(node.immediate());
            }
            default -> throw new IllegalArgumentException("no register holds " + node);
        };
    }

    static Opcode broadcast(Type type) {
        return type.isWide() ? Opcode.VBROADCASTSD : Opcode.VBROADCASTSS;
    }
}
