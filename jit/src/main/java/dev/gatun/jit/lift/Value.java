package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.objectweb.asm.tree.AbstractInsnNode;

/** What a local variable or a place on the operand stack holds while bytecode is lifted. */
sealed interface Value {
    /** Whether the JVM counts the value as two words. */
    default boolean isWide() {
        return false;
    }

    /** A primitive. Those narrower than an int are ints, as they are on the JVM. */
    record Scalar(Node node) implements Value {
        @Override
        public boolean isWide() {
            return node.type().isWide();
        }
    }

    /** A reference to the one of the targets that has the given tag. The targets are in the order of their tags. */
    record Ref(Node tag, List<Target> targets) implements Value {
        static Ref to(Builder b, Target target) {
            return new Ref(b.i32(target.tag), List.of(target));
        }

        static List<Target> union(List<Target> first, List<Target> second) {
            Map<Integer, Target> all = new TreeMap<>();
            for (Target target : first) all.put(target.tag, target);
            for (Target target : second) all.put(target.tag, target);
            return List.copyOf(all.values());
        }

        /** Whether the reference points to one of its own targets. */
        Node is(Builder b, Target target) {
            return targets.size() == 1 ? b.constant(Type.BOOL, 1) : b.op(Op.EQ, tag, target.tag);
        }

        /** Whether it points to a target that passes the test. */
        Node isAny(Builder b, Predicate<Target> test) {
            List<Node> answers = new ArrayList<>();
            for (Target target : targets) answers.add(b.constant(Type.BOOL, test.test(target) ? 1 : 0));
            return choose(b, answers);
        }

        /** Of one value for each target, the value for the target that is pointed to. */
        Node choose(Builder b, List<Node> values) {
            Node chosen = values.getLast();
            for (int k = values.size() - 2; k >= 0; k--)
                chosen = b.select(is(b, targets.get(k)), values.get(k), chosen);
            return chosen;
        }
    }

    /** The result of work that the host does after a fault, to build the exception. Each is distinct from all others. */
    final class Deferred implements Value {
        final Recipe.Action action;
        final List<Value> operands;
        /** The Java type of each operand. */
        final List<Class<?>> types;

        private final boolean wide;

        Deferred(Recipe.Action action, List<Value> operands, List<Class<?>> types, Class<?> result) {
            this.action = action;
            this.operands = operands;
            this.types = types;
            this.wide = result == long.class || result == double.class;
        }

        @Override
        public boolean isWide() {
            return wide;
        }
    }

    /** An object between its {@code new} instruction and its constructor. */
    record Unborn(AbstractInsnNode site) implements Value {}

    enum Special implements Value {
        /** The array of flags that JaCoCo adds to a class file. Kernels do not record coverage. */
        PROBES,
        /** One of several strings that were built in different ways. Any use of it is refused. */
        MIXED
    }
}
