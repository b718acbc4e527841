package dev.gatun.compile;

import dev.gatun.compile.KernelReport.Access;
import dev.gatun.compile.KernelReport.Check;
import dev.gatun.jit.Kernel;
import dev.gatun.jit.flow.Divergence;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Copier;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Position;
import dev.gatun.jit.ir.Region;
import dev.gatun.jit.lift.ArrayUse;
import dev.gatun.jit.lift.FaultSite;
import dev.gatun.jit.opt.LoopForm;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The checks and accesses of a variant, with the Java lines that they come from. Unrolled copies count as one. */
final class Findings {
    private static final Pattern API = Pattern.compile("dev\\.gatun\\.[^.]*");

    private final Kernel kernel;
    private final Divergence divergence;
    private final Set<Check> checks = new LinkedHashSet<>();
    private final Set<Access> accesses = new LinkedHashSet<>();
    private @Nullable StackTraceElement start;

    Findings(Kernel kernel, Function variant) {
        this.kernel = kernel;
        Function function = Copier.copy(variant);
        divergence = new Divergence(LoopForm.close(function));
        for (Block block : divergence.order()) {
            for (Node node : block.nodes()) {
                note(node);
            }
        }
    }

    /** The line of the user's own code that a position belongs to, as {@code Blur.java:31}. */
    static String label(Position position) {
        return inUserCode(position).place();
    }

    List<Check> checks() {
        return List.copyOf(checks);
    }

    List<Access> accesses() {
        return List.copyOf(accesses);
    }

    /** The first line of the kernel's own method that has any code left. */
    Optional<StackTraceElement> start() {
        return Optional.ofNullable(start);
    }

    private void note(Node node) {
        Position position = node.position();
        List<StackTraceElement> frames =
                position == null ? List.of() : inUserCode(position).frames();
        if (!frames.isEmpty() && (start == null || frames.getLast().getLineNumber() < start.getLineNumber())) {
            start = frames.getLast();
        }
        if (node.op() == Op.CHECK) {
            checks.add(new Check(kindOf(kernel.site((int) node.immediate())), frames));
        } else if (node.op().accessesMemory()) {
            accesses.add(new Access(kindOf(node.op()), nameOf(node), patternOf(node), frames));
        }
    }

    private static Access.Kind kindOf(Op access) {
        return switch (access.form()) {
            case READ -> Access.Kind.LOAD;
            case WRITE -> Access.Kind.STORE;
            default -> Access.Kind.ATOMIC;
        };
    }

    private static Check.Kind kindOf(FaultSite site) {
        return switch (site.builtin()) {
            case null -> site.isThrow() ? Check.Kind.THROW : Check.Kind.ARGUMENT;
            case JAVA_INDEX, DEVICE_INDEX -> Check.Kind.INDEX;
            case ZERO_DIVISOR -> Check.Kind.DIVISOR;
            case NULL -> Check.Kind.NULL;
            case CAST, ARRAY_STORE -> Check.Kind.TYPE;
            case NEGATIVE_LENGTH -> Check.Kind.ARGUMENT;
        };
    }

    private Access.Pattern patternOf(Node access) {
        if (divergence.of(access.operand(0)) != Divergence.Spread.UNIFORM) {
            return Access.Pattern.SCATTERED;
        }
        return switch (divergence.of(access.operand(1))) {
            case UNIFORM -> Access.Pattern.UNIFORM;
            case CONSECUTIVE -> Access.Pattern.CONSECUTIVE;
            case MOSTLY_CONSECUTIVE -> Access.Pattern.TESTED;
            case VARYING -> Access.Pattern.SCATTERED;
        };
    }

    private String nameOf(Node access) {
        if (access.region() != Region.GLOBAL) {
            return access.region() == Region.SHARED ? "a shared array" : "a local array";
        }
        Node address = access.operand(0);
        if (address.op() == Op.TABLE) {
            return "a constant table";
        }
        for (ArrayUse array : kernel.arrays()) {
            if (address.op() == Op.ADDRESS && address.immediate() == array.addressSlot()) {
                return array.name();
            }
        }
        return "an array that the item chooses";
    }

    /** Skips the frames of the JDK and of Gatun that were inlined, unless there are no others. */
    private static Position inUserCode(Position position) {
        Position at = position.inUserCode();
        for (Position caller = at.caller();
                caller != null && API.matcher(at.className()).matches();
                caller = at.caller()) {
            at = caller.inUserCode();
        }
        return at;
    }
}
