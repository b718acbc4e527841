package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Atomic;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Position;
import dev.gatun.jit.ir.Product;
import dev.gatun.jit.ir.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Lifts the calls of each {@link Primitive}, in one attempt of the lifter. */
final class Primitives {
    private final Lifter lifter;

    /** Where each barrier is, by its site. */
    private final Map<Long, String> barriers = new HashMap<>();

    /** How many calls of {@link Primitive#UNROLL} are being lifted. */
    private int unrolling;

    private record BarrierMismatch(String here, Map<Long, String> barriers) implements FaultSite.Cause {
        @Override
        public Throwable make(long[] record, @Nullable Object[] objects) {
            return new IllegalStateException(
                    "Items of one group wait at different barriers: " + barriers.get(record[1]) + " and " + here);
        }
    }

    private record SubgroupMismatch(String here) implements FaultSite.Cause {
        @Override
        public Throwable make(long[] record, @Nullable Object[] objects) {
            return new IllegalStateException(
                    "Items of one subgroup are at different subgroup operations, one at " + here);
        }
    }

    Primitives(Lifter lifter) {
        this.lifter = lifter;
    }

    @Nullable
    Value lift(CallPath path, Primitive primitive, Callee callee, List<Value> arguments) {
        Builder b = lifter.builder();
        return switch (primitive) {
            case LOAD -> lifter.accesses().load(arguments.get(0), arguments.get(1));
            case STORE -> {
                lifter.accesses().store(arguments.get(0), arguments.get(1), arguments.get(2));
                yield null;
            }
            case FENCE -> valueOf(b.ordered(Op.FENCE, 0));
            case UNROLL -> {
                unroll(path, lifter.number(arguments.get(0)), arguments.get(1));
                yield null;
            }
            case HAS_TENSOR_CORES -> valueOf(b.i32(b.function().setting().tensorCores() ? 1 : 0));
            case CONSTANT -> new TensorPrimitives(lifter).constant(arguments.getFirst());
            case CAN_COPY -> new TensorPrimitives(lifter).canCopy(arguments.get(0), arguments.get(1), arguments.get(2));
            case COPY -> {
                new TensorPrimitives(lifter).copy(arguments);
                yield null;
            }
            case COMMIT -> valueOf(b.ordered(Op.COMMIT, 0));
            case AWAIT -> valueOf(b.ordered(Op.AWAIT, selector(numbers(arguments))));
            case PRODUCT -> {
                new TensorPrimitives(lifter).product(arguments);
                yield null;
            }
            case ADD, MIN, MAX, AND, OR, XOR, EXCHANGE, COMPARE_EXCHANGE, ACQUIRE, RELEASE -> {
                Node[] values = numbers(arguments.subList(2, arguments.size()));
                yield lifter.accesses()
                        .atomic(Atomic.valueOf(primitive.name()), arguments.get(0), arguments.get(1), values);
            }
            default -> {
                if (arguments.getFirst().targets().getFirst().kind != Target.Kind.LOCAL) {
                    throw lifter.refuse("use a work item other than its own", "Use the kernel's parameter.");
                }
                Node[] operands = numbers(arguments.subList(1, arguments.size()));
                if (primitive != Primitive.SHARED && primitive != Primitive.SHARED_TILE)
                    yield valueOf(ofItem(primitive, operands));
                if (unrolling > 0) throw SharedMemory.inALoop(lifter.position());
                String descriptor = callee.descriptor();
                Class<?> type = lifter.load(descriptor.substring(descriptor.indexOf(')') + 1), callee.owner());
                yield lifter.stored()
                        .shared(
                                path,
                                type,
                                operands[0],
                                primitive == Primitive.SHARED ? SharedMemory.ALIGNMENT : Product.TILE_ALIGNMENT);
            }
        };
    }

    private void unroll(CallPath path, Node count, Value body) {
        if (!count.isConstant()) {
            throw lifter.refuse(
                    "unroll a loop unless its count is a constant",
                    "Write an ordinary loop, or capture the count as a Constant.");
        }
        Position call = lifter.position();
        unrolling++;
        try {
            for (int k = 0; k < count.immediate(); k++) {
                lifter.at(call);
                lifter.countInstruction();
                List<Value> arguments =
                        List.of(body, new Value.Scalar(lifter.builder().i32(k)));
                lifter.calls()
                        .call(path.through(k), Opcodes.INVOKEINTERFACE, IntConsumer.class, "accept", "(I)V", arguments);
            }
        } finally {
            unrolling--;
        }
    }

    private Node ofItem(Primitive primitive, Node[] operands) {
        Builder b = lifter.builder();
        Function function = b.function();
        if (primitive == Primitive.BARRIER) {
            int site = lifter.newSite(new BarrierMismatch(here(), barriers));
            barriers.put((long) site, here());
            return b.ordered(Op.BARRIER, site);
        }
        return switch (primitive) {
            case LOCAL -> b.local(selector(operands));
            case GROUP -> function.leaf(Op.GROUP, Type.I32, selector(operands));
            case GROUP_COUNT -> function.leaf(Op.SLOT, Type.I32, selector(operands));
            case SIZE -> b.i32(function.setting().extent(selector(operands)));
            default -> {
                if (primitive == Primitive.BALLOT) operands[0] = b.op(Op.NE, operands[0], 0);
                yield b.ordered(Op.valueOf(primitive.name()), lifter.newSite(new SubgroupMismatch(here())), operands);
            }
        };
    }

    private static int selector(Node[] operands) {
        if (!operands[0].isConstant()) throw new IllegalArgumentException("a primitive's selector is not a constant");
        return (int) operands[0].immediate();
    }

    private String here() {
        StringJoiner chain = new StringJoiner(" called from ").setEmptyValue("an unknown place");
        for (Position at = lifter.position(); at != null; at = at.caller()) chain.add(at.place());
        return chain.toString();
    }

    private Node[] numbers(List<Value> values) {
        Node[] nodes = new Node[values.size()];
        for (int k = 0; k < nodes.length; k++) nodes[k] = lifter.number(values.get(k));
        return nodes;
    }

    static @Nullable Value valueOf(Node node) {
        return node.type() == Type.VOID ? null : new Value.Scalar(node);
    }
}
