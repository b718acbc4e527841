package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Position;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** A method's instructions, cut into basic blocks, with what the lifter must know of each block beforehand. */
final class Code {
    /** A basic block of bytecode. It is called a run here, to keep it apart from the IR's blocks. */
    static final class Run {
        final List<AbstractInsnNode> instructions = new ArrayList<>();
        final List<Run> successors = new ArrayList<>();
        final List<Run> predecessors = new ArrayList<>();
        /** The locals that may be read before they are written. */
        final BitSet live = new BitSet();

        final BitSet written = new BitSet();
        /** For a loop's header, the locals that the loop writes. */
        @Nullable
        BitSet writtenInLoop;
        /** The run that follows in the code. */
        @Nullable
        Run next;
        /** The place in reverse postorder. */
        int rank = -1;
        /** Whether every path from here throws, without looping first. */
        boolean doomed;
    }

    final Class<?> owner;
    final MethodNode method;
    /** The reachable runs, in reverse postorder. */
    final List<Run> order = new ArrayList<>();

    private final @Nullable String source;
    private final Map<LabelNode, Run> labelled = new HashMap<>();
    private final int[] lines;
    private final BitSet guarded = new BitSet();
    private boolean reducible = true;

    Code(Class<?> owner, @Nullable String source, MethodNode method) {
        this.owner = owner;
        this.source = source;
        this.method = method;
        lines = new int[method.instructions.size()];
        for (TryCatchBlockNode handler : method.tryCatchBlocks) {
            if (!isForPattern(handler)) guarded.set(indexOf(handler.start), indexOf(handler.end));
        }
        sort(cut());
        findLiveLocals();
        for (Run run : order.reversed()) {
            run.doomed = !run.successors.isEmpty() || run.instructions.getLast().getOpcode() == Opcodes.ATHROW;
            for (Run successor : run.successors) {
                run.doomed &= successor.rank > run.rank && successor.doomed;
                if (successor.rank <= run.rank) findLoop(successor, run);
            }
        }
    }

    Run at(LabelNode label) {
        return Objects.requireNonNull(labelled.get(label));
    }

    Position position(AbstractInsnNode instruction, @Nullable Position caller) {
        return new Position(owner.getName(), method.name, source, lines[indexOf(instruction)], caller);
    }

    /** Whether the instruction is inside a {@code try}. */
    boolean isGuarded(AbstractInsnNode instruction) {
        return guarded.get(indexOf(instruction));
    }

    /** Whether each loop is entered only at its header, as all that javac writes are. */
    boolean isReducible() {
        return reducible;
    }

    /** The name of a parameter, if the class was compiled with them. */
    @Nullable
    String nameOfLocal(int local) {
        if (method.localVariables == null) return null;
        for (LocalVariableNode variable : method.localVariables) {
            if (variable.index == local) return variable.name;
        }
        return null;
    }

    /** javac wraps what a record pattern's accessors throw, in a handler that starts by making a MatchException. */
    private static boolean isForPattern(TryCatchBlockNode handler) {
        AbstractInsnNode first = handler.handler;
        while (first.getOpcode() < 0 || first.getOpcode() == Opcodes.ASTORE) first = first.getNext();
        return first instanceof TypeInsnNode made && made.desc.equals("java/lang/MatchException");
    }

    private int indexOf(AbstractInsnNode instruction) {
        return method.instructions.indexOf(instruction);
    }

    private static List<LabelNode> targets(AbstractInsnNode instruction) {
        List<LabelNode> targets = new ArrayList<>();
        if (instruction instanceof JumpInsnNode jump) {
            targets.add(jump.label);
        } else if (instruction instanceof TableSwitchInsnNode table) {
            targets.addAll(table.labels);
            targets.add(table.dflt);
        } else if (instruction instanceof LookupSwitchInsnNode lookup) {
            targets.addAll(lookup.labels);
            targets.add(lookup.dflt);
        }
        return targets;
    }

    private static boolean goesOn(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        return opcode != Opcodes.ATHROW && (opcode < Opcodes.GOTO || opcode > Opcodes.RETURN);
    }

    private Run cut() {
        Set<LabelNode> targeted = new HashSet<>();
        for (AbstractInsnNode instruction : method.instructions) targeted.addAll(targets(instruction));
        List<Run> runs = new ArrayList<>(List.of(new Run()));
        int line = -1;
        boolean ended = false;
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction instanceof LineNumberNode number) line = number.line;
            lines[indexOf(instruction)] = line;
            boolean isTarget = instruction instanceof LabelNode label && targeted.contains(label);
            if ((isTarget || (ended && instruction.getOpcode() >= 0))
                    && !runs.getLast().instructions.isEmpty()) {
                runs.getLast().next = new Run();
                runs.add(runs.getLast().next);
                ended = false;
            }
            if (isTarget) labelled.put((LabelNode) instruction, runs.getLast());
            if (instruction.getOpcode() < 0) continue;
            runs.getLast().instructions.add(instruction);
            ended = !goesOn(instruction) || instruction instanceof JumpInsnNode;
        }
        for (Run run : runs) {
            AbstractInsnNode last = run.instructions.getLast();
            for (LabelNode label : targets(last)) run.successors.add(at(label));
            if (goesOn(last) && run.next != null) run.successors.add(run.next);
        }
        return runs.getFirst();
    }

    private void sort(Run entry) {
        Deque<Run> path = new ArrayDeque<>(List.of(entry));
        // Until the order is known, a rank counts the successors that have been visited.
        entry.rank = 0;
        while (!path.isEmpty()) {
            Run run = path.getFirst();
            if (run.rank == run.successors.size()) {
                order.add(path.pop());
                continue;
            }
            Run successor = run.successors.get(run.rank++);
            successor.predecessors.add(run);
            if (successor.rank < 0) {
                successor.rank = 0;
                path.push(successor);
            }
        }
        Collections.reverse(order);
        for (int k = 0; k < order.size(); k++) order.get(k).rank = k;
    }

    private void findLiveLocals() {
        for (Run run : order) {
            for (AbstractInsnNode instruction : run.instructions.reversed()) {
                if (instruction instanceof IincInsnNode increment) {
                    run.written.set(increment.var);
                    run.live.set(increment.var);
                } else if (instruction instanceof VarInsnNode access) {
                    boolean writes = access.getOpcode() >= Opcodes.ISTORE;
                    if (writes) run.written.set(access.var);
                    run.live.set(access.var, !writes);
                }
            }
        }
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Run run : order.reversed()) {
                BitSet more = new BitSet();
                for (Run successor : run.successors) more.or(successor.live);
                more.andNot(run.written);
                more.andNot(run.live);
                changed |= !more.isEmpty();
                run.live.or(more);
            }
        }
    }

    private void findLoop(Run header, Run latch) {
        BitSet written = header.writtenInLoop != null ? header.writtenInLoop : new BitSet();
        header.writtenInLoop = written;
        BitSet seen = new BitSet();
        Deque<Run> pending = new ArrayDeque<>(List.of(latch));
        while (!pending.isEmpty()) {
            Run run = pending.pop();
            if (seen.get(run.rank)) continue;
            seen.set(run.rank);
            written.or(run.written);
            if (run.rank < header.rank) reducible = false;
            if (run != header) pending.addAll(run.predecessors);
        }
    }
}
