package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Function;
import java.util.List;
import java.util.Set;

/**
 * A lifted kernel.
 *
 * @param faults what each check's site stands for
 * @param classes the classes that the other parts keep alive
 * @param indexed the local arrays that are in registers, and might be in memory
 */
public record Lifted(
        Function function,
        Shape shape,
        List<FaultSite> faults,
        Set<Class<?>> classes,
        IndexedArrays indexed,
        Premises premises) {}
