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
import org.jspecify.annotations.Nullable;

/**
 * The deferred work that leads to one {@code throw}, as steps that the host runs after the fault. The item records the
 * numbers that the steps need, and which object each reference pointed to.
 */
final class Recipe implements FaultSite.Cause {
    /** One call or other instruction. */
    interface Action {
        @Nullable
        Object run(@Nullable Object[] operands) throws Throwable;
    }

    private interface Operand {
        @Nullable
        Object get(long[] record, @Nullable Object[] objects, @Nullable Object[] results);
    }

    private record Step(Action action, List<Operand> operands) {}

    private final List<Step> steps;
    private final Operand exception;

    private Recipe(List<Step> steps, Operand exception) {
        this.steps = steps;
        this.exception = exception;
    }

    /** Lifts a {@code throw} that follows the given work. */
    static void lift(Lifter lifter, List<Value.Deferred> work, Value exception) {
        Writer writer = new Writer(lifter);
        for (Value.Deferred step : work) writer.operand(step, Object.class);
        Recipe recipe = new Recipe(writer.steps, writer.operand(exception, Throwable.class));
        lifter.check(lifter.builder().constant(Type.BOOL, 0), recipe, writer.recorded.toArray(new Node[0]));
    }

    @Override
    public Throwable make(long[] record, @Nullable Object[] objects) {
        @Nullable Object[] results = new Object[steps.size()];
        for (int k = 0; k < results.length; k++) {
            Step step = steps.get(k);
            @Nullable Object[] operands = new Object[step.operands().size()];
            for (int n = 0; n < operands.length; n++)
                operands[n] = step.operands().get(n).get(record, objects, results);
            try {
                results[k] = step.action().run(operands);
            } catch (InvocationTargetException e) {
                return Objects.requireNonNullElse(e.getCause(), e);
            } catch (Throwable e) {
                return e;
            }
        }
        return exception.get(record, objects, results) instanceof Throwable thrown
                ? thrown
                : FaultSite.Builtin.NULL.make(record, objects);
    }

    /** Its operands outlive the lifter, so they must not refer to it or to any target. */
    private static final class Writer {
        private final Lifter lifter;
        private final List<Step> steps = new ArrayList<>();
        private final List<Node> recorded = new ArrayList<>();
        private final Map<Value.Deferred, Integer> written = new HashMap<>();

        Writer(Lifter lifter) {
            this.lifter = lifter;
        }

        Operand operand(Value value, Class<?> type) {
            if (value instanceof Value.Deferred work) {
                int step = step(work);
                return (_, _, results) -> results[step];
            }
            if (value instanceof Value.Scalar scalar) {
                Element element = Element.of(type);
                long bits = scalar.node().immediate();
                if (scalar.node().isConstant()) return (_, _, _) -> element.box(bits);
                int word = word(scalar.node());
                return (record, _, _) -> element.box(record[word]);
            }
            Value.Ref ref = lifter.reference(value);
            if (ref.targets().size() == 1) return object(ref.targets().getFirst());
            Map<Integer, Operand> byTag = new HashMap<>();
            for (Target target : ref.targets()) byTag.put(target.tag, object(target));
            int word = word(ref.tag());
            return (record, objects, results) ->
                    Objects.requireNonNull(byTag.get((int) record[word])).get(record, objects, results);
        }

        private static Operand object(Target target) {
            int place = target.place;
            if (target.kind == Target.Kind.CAPTURED) return (_, objects, _) -> objects[place];
            Object constant = target.kind == Target.Kind.NULL ? null : target.sample();
            return (_, _, _) -> constant;
        }

        private int step(Value.Deferred work) {
            Integer known = written.get(work);
            if (known != null) return known;
            List<Operand> operands = new ArrayList<>();
            for (int k = 0; k < work.operands.size(); k++)
                operands.add(operand(work.operands.get(k), work.types.get(k)));
            written.put(work, steps.size());
            steps.add(new Step(work.action, operands));
            return steps.size() - 1;
        }

        private int word(Node value) {
            if (!recorded.contains(value)) recorded.add(value);
            if (recorded.size() > FaultRecord.VALUES) {
                throw lifter.refuse(
                        "build an exception from more than " + FaultRecord.VALUES + " of its values",
                        "Shorten the message.");
            }
            return 1 + recorded.indexOf(value);
        }
    }
}
