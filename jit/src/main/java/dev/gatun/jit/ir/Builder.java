package dev.gatun.jit.ir;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Appends operations to a block, folding each as it is made. */
public class Builder {
    private final Function function;
    private Block block;
    private @Nullable Position position;

    public Builder(Function function) {
        this.function = function;
        this.block = function.entry();
    }

    public final Function function() {
        return function;
    }

    public final Block block() {
        return block;
    }

    public final void moveTo(Block block) {
        this.block = block;
    }

    /** Sets the source position of the nodes that follow. */
    public final void at(@Nullable Position position) {
        this.position = position;
    }

    public final Node constant(Type type, long bits) {
        return function.constant(type, bits);
    }

    public final Node i32(int value) {
        return constant(Type.I32, value);
    }

    public final Node i64(long value) {
        return constant(Type.I64, value);
    }

    public final Node floating(Type type, double value) {
        return constant(type, Semantics.bits(type, value));
    }

    /** A pure operation whose type follows from its operands. */
    public final Node op(Op op, Node... operands) {
        Type type = switch (op.form()) {
            case COMPARISON -> Type.BOOL.shapedLike(operands[0].type());
            case SELECT -> operands[1].type();
            default -> operands[0].type();
        };
        return pure(op, type, operands);
    }

    /** A binary operation whose second operand is a constant. */
    public final Node op(Op op, Node left, long bits) {
        Type type = op.form() == Op.Form.SHIFT ? Type.I32.shapedLike(left.type()) : left.type();
        return op(op, left, constant(type, bits));
    }

    /** Ends the block with a branch, goes on where the condition holds, and returns the block for where it does not. */
    public final Block fork(Node condition) {
        Block ifTrue = function.newBlock();
        Block ifFalse = function.newBlock();
        ifTrue.setCold(block.isCold());
        ifFalse.setCold(block.isCold());
        block.branch(condition, ifTrue, ifFalse);
        block = ifTrue;
        return ifFalse;
    }

    /** The number of zero bits below the lowest one bit, with the operand's type. */
    public final Node trailingZeros(Node value) {
        return op(Op.BIT_COUNT, op(Op.AND, op(Op.XOR, value, -1), op(Op.SUB, value, 1)));
    }

    public final Node select(Node condition, Node ifTrue, Node ifFalse) {
        return op(Op.SELECT, condition, ifTrue, ifFalse);
    }

    public final Node not(Node condition) {
        return op(Op.NOT, condition);
    }

    /** Java's cast, lane by lane if the value is a vector. */
    public final Node convert(Type type, Node value) {
        return pure(Op.CONVERT, type.shapedLike(value.type()), value);
    }

    public final Node bitcast(Type type, Node value) {
        return pure(Op.BITCAST, type.shapedLike(value.type()), value);
    }

    /** {@link Op#LOCAL}, with one node for all that are equal in this function's groups. */
    public final Node local(int k) {
        Setting setting = function.setting();
        if (setting.extent(k) == 1) return i32(0);
        return function.leaf(Op.LOCAL, Type.I32, setting.divisor(k) == 1 && !setting.wraps(k) ? Setting.ITEM : k);
    }

    /** The bits of a number, as an int or a long. */
    public final Node bitsOf(Node value) {
        return bitcast(value.type().isWide() ? Type.I64 : Type.I32, value);
    }

    /** Starts a loop whose header has a parameter for each of these values, and returns that header. */
    public final Block enterLoop(Node... initial) {
        Block header = function.newBlock();
        header.setCold(block.isCold());
        block.jump(header).addAll(List.of(initial));
        for (Node value : initial) header.addParameter(value.type());
        block = header;
        return header;
    }

    /** Builds a loop that runs its body for 0, 1 and so on, below a count. */
    public final void repeat(Node count, Consumer<Node> body) {
        Block header = enterLoop(constant(count.type(), 0));
        Node counter = header.parameters().getFirst();
        Block done = fork(op(Op.LT, counter, count));
        body.accept(counter);
        Node next = op(Op.ADD, counter, 1);
        block.jump(header).add(next);
        block = done;
    }

    /** Builds code that runs only if the condition holds. */
    public final void when(Node condition, Runnable body) {
        if (condition.isConstant()) {
            if (condition.immediate() != 0) body.run();
            return;
        }
        Block skipped = fork(condition);
        body.run();
        Block join = function.newBlock();
        join.setCold(skipped.isCold());
        block.jump(join);
        skipped.jump(join);
        block = join;
    }

    public final Node pure(Op op, Type type, Node... operands) {
        Node folded = Folder.fold(this, op, type, operands);
        return folded != null ? folded : add(function.node(op, type, 0, null, operands, position));
    }

    public final Node load(Element element, Node address, Node index) {
        return access(Op.LOAD, element.type(), element, address, index);
    }

    public final void store(Element element, Node address, Node index, Node value) {
        access(Op.STORE, Type.VOID, element, address, index, value);
    }

    /** Any operation that reads or writes global memory, but for an atomic one. */
    public final Node access(Op op, Type type, Element element, Node... operands) {
        return access(op, type, element, Region.GLOBAL, operands);
    }

    public final Node access(Op op, Type type, Element element, Region region, Node... operands) {
        if (op.form() == Op.Form.WRITE) operands[2] = Folder.storedPart(element, operands[2]);
        return add(function.node(op, type, Node.immediateOf(region, null), element, operands, position));
    }

    public final Node atomic(Atomic atomic, Element element, Region region, Node... operands) {
        long immediate = Node.immediateOf(region, atomic);
        return add(function.node(Op.ATOMIC, atomic.result(element), immediate, element, operands, position));
    }

    /** An operation of the form {@link Op.Form#ORDERED}. The site is 0 for those that cannot fault. */
    public final Node ordered(Op op, int site, Node... operands) {
        return add(function.node(op, op.orderedResult(), site, null, operands, position));
    }

    /** A check whose first operand is the condition, and whose others are reported if it fails. */
    public final Node check(int site, Node... operands) {
        Node check = function.node(Op.CHECK, Type.VOID, site, null, operands, position);
        return operands[0].isConstant(1) ? check : add(check);
    }

    /** The operation of {@code node}, at its position, on other operands. */
    public final Node like(Node node, Node... operands) {
        position = node.position();
        if (node.op() == Op.CHECK) return check((int) node.immediate(), operands);
        if (node.op().form() == Op.Form.ORDERED) return ordered(node.op(), (int) node.immediate(), operands);
        if (node.op() == Op.ATOMIC) return atomic(node.atomic(), node.element(), node.region(), operands);
        if (node.op().accessesMemory()) return access(node.op(), node.type(), node.element(), node.region(), operands);
        return pure(node.op(), node.type(), operands);
    }

    /** Places a new node, or returns an older one that gives the same value. */
    protected Node add(Node node) {
        block.append(node);
        return node;
    }
}
