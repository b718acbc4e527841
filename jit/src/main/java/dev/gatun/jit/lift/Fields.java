package dev.gatun.jit.lift;

import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;

/** Lifts reads and writes of fields. */
final class Fields {
    private static final Set<Class<?>> OPTIONALS =
            Set.of(Optional.class, OptionalInt.class, OptionalLong.class, OptionalDouble.class);

    private final Lifter lifter;

    /** A generated class may have thousands of fields, so none is searched for. */
    private final Map<Class<?>, Map<String, Field>> byName = new HashMap<>();

    private final Map<Class<?>, Map<Field, Integer>> places = new HashMap<>();

    Fields(Lifter lifter) {
        this.lifter = lifter;
    }

    Value readStatic(Class<?> named, String name) {
        if (name.equals("$assertionsDisabled") && ClassFile.isPlatform(named))
            return new Value.Scalar(lifter.builder().i32(1));
        if (name.equals("EMPTY") && OPTIONALS.contains(named)) return emptyOptional(named);
        Field field = find(named, name);
        lifter.initialise(field.getDeclaringClass());
        return lifter.captures().field(null, field);
    }

    /** A copy of the JDK's private one, all of whose fields are zero. Like other copies it cannot be compared by identity. */
    private Value emptyOptional(Class<?> type) {
        Value empty = lifter.locals().object(lifter.site(), type);
        empty.targets().getFirst().unified = true;
        return empty;
    }

    Value read(Value object, Class<?> named, String name) {
        Field field = find(named, name);
        return lifter.references()
                .nonNull(object)
                .chooseValue(
                        lifter.builder(),
                        target -> target.kind == Target.Kind.LOCAL
                                ? lifter.heap().fields(target).get(indexOf(target, field))
                                : lifter.captures().field(target, field));
    }

    void write(Value object, Class<?> named, String name, Value value) {
        Field field = find(named, name);
        Value.Ref ref = lifter.references().nonNull(object);
        for (Target target : ref.targets()) {
            if (target.kind != Target.Kind.LOCAL || target.unified || target.copied)
                throw refuseWrite(named, name, value);
            lifter.locals().writeIf(ref.is(lifter.builder(), target), target, indexOf(target, field), value);
        }
    }

    Refusal refuseWrite(Class<?> named, String name, Value value) {
        String field = "the field " + named.getSimpleName() + "." + name;
        for (Target target : value.targets()) {
            if (target.kind == Target.Kind.LOCAL)
                return lifter.refuse("let an object escape into " + field, "Write its fields to arrays of primitives.");
        }
        return lifter.refuse("write " + field + ", which other items share", "Write results to an array.");
    }

    private int indexOf(Target local, Field field) {
        if (local.layout() instanceof Layout.Instance instance) {
            if (!places.containsKey(instance.type())) places.put(instance.type(), placesIn(instance));
            return places.getOrDefault(instance.type(), Map.of()).getOrDefault(field, -1);
        }
        throw lifter.refuse(
                "use the field " + field.getName() + " of an exception", "Pass the value to its constructor.");
    }

    private static Map<Field, Integer> placesIn(Layout.Instance instance) {
        Map<Field, Integer> places = new HashMap<>();
        for (Field field : instance.fields()) places.put(field, places.size());
        return places;
    }

    private Field find(Class<?> owner, String name) {
        for (Class<?> type : Callee.supertypes(owner)) {
            Map<String, Field> declared = byName.get(type);
            if (declared == null) {
                declared = new HashMap<>();
                for (Field field : type.getDeclaredFields()) declared.putIfAbsent(field.getName(), field);
                byName.put(type, declared);
            }
            Field field = declared.get(name);
            if (field != null) return field;
        }
        throw lifter.refuse(
                "read " + owner.getName() + "." + name + ", which reflection does not show",
                "Compile the classes together again.");
    }
}
