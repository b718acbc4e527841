package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Product;
import dev.gatun.jit.ir.Region;
import dev.gatun.jit.ir.Type;
import java.util.ArrayList;
import java.util.List;

/** Lifts the primitives for tensor cores and asynchronous copies. The API's Java has checked their indexes and shapes. */
final class TensorPrimitives {
    private static final int COPY_BYTES = 16;

    private final Lifter lifter;
    private final Builder b;

    TensorPrimitives(Lifter lifter) {
        this.lifter = lifter;
        b = lifter.builder();
    }

    Value constant(Value size) {
        if (lifter.number(size).isConstant()) return size;
        throw lifter.refuse(
                "use tiles, fragments or asynchronous copies unless their sizes and counts are constants",
                "Write a literal, or capture the number as a Constant.");
    }

    Value canCopy(Value source, Value index, Value target) {
        boolean shared = b.function().setting().tensorCores();
        for (Target each : target.targets()) {
            shared &= each.layout() instanceof Layout.Stored stored && stored.region() == Region.SHARED;
        }
        if (!shared) return new Value.Scalar(b.i32(0));
        Node misalignment = b.op(Op.AND, b.convert(Type.I32, address(source, index)), COPY_BYTES - 1);
        return new Value.Scalar(b.select(b.op(Op.EQ, misalignment, 0), b.i32(1), b.i32(0)));
    }

    void copy(List<Value> arguments) {
        int bytes = elementBytes(arguments.get(0));
        b.ordered(
                Op.COPY,
                0,
                address(arguments.get(0), arguments.get(1)),
                lifter.accesses().base(lifter.reference(arguments.get(2))),
                b.op(Op.MUL, lifter.number(arguments.get(3)), bytes),
                b.op(Op.MUL, lifter.number(arguments.get(4)), bytes));
    }

    /** The arguments are the sums as a {@code float[][]}, and then the operands that come before those in an {@link Op#PRODUCT}. */
    void product(List<Value> arguments) {
        List<Node> operands = new ArrayList<>();
        for (Value argument : arguments.subList(1, arguments.size())) {
            operands.add(
                    argument instanceof Value.Ref tile
                            ? lifter.accesses().base(tile)
                            : lifter.number(operands.size() < Product.FIRST_CONSTANT ? argument : constant(argument)));
        }
        List<Value> rows = elements(arguments.getFirst());
        for (Value row : rows) {
            for (Value sum : elements(row)) operands.add(lifter.number(sum));
        }
        Node product = b.ordered(Op.PRODUCT, 0, operands.toArray(new Node[0]));
        int width = (operands.size() - Product.FIRST_SUM) / rows.size();
        List<Value> sums = new ArrayList<>();
        for (int k = 0; k < width * rows.size(); k++) sums.add(new Value.Scalar(b.ordered(Op.SUM, k, product)));
        for (int k = 0; k < sums.size(); k++) {
            lifter.accesses().store(rows.get(k / width), new Value.Scalar(b.i32(k % width)), sums.get(k));
        }
    }

    private List<Value> elements(Value array) {
        long length = lifter.number(constant(new Value.Scalar(lifter.accesses().length(array))))
                .immediate();
        List<Value> elements = new ArrayList<>();
        for (int k = 0; k < length; k++) elements.add(lifter.accesses().load(array, new Value.Scalar(b.i32(k))));
        return elements;
    }

    private Node address(Value array, Value index) {
        Node base = lifter.accesses().base(lifter.references().nonNull(array));
        return b.op(Op.ADD, base, b.op(Op.MUL, lifter.number(index), elementBytes(array)));
    }

    private int elementBytes(Value array) {
        return lifter.accesses()
                .element(lifter.references().nonNull(array).targets().getFirst())
                .bytes();
    }
}
