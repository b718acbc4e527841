package dev.gatun.jit.lift;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a lift has relied on that cannot change within a process, and so is not read again at each launch: beside
 * the code of {@link Lifted#classes}, the values of static final fields. Another process checks these once, and can then do without lifting.
 */
public final class Premises {

    final Set<Class<?>> initialised = new LinkedHashSet<>();
    final List<Shape.ConstantRead> numbers = new ArrayList<>();
    final Map<Field, byte[]> tables = new LinkedHashMap<>();

    /** The {@linkplain Lambdas#identity identity} of each class of lambda that was captured. */
    final Map<Class<?>, String> lambdas = new HashMap<>();

    boolean complete = true;

    Premises() {}

    void assume(Shape.Source source, long value) {
        numbers.add(new Shape.ConstantRead(source, value));
    }

    /** Notes that the lift has relied on something that another process cannot check. */
    void forgo() {
        complete = false;
    }
}
