package dev.gatun.jit.spirv;

import java.util.Locale;

/** The named operands of SPIR-V that are written, with their numbers. */
enum Keyword implements Operand {
    // Capabilities. Kernel is also the execution model.
    ADDRESSES(4),
    KERNEL(6),
    FLOAT16_BUFFER(8),
    FLOAT64(10),
    INT64(11),
    INT64_ATOMICS(12),
    GROUPS(18),
    INT16(22),
    INT8(39),
    SUBGROUP_DISPATCH(58),
    SUBGROUP_SHUFFLE_INTEL(5568),

    // The addressing and memory models.
    PHYSICAL64(2),
    OPEN_CL(2),

    // Execution modes.
    LOCAL_SIZE(17),
    CONTRACTION_OFF(31),
    SUBGROUP_SIZE(35),

    // Storage classes.
    INPUT(1),
    WORKGROUP(4),
    CROSS_WORKGROUP(5),
    FUNCTION(7),

    // Decorations, and their operands.
    BUILT_IN(11),
    CONSTANT(22),
    FUNC_PARAM_ATTR(38),
    BY_VAL(2),
    WORKGROUP_ID(26),
    LOCAL_INVOCATION_ID(27),
    GLOBAL_INVOCATION_ID(28),
    SUBGROUP_ID(40),
    SUBGROUP_LOCAL_INVOCATION_ID(41),

    // A function's control, a memory access, a group operation and a rounding mode.
    NONE(0),
    ALIGNED(2),
    REDUCE(0),
    RTE(0);

    private final int number;

    Keyword(int number) {
        this.number = number;
    }

    /** The specification's spelling of a constant's name. */
    static String spell(String constant) {
        StringBuilder text = new StringBuilder();
        for (String word : constant.split("_", -1)) {
            boolean acronym = word.equals("INTEL") || word.equals("CL") || word.equals("RTE");
            text.append(acronym ? word : word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT));
        }
        return text.toString();
    }

    @Override
    public int[] words() {
        return new int[] {number};
    }

    @Override
    public String toString() {
        return spell(name());
    }
}
