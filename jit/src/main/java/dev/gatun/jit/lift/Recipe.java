package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.FaultRecord;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Type;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How the host makes the exception of one {@code throw}. The item records the numbers that the steps need, and which
 * object each reference pointed to. A step runs only if the exception depends on it.
 */
final class Recipe implements FaultSite.Cause {
    /** What one fault gives the steps, and what they have made so far. */
    private static final class Run {
        final long[] record;
        final @Nullable Object[] objects;
        final Map<Step, Optional<Object>> made = new HashMap<>();

        Run(long[] record, @Nullable Object[] objects) {
            this.record = record;
            this.objects = objects;
        }
    }

    private interface Operand {
        @Nullable
        Object get(Run run) throws ReflectiveOperationException;
    }

    private static final class Step implements Operand {
        private final Action action;
        private final List<Operand> operands = new ArrayList<>();

        Step(Action action) {
            this.action = action;
        }

        @Override
        public @Nullable Object get(Run run) throws ReflectiveOperationException {
            Optional<Object> result = run.made.get(this);
            if (result == null) {
                @Nullable Object[] values = new Object[operands.size()];
                for (int k = 0; k < values.length; k++)
                    values[k] = operands.get(k).get(run);
                result = Optional.ofNullable(action.run(values));
                run.made.put(this, result);
            }
            return result.orElse(null);
        }
    }

    private final Operand exception;

    private Recipe(Operand exception) {
        this.exception = exception;
    }

    /** Lifts a {@code throw}. */
    static void lift(Lifter lifter, Value exception) {
        Writer writer = new Writer(lifter);
        Recipe recipe = new Recipe(writer.operand(exception, Throwable.class, 0));
        lifter.check(lifter.builder().constant(Type.BOOL, 0), recipe, writer.recorded.toArray(new Node[0]));
    }

    @Override
    public Throwable make(long[] record, @Nullable Object[] objects) {
        try {
            return exception.get(new Run(record, objects)) instanceof Throwable thrown
                    ? thrown
                    : FaultSite.Builtin.NULL.make(record, objects);
        } catch (InvocationTargetException e) {
            return Objects.requireNonNullElse(e.getCause(), e);
        } catch (ReflectiveOperationException | RuntimeException e) {
            return e;
        }
    }

    /** Its operands outlive the lifter, so they must not refer to it or to any target. */
    private static final class Writer {
        private static final int MOST_DEPTH = 200;

        private final Lifter lifter;
        private final List<Node> recorded = new ArrayList<>();
        private final Map<Target, Step> steps = new HashMap<>();

        Writer(Lifter lifter) {
            this.lifter = lifter;
        }

        Operand operand(Value value, Class<?> type, int depth) {
            if (value instanceof Value.Scalar scalar) {
                Element element = Element.of(type);
                long bits = scalar.node().immediate();
                if (scalar.node().isConstant()) return _ -> element.box(bits);
                int word = word(scalar.node());
                return run -> element.box(run.record[word]);
            }
            Value.Ref ref = lifter.reference(value);
            if (ref.targets().size() == 1) return object(ref.targets().getFirst(), depth);
            Map<Integer, Operand> byTag = new HashMap<>();
            for (Target target : ref.targets()) byTag.put(ref.tagOf(target), object(target, depth));
            int word = word(ref.tag());
            return run ->
                    Objects.requireNonNull(byTag.get((int) run.record[word])).get(run);
        }

        private Operand object(Target target, int depth) {
            int place = target.place;
            if (target.kind == Target.Kind.CAPTURED) return run -> run.objects[place];
            if (target.layout() instanceof Layout.Hosted hosted) return step(target, hosted, depth);
            if (target.layout() instanceof Layout.Packed(var _, Sequence sequence)) {
                int packing = lifter.captures().packed().packingPlace();
                int word = word(lifter.number(lifter.heap().fields(target).get(PackedObjects.NUMBER)));
                return run -> ((Packing) Objects.requireNonNull(run.objects[packing]))
                        .entry(sequence, (int) run.record[word]);
            }
            Object constant = target.kind == Target.Kind.NULL ? null : target.sample();
            return _ -> constant;
        }

        private Operand step(Target target, Layout.Hosted hosted, int depth) {
            Step step = steps.get(target);
            if (step != null) return step;
            List<Value> fields = lifter.heap().fields(target);
            if (hosted.action() instanceof Action.Impossible) {
                throw lifter.refuse(
                        "let its own " + hosted.type().getSimpleName() + " escape in an exception",
                        "Put its fields in the message, or make it a record.");
            }
            if (fields.getFirst().targets().getLast().kind != Target.Kind.NULL) {
                throw lifter.refuse(
                        "write an array between building an exception's message from it and throwing",
                        "Build the message in the throw statement.");
            }
            if (depth == MOST_DEPTH)
                throw lifter.refuse("build an exception in more than " + MOST_DEPTH + " steps", "Shorten the message.");
            step = new Step(hosted.action());
            steps.put(target, step);
            for (int k = 1; k < fields.size(); k++)
                step.operands.add(operand(fields.get(k), hosted.types().get(k - 1), depth + 1));
            return step;
        }

        private int word(Node value) {
            if (!recorded.contains(value)) recorded.add(value);
            if (recorded.size() > FaultRecord.VALUES) {
                throw lifter.refuse(
                        "build an exception from more than " + FaultRecord.VALUES + " numbers and choices",
                        "Shorten the message.");
            }
            return 1 + recorded.indexOf(value);
        }
    }
}
