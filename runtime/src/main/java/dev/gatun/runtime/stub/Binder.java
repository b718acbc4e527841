package dev.gatun.runtime.stub;

import dev.gatun.bind.KernelName;
import dev.gatun.bind.SharedBytes;
import dev.gatun.runtime.gpu.ForeignKernel;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Implements interfaces over modules. An interface gets one class, whatever modules it is bound to. */
public final class Binder {
    private static final ClassValue<Binder> BY_INTERFACE = new ClassValue<>() {
        @Override
        protected Binder computeValue(Class<?> type) {
            return new Binder(type);
        }
    };

    private final Class<?> type;
    private final List<Method> methods = new ArrayList<>();
    private final List<Signature> signatures = new ArrayList<>();
    private volatile @Nullable StubClass stubs;

    private Binder(Class<?> type) {
        this.type = type;
        if (!type.isInterface() || type.isSealed() || type.isAnnotation() || type.isHidden()) {
            throw new IllegalArgumentException(
                    type.getName() + " cannot be bound: it is not an interface that any class may implement");
        }
        Map<String, Method> distinct = new TreeMap<>();
        for (Method method : type.getMethods()) {
            if (Modifier.isAbstract(method.getModifiers()) && !isOfObject(method)) {
                distinct.putIfAbsent(method.getName() + Arrays.toString(method.getParameterTypes()), method);
            }
        }
        for (Method method : distinct.values()) {
            methods.add(method);
            signatures.add(signature(method));
        }
    }

    /**
     * Checks every method against its kernel.
     *
     * @param module gives the kernels that a name may mean, and throws {@link IllegalArgumentException} if there is none
     */
    public static <T> T bind(Function<String, List<? extends ForeignKernel>> module, Class<T> type) {
        Binder binder = BY_INTERFACE.get(type);
        Object[] sites = new Object[binder.methods.size()];
        for (int k = 0; k < sites.length; k++) {
            Method method = binder.methods.get(k);
            KernelName stated = method.getAnnotation(KernelName.class);
            List<? extends ForeignKernel> candidates;
            try {
                candidates = module.apply(stated == null ? method.getName() : stated.value());
            } catch (IllegalArgumentException absent) {
                throw new IllegalArgumentException(
                        binder.signatures.get(k) + " has no kernel: " + absent.getMessage(), absent);
            }
            sites[k] = binder.signatures.get(k).site(candidates);
        }
        return type.cast(binder.stubs().instantiate(sites));
    }

    static IllegalArgumentException notOpen(Class<?> type, Exception cause) {
        return new IllegalArgumentException(
                "Gatun cannot reach " + type.getName()
                        + ". Make it public in an exported package, or add to the module "
                        + type.getModule().getName() + ": opens " + type.getPackageName() + " to "
                        + Binder.class.getModule().getName() + ";",
                cause);
    }

    /** Threads that race make a class each, which does no harm. */
    private StubClass stubs() {
        StubClass known = stubs;
        if (known == null) {
            known = new StubClass(
                    type, methods, signatures.stream().map(Signature::handle).toList());
            stubs = known;
        }
        return known;
    }

    private Signature signature(Method method) {
        String name = type.getSimpleName() + "." + method.getName();
        if (method.getReturnType() != void.class) {
            throw new IllegalArgumentException(
                    name + " returns " + method.getReturnType().getSimpleName() + ", and a kernel returns nothing");
        }
        int shared = -1;
        for (int k = 0; k < method.getParameterCount(); k++) {
            shared = method.getParameters()[k].isAnnotationPresent(SharedBytes.class) ? k : shared;
        }
        return new Signature(name, List.of(method.getParameterTypes()), shared);
    }

    private static boolean isOfObject(Method method) {
        return Arrays.stream(Object.class.getMethods())
                .anyMatch(own -> own.getName().equals(method.getName())
                        && Arrays.equals(own.getParameterTypes(), method.getParameterTypes()));
    }
}
