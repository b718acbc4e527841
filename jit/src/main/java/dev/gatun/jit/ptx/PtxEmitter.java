package dev.gatun.jit.ptx;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.FaultRecord;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.ir.Type;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Writes a function as a PTX kernel in which each thread runs one item.
 *
 * <p>The kernel's one parameter is a block of 8-byte words: the constants of this class say what the first ones hold,
 * and the function's slots follow. A thread's item is the origin plus its place in the grid, and a thread whose item
 * is past an extent does nothing. A failed check never traps. The first thread to set the claim word, which is in
 * device memory, writes the {@link FaultRecord}, which the host can read, and each failing thread then returns.
 */
public final class PtxEmitter {
    public static final int CLAIM_WORD = 0;
    public static final int RECORD_WORD = 1;
    public static final int ORIGIN_WORD = 2;
    public static final int FIRST_SLOT_WORD = 5;

    /** Old enough for every driver from CUDA 12.0 on and every GPU that those support. */
    private static final String HEADER = ".version 6.0\n.target sm_50\n.address_size 64\n";

    private static final List<Type> TYPES = List.of(Type.BOOL, Type.I32, Type.I64, Type.F32, Type.F64);

    private final Function function;
    private final Map<Node, String> registers = new HashMap<>();
    private final List<String> coordinates = new ArrayList<>();
    private final Map<Type, Integer> counts = new EnumMap<>(Type.class);
    /** Sets the registers of the leaves, as they are first needed. */
    private final StringBuilder prologue = new StringBuilder();

    private final StringBuilder body = new StringBuilder();
    private final StringBuilder faults = new StringBuilder();
    private int words = FIRST_SLOT_WORD + Space.EXTENT_SLOTS;
    private int labels;

    private PtxEmitter(Function function) {
        this.function = function;
    }

    /** The PTX module for a function whose blocks are in reverse postorder. The function is not changed. */
    public static String emit(Function function) {
        return new PtxEmitter(function).module();
    }

    public static String entryName(Function function) {
        return "gatun_" + function.name();
    }

    private String module() {
        for (int k = 0; k < function.space().dimensions(); k++) coordinates.add(coordinate(k));
        for (Block block : function.blocks()) block(block);
        StringBuilder text = new StringBuilder(HEADER);
        for (int k = 0; k < function.tables().size(); k++) {
            byte[] table = function.tables().get(k);
            StringJoiner bytes = new StringJoiner(",", " = {", "};\n");
            for (byte value : table) bytes.add(Integer.toString(value & 0xff));
            text.append(".global .align 8 .b8 table")
                    .append(k)
                    .append('[')
                    .append(table.length)
                    .append(']')
                    .append(bytes);
        }
        text.append("\n.visible .entry ").append(entryName(function));
        text.append("(.param .align 8 .b8 block[").append(8 * words).append("])\n.maxntid 256, 1, 1\n{\n");
        for (Type type : TYPES)
            line(text, ".reg ." + name(type) + " " + prefix(type) + "<" + (counts.getOrDefault(type, 0) + 1) + ">");
        return text.append(prologue).append(body).append(faults).append("}\n").toString();
    }

    /** Computes one coordinate and leaves if it is past the extent. The last group may pass 2^31, but not 2^32. */
    private String coordinate(int dimension) {
        Type type = function.space().indexType();
        String unsigned = ".u" + type.bits() + " ";
        String group = fresh(Type.I32);
        String size = fresh(Type.I32);
        String thread = fresh(Type.I32);
        String offset = fresh(type);
        String index = fresh(type);
        String outside = fresh(Type.BOOL);
        char axis = "xyz".charAt(dimension);
        line(prologue, "mov.u32 " + group + ", %ctaid." + axis);
        line(prologue, "mov.u32 " + size + ", %ntid." + axis);
        line(prologue, "mov.u32 " + thread + ", %tid." + axis);
        line(prologue, "cvt.u" + type.bits() + ".u32 " + offset + ", " + thread);
        line(
                prologue,
                "add" + unsigned + offset + ", " + offset + ", " + word(prologue, type, ORIGIN_WORD + dimension));
        line(
                prologue,
                (type.isWide() ? "mad.wide.u32 " : "mad.lo.u32 ") + index + ", " + group + ", " + size + ", " + offset);
        line(
                prologue,
                "setp.hs" + unsigned + outside + ", " + index + ", "
                        + word(prologue, type, FIRST_SLOT_WORD + dimension));
        line(prologue, "@" + outside + " ret");
        return index;
    }

    private void block(Block block) {
        body.append(label(block)).append(":\n");
        for (Node node : block.nodes()) {
            switch (node.op()) {
                case LOAD -> line(body, "ld.global." + name(node.element()) + " " + of(node) + ", " + address(node));
                case STORE ->
                    line(body, "st.global." + name(node.element()) + " " + address(node) + ", " + of(node.operand(2)));
                case CHECK -> check(node);
                default -> expand(node);
            }
        }
        if (block.exits().isEmpty()) {
            line(body, "ret");
        } else if (!block.branches()) {
            take(block.exit(0));
        } else if (block.exit(0).arity() == 0) {
            line(
                    body,
                    "@" + of(block.condition()) + " bra " + label(block.exit(0).target()));
            take(block.exit(1));
        } else {
            String otherwise = "$else" + labels++;
            line(body, "@!" + of(block.condition()) + " bra " + otherwise);
            take(block.exit(0));
            body.append(otherwise).append(":\n");
            take(block.exit(1));
        }
    }

    /** Passes arguments through spare registers, since one may be another's parameter. ptxas removes the copies. */
    private void take(Edge edge) {
        List<Node> parameters = edge.target().parameters();
        List<String> spares = new ArrayList<>();
        for (Node argument : edge.arguments()) {
            spares.add(fresh(argument.type()));
            move(body, argument.type(), spares.getLast(), of(argument));
        }
        for (int k = 0; k < spares.size(); k++)
            move(body, parameters.get(k).type(), of(parameters.get(k)), spares.get(k));
        line(body, "bra " + label(edge.target()));
    }

    private String address(Node access) {
        String base = of(access.operand(0));
        Node index = access.operand(1);
        String address = fresh(Type.I64);
        String offset = fresh(Type.I64);
        // ptxas makes one instruction of this pair, but three of a mad.wide.
        String multiply = index.type().isWide() ? "mul.lo.s64 " : "mul.wide.s32 ";
        line(
                body,
                multiply + offset + ", " + of(index) + ", " + access.element().bytes());
        line(body, "add.s64 " + address + ", " + base + ", " + offset);
        return "[" + address + "]";
    }

    private void check(Node check) {
        String label = "$fault" + labels++;
        line(body, "@!" + of(check.operand(0)) + " bra " + label);
        faults.append(label).append(":\n");
        String claimed = fresh(Type.I32);
        String late = fresh(Type.BOOL);
        line(faults, "atom.global.exch.b32 " + claimed + ", [" + word(faults, Type.I64, CLAIM_WORD) + "], 1");
        line(faults, "setp.ne.s32 " + late + ", " + claimed + ", 0");
        line(faults, "@" + late + " ret");
        String record = word(faults, Type.I64, RECORD_WORD);
        for (int k = 1; k < check.arity(); k++) {
            Node value = check.operand(k);
            Type type = value.type();
            String stored = of(value);
            if (type == Type.I32) {
                type = Type.I64;
                stored = fresh(type);
                line(faults, "cvt.s64.s32 " + stored + ", " + of(value));
            }
            line(faults, "st.global." + name(type) + " [" + record + "+" + 8 * k + "], " + stored);
        }
        line(faults, "st.global.u64 [" + record + "], " + (check.immediate() + 1));
        line(faults, "ret");
    }

    private void expand(Node node) {
        String template = Templates.of(node);
        Type first = node.operand(0).type();
        Map<Character, String> spares = new HashMap<>();
        StringBuilder text = new StringBuilder();
        for (int k = 0; k < template.length(); k++) {
            char c = template.charAt(k);
            if (c != '$') {
                text.append(c);
                continue;
            }
            char symbol = template.charAt(++k);
            text.append(
                    switch (symbol) {
                        case 'd' -> of(node);
                        case 'a', 'b', 'c' -> of(node.operand(symbol - 'a'));
                        case 'T' -> name(first);
                        case 'R' -> name(node.type());
                        case 'W' -> Integer.toString(first.bits());
                        default ->
                            spares.computeIfAbsent(
                                    symbol, s -> fresh(s == 't' ? first : s == 'i' ? Type.I32 : Type.BOOL));
                    });
        }
        line(body, text.toString());
    }

    /** The register of a value. Even a constant gets one, since not every instruction takes immediates. */
    private String of(Node value) {
        String known = registers.get(value);
        if (known != null) return known;
        Type type = value.type();
        int number = (int) value.immediate();
        String register = switch (value.op()) {
            case SLOT, ADDRESS -> word(prologue, type, FIRST_SLOT_WORD + number);
            case INDEX -> coordinates.get(number);
            default -> fresh(type);
        };
        if (value.op() == Op.CONST) move(prologue, type, register, literal(type, value.immediate()));
        if (value.op() == Op.TABLE) line(prologue, "mov.u64 " + register + ", table" + number);
        registers.put(value, register);
        return register;
    }

    /** Loads a word of the parameter block. */
    private String word(StringBuilder text, Type type, int word) {
        words = Math.max(words, word + 1);
        String register = fresh(type);
        if (type.isBool()) line(text, "setp.ne.s32 " + register + ", " + word(text, Type.I32, word) + ", 0");
        else line(text, "ld.param." + name(type) + " " + register + ", [block+" + 8 * word + "]");
        return register;
    }

    private String fresh(Type type) {
        return prefix(type) + counts.merge(type, 1, Integer::sum);
    }

    private static void move(StringBuilder text, Type type, String to, String from) {
        line(text, "mov." + name(type) + " " + to + ", " + from);
    }

    private static void line(StringBuilder text, String instruction) {
        text.append("    ").append(instruction).append(";\n");
    }

    private static String label(Block block) {
        return "$b" + block.id();
    }

    private static String literal(Type type, long bits) {
        if (!type.isFloating()) return bits == Long.MIN_VALUE ? "0x8000000000000000" : Long.toString(bits);
        return type.isWide()
                ? "0d" + HexFormat.of().toHexDigits(bits)
                : "0f" + HexFormat.of().toHexDigits((int) bits);
    }

    private static String prefix(Type type) {
        return switch (type) {
            case BOOL -> "%p";
            case I32 -> "%r";
            case I64 -> "%rd";
            case F32 -> "%f";
            default -> "%fd";
        };
    }

    private static String name(Type type) {
        return type.isBool() ? "pred" : (type.isFloating() ? "f" : "s") + type.bits();
    }

    private static String name(Element element) {
        boolean unsigned = element == Element.BOOLEAN || element == Element.CHAR;
        return (element.type().isFloating() ? "f" : unsigned ? "u" : "s") + 8 * element.bytes();
    }
}
