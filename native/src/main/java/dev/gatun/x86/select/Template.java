package dev.gatun.x86.select;

import dev.gatun.jit.ir.Type;
import dev.gatun.x86.machine.Condition;
import dev.gatun.x86.machine.Form;
import dev.gatun.x86.machine.Instruction;
import dev.gatun.x86.machine.Opcode;
import dev.gatun.x86.machine.Registers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A sequence of instructions, written as text: {@code t = vpcmpgtq a b; d = vblendvpd a b t}.
 *
 * <p>The names a, b and c are the operands, and the last instruction gives the result. A number is an immediate, as are
 * n, the constant shift count, and m, the width less that count. After a # come the hex digits of a constant: 8 or 16
 * to fill the lanes of a vector, and fewer for a general register. A mnemonic may end in a dot and a condition, and its
 * star stands for the letters that depend on the type. A name in braces is the write mask.
 */
final class Template {
    private record Step(
            String result, Opcode opcode, @Nullable Condition condition, List<String> operands) {}

    private static final Map<String, Template> PARSED = new ConcurrentHashMap<>();

    private final List<Step> steps = new ArrayList<>();

    private Template(String text) {
        for (String line : text.split(";", -1)) {
            List<String> words = List.of(line.strip().split(" ", -1));
            boolean assigns = words.size() > 1 && words.get(1).equals("=");
            String[] mnemonic =
                    words.get(assigns ? 2 : 0).toUpperCase(Locale.ROOT).split("\\.", -1);
            Condition condition = mnemonic.length > 1 ? Condition.valueOf(mnemonic[1]) : null;
            steps.add(new Step(
                    assigns ? words.getFirst() : "",
                    Opcode.valueOf(mnemonic[0]),
                    condition,
                    words.subList(assigns ? 3 : 1, words.size())));
        }
    }

    /** The template for values of the given type. */
    static Template of(String text, Type type) {
        String letters = type.isFloating() ? (type.isWide() ? "pd" : "ps") : type.isWide() ? "q" : "d";
        return PARSED.computeIfAbsent(text.replace("*", letters), Template::new);
    }

    /** Emits the instructions, and returns the register of the result. {@code count} is the value of n. */
    int emit(Emitter out, Type type, long count, int... operands) {
        Map<String, Integer> names = new HashMap<>();
        for (int k = 0; k < operands.length; k++) names.put(String.valueOf((char) ('a' + k)), operands[k]);
        names.put("rax", Registers.RAX);
        names.put("rdx", Registers.RDX);
        int result = Registers.NONE;
        for (Step step : steps) {
            int[] inputs = new int[step.operands().size()];
            int inputCount = 0;
            long immediate = 0;
            int mask = Registers.NONE;
            for (String word : step.operands()) {
                if (word.equals("n") || word.equals("m")) immediate = word.equals("n") ? count : type.bits() - count;
                else if (Character.isDigit(word.charAt(0))) immediate = Long.parseLong(word);
                else if (word.charAt(0) == '#') inputs[inputCount++] = constant(out, word.substring(1));
                else if (word.charAt(0) == '{') mask = Objects.requireNonNull(names.get(word.substring(1, 2)), word);
                else inputs[inputCount++] = Objects.requireNonNull(names.get(word), word);
            }
            Form form = step.opcode().form();
            result = !form.hasResult()
                    ? Registers.NONE
                    : step.result().equals("rax")
                            ? Registers.RAX
                            : out.program().newRegister(form.bank(0));
            Instruction instruction = new Instruction(step.opcode(), result, Arrays.copyOf(inputs, inputCount));
            instruction.condition = step.condition();
            out.add(instruction.under(mask).with(immediate).wide(type.isWide()));
            names.put(step.result(), result);
        }
        return result;
    }

    /** Emits the instructions for each half of the operands. */
    int[] emitHalves(Emitter out, Type type, long count, int[]... operands) {
        int[] results = new int[operands[0].length];
        for (int half = 0; half < results.length; half++) {
            int[] registers = new int[operands.length];
            for (int k = 0; k < registers.length; k++) registers[k] = operands[k][half];
            results[half] = emit(out, type, count, registers);
        }
        return results;
    }

    private static int constant(Emitter out, String digits) {
        long bits = Long.parseUnsignedLong(digits, 16);
        return digits.length() < 8 ? out.generalConstant(bits) : out.vectorConstant(digits.length() == 16, bits);
    }
}
