package dev.gatun.runtime.stub;

import dev.gatun.Grid;
import dev.gatun.LaunchTarget;
import dev.gatun.runtime.gpu.ForeignCall;
import dev.gatun.runtime.gpu.ForeignCall.Pointer;
import dev.gatun.runtime.gpu.ForeignCall.Site;
import dev.gatun.runtime.gpu.ForeignKernel;
import dev.gatun.runtime.image.Parameter;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The Java side of a launch: a stream or none, a grid, dynamic shared bytes or none, and then the kernel's arguments. It
 * belongs to no module. Its method handle stores each argument without boxing, and is inlined where it is a constant.
 */
final class Signature {
    private static final MethodHandle BEGIN = find(Site.class, "begin", ForeignCall.class);
    private static final MethodHandle LAUNCH = find(ForeignCall.class, "launch", void.class);
    private static final MethodHandle BLOCK = find(ForeignCall.class, "block", MemorySegment.class);
    private static final MethodHandle SET_TARGET = find(ForeignCall.class, "setTarget", void.class, LaunchTarget.class);
    private static final MethodHandle SET_GRID = find(ForeignCall.class, "setGrid", void.class, Grid.class);
    private static final MethodHandle SET_SHARED = find(ForeignCall.class, "setSharedBytes", void.class, int.class);
    private static final MethodHandle SET_POINTER =
            find(ForeignCall.class, "setPointer", void.class, int.class, Object.class);
    private static final MethodHandle NON_NULL = find(NonNull.class, "check", Object.class, Object.class);

    private record NonNull(String place) {
        @SuppressWarnings("UnusedMethod") // A handle calls it.
        Object check(@Nullable Object value) {
            return Objects.requireNonNull(value, place);
        }
    }

    private final String description;
    private final List<CType> arguments = new ArrayList<>();
    private final List<Integer> offsets = new ArrayList<>();
    private final List<Pointer> pointers = new ArrayList<>();
    private final MethodHandle handle;
    private final boolean hasShared;
    private int bytes;

    /**
     * Throws if the types are not those of a launch.
     *
     * @param name such as {@code Blas.saxpy}
     * @param shared the position of the dynamic shared bytes, or -1
     */
    Signature(String name, List<Class<?>> types, int shared) {
        description = name + types.stream().map(Class::getSimpleName).collect(Collectors.joining(", ", "(", ")"));
        hasShared = shared >= 0;
        List<MethodHandle> stores = new ArrayList<>();
        if (!types.isEmpty() && LaunchTarget.class.isAssignableFrom(types.getFirst())) {
            stores.add(SET_TARGET);
        }
        if (stores.size() == types.size() || types.get(stores.size()) != Grid.class) {
            throw new IllegalArgumentException(
                    description
                            + " cannot launch a kernel: its first parameter, or its second after a DeviceStream, must be a Grid");
        }
        stores.add(SET_GRID);
        if (shared >= 0) {
            if (shared != stores.size() || types.get(shared) != int.class) {
                throw new IllegalArgumentException(
                        description + " has @SharedBytes elsewhere than on an int that follows the Grid");
            }
            stores.add(SET_SHARED);
        }
        for (Class<?> type : types.subList(stores.size(), types.size())) {
            String place = name + "'s argument " + (arguments.size() + 1);
            CType argument = CType.of(type, place);
            arguments.add(argument);
            offsets.add(CType.align(bytes, argument.alignment()));
            bytes = offsets.getLast() + argument.bytes();
            stores.add(store(argument, offsets.getLast(), place));
        }
        handle = inOrder(stores, types);
    }

    /** Takes a {@link Site} and then the launch's values, with every reference as an {@code Object}. */
    MethodHandle handle() {
        return handle;
    }

    /** Chooses the one kernel that these arguments fit, or throws. */
    Site site(List<? extends ForeignKernel> candidates) {
        List<ForeignKernel> fitting = new ArrayList<>();
        StringJoiner reasons = new StringJoiner(", nor ");
        for (ForeignKernel candidate : candidates) {
            String misfit = hasShared && !candidate.takesSharedBytes()
                    ? "in place of @SharedBytes, it takes an int for each pointer to local memory"
                    : misfit(candidate.parameters());
            if (misfit == null) {
                fitting.add(candidate);
            } else {
                reasons.add("the kernel " + candidate + ", which takes "
                        + candidate.parameters().stream()
                                .map(Parameter::toString)
                                .collect(Collectors.joining(", ", "(", ")"))
                        + ": " + misfit);
            }
        }
        if (fitting.isEmpty()) {
            throw new IllegalArgumentException(description + " does not match " + reasons);
        }
        if (fitting.size() > 1) {
            throw new IllegalArgumentException(description + " matches several kernels: "
                    + fitting.stream().map(ForeignKernel::symbol).toList() + ". Choose one with @KernelName.");
        }
        return new Site(fitting.getFirst(), offsets, bytes, pointers);
    }

    @Override
    public String toString() {
        return description;
    }

    private @Nullable String misfit(List<Parameter> parameters) {
        if (parameters.size() != arguments.size()) {
            return "the kernel has " + parameters.size() + " parameters, and would get " + arguments.size();
        }
        for (int k = 0; k < parameters.size(); k++) {
            if (!arguments.get(k).fits(parameters.get(k))) {
                return "its parameter " + (k + 1) + " is " + parameters.get(k) + ", and would get " + arguments.get(k);
            }
        }
        return null;
    }

    /** Returns a handle that takes a call and a value. */
    private MethodHandle store(CType type, int offset, String place) {
        ValueLayout number = CType.NUMBERS.get(type.type());
        if (number != null) {
            // The block is aligned less than a struct may be, so this checks only the number's own alignment.
            MethodHandle set = number.varHandle().toMethodHandle(VarHandle.AccessMode.SET);
            return MethodHandles.filterArguments(MethodHandles.insertArguments(set, 1, (long) offset), 0, BLOCK);
        }
        if (!type.type().isRecord()) {
            pointers.add(new Pointer(offset, place));
            return MethodHandles.insertArguments(SET_POINTER, 1, pointers.size() - 1);
        }
        MethodType ofRecord = MethodType.methodType(void.class, ForeignCall.class, type.type());
        List<MethodHandle> stores = new ArrayList<>();
        for (CType.Field field : type.fields()) {
            MethodHandle store = store(
                    field.type(),
                    offset + field.offset(),
                    place + "." + field.component().getName());
            store = store.asType(
                    ofRecord.changeParameterType(1, field.component().getType()));
            stores.add(MethodHandles.filterArguments(store, 1, accessor(field.component())));
        }
        MethodHandle all = sequence(stores, ofRecord).asType(ofRecord.changeParameterType(1, Object.class));
        return MethodHandles.filterArguments(all, 1, NON_NULL.bindTo(new NonNull(place)));
    }

    private static MethodHandle inOrder(List<MethodHandle> stores, List<Class<?>> types) {
        MethodType values = MethodType.methodType(void.class, types).erase();
        MethodType whole = values.insertParameterTypes(0, ForeignCall.class);
        List<MethodHandle> steps = new ArrayList<>();
        for (int k = 0; k < stores.size(); k++) {
            MethodHandle store =
                    stores.get(k).asType(MethodType.methodType(void.class, ForeignCall.class, values.parameterType(k)));
            steps.add(MethodHandles.permuteArguments(store, whole, 0, k + 1));
        }
        steps.add(MethodHandles.permuteArguments(LAUNCH, whole, 0));
        return MethodHandles.filterArguments(sequence(steps, whole), 0, BEGIN)
                .asType(values.insertParameterTypes(0, Object.class));
    }

    /** Joins the steps by halves, since the JIT compiler inlines only so deep. */
    private static MethodHandle sequence(List<MethodHandle> steps, MethodType type) {
        if (steps.size() <= 1) {
            return steps.isEmpty() ? MethodHandles.empty(type) : steps.getFirst();
        }
        int half = steps.size() / 2;
        return MethodHandles.foldArguments(
                sequence(steps.subList(half, steps.size()), type), sequence(steps.subList(0, half), type));
    }

    private static MethodHandle accessor(RecordComponent component) {
        Method method = component.getAccessor();
        try {
            method.trySetAccessible();
            return MethodHandles.lookup().unreflect(method);
        } catch (IllegalAccessException e) {
            throw Binder.notOpen(component.getDeclaringRecord(), e);
        }
    }

    private static MethodHandle find(Class<?> owner, String name, Class<?> result, Class<?>... parameters) {
        try {
            return MethodHandles.lookup().findVirtual(owner, name, MethodType.methodType(result, parameters));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(owner.getName() + "." + name + " is missing", e);
        }
    }
}
