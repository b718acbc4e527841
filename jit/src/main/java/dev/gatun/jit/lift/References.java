package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Lifts tests of a reference itself: for null, for identity and for its class. */
final class References {
    private final Lifter lifter;

    References(Lifter lifter) {
        this.lifter = lifter;
    }

    /** Checks that a reference is not null, and returns it without that target. */
    Value.Ref nonNull(Value value) {
        Value.Ref ref = lifter.reference(value);
        if (ref.targets().getFirst().kind != Target.Kind.NULL) return ref;
        Builder b = lifter.builder();
        lifter.check(b.not(ref.is(b, ref.targets().getFirst())), FaultSite.Builtin.NULL);
        return ref.narrowed(b, ref.targets().subList(1, ref.targets().size()));
    }

    Node same(Value.Ref first, Value.Ref second) {
        Builder b = lifter.builder();
        return first.choose(b, one -> second.choose(b, other -> same(one, other)));
    }

    private Node same(Target one, Target other) {
        if (one.kind != Target.Kind.LOCAL && other.kind != Target.Kind.LOCAL)
            return lifter.captures().same(one, other);
        if (one != other && (mayBe(one, other) || mayBe(other, one))) {
            throw lifter.refuse(
                    "compare strings, boxes or objects of earlier iterations by identity", "Compare what they hold.");
        }
        return lifter.builder().constant(Type.BOOL, one == other ? 1 : 0);
    }

    /** Whether a local target may be the same object as another target. */
    private static boolean mayBe(Target local, Target other) {
        Layout layout = local.layout();
        if (layout == null || local.kind != Target.Kind.LOCAL) return false;
        if (layout instanceof Layout.Hosted hosted)
            return other.kind != Target.Kind.NULL || hosted.action() instanceof Action.Call(Method _);
        if (other.kind == Target.Kind.NULL || local.type() != other.type()) return false;
        boolean bothCarried = local.carried && other.carried && other.kind == Target.Kind.LOCAL;
        return Locals.isBox(local.type()) || local.unified || (bothCarried && !layout.isMutable());
    }

    Node isInstance(Value.Ref ref, Class<?> type) {
        return ref.isAny(lifter.builder(), target -> {
            if (target.kind == Target.Kind.NULL) return false;
            boolean known = type.isAssignableFrom(target.type());
            if (!known && isOfUnknownClass(target))
                throw lifter.refuseStrings("test the class of what a message is built from");
            return known;
        });
    }

    /**
     * Ends the items in which the reference cannot be assigned to the type, with a check for each class that does not fit.
     *
     * @param excused the items for which it does not matter
     */
    void checkFits(Value.Ref ref, Class<?> type, Node excused, FaultSite.Builtin kind) {
        Builder b = lifter.builder();
        Set<Class<?>> misfits = new LinkedHashSet<>();
        for (Target target : ref.targets()) {
            if (!fits(target, type)) misfits.add(target.type());
        }
        for (Class<?> misfit : List.copyOf(misfits)) {
            misfits.remove(misfit);
            Node passes = ref.isAny(b, target -> fits(target, type) || misfits.contains(target.type()));
            lifter.check(
                    b.op(Op.OR, excused, passes), new FaultSite.WrongClass(kind, misfit.getName(), type.getName()));
        }
    }

    private static boolean fits(Target target, Class<?> type) {
        // A lambda's other interfaces are only marks, and the host's own call will test what it is given.
        boolean lenient = isOfUnknownClass(target) || (target.layout() instanceof Layout.Closure && type.isInterface());
        return target.kind == Target.Kind.NULL || lenient || type.isAssignableFrom(target.type());
    }

    private static boolean isOfUnknownClass(Target target) {
        return target.layout() instanceof Layout.Hosted hosted
                && hosted.action() instanceof Action.Call(Method _)
                && hosted.type() != String.class;
    }

    Value cast(Value value, Class<?> type) {
        if (!(value instanceof Value.Ref ref)) return value;
        checkFits(ref, type, lifter.builder().constant(Type.BOOL, 0), FaultSite.Builtin.CAST);
        List<Target> passing = new ArrayList<>(ref.targets());
        passing.removeIf(target -> !fits(target, type));
        return ref.narrowed(lifter.builder(), passing);
    }
}
