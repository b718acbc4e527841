package dev.gatun.jit.spirv;

import dev.gatun.jit.ir.Type;
import dev.gatun.jit.spirv.Operand.Literal;
import dev.gatun.jit.spirv.Operand.Ref;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A module while it is written: its sections, and one result for each distinct type and constant. */
final class Assembly {
    /** In the order that a module has them. The last three make up the kernel. */
    enum Section {
        CAPABILITIES,
        EXTENSIONS,
        IMPORTS,
        ENTRY,
        MODES,
        DECORATIONS,
        DECLARATIONS,
        /** The kernel's head, its first label and its variables. */
        HEAD,
        /** Values that are the same throughout the kernel, as they are first needed. */
        PROLOGUE,
        BODY
    }

    /** The place is the Java line that the instruction comes from, or empty. */
    private record Instruction(
            Opcode opcode, @Nullable Ref type, @Nullable Ref result, List<Operand> operands, String place) {
        List<Operand> all() {
            List<Operand> all = new ArrayList<>();
            if (type != null) all.add(type);
            if (result != null) all.add(result);
            all.addAll(operands);
            return all;
        }
    }

    private static final int MAGIC = 0x07230203;

    /** Version 1.2, which every Level Zero driver takes. */
    private static final int VERSION = 0x00010200;

    private final Map<Section, List<Instruction>> sections = new EnumMap<>(Section.class);
    private final Map<List<Object>, Ref> declared = new HashMap<>();
    private final Set<Keyword> capabilities = EnumSet.noneOf(Keyword.class);
    private final boolean doubles;
    private Section current = Section.BODY;
    private String place = "";
    private int bound = 1;

    /** Without doubles, a {@link Type#F64} is a long. It can still be moved. */
    Assembly(boolean doubles) {
        this.doubles = doubles;
    }

    Ref fresh() {
        return named("");
    }

    Ref named(String name) {
        return new Ref(bound++, name);
    }

    /** Returns whether the capability is new. */
    boolean require(Keyword capability) {
        boolean added = capabilities.add(capability);
        if (added) add(Section.CAPABILITIES, Opcode.CAPABILITY, null, null, capability);
        return added;
    }

    /** Returns the list of operands, to which more can be added. */
    List<Operand> add(Section section, Opcode opcode, @Nullable Ref type, @Nullable Ref result, Operand... operands) {
        List<Operand> list = new ArrayList<>(List.of(operands));
        sections.computeIfAbsent(section, _ -> new ArrayList<>())
                .add(new Instruction(opcode, type, result, list, section == Section.BODY ? place : ""));
        return list;
    }

    /** Says which Java line the next instructions come from. */
    void at(String place) {
        this.place = place;
    }

    /** Adds an instruction without a result to the kernel. */
    void run(Opcode opcode, Operand... operands) {
        add(current, opcode, null, null, operands);
    }

    /** Adds an instruction to the kernel, and returns its result. */
    Ref compute(Opcode opcode, Ref type, Operand... operands) {
        Ref result = fresh();
        add(current, opcode, type, result, operands);
        return result;
    }

    /** Has what the maker computes go to the prologue. */
    Ref early(Supplier<Ref> maker) {
        Section before = current;
        current = Section.PROLOGUE;
        Ref made = maker.get();
        current = before;
        return made;
    }

    /** A variable that each item has to itself. */
    Ref variable(Ref type) {
        Ref variable = fresh();
        add(Section.HEAD, Opcode.VARIABLE, pointer(Keyword.FUNCTION, type), variable, Keyword.FUNCTION);
        return variable;
    }

    void decorate(Operand... operands) {
        add(Section.DECORATIONS, Opcode.DECORATE, null, null, operands);
    }

    /** The one result for a type, or for a constant of a type. */
    Ref declare(String name, Opcode opcode, @Nullable Ref type, Operand... operands) {
        List<Object> key = new ArrayList<>(List.of(opcode, type == null ? 0 : type.number()));
        for (Operand operand : operands) key.add(operand instanceof Ref id ? id.number() : operand.toString());
        Ref known = declared.get(key);
        if (known == null) {
            known = named(name);
            declared.put(key, known);
            add(Section.DECLARATIONS, opcode, type, known, operands);
        }
        return known;
    }

    Ref type(Type type) {
        return switch (type) {
            case VOID -> declare("void", Opcode.TYPE_VOID, null);
            case BOOL -> declare("bool", Opcode.TYPE_BOOL, null);
            default -> isFloating(type) ? floating(type.bits()) : integer(type.bits());
        };
    }

    Ref integer(int bits) {
        if (bits != 32) require(bits == 8 ? Keyword.INT8 : bits == 16 ? Keyword.INT16 : Keyword.INT64);
        return declare("i" + bits, Opcode.TYPE_INT, null, Literal.of(bits), Literal.of(0));
    }

    Ref floating(int bits) {
        if (bits != 32) require(bits == 16 ? Keyword.FLOAT16_BUFFER : Keyword.FLOAT64);
        return declare("f" + bits, Opcode.TYPE_FLOAT, null, Literal.of(bits));
    }

    Ref pointer(Keyword storage, Ref type) {
        String name = type.name().isEmpty() ? "" : storage + "_" + type.name();
        return declare(name, Opcode.TYPE_POINTER, null, storage, type);
    }

    Ref longs(int count) {
        return declare("", Opcode.TYPE_ARRAY, null, type(Type.I64), constant(Type.I64, count));
    }

    Ref constant(Type type, long bits) {
        if (type.isBool()) {
            return declare(
                    bits != 0 ? "true" : "false", bits != 0 ? Opcode.CONSTANT_TRUE : Opcode.CONSTANT_FALSE, type(type));
        }
        long value = type.normalise(bits);
        if (isFloating(type)) return declare("", Opcode.CONSTANT, type(type), Literal.floating(type, value));
        String name = type(type).name() + "_" + Long.toString(value).replace('-', 'n');
        return declare(name, Opcode.CONSTANT, type(type), new Literal(value, type.isWide(), ""));
    }

    Ref i32(int value) {
        return constant(Type.I32, value);
    }

    /** Nothing, if both types are one here. */
    Ref bitcast(Type to, Type from, Ref value) {
        return type(to).number() == type(from).number() ? value : compute(Opcode.BITCAST, type(to), value);
    }

    private boolean isFloating(Type type) {
        return type.isFloating() && (doubles || !type.isWide());
    }

    byte[] binary() {
        IntStream.Builder words =
                IntStream.builder().add(MAGIC).add(VERSION).add(0).add(bound).add(0);
        for (List<Instruction> section : sections.values()) {
            for (Instruction instruction : section) {
                List<int[]> parts = new ArrayList<>();
                int count = 1;
                for (Operand operand : instruction.all()) {
                    parts.add(operand.words());
                    count += parts.getLast().length;
                }
                if (count > 0xffff) throw new IllegalArgumentException(instruction.opcode + " has " + count + " words");
                words.add(count << 16 | instruction.opcode.number);
                for (int[] part : parts) {
                    for (int word : part) words.add(word);
                }
            }
        }
        int[] all = words.build().toArray();
        ByteBuffer bytes = ByteBuffer.allocate(all.length * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asIntBuffer().put(all);
        return bytes.array();
    }

    /** What {@code spirv-as} reads as the same module. */
    String text() {
        StringBuilder text = new StringBuilder();
        String shown = "";
        for (List<Instruction> section : sections.values()) {
            for (Instruction instruction : section) {
                if (!instruction.place.isEmpty() && !instruction.place.equals(shown)) {
                    shown = instruction.place;
                    text.append("  ; ")
                            .append(shown.replaceAll("\\p{Cntrl}", "?"))
                            .append('\n');
                }
                text.append(instruction.opcode == Opcode.LABEL ? "" : "  ");
                if (instruction.result != null) text.append(instruction.result).append(" = ");
                text.append(instruction.opcode);
                if (instruction.type != null) text.append(' ').append(instruction.type);
                for (Operand operand : instruction.operands) text.append(' ').append(operand);
                text.append('\n');
            }
        }
        return text.toString();
    }
}
