package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Lifts calls on a {@link MemorySegment}. The item makes the JDK's checks, and if one fails the host makes the same call
 * on the segment itself, so the exception is the JDK's own.
 */
final class Segments {
    private static final String WAY_OUT =
            "A kernel has get, set, getAtIndex, setAtIndex, byteSize, asSlice and asReadOnly.";

    /** The classes of heap segments, each with the size of its elements: the most alignment that the JDK grants it. */
    private static final Map<Class<?>, Integer> HEAP_ALIGNMENTS = Map.of(
            MemorySegment.ofArray(new byte[0]).getClass(), 1,
            MemorySegment.ofArray(new short[0]).getClass(), 2,
            MemorySegment.ofArray(new char[0]).getClass(), 2,
            MemorySegment.ofArray(new int[0]).getClass(), 4,
            MemorySegment.ofArray(new float[0]).getClass(), 4,
            MemorySegment.ofArray(new long[0]).getClass(), 8,
            MemorySegment.ofArray(new double[0]).getClass(), 8);

    /** A fault records the slice, and then the call's arguments that are not among the known ones. */
    private record Replay(int place, Method method, List<Optional<Object>> known) implements FaultSite.Cause {
        @Override
        public Throwable make(long[] record, @Nullable Object[] objects) {
            MemorySegment slice =
                    ((MemorySegment) Objects.requireNonNull(objects[place])).asSlice(record[1], record[2]);
            Object[] arguments = new Object[known.size()];
            int word = 4;
            for (int k = 0; k < arguments.length; k++)
                arguments[k] = known.get(k).isPresent() ? known.get(k).get() : (Object) record[word++];
            try {
                method.invoke(record[3] != 0 ? slice.asReadOnly() : slice, arguments);
            } catch (ReflectiveOperationException e) {
                return Objects.requireNonNullElse(e.getCause(), e);
            }
            return new AssertionError("a kernel's call of " + method + " failed where the JDK's does not");
        }
    }

    private final Lifter lifter;
    private final Builder b;
    private final Target root;
    /** The slice of the captured segment that the call is on. */
    private final Node offset;

    private final Node size;
    private final Node readOnly;
    private final Replay replay;
    private final List<Node> recorded = new ArrayList<>();

    private Segments(Lifter lifter, Target receiver, Method method) {
        this.lifter = lifter;
        this.b = lifter.builder();
        if (receiver.layout() instanceof Layout.Slice slice) {
            List<Value> fields = lifter.heap().fields(receiver);
            root = slice.root();
            offset = lifter.number(fields.get(0));
            size = lifter.number(fields.get(1));
            readOnly = lifter.number(fields.get(2));
        } else {
            root = receiver;
            offset = b.i64(0);
            size = lifter.captures().length(root);
            readOnly = lifter.captures().property(root, Shape.Property.READ_ONLY, Type.I32);
        }
        replay = new Replay(root.place, method, new ArrayList<>());
        Collections.addAll(recorded, offset, size, readOnly);
    }

    /** Whether calls on an object of this class are lifted here. */
    static boolean lifts(Class<?> type) {
        return MemorySegment.class.isAssignableFrom(type) || MemoryLayout.class.isAssignableFrom(type);
    }

    /** Lifts the call once for each segment and layout that it may have. */
    static @Nullable Value call(Lifter lifter, CallPath path, Callee callee, List<Value> arguments) {
        for (int k = 0; k < arguments.size(); k++) {
            if (!(arguments.get(k) instanceof Value.Ref given)) continue;
            Value.Ref ref = lifter.references().nonNull(given);
            if (ref.targets().getLast().kind == Target.Kind.PACKED) {
                throw lifter.refuse(
                        "use a MemorySegment or a layout that comes from an array", "Capture each one by itself.");
            }
            if (given.targets().size() == 1) continue;
            int chosen = k;
            return Arrival.split(lifter, ref, target -> target, one -> {
                List<Value> narrowed = new ArrayList<>(arguments);
                narrowed.set(chosen, one);
                return call(lifter, path.through(List.of(chosen, one.targets())), callee, narrowed);
            });
        }
        Target receiver = arguments.getFirst().targets().getFirst();
        Method method = (Method) lifter.messages().reflect(callee);
        List<Value> rest = arguments.subList(1, arguments.size());
        if (MemoryLayout.class.isAssignableFrom(receiver.type())) return onLayout(lifter, receiver, method, rest);
        return new Segments(lifter, receiver, method).lift(path, method, rest);
    }

    /** Layouts are immutable and select the code, so their methods run now. */
    private static Value onLayout(Lifter lifter, Target layout, Method method, List<Value> arguments) {
        Object[] known = new Object[arguments.size()];
        for (int k = 0; k < known.length; k++) {
            known[k] = arguments.get(k) instanceof Value.Scalar(Node number)
                    ? (Object) constant(lifter, number, "an argument of " + method.getName())
                    : lifter.captures().known(arguments.get(k).targets().getFirst());
        }
        Object result;
        try {
            result = method.invoke(lifter.captures().known(layout), known);
        } catch (ReflectiveOperationException e) {
            throw lifter.refuse(
                    "call " + method.getName() + " on this layout (" + e.getCause() + ")",
                    "Make the layout before the launch, and capture it.");
        }
        Builder b = lifter.builder();
        if (!method.getReturnType().isPrimitive())
            return Value.Ref.to(b, lifter.captures().literal(result));
        Element element = Element.of(method.getReturnType());
        return new Value.Scalar(b.constant(element.type(), element.unbox(result)));
    }

    private static long constant(Lifter lifter, Node number, String what) {
        if (number.isConstant()) return number.immediate();
        throw lifter.refuse("compute " + what + " as it runs", "Use a literal, or capture a Constant.");
    }

    private @Nullable Value lift(CallPath path, Method method, List<Value> arguments) {
        String name = method.getName();
        return switch (name) {
            case "byteSize" -> new Value.Scalar(size);
            case "address" -> new Value.Scalar(javaAddress());
            case "isReadOnly" -> new Value.Scalar(readOnly);
            case "isNative" -> new Value.Scalar(b.i32(HEAP_ALIGNMENTS.containsKey(root.type()) ? 0 : 1));
            case "asReadOnly" -> slice(path, offset, size, b.i32(1));
            case "asSlice" -> asSlice(path, arguments);
            case "get", "set", "getAtIndex", "setAtIndex" -> access(name.endsWith("Index"), arguments);
            default -> throw lifter.refuse("call MemorySegment." + name, WAY_OUT);
        };
    }

    private Value asSlice(CallPath path, List<Value> arguments) {
        Node from = variable(arguments.getFirst());
        Node bytes = b.op(Op.SUB, size, from);
        long alignment = 1;
        if (arguments.getLast() instanceof Value.Ref) {
            MemoryLayout layout = layout(arguments.getLast());
            bytes = b.i64(layout.byteSize());
            alignment = layout.byteAlignment();
        } else if (arguments.size() > 1) {
            bytes = variable(arguments.get(1));
            if (arguments.size() > 2) alignment = constant(lifter, variable(arguments.get(2)), "an alignment");
        }
        check(b.constant(Type.BOOL, alignment > 0 && Long.bitCount(alignment) == 1 ? 1 : 0));
        check(b.op(Op.LE, b.i64(0), from));
        check(b.op(Op.LE, b.i64(0), bytes));
        check(b.op(Op.LE, bytes, b.op(Op.SUB, size, from)));
        checkAlignment(from, alignment);
        return slice(path, b.op(Op.ADD, offset, from), bytes, readOnly);
    }

    private Value slice(CallPath path, Node from, Node bytes, Node fixed) {
        List<Value> fields = List.of(new Value.Scalar(from), new Value.Scalar(bytes), new Value.Scalar(fixed));
        return lifter.locals().make(path, new Layout.Slice(root.type(), root), fields);
    }

    private @Nullable Value access(boolean byIndex, List<Value> arguments) {
        ValueLayout layout = (ValueLayout) layout(arguments.getFirst());
        if (!layout.carrier().isPrimitive())
            throw lifter.refuse("read or write an address in a MemorySegment", "Use JAVA_LONG.");
        Element element = Element.of(layout.carrier());
        int shift = Integer.numberOfTrailingZeros(element.bytes());
        Node at = variable(arguments.get(1));
        Node value = arguments.size() > 2 ? lifter.number(arguments.get(2)) : null;
        if (value != null) {
            replay.known().add(Optional.of(element.box(0)));
            check(b.op(Op.EQ, readOnly, 0));
            root.written = true;
            lifter.messages().noteWrite();
        }
        if (byIndex) {
            check(b.constant(Type.BOOL, layout.byteAlignment() <= element.bytes() ? 1 : 0));
            check(b.op(Op.BELOW, at, b.op(Op.SHR, size, shift)));
        } else {
            check(b.op(Op.BELOW, at, b.op(Op.MAX, b.op(Op.SUB, size, element.bytes() - 1L), 0)));
        }
        Node bytes = byIndex ? b.op(Op.SHL, at, shift) : at;
        checkAlignment(bytes, layout.byteAlignment());
        SegmentAccess access = new SegmentAccess(b, layout, lifter.captures().address(root), offset, bytes);
        if (byIndex) access.knowIndex(at);
        if (value == null) return new Value.Scalar(access.load());
        access.store(value);
        return null;
    }

    /** Checks what the JDK does, which for a heap segment goes by the offset in its array. */
    private void checkAlignment(Node at, long alignment) {
        if (alignment == 1) return;
        Integer most = HEAP_ALIGNMENTS.get(root.type());
        check(b.constant(Type.BOOL, most == null || alignment <= most ? 1 : 0));
        boolean multiple = SegmentAccess.quotient(b, at, Long.numberOfTrailingZeros(alignment)) != null;
        Node address = multiple ? javaAddress() : b.op(Op.ADD, javaAddress(), at);
        check(b.op(Op.EQ, b.op(Op.AND, address, alignment - 1), 0));
    }

    private Node javaAddress() {
        return b.op(Op.ADD, lifter.captures().property(root, Shape.Property.ADDRESS, Type.I64), offset);
    }

    private MemoryLayout layout(Value argument) {
        Object layout = lifter.captures().known(argument.targets().getFirst());
        replay.known().add(Optional.of(layout));
        return (MemoryLayout) layout;
    }

    private Node variable(Value argument) {
        replay.known().add(Optional.empty());
        recorded.add(lifter.number(argument));
        return recorded.getLast();
    }

    private void check(Node condition) {
        lifter.check(condition, replay, recorded.toArray(new Node[0]));
    }
}
