package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;

/** What a local variable, a place on the operand stack or a field of a local object holds while bytecode is lifted. */
sealed interface Value {
    /** The node that stands for the value in an item, if one does. */
    default @Nullable Node carrier() {
        return null;
    }

    /** The node that stands for the value where it meets others, so that it may point to any of {@code all}. */
    default Node carrierAmong(Builder b, List<Target> all) {
        return Objects.requireNonNull(carrier());
    }

    /** What the value may point to. A primitive points to nothing. */
    default List<Target> targets() {
        return List.of();
    }

    /** Equality, without the method handles that a record's own takes milliseconds to link. */
    default boolean isSameAs(Value other) {
        return carrier() == other.carrier() && targets().equals(other.targets());
    }

    /** Whether the JVM counts the value as two words. */
    default boolean isWide() {
        return false;
    }

    /** A reference to one of the targets, or a primitive if there are none. */
    static Value of(Node carrier, List<Target> targets) {
        return targets.isEmpty() ? new Scalar(carrier) : new Ref(carrier, targets);
    }

    /** One of two primitives or references. */
    static Value select(Builder b, Node condition, Value ifTrue, Value ifFalse) {
        if (condition.isConstant()) return condition.immediate() != 0 ? ifTrue : ifFalse;
        List<Target> all = Ref.union(ifTrue.targets(), ifFalse.targets());
        return of(b.select(condition, ifTrue.carrierAmong(b, all), ifFalse.carrierAmong(b, all)), all);
    }

    /** A primitive. Those narrower than an int are ints, as they are on the JVM. */
    record Scalar(Node node) implements Value {
        @Override
        public Node carrier() {
            return node;
        }

        @Override
        public boolean isWide() {
            return node.type().isWide();
        }
    }

    /**
     * A reference to the one of the targets that has the given tag. The targets are in the order of their tags. If they
     * are null and one other, that one's tag is 1 here, so that exchanging it for a copy costs nothing.
     */
    record Ref(Node tag, List<Target> targets) implements Value {
        /** Something that is worked out for each target. */
        interface PerTarget<T> {
            T of(Target target);
        }

        static Ref to(Builder b, Target target) {
            return new Ref(b.i32(target.tag), List.of(target));
        }

        static List<Target> union(List<Target> first, List<Target> second) {
            if (first.isEmpty() || second.isEmpty()) return first.isEmpty() ? second : first;
            Map<Integer, Target> all = new TreeMap<>();
            for (Target target : first) all.put(target.tag, target);
            for (Target target : second) all.put(target.tag, target);
            return List.copyOf(all.values());
        }

        @Override
        public Node carrier() {
            return tag;
        }

        @Override
        public Node carrierAmong(Builder b, List<Target> all) {
            if (isOptional(all) == isOptional(targets)) return tag;
            return choose(b, target -> b.i32(tagAmong(all, target)));
        }

        /** The tag that stands for one of the reference's own targets. */
        int tagOf(Target target) {
            return tagAmong(targets, target);
        }

        private static int tagAmong(List<Target> all, Target target) {
            return isOptional(all) ? Math.min(target.tag, 1) : target.tag;
        }

        private static boolean isOptional(List<Target> all) {
            return all.size() == 2 && all.getFirst().kind == Target.Kind.NULL;
        }

        /** Whether the reference points to one of its own targets. */
        Node is(Builder b, Target target) {
            return targets.size() == 1 ? b.constant(Type.BOOL, 1) : b.op(Op.EQ, tag, tagOf(target));
        }

        /** The reference with each target exchanged for another, which is null only for null. */
        Value renamed(Builder b, PerTarget<Target> other) {
            if (isOptional(targets)) return new Ref(tag, List.of(targets.getFirst(), other.of(targets.getLast())));
            return chooseValue(b, target -> to(b, other.of(target)));
        }

        /** Whether it points to a target that passes the test. */
        Node isAny(Builder b, Predicate<Target> test) {
            return choose(b, target -> b.constant(Type.BOOL, test.test(target) ? 1 : 0));
        }

        /** The node for the target that is pointed to. */
        Node choose(Builder b, PerTarget<Node> node) {
            return Objects.requireNonNull(
                    chooseValue(b, target -> new Scalar(node.of(target))).carrier());
        }

        Value chooseValue(Builder b, PerTarget<Value> value) {
            Value chosen = value.of(targets.getLast());
            for (Target target : targets.reversed().subList(1, targets.size())) {
                chosen = select(b, is(b, target), value.of(target), chosen);
            }
            return chosen;
        }

        /** The same reference, where it is known to point to one of fewer targets. */
        Ref narrowed(Builder b, List<Target> fewer) {
            return fewer.size() == 1 ? to(b, fewer.getFirst()) : new Ref(carrierAmong(b, fewer), fewer);
        }
    }

    /** An exception between its {@code new} instruction and its constructor. */
    record Unborn(AbstractInsnNode site) implements Value {}

    /** The array of flags that JaCoCo adds to a class file. Kernels do not record coverage. */
    record Probes() implements Value {}
}
