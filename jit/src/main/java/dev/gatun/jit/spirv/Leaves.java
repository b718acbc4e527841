package dev.gatun.jit.spirv;

import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.GpuBlock;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Region;
import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.ir.Type;
import dev.gatun.jit.spirv.Assembly.Section;
import dev.gatun.jit.spirv.Operand.Literal;
import dev.gatun.jit.spirv.Operand.Ref;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The kernel's head, and the values that it has throughout: words of its block, coordinates, tables and regions. */
final class Leaves {
    private final Assembly out;
    private final Function function;
    private final boolean deviceSubgroups;
    private final Ref block;
    private final @Nullable Ref shared;
    private final Map<Object, Ref> made = new HashMap<>();
    private final List<Operand> inputs = new ArrayList<>();

    /**
     * Writes the head.
     *
     * @param deviceSubgroups whether items are numbered through the device's subgroups, whose order is the device's to choose
     */
    Leaves(Assembly out, Function function, Ref kernel, int words, boolean hasShared, boolean deviceSubgroups) {
        this.out = out;
        this.function = function;
        this.deviceSubgroups = deviceSubgroups;
        // A struct that is a parameter may not hold an array.
        Ref struct = out.declare(
                "Block",
                Opcode.TYPE_STRUCT,
                null,
                Collections.nCopies(words, out.type(Type.I64)).toArray(new Ref[0]));
        Ref blockType = out.pointer(Keyword.FUNCTION, struct);
        Ref nothing = out.type(Type.VOID);
        Ref sharedType = hasShared ? out.pointer(Keyword.WORKGROUP, out.type(Type.I64)) : null;
        Ref signature = sharedType == null
                ? out.declare("", Opcode.TYPE_FUNCTION, null, nothing, blockType)
                : out.declare("", Opcode.TYPE_FUNCTION, null, nothing, blockType, sharedType);
        block = out.named("block");
        shared = hasShared ? out.named("shared") : null;
        out.add(Section.HEAD, Opcode.FUNCTION, nothing, kernel, Keyword.NONE, signature);
        out.add(Section.HEAD, Opcode.FUNCTION_PARAMETER, blockType, block);
        out.decorate(block, Keyword.FUNC_PARAM_ATTR, Keyword.BY_VAL);
        if (hasShared) out.add(Section.HEAD, Opcode.FUNCTION_PARAMETER, sharedType, shared);
        out.add(Section.HEAD, Opcode.LABEL, null, out.named("start"));
    }

    /** The built-in variables that have been used. */
    List<Operand> inputs() {
        return inputs;
    }

    Ref of(Node leaf) {
        Type type = leaf.type();
        int number = (int) leaf.immediate();
        if (leaf.isConstant()) return out.constant(type, leaf.immediate());
        return once(leaf, () -> switch (leaf.op()) {
            case SLOT, ADDRESS -> narrow(type, word(GpuBlock.FIRST_SLOT + number));
            case INDEX -> narrow(type, index(number));
            case GROUP -> narrow(type, fromOrigin(Keyword.WORKGROUP_ID, number));
            case LOCAL -> local(number);
            case TABLE -> table(function.tables().get(number));
            default -> throw new IllegalArgumentException("SPIR-V has no " + leaf.op());
        });
    }

    /** Whether the item is within the range. A dispatch has whole groups, so some are not. */
    Ref isInRange() {
        Ref all = out.constant(Type.BOOL, 1);
        for (int k = 0; k < function.space().dimensions(); k++) {
            Ref within = out.compute(Opcode.U_LESS_THAN, out.type(Type.BOOL), index(k), word(GpuBlock.FIRST_SLOT + k));
            all = k == 0 ? within : out.compute(Opcode.LOGICAL_AND, out.type(Type.BOOL), all, within);
        }
        return all;
    }

    /** A count of one less than the type's width, which the driver's compiler cannot know. It relies on no extent being negative. */
    Ref hiddenTopShift(Type type) {
        return once(type, () -> {
            Ref zero = out.compute(
                    Opcode.SHIFT_RIGHT_LOGICAL,
                    out.type(Type.I64),
                    word(GpuBlock.FIRST_SLOT),
                    out.constant(Type.I64, 63));
            return out.compute(Opcode.I_SUB, out.type(type), out.constant(type, type.bits() - 1), narrow(type, zero));
        });
    }

    Ref sharedBytes() {
        return once(Region.SHARED, () -> asBytes(Keyword.WORKGROUP, Objects.requireNonNull(shared)));
    }

    Ref privateBytes() {
        int longs = Math.max(1, Math.ceilDiv(function.privateBytes(), Long.BYTES));
        return once(Region.PRIVATE, () -> asBytes(Keyword.FUNCTION, out.variable(out.longs(longs))));
    }

    private Ref once(Object key, Supplier<Ref> maker) {
        Ref known = made.get(key);
        if (known == null) {
            known = out.early(maker);
            made.put(key, known);
        }
        return known;
    }

    private Ref asBytes(Keyword storage, Ref pointer) {
        return out.compute(Opcode.BITCAST, out.pointer(storage, out.integer(8)), pointer);
    }

    private Ref word(int word) {
        return once(word, () -> {
            Ref type = out.type(Type.I64);
            Ref pointer = out.compute(
                    Opcode.IN_BOUNDS_PTR_ACCESS_CHAIN,
                    out.pointer(Keyword.FUNCTION, type),
                    block,
                    out.i32(0),
                    out.i32(word));
            return out.compute(Opcode.LOAD, type, pointer);
        });
    }

    /** A value from its bits in a long. */
    private Ref narrow(Type type, Ref bits) {
        if (type.isWide()) return out.bitcast(type, Type.I64, bits);
        Ref low = out.compute(Opcode.U_CONVERT, out.type(Type.I32), bits);
        return type.isBool()
                ? out.compute(Opcode.I_NOT_EQUAL, out.type(type), low, out.i32(0))
                : out.bitcast(type, Type.I32, low);
    }

    private Ref index(int dimension) {
        return once(List.of(Op.INDEX, dimension), () -> fromOrigin(Keyword.GLOBAL_INVOCATION_ID, dimension));
    }

    private Ref fromOrigin(Keyword builtIn, int dimension) {
        return out.compute(
                Opcode.I_ADD, out.type(Type.I64), word(GpuBlock.ORIGIN + dimension), component(builtIn, dimension));
    }

    private Ref local(int k) {
        Setting setting = function.setting();
        Ref type = out.type(Type.I32);
        Ref value = once(Op.LOCAL, () -> {
            if (!deviceSubgroups) return narrow(Type.I32, component(Keyword.LOCAL_INVOCATION_ID, 0));
            Ref first = out.compute(
                    Opcode.I_MUL, type, builtIn(Keyword.SUBGROUP_ID, type), out.i32(setting.subgroupSize()));
            return out.compute(Opcode.I_ADD, type, first, builtIn(Keyword.SUBGROUP_LOCAL_INVOCATION_ID, type));
        });
        if (setting.divisor(k) > 1) value = out.compute(Opcode.U_DIV, type, value, out.i32(setting.divisor(k)));
        return setting.wraps(k) ? out.compute(Opcode.U_MOD, type, value, out.i32(setting.extent(k))) : value;
    }

    private Ref component(Keyword builtIn, int dimension) {
        Ref vector = out.declare("i64x3", Opcode.TYPE_VECTOR, null, out.type(Type.I64), Literal.of(3));
        return out.compute(
                Opcode.COMPOSITE_EXTRACT, out.type(Type.I64), builtIn(builtIn, vector), Literal.of(dimension));
    }

    private Ref builtIn(Keyword which, Ref type) {
        return once(which, () -> {
            Ref variable = out.named(which.toString());
            out.add(Section.DECLARATIONS, Opcode.VARIABLE, out.pointer(Keyword.INPUT, type), variable, Keyword.INPUT);
            out.decorate(variable, Keyword.BUILT_IN, which);
            out.decorate(variable, Keyword.CONSTANT);
            inputs.add(variable);
            return out.compute(Opcode.LOAD, type, variable);
        });
    }

    /** A table is in global memory, since its address may stand where an array's does. */
    private Ref table(byte[] bytes) {
        Ref[] longs = new Ref[bytes.length / Long.BYTES + 1];
        LongBuffer values = ByteBuffer.wrap(Arrays.copyOf(bytes, longs.length * Long.BYTES))
                .order(ByteOrder.LITTLE_ENDIAN)
                .asLongBuffer();
        for (int k = 0; k < longs.length; k++) longs[k] = out.constant(Type.I64, values.get(k));
        Ref type = out.longs(longs.length);
        Ref content = out.declare("", Opcode.CONSTANT_COMPOSITE, type, longs);
        Ref variable = out.fresh();
        Keyword storage = Keyword.CROSS_WORKGROUP;
        out.add(Section.DECLARATIONS, Opcode.VARIABLE, out.pointer(storage, type), variable, storage, content);
        out.decorate(variable, Keyword.CONSTANT);
        return out.compute(Opcode.CONVERT_PTR_TO_U, out.type(Type.I64), variable);
    }
}
