package dev.gatun.jit.ir;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Writes the text form, which {@link Parser} reads. Values and blocks are numbered in the order in which they appear.
 *
 * <pre>
 * function scale line
 * b0:
 *   v0:bool = below index.0:i32, slot.4:i32
 *   check.0 v0, index.0:i32
 *   v1:f32 = load.float address.3:i64, index.0:i32
 *   v2:f32 = mul v1, 2.0:f32
 *   store.float address.3:i64, index.0:i32, v2
 *   return
 * </pre>
 */
public final class Printer {
    private final Map<Node, Integer> values = new HashMap<>();
    private final Map<Block, Integer> blocks = new HashMap<>();
    private final StringBuilder text = new StringBuilder();

    private final java.util.function.@Nullable Function<Position, String> label;
    private String lastLabel = "";

    private Printer(java.util.function.@Nullable Function<Position, String> label) {
        this.label = label;
    }

    public static String print(Function function) {
        return new Printer(null).function(function);
    }

    /** The text form for people, with a comment wherever the label of the source position changes. */
    public static String print(Function function, java.util.function.Function<Position, String> label) {
        return new Printer(label).function(function);
    }

    private void comment(@Nullable Position position) {
        if (label == null || position == null) return;
        String next = label.apply(position);
        if (!next.equals(lastLabel)) text.append("  // ").append(next).append('\n');
        lastLabel = next;
    }

    public static String print(Setting setting) {
        StringBuilder text = new StringBuilder(name(setting.space()));
        if (setting.space() == Space.GRID) {
            for (int k : new int[] {0, 1, 2, Setting.LANE}) text.append(' ').append(setting.extent(k));
        }
        return text.append(setting.tensorCores() ? " tensor" : "")
                .append(setting.fastMath() ? " fast" : "")
                .append(setting.unchecked() ? " unchecked" : "")
                .toString();
    }

    static String operand(Node node, int number) {
        if (node.isConstant()) return literal(node) + ":" + node.type();
        if (node.op().form() != Op.Form.LEAF || node.op() == Op.PARAM) return "v" + number;
        return node.op() + "." + node.immediate() + ":" + node.type();
    }

    private static String literal(Node constant) {
        long bits = constant.immediate();
        if (!constant.type().isFloating()) return Long.toString(bits);
        double number = Semantics.number(constant.type(), bits);
        if (!Double.isFinite(number)) return "#" + Long.toHexString(bits);
        return constant.type().isWide() ? Double.toString(number) : Float.toString((float) number);
    }

    private String function(Function function) {
        for (Block block : function.blocks()) {
            blocks.put(block, blocks.size());
            for (Node parameter : block.parameters()) values.put(parameter, values.size());
            for (Node node : block.nodes()) {
                if (node.type() != Type.VOID) values.put(node, values.size());
            }
        }
        text.append("function ").append(function.name()).append(' ');
        text.append(print(function.setting())).append('\n');
        if (function.sharedBytes() != 0)
            text.append("shared ").append(function.sharedBytes()).append('\n');
        if (function.privateBytes() != 0)
            text.append("private ").append(function.privateBytes()).append('\n');
        for (byte[] table : function.tables()) {
            text.append("table ").append(HexFormat.of().formatHex(table)).append('\n');
        }
        for (Block block : function.blocks()) block(block);
        return text.toString();
    }

    private void block(Block block) {
        StringJoiner parameters = new StringJoiner(", ", "(", ")").setEmptyValue("");
        for (Node parameter : block.parameters()) parameters.add(use(parameter) + ":" + parameter.type());
        text.append('b').append(blocks.get(block)).append(parameters).append(block.isCold() ? " cold:\n" : ":\n");
        for (Node node : block.nodes()) {
            comment(node.position());
            text.append("  ");
            if (node.type() != Type.VOID)
                text.append(use(node)).append(':').append(node.type()).append(" = ");
            text.append(node.op());
            if (node.op().accessesMemory()) {
                text.append('.').append(node.element());
                if (node.op() == Op.ATOMIC) text.append('.').append(name(node.atomic()));
                if (node.region() != Region.GLOBAL) text.append('.').append(name(node.region()));
            }
            if (node.op().hasNumber()) text.append('.').append(node.immediate());
            text.append(node.arity() == 0 ? "" : " ")
                    .append(uses(List.of(node.operands())))
                    .append('\n');
        }
        if (block.branches()) {
            text.append("  branch ").append(use(block.condition())).append(", ");
            text.append(edge(block.exit(0))).append(", ").append(edge(block.exit(1)));
        } else {
            text.append(block.exits().isEmpty() ? "  return" : "  jump " + edge(block.exit(0)));
        }
        text.append('\n');
    }

    private static String name(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private String edge(Edge edge) {
        return "b" + blocks.get(edge.target()) + (edge.arity() == 0 ? "" : "(" + uses(edge.arguments()) + ")");
    }

    private String uses(List<Node> nodes) {
        StringJoiner list = new StringJoiner(", ");
        for (Node node : nodes) list.add(use(node));
        return list.toString();
    }

    private String use(Node node) {
        return operand(node, values.getOrDefault(node, -1));
    }
}
