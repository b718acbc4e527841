package dev.gatun.x86.select;

import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import dev.gatun.x86.Abi;
import dev.gatun.x86.machine.Address;
import dev.gatun.x86.machine.Opcode;
import dev.gatun.x86.machine.Registers;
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

    Values(Emitter out, Function function) {
        this.out = out;
        this.function = function;
        registers = new int[function.nodeCount()][];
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

    static boolean isInVectorRegister(Type type) {
        return type.isVector() || type.isFloating();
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

    /** A mask, for lanes of 64 bits or of 32. */
    int[] mask(Node node, boolean wide) {
        int[] own = of(node);
        if ((own.length == 2) == wide) return own;
        if (node.isConstant()) return new int[] {own[0], own[0]};
        return converted.computeIfAbsent(
                node,
                _ -> wide
                        ? out.widen(Opcode.VPMOVSXDQ, own[0])
                        : new int[] {out.template(Rules.NARROW, Type.VI32, own)});
    }

    private int[] leaf(Node node) {
        Type type = node.type();
        if (node.op() == Op.LANES) {
            return type.isWide()
                    ? new int[] {out.vectorConstant(0, 1, 2, 3), out.vectorConstant(4, 5, 6, 7)}
                    : new int[] {out.vectorConstant(1L << 32, 3L << 32 | 2, 5L << 32 | 4, 7L << 32 | 6)};
        }
        int[] holding = new int[registerCount(type)];
        Arrays.fill(holding, uniformLeaf(node, type));
        return holding;
    }

    private int uniformLeaf(Node node, Type type) {
        Address home = home(node);
        if (home != null) return out.loaded(type.isFloating() ? broadcast(type) : Opcode.MOV, home);
        return switch (node.op()) {
            case ARGUMENT -> Registers.ARENA;
            case TABLE ->
                out.loaded(
                        Opcode.LEA, out.program().addConstant(function.tables().get((int) node.immediate())));
            case CONST ->
                isInVectorRegister(type)
                        ? out.vectorConstant(type.isWide(), type.isBool() ? -node.immediate() : node.immediate())
                        : out.generalConstant(node.immediate());
            default -> throw new IllegalArgumentException("no register holds " + node);
        };
    }

    static Opcode broadcast(Type type) {
        return type.isWide() ? Opcode.VBROADCASTSD : Opcode.VBROADCASTSS;
    }
}
