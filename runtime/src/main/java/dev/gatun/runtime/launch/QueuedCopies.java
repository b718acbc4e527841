package dev.gatun.runtime.launch;

import dev.gatun.runtime.backend.Buffer;
import dev.gatun.runtime.stream.Stream;
import dev.gatun.runtime.trace.Trace;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Checks the copies that are given to one device's streams and recordings, and makes orders of them. */
public final class QueuedCopies {
    /** One end of a copy. */
    private record End(Buffer buffer, long offset) {
        long address() {
            return buffer.address() + offset;
        }
    }

    private final Inventory device;

    QueuedCopies(Inventory device) {
        this.device = device;
    }

    public void between(Sink sink, Allocation source, Allocation target) {
        Trace.Copy event = Trace.copy();
        boolean foreign = !source.belongsTo(device) || !target.belongsTo(device);
        Order order = sink.begin();
        try {
            order.use(source);
            order.use(target);
            target.checkLike(source);
            Allocation own = requireOwn(source.belongsTo(device) ? source : target);
            Allocation other = source.belongsTo(device) ? target : source;
            if (foreign && !(sink instanceof Stream)) {
                throw new IllegalArgumentException("A recording of " + device.deviceName() + " cannot hold " + other
                        + ", which belongs to another device. Queue that copy on the stream.");
            }
            if (!reaches(own, other.buffer())) {
                throw new IllegalArgumentException("A stream of " + device.deviceName() + " cannot reach " + other
                        + ". Copy by way of pinned memory, or with copyFrom, which waits.");
            }
            boolean remote = !other.deviceName().equals(device.deviceName());
            setCopy(order, end(target), end(source), source.byteSize(), remote);
        } catch (RuntimeException | Error e) {
            sink.discard(order);
            throw e;
        }
        submit(sink, order, source.byteSize(), event, Trace.Direction.BETWEEN_ARRAYS);
        // The other device does not know this stream, and its closing would wait for a sync here.
        if (foreign && sink instanceof Stream stream) {
            stream.retireSoon();
        }
    }

    public void withPinned(Sink sink, Allocation array, MemorySegment segment, boolean toArray) {
        Trace.Copy event = Trace.copy();
        Order order = sink.begin();
        try {
            order.use(array);
            requireOwn(array).checkSameSize(segment);
            if (!toArray && segment.isReadOnly()) {
                throw new IllegalArgumentException("Cannot copy to a read-only segment");
            }
            Pinned pinned = Pinned.use(segment);
            if (pinned != null) {
                order.hold(pinned);
            }
            if (pinned == null || !reaches(array, pinned.buffer())) {
                throw new IllegalArgumentException("A stream of " + device.deviceName() + " cannot copy " + segment
                        + ", which is not pinned for it. Get the memory from its device's allocatePinned, or use"
                        + " copyFrom and copyTo, which wait.");
            }
            End host = new End(pinned.buffer(), pinned.offsetOf(segment));
            setCopy(order, toArray ? end(array) : host, toArray ? host : end(array), array.byteSize(), false);
        } catch (RuntimeException | Error e) {
            sink.discard(order);
            throw e;
        }
        submit(sink, order, array.byteSize(), event, toArray ? Trace.Direction.TO_DEVICE : Trace.Direction.FROM_DEVICE);
    }

    private Allocation requireOwn(Allocation array) {
        if (!array.belongsTo(device)) {
            throw new IllegalArgumentException("A stream of " + device.deviceName() + " cannot copy " + array
                    + ", which belongs to another device. Each Device.open gives a device of its own.");
        }
        return array;
    }

    /** A device that cannot copy by itself leaves it to the host, which reaches everything. */
    private static boolean reaches(Allocation own, Buffer other) {
        return own.buffer().reaches(other) || !own.buffer().reaches(own.buffer());
    }

    /** Refuses an array that wraps a segment. */
    private static End end(Allocation array) {
        return new End(array.buffer(), array.address() - array.buffer().address());
    }

    private static void setCopy(Order order, End target, End source, long bytes, boolean remote) {
        Buffer written = target.buffer();
        Buffer read = source.buffer();
        boolean oneSpace = written.equals(read)
                || written.reaches(read)
                || read.reaches(written)
                || (written.hostMemory() != null && read.hostMemory() != null);
        if (oneSpace && Math.abs(target.address() - source.address()) < bytes) {
            throw new IllegalArgumentException(
                    "A stream cannot copy between memory that overlaps. Use copyFrom, which waits, or a third array.");
        }
        Runnable onHost = () -> Transfers.copy(written, target.offset(), read, source.offset(), bytes);
        order.step().setCopy(target.address(), source.address(), bytes, remote, onHost);
    }

    private void submit(Sink sink, Order order, long bytes, Trace.@Nullable Copy event, Trace.Direction direction) {
        if (bytes == 0) {
            sink.discard(order);
            return;
        }
        sink.submit(order);
        if (event != null) {
            event.finish(device.deviceName(), direction, bytes, sink.mode());
        }
    }
}
