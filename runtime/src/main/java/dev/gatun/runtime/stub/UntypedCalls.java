package dev.gatun.runtime.stub;

import dev.gatun.DeviceArray;
import dev.gatun.Grid;
import dev.gatun.LaunchTarget;
import dev.gatun.runtime.gpu.ForeignCall.Site;
import dev.gatun.runtime.gpu.ForeignKernel;
import dev.gatun.runtime.threads.Rethrow;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Launches one function with boxed arguments, which are checked as a bound method's are. */
public final class UntypedCalls {
    private record Prepared(Signature signature, Site site) {}

    private final ForeignKernel function;
    private final Map<List<Class<?>>, Prepared> byTypes = new ConcurrentHashMap<>();

    public UntypedCalls(ForeignKernel function) {
        this.function = function;
    }

    public void launch(LaunchTarget target, Grid grid, int sharedBytes, @Nullable Object[] arguments) {
        List<Class<?>> types = new ArrayList<>(List.of(LaunchTarget.class, Grid.class, int.class));
        for (Object argument : arguments) {
            types.add(
                    argument == null
                            ? DeviceArray.class
                            : MethodType.methodType(argument.getClass())
                                    .unwrap()
                                    .returnType());
        }
        Prepared prepared = byTypes.get(types);
        if (prepared == null) {
            Signature signature = new Signature("launch", types, 2);
            prepared = new Prepared(signature, signature.site(List.of(function)));
            byTypes.put(types, prepared);
        }
        List<@Nullable Object> values = new ArrayList<>(Arrays.asList(prepared.site, target, grid, sharedBytes));
        Collections.addAll(values, arguments);
        try {
            prepared.signature.handle().invokeWithArguments(values);
        } catch (Throwable thrown) {
            throw Rethrow.asItIs(thrown);
        }
    }
}
