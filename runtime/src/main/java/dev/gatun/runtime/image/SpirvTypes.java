package dev.gatun.runtime.image;

import dev.gatun.runtime.image.Parameter.Kind;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The types of a SPIR-V module as parameters, laid out as OpenCL C does. Each is declared before it is used. */
final class SpirvTypes {
    static final Parameter LOCAL_BYTES =
            new Parameter(Integer.BYTES, Set.of(Kind.INTEGER), "local memory, whose size is an int");

    // Opcodes.
    private static final int INT = 21;
    private static final int FLOAT = 22;
    private static final int VECTOR = 23;
    private static final int ARRAY = 28;
    private static final int STRUCT = 30;
    private static final int POINTER = 32;
    private static final int FUNCTION = 33;
    private static final int FORWARD_POINTER = 39;
    private static final int CONSTANT = 43;
    private static final int DECORATE = 71;

    // Storage classes, and a decoration.
    private static final int WORKGROUP = 4;
    private static final int OWN = 7;
    private static final int PACKED = 10;

    /** No Java type fits one this large, and sizes that stop here cannot overflow. */
    private static final long MOST_BYTES = 1 << 30;

    /** What a value of the type takes in memory, and what it is as a kernel's parameter. */
    private record Layout(long bytes, long alignment, Parameter parameter) {
        static Layout of(long bytes, long alignment, Kind kind, String name) {
            long size = Math.clamp(bytes, 0, MOST_BYTES);
            return new Layout(
                    size, Math.clamp(alignment, 1, MOST_BYTES), new Parameter((int) size, Set.of(kind), name));
        }
    }

    private static final Layout OPAQUE =
            new Layout(Long.BYTES, Long.BYTES, new Parameter(Long.BYTES, Set.of(), "an image or another object"));

    private final Map<Integer, Layout> layouts = new HashMap<>();
    private final Map<Integer, Integer> constants = new HashMap<>();
    private final Map<Integer, int[]> signatures = new HashMap<>();
    private final Set<Integer> packed = new HashSet<>();

    /** Takes note of an instruction, if it says something about a type. */
    void take(int opcode, int[] operands) {
        switch (opcode) {
            case INT ->
                layouts.put(
                        operands[0],
                        number(operands[1], Kind.INTEGER, Map.of(8, "char", 16, "short", 32, "int", 64, "long")));
            case FLOAT ->
                layouts.put(
                        operands[0],
                        number(operands[1], Kind.FLOATING, Map.of(16, "__half", 32, "float", 64, "double")));
            case VECTOR -> {
                long bytes = of(operands[1]).bytes * (operands[2] == 3 ? 4 : operands[2]);
                layouts.put(
                        operands[0],
                        Layout.of(
                                bytes,
                                bytes,
                                Kind.STRUCT,
                                of(operands[1]).parameter.type() + operands[2]));
            }
            case ARRAY -> {
                Layout element = of(operands[1]);
                layouts.put(
                        operands[0],
                        Layout.of(
                                element.bytes * constants.getOrDefault(operands[2], 0),
                                element.alignment,
                                Kind.STRUCT,
                                "array"));
            }
            case STRUCT -> layouts.put(operands[0], struct(operands));
            case POINTER ->
                layouts.put(operands[0], new Layout(Long.BYTES, Long.BYTES, pointer(operands[1], of(operands[2]))));
            case FORWARD_POINTER -> layouts.put(operands[0], Layout.of(Long.BYTES, Long.BYTES, Kind.POINTER, "void*"));
            case FUNCTION -> signatures.put(operands[0], operands);
            case CONSTANT -> constants.put(operands[1], operands[2]);
            case DECORATE -> {
                if (operands[1] == PACKED) {
                    packed.add(operands[0]);
                }
            }
            default -> {}
        }
    }

    /** Throws {@link IndexOutOfBoundsException} if there is no such type of function. */
    List<Parameter> parametersOf(int signature) {
        int[] types = signatures.getOrDefault(signature, new int[0]);
        Objects.checkIndex(1, types.length);
        return Arrays.stream(types, 2, types.length)
                .mapToObj(type -> of(type).parameter)
                .toList();
    }

    private Layout of(int type) {
        return layouts.getOrDefault(type, OPAQUE);
    }

    private static Layout number(int bits, Kind kind, Map<Integer, String> names) {
        return Layout.of(bits / 8, bits / 8, kind, names.getOrDefault(bits, "number"));
    }

    private Layout struct(int[] operands) {
        long end = 0;
        long alignment = 1;
        for (int k = 1; k < operands.length; k++) {
            Layout member = of(operands[k]);
            long own = packed.contains(operands[0]) ? 1 : member.alignment;
            end = Math.ceilDiv(end, own) * own + member.bytes;
            alignment = Math.max(alignment, own);
        }
        return Layout.of(Math.ceilDiv(end, alignment) * alignment, alignment, Kind.STRUCT, "struct");
    }

    /** A kernel takes a struct by value as a pointer to its own copy. */
    private static Parameter pointer(int storage, Layout target) {
        if (storage == OWN) {
            return target.parameter;
        }
        String name =
                target.parameter.kinds().isEmpty() || target.parameter.kinds().contains(Kind.POINTER)
                        ? "void"
                        : target.parameter.type();
        return storage == WORKGROUP ? LOCAL_BYTES : new Parameter(Long.BYTES, Set.of(Kind.POINTER), name + "*");
    }
}
