package dev.gatun.runtime.tuning;

import dev.gatun.Constant;
import dev.gatun.Device;
import dev.gatun.DeviceArray;
import dev.gatun.LaunchTarget;
import dev.gatun.jit.ir.Digest;
import dev.gatun.jit.lift.Reach;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A hash of what some objects do, which is the same in another process until their code changes: the class files that their
 * host code and kernels can {@linkplain Reach reach}, and the values that they capture.
 *
 * <p>Numbers, strings, enums, records and constants count by value. Any other object counts by its code and by the code in its
 * final fields, since its state may differ from run to run.
 */
public final class CodeHash {
    /** One of Gatun's own objects that holds users' code. */
    public interface Composite {
        List<?> parts();
    }

    private static final int DEEPEST = 12;

    /** The packages of Gatun itself, whose build is part of every key of the store. */
    private static final Pattern OWN =
            Pattern.compile("dev\\.gatun(\\.(runtime|bind|cuda|compile|tune|dispatch|ze)(\\..*)?)?");

    private final Reach reach = new Reach(CodeHash::isOwn);
    private final StringBuilder values = new StringBuilder();
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private boolean hidden;

    private CodeHash() {}

    /** Returns 32 bytes, or null if some code is hidden: a lambda that is not serialisable, or one in a closed package. */
    public static byte @Nullable [] of(List<?> objects) {
        CodeHash hash = new CodeHash();
        objects.forEach(object -> hash.add(object, true, 0));
        return hash.finish();
    }

    /** As {@link #of}, but whatever values the object holds. */
    public static byte @Nullable [] ofCode(Object object) {
        CodeHash hash = new CodeHash();
        hash.add(object, false, 0);
        return hash.finish();
    }

    /** Whether an object is wholly told by its class and its text. */
    public static boolean isPlain(Object object) {
        return object instanceof String
                || object instanceof Enum
                || object instanceof Class
                || MethodType.methodType(object.getClass()).hasWrappers();
    }

    private byte @Nullable [] finish() {
        byte[] code = hidden ? null : reach.hash();
        return code == null ? null : Digest.of(code, Digest.of(values.toString()));
    }

    private void add(@Nullable Object object, boolean byValue, int depth) {
        if (object == null || isPlain(object)) {
            if (byValue) {
                note(object instanceof Enum<?> constant ? constant.name() : String.valueOf(object));
            }
            if (object instanceof Enum) {
                reach.addClass(object.getClass());
            }
            return;
        }
        Class<?> type = object.getClass();
        if (depth > DEEPEST || (!type.isRecord() && !seen.add(object))) {
            return;
        }
        if (object instanceof Composite composite) {
            composite.parts().forEach(part -> add(part, byValue, depth + 1));
        } else if (object instanceof Constant<?> constant) {
            add(constant.get(), byValue, depth + 1);
        } else if (type.isHidden()) {
            addLambda(object, byValue, depth);
        } else if (type.getClassLoader() != null
                && !(object instanceof LaunchTarget || object instanceof DeviceArray)) {
            note(type.getName());
            reach.addClass(type);
            addFields(object, byValue && (type.isRecord() || depth == 0), depth);
        }
    }

    private void addLambda(Object object, boolean byValue, int depth) {
        Class<?> type = object.getClass();
        try {
            Method writeReplace = type.getDeclaredMethod("writeReplace");
            writeReplace.trySetAccessible();
            SerializedLambda lambda = (SerializedLambda) writeReplace.invoke(object);
            note(lambda.getImplClass() + "." + lambda.getImplMethodName() + lambda.getImplMethodSignature());
            reach.addLambda(type, lambda);
            for (int k = 0; k < lambda.getCapturedArgCount(); k++) {
                add(lambda.getCapturedArg(k), byValue, depth + 1);
            }
        } catch (ReflectiveOperationException | ClassCastException e) {
            // A captured lambda's method is not known, but the class that it was written in is.
            hidden |= depth == 0;
            reach.addClass(type.getNestHost());
        }
    }

    /** Of Gatun's own objects, only those that lead to a composite are opened. */
    private void addFields(Object object, boolean byValue, int depth) {
        for (Class<?> type = object.getClass();
                type != null && type.getClassLoader() != null;
                type = type.getSuperclass()) {
            Field[] fields = type.getDeclaredFields();
            Arrays.sort(fields, Comparator.comparing(Field::getName));
            for (Field field : fields) {
                boolean fixed = (field.getModifiers() & (Modifier.FINAL | Modifier.STATIC)) == Modifier.FINAL;
                boolean composite = Composite.class.isAssignableFrom(field.getType());
                if (fixed && (composite || !isOwn(type)) && field.trySetAccessible()) {
                    try {
                        add(field.get(object), byValue || composite, depth + 1);
                    } catch (IllegalAccessException e) {
                        throw new LinkageError(field + " was made accessible", e);
                    }
                }
            }
        }
    }

    private void note(String text) {
        values.append(text.length()).append(':').append(text);
    }

    private static boolean isOwn(Class<?> type) {
        return Objects.equals(type.getProtectionDomain(), Device.class.getProtectionDomain())
                && OWN.matcher(type.getPackageName()).matches();
    }
}
