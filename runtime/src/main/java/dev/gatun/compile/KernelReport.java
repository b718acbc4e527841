package dev.gatun.compile;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * One kernel as it was compiled for a {@link Target} and the arguments of a launch. It is immutable.
 *
 * <p>Its texts are for people. Their form may change in any release, so tests should use {@link #checks()} and {@link
 * #accesses()}.
 */
public final class KernelReport {
    /**
     * A test that items still make, since neither the code nor the launch's arguments rule its failure out.
     *
     * @param kind what is tested
     * @param frames the Java line, then the inlined calls that lead to it; empty if the compiler no longer knows
     */
    public record Check(Check.Kind kind, List<StackTraceElement> frames) {
        /** What a check tests. */
        public enum Kind {
            /** That an index is in bounds. */
            INDEX,
            /** That an integer divisor is not zero. */
            DIVISOR,
            /** That a reference is not null. */
            NULL,
            /** That an object has the class which a cast or an array demands. */
            TYPE,
            /** Another argument of the JVM or the JDK, such as an array's length or an offset into a memory segment. */
            ARGUMENT,
            /** That a {@code throw} is not reached. */
            THROW
        }

        /** Copies the frames. */
        public Check {
            frames = List.copyOf(frames);
        }

        /** {@return the line and what is tested, such as {@code Blur.java:31: checks an index}} */
        @Override
        public String toString() {
            return place(frames) + ": checks "
                    + switch (kind) {
                        case INDEX -> "an index";
                        case DIVISOR -> "a divisor";
                        case NULL -> "for null";
                        case TYPE -> "a class";
                        case ARGUMENT -> "a length, an offset or another argument";
                        case THROW -> "whether to throw";
                    };
        }
    }

    /**
     * A use of an array's memory.
     *
     * @param kind what is done to the element
     * @param array the array's name in the source, or else a description of it
     * @param pattern which elements neighbouring items use
     * @param frames the Java line, then the inlined calls that lead to it; empty if the compiler no longer knows
     */
    public record Access(Access.Kind kind, String array, Pattern pattern, List<StackTraceElement> frames) {
        /** What an access does. */
        public enum Kind {
            /** It reads. */
            LOAD,
            /** It writes. */
            STORE,
            /** It is an atomic operation. */
            ATOMIC
        }

        /** What the compiler knows of the elements that neighbouring items use, from the cheapest to the dearest. */
        public enum Pattern {
            /** The same one: a scalar access on a CPU, a broadcast on a GPU. */
            UNIFORM,
            /** Neighbouring ones: a vector access on a CPU, a coalesced one on a GPU. */
            CONSECUTIVE,
            /** Probably neighbouring ones, as with a clamped index. A CPU tests each vector, and may gather or scatter. */
            TESTED,
            /** Any: a gather or scatter on a CPU. A GPU coalesces those that happen to be near each other. */
            SCATTERED
        }

        /** Copies the frames. */
        public Access {
            frames = List.copyOf(frames);
        }

        /** {@return the line, the array and the pattern, such as {@code Blur.java:31: gathers from pixels}} */
        @Override
        public String toString() {
            String plain = switch (kind) {
                case LOAD -> "loads ";
                case STORE -> "stores ";
                case ATOMIC -> "atomically updates ";
            };
            String how = switch (pattern) {
                case UNIFORM -> plain + "one element of " + array;
                case CONSECUTIVE -> plain + "consecutive elements of " + array;
                case TESTED -> plain + "mostly consecutive elements of " + array;
                case SCATTERED ->
                    switch (kind) {
                        case LOAD -> "gathers from " + array;
                        case STORE -> "scatters to " + array;
                        case ATOMIC -> plain + "any elements of " + array;
                    };
            };
            return place(frames) + ": " + how;
        }
    }

    private static final Comparator<List<StackTraceElement>> BY_LINE = Comparator.comparing(
                    (List<StackTraceElement> frames) -> frames.isEmpty() ? "" : fileOf(frames.getFirst()))
            .thenComparingInt(frames -> frames.isEmpty() ? 0 : frames.getFirst().getLineNumber());

    private final String name;
    private final Target target;
    private final Optional<StackTraceElement> start;
    private final List<Check> checks;
    private final List<Access> accesses;
    private final int droppedChecks;
    private final String ir;
    private final String code;

    KernelReport(String name, Target target, Findings findings, int droppedChecks, String ir, String code) {
        this.name = name;
        this.target = target;
        this.start = findings.start();
        this.checks = findings.checks();
        this.accesses = findings.accesses();
        this.droppedChecks = droppedChecks;
        this.ir = ir;
        this.code = code;
    }

    /** {@return the kernel's name, made from those of its class and method} */
    public String name() {
        return name;
    }

    /** {@return what the kernel was compiled for} */
    public Target target() {
        return target;
    }

    /** {@return the first line of the lambda that still has code, or empty if the kernel does nothing} */
    public Optional<StackTraceElement> start() {
        return start;
    }

    /** {@return the checks that remain, in the code's order; equal ones, as in an unrolled loop, are listed once} */
    public List<Check> checks() {
        return checks;
    }

    /** {@return the accesses to memory, in the code's order; equal ones are listed once} */
    public List<Access> accesses() {
        return accesses;
    }

    /** {@return the optimised intermediate form of one item, with its Java lines as comments} */
    public String ir() {
        return ir;
    }

    /** {@return the target's code with its Java lines: a module of PTX or of SPIR-V assembly, or a listing of x86 instructions} */
    public String code() {
        return code;
    }

    /** {@return a line that sums the kernel up, then one for each check and access, in the order of the source} */
    @Override
    public String toString() {
        List<Map.Entry<List<StackTraceElement>, String>> rows = new ArrayList<>();
        checks.forEach(check -> rows.add(Map.entry(check.frames(), check.toString())));
        accesses.forEach(access -> rows.add(Map.entry(access.frames(), access.toString())));
        rows.sort(Map.Entry.comparingByKey(BY_LINE));
        StringBuilder text = new StringBuilder(name);
        start.ifPresent(frame -> text.append(" (").append(place(List.of(frame))).append(')'));
        text.append(" for ").append(target).append(": ");
        text.append(
                checks.size() == 1 ? "1 check remains" : (checks.isEmpty() ? "no" : checks.size()) + " checks remain");
        if (droppedChecks > 0) {
            text.append(", ").append(droppedChecks).append(" ruled out by the launch's arguments");
        }
        rows.stream()
                .map(Map.Entry::getValue)
                .distinct()
                .forEach(row -> text.append("\n  ").append(row));
        return text.toString();
    }

    private static String place(List<StackTraceElement> frames) {
        if (frames.isEmpty()) {
            return "unknown line";
        }
        StackTraceElement frame = frames.getFirst();
        return fileOf(frame) + (frame.getLineNumber() < 0 ? "" : ":" + frame.getLineNumber());
    }

    private static String fileOf(StackTraceElement frame) {
        return Objects.requireNonNullElse(frame.getFileName(), frame.getClassName());
    }
}
