package dev.gatun.runtime.gpu;

import dev.gatun.runtime.backend.Groups;
import dev.gatun.runtime.image.Parameter;
import dev.gatun.runtime.image.Symbol;
import dev.gatun.runtime.launch.Resource;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** A kernel that Gatun did not make, as a stub launches it. Its {@code toString} names it and its module. */
public interface ForeignKernel {
    Symbol symbol();

    List<Parameter> parameters();

    Gpu gpu();

    /** Whether a launch can give it shared memory that is none of its parameters. */
    default boolean takesSharedBytes() {
        return true;
    }

    /** Begins a use of its module, which the caller ends. */
    Resource use();

    /**
     * Refuses what the driver would only call an invalid value.
     *
     * @param arguments the address of each argument
     */
    void check(Groups groups, int sharedBytes, MemorySegment arguments);

    /** The caller holds a use. The driver has read the arguments when this returns. */
    void queue(Groups groups, int sharedBytes, MemorySegment arguments, MemorySegment stream);
}
