package dev.gatun.x86.encode;

import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Position;
import dev.gatun.x86.Isa;
import dev.gatun.x86.ListingLine;
import dev.gatun.x86.machine.Address;
import dev.gatun.x86.machine.Bank;
import dev.gatun.x86.machine.Condition;
import dev.gatun.x86.machine.Encoding;
import dev.gatun.x86.machine.Form;
import dev.gatun.x86.machine.Instruction;
import dev.gatun.x86.machine.Opcode;
import dev.gatun.x86.machine.Registers;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes code as text. A constant's address is shown as its offset from the label {@code constants}. */
public final class Lister implements Output {
    private static final List<String> GENERAL = List.of("ax", "cx", "dx", "bx", "sp", "bp", "si", "di");
    private static final List<String> SIZES =
            List.of("byte", "word", "dword", "qword", "xmmword", "ymmword", "zmmword");

    private final Isa isa;
    private final List<ListingLine> lines = new ArrayList<>();
    private final Set<String> targets = new HashSet<>();
    private int labelCount;
    private boolean cold;

    /** Jumps, and the moves that the allocator adds, count for the line before them. */
    private @Nullable Position position;

    public Lister(Isa isa) {
        this.isa = isa;
    }

    /** What has been written, without the labels that nothing jumps to. */
    public List<ListingLine> lines() {
        return lines.stream()
                .filter(line -> line.kind() != ListingLine.Kind.LABEL || targets.contains(line.text()))
                .toList();
    }

    @Override
    public int newLabel() {
        return labelCount++;
    }

    @Override
    public void place(int label) {
        position = null;
        add("L" + label + ":", ListingLine.Kind.LABEL);
    }

    @Override
    public void jump(@Nullable Condition condition, int label) {
        targets.add("L" + label + ":");
        add((condition == null ? "jmp" : lower("J" + condition)) + " L" + label, ListingLine.Kind.PLAIN);
    }

    @Override
    public void align(int bytes) {}

    @Override
    public void setCold(boolean cold) {
        this.cold = cold;
    }

    @Override
    public void emit(Instruction instruction) {
        if (instruction.origin != null) position = instruction.origin.position();
        add(text(instruction), kind(instruction));
    }

    private void add(String text, ListingLine.Kind kind) {
        lines.add(new ListingLine(text, position, kind, cold));
    }

    private static ListingLine.Kind kind(Instruction instruction) {
        Form form = instruction.opcode.form();
        if (form == Form.GATHER || form == Form.GATHER_UNDER_MASK) return ListingLine.Kind.GATHER;
        Node origin = instruction.origin;
        boolean storesLane = origin != null
                && origin.op() == Op.STORE
                && form.writesMemory()
                && (isLane(origin.operand(0)) || isLane(origin.operand(1)));
        return form == Form.SCATTER || storesLane ? ListingLine.Kind.SCATTER : ListingLine.Kind.PLAIN;
    }

    /** Whether a scalar is one lane of a vector. */
    private static boolean isLane(Node node) {
        Node value = node.op() == Op.CONVERT ? node.operand(0) : node;
        return value.op() == Op.LOAD && value.operand(0).op() == Op.STASH;
    }

    private String text(Instruction instruction) {
        Encoding encoding = instruction.opcode.encoding(isa);
        String mnemonic = instruction.opcode == Opcode.CDQ && instruction.wide ? "cqo" : lower(encoding.mnemonic());
        if (instruction.condition != null) mnemonic += lower(instruction.condition.name());
        List<String> operands = new ArrayList<>();
        for (int k = 0; k < instruction.opcode.form().operandCount(); k++)
            operands.add(operand(instruction, encoding, k));
        if (instruction.mask != Registers.NONE) {
            String zeroing = encoding.zeroes(instruction) ? "{z}" : "";
            operands.set(0, operands.getFirst() + "{" + register(instruction.mask, 0) + "}" + zeroing);
        }
        int immediateBytes = encoding.immediateBytes();
        if (immediateBytes > 0 && !operands.isEmpty()) {
            long value = instruction.immediate;
            operands.add(Long.toString(immediateBytes == 1 ? value & 0xff : immediateBytes == 4 ? (int) value : value));
        }
        return ((encoding.locked() ? "lock " : "") + mnemonic + " " + String.join(", ", operands)).strip();
    }

    private static String operand(Instruction instruction, Encoding encoding, int k) {
        int bytes = switch (instruction.opcode.form().field(k)) {
            case 'R' -> encoding.sizes().reg();
            case 'V', 'I' -> encoding.sizes().vvvv();
            default -> encoding.memoryBytes(instruction);
        };
        if (bytes == 0) bytes = instruction.wide || encoding.w() ? Long.BYTES : Integer.BYTES;
        if (instruction.operand(k) != Registers.NONE) return register(instruction.operand(k), bytes);
        Address address = Objects.requireNonNull(instruction.address);
        StringBuilder text = new StringBuilder();
        if (instruction.opcode != Opcode.LEA) {
            text.append(SIZES.get(Integer.numberOfTrailingZeros(bytes)))
                    .append(instruction.broadcast ? " bcst " : " ptr ");
        }
        text.append('[').append(address.base() == Registers.NONE ? "constants" : register(address.base(), Long.BYTES));
        if (address.index() != Registers.NONE) {
            int indexBytes =
                    Bank.of(address.index()) == Bank.VECTOR ? encoding.sizes().index() : Long.BYTES;
            text.append('+').append(register(address.index(), indexBytes));
            if (address.scale() > 1) text.append('*').append(address.scale());
        }
        if (address.displacement() != 0)
            text.append(address.displacement() > 0 ? "+" : "").append(address.displacement());
        return text.append(']').toString();
    }

    private static String register(int register, int bytes) {
        int number = Registers.number(register);
        return switch (Bank.of(register)) {
            case MASK -> "k" + number;
            case VECTOR -> (bytes > 32 ? "zmm" : bytes > 16 ? "ymm" : "xmm") + number;
            case GENERAL -> general(number, bytes);
        };
    }

    private static String general(int number, int bytes) {
        if (number >= GENERAL.size())
            return "r" + number + (bytes == 1 ? "b" : bytes == 2 ? "w" : bytes == 4 ? "d" : "");
        String name = GENERAL.get(number);
        return bytes == 1 ? name.replace("x", "") + "l" : (bytes == 2 ? "" : bytes == 4 ? "e" : "r") + name;
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
