package dev.gatun.runtime.launch;

import dev.gatun.DeviceArray;
import dev.gatun.jit.Language;
import dev.gatun.jit.ir.Space;
import dev.gatun.runtime.backend.GroupItem;
import dev.gatun.runtime.backend.Groups;
import dev.gatun.runtime.modes.StreamModes;
import org.jspecify.annotations.Nullable;

/** What the launch path has to know about the public API, whose insides it cannot see. */
public interface ApiTypes extends GroupItem.Caller {
    /** What the kernels of a space are written against. */
    Language language(Space space);

    /** The modes of a device or a stream, or null for a stream that makes a recording. */
    @Nullable
    StreamModes modesOf(Object target);

    /** Returns null unless the value is a device array. */
    @Nullable
    Allocation allocationOf(Object value);

    /** The state behind a device of the public API. */
    Launcher launcherOf(Object device);

    /** Where a launch target puts its work, or null for a device, which runs it at once. */
    @Nullable
    Sink sinkOf(Object target);

    Groups groupsOf(Object grid);

    /** See {@link Allocator#wrapForCall}. The Java array has the type's elements. */
    <D extends DeviceArray<?>> D wrapForCall(Object device, Class<D> type, Object javaArray);

    /** An array of a public type over memory that a resource owns. The array holds a use of that for its own life. */
    <D extends DeviceArray<?>> D borrow(Object device, Class<D> type, long address, long bytes, Resource lender);
}
