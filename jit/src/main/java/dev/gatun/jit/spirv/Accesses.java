package dev.gatun.jit.spirv;

import dev.gatun.jit.ir.Atomic;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Region;
import dev.gatun.jit.ir.Type;
import dev.gatun.jit.spirv.Operand.Literal;
import dev.gatun.jit.spirv.Operand.Ref;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes loads, stores, atomics on integers, fences and barriers. */
final class Accesses {
    // Scopes.
    private static final int CROSS_DEVICE = 0;
    private static final int DEVICE = 1;
    private static final int GROUP = 2;
    static final int SUBGROUP = 3;

    // Bits of the memory semantics: the order, and the kinds of memory that it holds for.
    private static final int ACQUIRE = 0x2;
    private static final int RELEASE = 0x4;
    private static final int SEQUENTIAL = 0x10;
    private static final int SHARED_AND_GLOBAL = 0x300;

    private static final Map<Atomic, Opcode> ATOMICS = Map.of(
            Atomic.ADD, Opcode.ATOMIC_I_ADD,
            Atomic.MIN, Opcode.ATOMIC_S_MIN,
            Atomic.MAX, Opcode.ATOMIC_S_MAX,
            Atomic.AND, Opcode.ATOMIC_AND,
            Atomic.OR, Opcode.ATOMIC_OR,
            Atomic.XOR, Opcode.ATOMIC_XOR,
            Atomic.EXCHANGE, Opcode.ATOMIC_EXCHANGE);

    private final Assembly out;
    private final Leaves leaves;

    Accesses(Assembly out, Leaves leaves) {
        this.out = out;
        this.leaves = leaves;
    }

    Ref load(Node node, Ref[] operands) {
        Element element = node.element();
        Ref value = out.compute(
                Opcode.LOAD, stored(element), pointer(node, operands), Keyword.ALIGNED, Literal.of(element.bytes()));
        if (element.bytes() >= Integer.BYTES) return value;
        boolean unsigned = element == Element.BOOLEAN || element == Element.CHAR;
        return out.compute(unsigned ? Opcode.U_CONVERT : Opcode.S_CONVERT, out.type(Type.I32), value);
    }

    void store(Node node, Ref[] operands) {
        Element element = node.element();
        Ref value = element.bytes() >= Integer.BYTES
                ? operands[2]
                : out.compute(Opcode.U_CONVERT, stored(element), operands[2]);
        out.run(Opcode.STORE, pointer(node, operands), value, Keyword.ALIGNED, Literal.of(element.bytes()));
    }

    @Nullable
    Ref atomic(Node node, Ref[] operands) {
        if (node.element().type().isWide()) out.require(Keyword.INT64_ATOMICS);
        Ref type = stored(node.element());
        Ref pointer = pointer(node, operands);
        Ref scope = out.i32(node.region() == Region.GLOBAL ? DEVICE : GROUP);
        Ref relaxed = out.i32(0);
        return switch (node.atomic()) {
            case ACQUIRE -> out.compute(Opcode.ATOMIC_LOAD, type, pointer, scope, out.i32(ACQUIRE | SHARED_AND_GLOBAL));
            case RELEASE -> {
                out.run(Opcode.ATOMIC_STORE, pointer, scope, out.i32(RELEASE | SHARED_AND_GLOBAL), operands[2]);
                yield null;
            }
            case COMPARE_EXCHANGE ->
                out.compute(
                        Opcode.ATOMIC_COMPARE_EXCHANGE,
                        type,
                        pointer,
                        scope,
                        relaxed,
                        relaxed,
                        operands[3],
                        operands[2]);
            default ->
                out.compute(
                        Objects.requireNonNull(ATOMICS.get(node.atomic())), type, pointer, scope, relaxed, operands[2]);
        };
    }

    void fence(Node node) {
        int scope = node.immediate() == Faults.FOR_HOST ? CROSS_DEVICE : DEVICE;
        out.run(Opcode.MEMORY_BARRIER, out.i32(scope), out.i32(SEQUENTIAL | SHARED_AND_GLOBAL));
    }

    void barrier() {
        out.run(Opcode.CONTROL_BARRIER, out.i32(GROUP), out.i32(GROUP), out.i32(SEQUENTIAL | SHARED_AND_GLOBAL));
    }

    private Ref stored(Element element) {
        return element.bytes() >= Integer.BYTES ? out.type(element.type()) : out.integer(8 * element.bytes());
    }

    private Ref pointer(Node access, Ref[] operands) {
        Keyword storage = switch (access.region()) {
            case GLOBAL -> Keyword.CROSS_WORKGROUP;
            case SHARED -> Keyword.WORKGROUP;
            case PRIVATE -> Keyword.FUNCTION;
        };
        Ref type = out.pointer(storage, stored(access.element()));
        Ref array;
        if (access.region() == Region.GLOBAL) {
            array = out.compute(Opcode.CONVERT_U_TO_PTR, type, operands[0]);
        } else {
            Ref start = access.region() == Region.SHARED ? leaves.sharedBytes() : leaves.privateBytes();
            array = out.compute(Opcode.PTR_ACCESS_CHAIN, out.pointer(storage, out.integer(8)), start, operands[0]);
            if (access.element().bytes() > 1) array = out.compute(Opcode.BITCAST, type, array);
        }
        boolean wide = access.operand(1).type().isWide();
        Ref index = wide ? operands[1] : out.compute(Opcode.S_CONVERT, out.type(Type.I64), operands[1]);
        return out.compute(Opcode.PTR_ACCESS_CHAIN, type, array, index);
    }
}
