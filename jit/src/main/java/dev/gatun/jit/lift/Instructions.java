package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Lifts the instructions of one run of bytecode. */
final class Instructions {
    // These are in the order of their opcodes. An arithmetic operation has four, one for each type, and a bitwise one
    // two.
    private static final List<Op> ARITHMETIC = List.of(Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.REM);
    private static final List<Op> BITWISE = List.of(Op.SHL, Op.SHR, Op.USHR, Op.AND, Op.OR, Op.XOR);
    private static final List<Type> CAST_RESULTS = List.of(
            Type.I64, Type.F32, Type.F64, Type.I32, Type.F32, Type.F64, Type.I32, Type.I64, Type.F64, Type.I32,
            Type.I64, Type.F32);

    private final Lifter lifter;
    private final Activation activation;
    private final Builder b;
    private final Frame frame;
    private final Class<?> owner;

    Instructions(Lifter lifter, Activation activation) {
        this.lifter = lifter;
        this.activation = activation;
        this.b = lifter.builder();
        this.frame = activation.frame();
        this.owner = activation.code().owner;
    }

    /** Lifts an instruction, and returns whether the next one follows it. */
    boolean lift(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (opcode <= Opcodes.LDC) {
            constant(instruction);
        } else if (instruction instanceof VarInsnNode local && opcode != Opcodes.RET) {
            if (opcode < Opcodes.ISTORE) frame.push(frame.get(local.var));
            else frame.set(local.var, frame.pop());
        } else if (opcode <= Opcodes.SASTORE) {
            arrayElement(opcode);
        } else if (opcode <= Opcodes.SWAP) {
            shuffle(opcode);
        } else if (instruction instanceof IincInsnNode increment) {
            frame.set(
                    increment.var,
                    new Value.Scalar(b.op(Op.ADD, lifter.number(frame.get(increment.var)), increment.incr)));
        } else if (opcode <= Opcodes.I2S) {
            frame.push(arithmetic(instruction));
        } else if (opcode <= Opcodes.DCMPG) {
            return compare(instruction);
        } else if (opcode <= Opcodes.RETURN || opcode == Opcodes.IFNULL || opcode == Opcodes.IFNONNULL) {
            transfer(instruction);
            return false;
        } else {
            object(instruction);
        }
        return true;
    }

    private Node popNumber() {
        return lifter.number(frame.pop());
    }

    private Value.Ref popReference() {
        return lifter.reference(frame.pop());
    }

    private void constant(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (instruction instanceof IntInsnNode small) {
            frame.push(b.i32(small.operand));
        } else if (instruction instanceof LdcInsnNode pooled) {
            frame.push(pooled(pooled.cst));
        } else if (opcode >= Opcodes.DCONST_0) {
            frame.push(b.floating(Type.F64, opcode - Opcodes.DCONST_0));
        } else if (opcode >= Opcodes.FCONST_0) {
            frame.push(b.floating(Type.F32, opcode - Opcodes.FCONST_0));
        } else if (opcode >= Opcodes.LCONST_0) {
            frame.push(b.i64((long) opcode - Opcodes.LCONST_0));
        } else if (opcode >= Opcodes.ICONST_M1) {
            frame.push(b.i32(opcode - Opcodes.ICONST_0));
        } else if (opcode == Opcodes.ACONST_NULL) {
            frame.push(Value.Ref.to(b, lifter.captures().nothing()));
        }
    }

    private Value pooled(Object constant) {
        if (constant instanceof Number) {
            Element element = Element.of(
                    MethodType.methodType(constant.getClass()).unwrap().returnType());
            return new Value.Scalar(b.constant(element.type(), element.unbox(constant)));
        }
        if (constant instanceof String) return Value.Ref.to(b, lifter.captures().literal(constant));
        if (constant instanceof org.objectweb.asm.Type type && type.getSort() != org.objectweb.asm.Type.METHOD) {
            return Value.Ref.to(b, lifter.captures().literal(lifter.load(type.getInternalName(), owner)));
        }
        if (constant instanceof ConstantDynamic dynamic && dynamic.getName().equals("$jacocoData"))
            return new Value.Probes();
        throw lifter.refuse("load the dynamic constant " + constant, "Compute it before the launch, and capture it.");
    }

    private void arrayElement(int opcode) {
        boolean stores = opcode >= Opcodes.IASTORE;
        List<Value> operands = frame.pop(stores ? 3 : 2);
        if (operands.getFirst() instanceof Value.Probes) return;
        if (stores) {
            lifter.accesses().store(operands.get(0), operands.get(1), operands.get(2));
        } else {
            frame.push(lifter.accesses().load(operands.get(0), operands.get(1)));
        }
    }

    private void shuffle(int opcode) {
        if (opcode <= Opcodes.POP2) {
            frame.popWords(opcode - Opcodes.POP + 1);
        } else if (opcode == Opcodes.SWAP) {
            frame.pushAll(frame.pop(2).reversed());
        } else {
            List<Value> copied = frame.popWords(1 + (opcode - Opcodes.DUP) / 3);
            List<Value> passed = frame.popWords((opcode - Opcodes.DUP) % 3);
            frame.pushAll(copied);
            frame.pushAll(passed);
            frame.pushAll(copied);
        }
    }

    private Node arithmetic(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        Node last = popNumber();
        if (opcode == Opcodes.I2C) return b.op(Op.AND, last, 0xffff);
        if (opcode >= Opcodes.I2B) {
            int dropped = opcode == Opcodes.I2B ? 24 : 16;
            return b.op(Op.SHR, b.op(Op.SHL, last, dropped), dropped);
        }
        if (opcode >= Opcodes.I2L) return b.convert(CAST_RESULTS.get(opcode - Opcodes.I2L), last);
        if (opcode >= Opcodes.ISHL) return b.op(BITWISE.get((opcode - Opcodes.ISHL) / 2), popNumber(), last);
        Type type = last.type();
        if (opcode >= Opcodes.INEG)
            return type.isFloating() ? b.op(Op.NEG, last) : b.op(Op.SUB, b.constant(type, 0), last);
        Op op = ARITHMETIC.get((opcode - Opcodes.IADD) / 4);
        Node first = popNumber();
        if (op == Op.REM && type.isFloating())
            return lifter.calls().remainder(activation.path().through(instruction), first, last);
        if ((op == Op.DIV || op == Op.REM) && type.isInteger())
            lifter.check(b.op(Op.NE, last, 0), FaultSite.Builtin.ZERO_DIVISOR);
        return b.op(op, first, last);
    }

    /** A three-way comparison, which is lifted together with the jump that tests it, if one follows. */
    private boolean compare(AbstractInsnNode instruction) {
        Node right = popNumber();
        Node left = popNumber();
        boolean nanIsGreater = instruction.getOpcode() == Opcodes.FCMPG || instruction.getOpcode() == Opcodes.DCMPG;
        if (instruction.getNext() instanceof JumpInsnNode jump && jump.getOpcode() <= Opcodes.IFLE) {
            activation.branch(relation(jump.getOpcode() - Opcodes.IFEQ, left, right, nanIsGreater), jump.label);
            return false;
        }
        Node equalOrGreater = b.select(b.op(Op.EQ, left, right), b.i32(0), b.i32(1));
        frame.push(
                b.select(relation(Opcodes.IFLT - Opcodes.IFEQ, left, right, nanIsGreater), b.i32(-1), equalOrGreater));
        return true;
    }

    /** The relations in the order of their opcodes, each followed by its negation: ==, !=, <, >=, >, <=. */
    private Node relation(int number, Node left, Node right, boolean nanIsGreater) {
        Node holds = switch (number / 2) {
            case 0 -> b.op(Op.EQ, left, right);
            case 1 -> nanIsGreater ? b.op(Op.LT, left, right) : b.not(b.op(Op.LE, right, left));
            default -> nanIsGreater ? b.not(b.op(Op.LE, left, right)) : b.op(Op.LT, right, left);
        };
        return number % 2 == 0 ? holds : b.not(holds);
    }

    private void transfer(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (instruction instanceof TableSwitchInsnNode table) {
            List<Integer> keys = new ArrayList<>();
            for (int k = 0; k < table.labels.size(); k++) keys.add(table.min + k);
            activation.select(popNumber(), keys, table.labels, table.dflt);
        } else if (instruction instanceof LookupSwitchInsnNode lookup) {
            activation.select(popNumber(), lookup.keys, lookup.labels, lookup.dflt);
        } else if (opcode == Opcodes.JSR || opcode == Opcodes.RET) {
            throw lifter.refuse(
                    "use the subroutines of old class files", "Compile the class again, for Java 7 or later.");
        } else if (instruction instanceof JumpInsnNode jump) {
            activation.branch(condition(opcode), jump.label);
        } else {
            activation.leave(opcode == Opcodes.RETURN ? null : frame.pop());
        }
    }

    private Node condition(int opcode) {
        if (opcode == Opcodes.GOTO) return b.constant(Type.BOOL, 1);
        if (opcode <= Opcodes.IFLE) return relation(opcode - Opcodes.IFEQ, popNumber(), b.i32(0), true);
        if (opcode <= Opcodes.IF_ICMPLE) {
            Node right = popNumber();
            return relation(opcode - Opcodes.IF_ICMPEQ, popNumber(), right, true);
        }
        Value.Ref other =
                opcode >= Opcodes.IFNULL ? Value.Ref.to(b, lifter.captures().nothing()) : popReference();
        Node same = lifter.references().same(popReference(), other);
        return opcode == Opcodes.IFNULL || opcode == Opcodes.IF_ACMPEQ ? same : b.not(same);
    }

    private void object(AbstractInsnNode instruction) {
        switch (instruction.getOpcode()) {
            case Opcodes.GETSTATIC, Opcodes.PUTSTATIC, Opcodes.GETFIELD, Opcodes.PUTFIELD ->
                field((FieldInsnNode) instruction);
            case Opcodes.INVOKEVIRTUAL, Opcodes.INVOKESPECIAL, Opcodes.INVOKESTATIC, Opcodes.INVOKEINTERFACE ->
                lifter.calls().invoke(activation, (MethodInsnNode) instruction);
            case Opcodes.INVOKEDYNAMIC -> {
                InvokeDynamicInsnNode call = (InvokeDynamicInsnNode) instruction;
                List<Value> operands = frame.pop(org.objectweb.asm.Type.getArgumentCount(call.desc));
                frame.push(
                        new DynamicCalls(lifter, owner).lift(activation.path().through(call), call, operands));
            }
            case Opcodes.NEW, Opcodes.NEWARRAY, Opcodes.ANEWARRAY, Opcodes.MULTIANEWARRAY ->
                frame.push(create(instruction));
            case Opcodes.ARRAYLENGTH -> frame.push(lifter.accesses().length(frame.pop()));
            case Opcodes.ATHROW -> Recipe.lift(lifter, frame.pop());
            case Opcodes.CHECKCAST -> frame.push(lifter.references().cast(frame.pop(), named(instruction)));
            case Opcodes.INSTANCEOF ->
                frame.push(b.select(
                        lifter.references().isInstance(popReference(), named(instruction)), b.i32(1), b.i32(0)));
            default ->
                throw lifter.refuse("use synchronized", "Items do not lock: give each its own element to write.");
        }
    }

    private Class<?> named(AbstractInsnNode instruction) {
        return lifter.load(((TypeInsnNode) instruction).desc, owner);
    }

    private void field(FieldInsnNode field) {
        Class<?> named = lifter.load(field.owner, owner);
        switch (field.getOpcode()) {
            case Opcodes.GETSTATIC -> frame.push(lifter.fields().readStatic(named, field.name));
            case Opcodes.GETFIELD -> frame.push(lifter.fields().read(frame.pop(), named, field.name));
            case Opcodes.PUTFIELD -> {
                Value value = frame.pop();
                lifter.fields().write(frame.pop(), named, field.name, value);
            }
            default -> throw lifter.fields().refuseWrite(named, field.name, frame.pop());
        }
    }

    private Value create(AbstractInsnNode instruction) {
        Locals locals = lifter.locals();
        CallPath path = activation.path().through(instruction);
        if (instruction instanceof MultiANewArrayInsnNode array) {
            return locals.array(path, lifter.load(array.desc, owner), frame.pop(array.dims));
        }
        Class<?> type = instruction instanceof IntInsnNode code ? Locals.primitive(code.operand) : named(instruction);
        if (instruction.getOpcode() != Opcodes.NEW) return locals.array(path, type.arrayType(), frame.pop(1));
        return Throwable.class.isAssignableFrom(type) ? new Value.Unborn(instruction) : locals.object(path, type);
    }
}
