package dev.gatun.x86.select;

import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import dev.gatun.x86.machine.Address;
import dev.gatun.x86.machine.Instruction;
import dev.gatun.x86.machine.Opcode;
import dev.gatun.x86.machine.Program;
import dev.gatun.x86.machine.Registers;
import java.util.HashMap;
import java.util.Map;

/** Selects loads and stores. A run of elements narrower than 32 bits must be unmasked, and a gather cannot have them. */
final class Transfers {
    private final Emitter out;
    private final Values values;
    private final Map<Node, Address> stashes = new HashMap<>();

    Transfers(Emitter out, Values values) {
        this.out = out;
        this.values = values;
    }

    void select(Node node) {
        switch (node.op()) {
            case LOAD -> values.define(node, loadScalar(node.element(), address(node)));
            case STORE -> storeScalar(node.element(), address(node), values.one(node.operand(2)));
            case LOAD_RUN -> values.define(node, loadRun(node.element(), address(node), node.operand(2)));
            case STORE_RUN -> storeRun(node.element(), address(node), values.of(node.operand(2)), node.operand(3));
            case GATHER -> values.define(node, gather(node));
            default -> {
                Address stash = out.program()
                        .reserve(Values.registerCount(node.operand(0).type()) * Program.VECTOR_BYTES);
                storeVector(stash, values.of(node.operand(0)));
                stashes.put(node, stash);
            }
        }
    }

    int loadScalar(Element element, Address from) {
        Opcode opcode = switch (element) {
            case BOOLEAN -> Opcode.MOVZX_8;
            case BYTE -> Opcode.MOVSX_8;
            case SHORT -> Opcode.MOVSX_16;
            case CHAR -> Opcode.MOVZX_16;
            case INT, LONG -> Opcode.MOV;
            case FLOAT, DOUBLE -> Values.broadcast(element.type());
        };
        return out.add(opcode, Registers.NONE).at(from).wide(element.type().isWide()).result;
    }

    void storeScalar(Element element, Address to, int value) {
        Opcode opcode = switch (element) {
            case BOOLEAN, BYTE -> Opcode.MOV_STORE8;
            case SHORT, CHAR -> Opcode.MOV_STORE16;
            case INT, LONG -> Opcode.MOV_STORE;
            case FLOAT -> Opcode.VMOVSS_STORE;
            case DOUBLE -> Opcode.VMOVSD_STORE;
        };
        out.store(opcode, to, value).wide(element.type().isWide());
    }

    int[] loadVector(Element element, Address from) {
        Opcode opcode = switch (element) {
            case BOOLEAN -> Opcode.VPMOVZXBD;
            case BYTE -> Opcode.VPMOVSXBD;
            case SHORT -> Opcode.VPMOVSXWD;
            case CHAR -> Opcode.VPMOVZXWD;
            case INT, LONG, FLOAT, DOUBLE -> Opcode.VMOVUPS;
        };
        int[] halves = new int[Values.registerCount(element.type().vector())];
        for (int k = 0; k < halves.length; k++) halves[k] = out.load(opcode, from.plus(k * Program.VECTOR_BYTES));
        return halves;
    }

    void storeVector(Address to, int[] halves) {
        for (int k = 0; k < halves.length; k++)
            out.store(Opcode.VMOVUPS_STORE, to.plus(k * Program.VECTOR_BYTES), halves[k]);
    }

    private int[] loadRun(Element element, Address from, Node mask) {
        if (mask.isConstant(1)) return loadVector(element, from);
        boolean wide = element.type().isWide();
        int[] halves = values.mask(mask, wide).clone();
        for (int k = 0; k < halves.length; k++) {
            Opcode opcode = wide ? Opcode.VMASKMOVPD : Opcode.VMASKMOVPS;
            halves[k] = out.add(opcode, halves[k], Registers.NONE).at(from.plus(k * Program.VECTOR_BYTES)).result;
        }
        return halves;
    }

    private void storeRun(Element element, Address to, int[] halves, Node mask) {
        if (element.bytes() == 1) {
            out.store(Opcode.VMOVSD_STORE, to, out.template(Rules.PACK_BYTES, Type.VI32, halves));
        } else if (element.bytes() == 2) {
            out.store(Opcode.VMOVUPS_STORE128, to, out.template(Rules.PACK_SHORTS, Type.VI32, halves));
        } else if (mask.isConstant(1)) {
            storeVector(to, halves);
        } else {
            boolean wide = element.type().isWide();
            int[] masks = values.mask(mask, wide);
            for (int k = 0; k < halves.length; k++) {
                Opcode opcode = wide ? Opcode.VMASKMOVPD_STORE : Opcode.VMASKMOVPS_STORE;
                out.add(opcode, Registers.NONE, masks[k], halves[k]).at(to.plus(k * Program.VECTOR_BYTES));
            }
        }
    }

    /** One instruction takes eight lanes if both elements and indexes have 32 bits, and otherwise four. */
    private int[] gather(Node node) {
        boolean wide = node.type().isWide();
        int[] indexes = values.of(node.operand(1));
        int[] masks = values.mask(node.operand(2), wide);
        Opcode opcode = indexes.length == 2
                ? (wide ? Opcode.VGATHERQPD : Opcode.VGATHERQPS)
                : (wide ? Opcode.VGATHERDPD : Opcode.VGATHERDPS);
        int[] parts = new int[opcode == Opcode.VGATHERDPS ? 1 : 2];
        for (int k = 0; k < parts.length; k++) {
            int index = indexes.length == 2 ? indexes[k] : out.half(indexes[0], k);
            int mask = wide ? masks[k] : out.half(masks[0], k);
            // The instruction clears its mask, and its result must not share a register with the mask or the indexes.
            int zero = out.add(Opcode.VPXOR, Registers.SPARE_VECTOR, Registers.SPARE_VECTOR).result;
            out.add(new Instruction(Opcode.VMOVUPS, Registers.SPARE_VECTOR, mask));
            Address address = new Address(
                    values.one(node.operand(0)), index, node.element().bytes(), 0);
            parts[k] = out.add(opcode, zero, Registers.NONE, Registers.SPARE_VECTOR)
                    .at(address)
                    .result;
        }
        return wide || parts.length == 1 ? parts : new int[] {out.join(parts[0], parts[1])};
    }

    /** The operand for an access whose index is a long, with any small constant in it as the displacement. */
    private Address address(Node access) {
        int scale = access.element().bytes();
        Address stash = stashes.get(access.operand(0));
        Address start = stash != null ? stash : Address.at(values.one(access.operand(0)), 0);
        Node index = access.operand(1);
        if (isSmall(index)) return start.plus((int) index.immediate() * scale);
        if (index.op() == Op.ADD && isSmall(index.operand(1))) {
            start = start.plus((int) index.operand(1).immediate() * scale);
            index = index.operand(0);
        }
        return new Address(start.base(), values.one(index), scale, start.displacement());
    }

    private static boolean isSmall(Node node) {
        return node.isConstant() && node.immediate() > -1 << 24 && node.immediate() < 1 << 24;
    }
}
