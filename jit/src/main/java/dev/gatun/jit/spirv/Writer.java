package dev.gatun.jit.spirv;

import dev.gatun.jit.flow.Flow;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Position;
import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.ir.Type;
import dev.gatun.jit.opt.LoopForm;
import dev.gatun.jit.spirv.Assembly.Section;
import dev.gatun.jit.spirv.Operand.Literal;
import dev.gatun.jit.spirv.Operand.Ref;
import dev.gatun.jit.spirv.Operand.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes a function that has no checks, and whose meetings no item misses, block for block. */
final class Writer {

    private final Function function;
    private final Flow flow;
    private final Assembly out;
    private final Ref kernel;
    private final Leaves leaves;
    private final Arithmetic arithmetic;
    private final Accesses accesses;
    private final boolean deviceSubgroups;
    private final Map<Node, Ref> values = new HashMap<>();
    private final Map<Block, Ref> labels = new HashMap<>();

    private Writer(Function function, boolean doubles, int words, boolean hasShared) {
        this.function = function;
        // A phi has one value for each predecessor.
        for (Block block : List.copyOf(function.blocks())) {
            if (block.branches() && block.exit(0).target() == block.exit(1).target())
                LoopForm.split(function, block.exit(1));
        }
        flow = Flow.tidy(function);
        deviceSubgroups = function.has(Op.BALLOT) || function.has(Op.SHUFFLE);
        out = new Assembly(doubles);
        out.require(Keyword.ADDRESSES);
        out.require(Keyword.KERNEL);
        kernel = out.named("kernel");
        leaves = new Leaves(out, function, kernel, words, hasShared, deviceSubgroups);
        arithmetic = new Arithmetic(out, leaves);
        accesses = new Accesses(out, leaves);
    }

    static Assembly write(Function function, String name, boolean doubles, int words, boolean hasShared) {
        Writer writer = new Writer(function, doubles, words, hasShared);
        writer.body();
        writer.entryPoint(name);
        return writer.out;
    }

    private void entryPoint(String name) {
        List<Operand> operands = new ArrayList<>(List.of(Keyword.KERNEL, kernel, new Text(name)));
        operands.addAll(leaves.inputs());
        out.add(Section.ENTRY, Opcode.MEMORY_MODEL, null, null, Keyword.PHYSICAL64, Keyword.OPEN_CL);
        out.add(Section.ENTRY, Opcode.ENTRY_POINT, null, null, operands.toArray(new Operand[0]));
        mode(kernel, Keyword.CONTRACTION_OFF);
        Setting setting = function.setting();
        if (setting.space() == Space.GRID)
            mode(kernel, Keyword.LOCAL_SIZE, Literal.of(setting.items()), Literal.of(1), Literal.of(1));
        if (deviceSubgroups) {
            out.require(Keyword.SUBGROUP_DISPATCH);
            mode(kernel, Keyword.SUBGROUP_SIZE, Literal.of(setting.subgroupSize()));
        }
    }

    private void mode(Operand... operands) {
        out.add(Section.MODES, Opcode.EXECUTION_MODE, null, null, operands);
    }

    private void body() {
        for (Block block : flow.order()) labels.put(block, out.named(block.toString()));
        if (function.space() == Space.GRID) {
            out.run(Opcode.BRANCH, label(function.entry()));
        } else {
            Ref outside = out.named("outside");
            out.run(Opcode.BRANCH_CONDITIONAL, leaves.isInRange(), label(function.entry()), outside);
            out.add(Section.BODY, Opcode.LABEL, null, outside);
            out.run(Opcode.RETURN);
        }
        List<Runnable> phis = new ArrayList<>();
        for (Block block : flow.order()) block(block, phis);
        phis.forEach(Runnable::run);
        out.run(Opcode.FUNCTION_END);
    }

    /** A phi's operands may come from later blocks, so what adds them is left in {@code phis}. */
    private void block(Block block, List<Runnable> phis) {
        out.at("");
        out.add(Section.BODY, Opcode.LABEL, null, label(block));
        for (int k = 0; k < block.parameters().size(); k++) {
            int place = k;
            Node parameter = block.parameters().get(k);
            Ref result = out.fresh();
            values.put(parameter, result);
            List<Operand> operands = out.add(Section.BODY, Opcode.PHI, out.type(parameter.type()), result);
            phis.add(() -> {
                for (Edge edge : flow.incoming(block))
                    Collections.addAll(operands, of(edge.argument(place)), label(edge.source()));
            });
        }
        for (Node node : block.nodes()) {
            Position position = node.position();
            out.at(position == null ? "" : position.inUserCode().place());
            Ref result = node(node);
            if (result != null) values.put(node, result);
        }
        if (block.branches()) {
            out.run(
                    Opcode.BRANCH_CONDITIONAL,
                    of(block.condition()),
                    label(block.exit(0).target()),
                    label(block.exit(1).target()));
        } else if (block.exits().isEmpty()) {
            out.run(Opcode.RETURN);
        } else {
            out.run(Opcode.BRANCH, label(block.exit(0).target()));
        }
    }

    private @Nullable Ref node(Node node) {
        Ref[] operands = new Ref[node.arity()];
        for (int k = 0; k < operands.length; k++) operands[k] = of(node.operand(k));
        switch (node.op()) {
            case STORE -> accesses.store(node, operands);
            case FENCE -> accesses.fence(node);
            case BARRIER -> accesses.barrier();
            default -> {
                return switch (node.op()) {
                    case LOAD -> accesses.load(node, operands);
                    case ATOMIC -> accesses.atomic(node, operands);
                    case MEMBERS -> out.i32(function.setting().allMembers());
                    case BALLOT -> ballot(operands[0]);
                    case SHUFFLE -> shuffle(operands[0], operands[1]);
                    default -> arithmetic.write(node, operands);
                };
            }
        }
        return null;
    }

    /** Level Zero promises sums over a subgroup, but no ballot. */
    private Ref ballot(Ref holds) {
        out.require(Keyword.GROUPS);
        Ref type = out.type(Type.I32);
        Ref bit = out.compute(Opcode.SELECT, type, holds, out.i32(1), out.i32(0));
        Ref placed =
                out.compute(Opcode.SHIFT_LEFT_LOGICAL, type, bit, of(function.leaf(Op.LOCAL, Type.I32, Setting.LANE)));
        return out.compute(Opcode.GROUP_I_ADD, type, out.i32(Accesses.SUBGROUP), Keyword.REDUCE, placed);
    }

    private Ref shuffle(Ref value, Ref from) {
        if (out.require(Keyword.SUBGROUP_SHUFFLE_INTEL)) {
            out.add(Section.EXTENSIONS, Opcode.EXTENSION, null, null, new Text("SPV_INTEL_subgroups"));
        }
        Ref type = out.type(Type.I32);
        Ref place = out.compute(
                Opcode.BITWISE_AND, type, from, out.i32(function.setting().subgroupSize() - 1));
        return out.compute(Opcode.SUBGROUP_SHUFFLE_INTEL, type, value, place);
    }

    private Ref of(Node value) {
        return value.block() == null ? leaves.of(value) : Objects.requireNonNull(values.get(value));
    }

    private Ref label(Block block) {
        return Objects.requireNonNull(labels.get(block));
    }
}
